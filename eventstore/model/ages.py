"""The age at which content goes. Its years and months are the calendar's, in UTC."""

from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from eventstore.errors import InvalidInputError
from eventstore.model.limits import check_age
from eventstore.model.times import format_duration, in_utc, parse_duration, years_and_months

Age = timedelta | relativedelta

_MOST_MONTHS = 1200
_FIXED = "days", "hours", "minutes", "seconds", "microseconds"


def parse_age(text: str) -> Age:
    """As `parse_duration` reads it. A fraction of a month is of the longest one."""
    duration, (years, months) = parse_duration(text), years_and_months(text)
    whole, fraction = divmod(round(12 * years + months, 9), 1)
    rest = max(duration - timedelta(days=365 * years + 30 * months), timedelta(0))
    rest += timedelta(days=31 * fraction)
    return relativedelta(months=int(whole)) + rest if whole else rest


def months_and_rest(age: Age) -> tuple[int, timedelta]:
    if not isinstance(age, relativedelta):
        return 0, check_age("age", age)
    months, fixed = 12 * age.years + age.months, {name: getattr(age, name) for name in _FIXED}
    if not 0 <= months <= _MOST_MONTHS or age != relativedelta(months=months, **fixed):
        raise InvalidInputError(f"The age must be a duration from 0 to 100 years, not {age}.")
    return months, check_age("age", timedelta(**fixed))


def cutoff(now: datetime, age: Age) -> datetime:
    """All that is from before this time has reached that age.

    An age is counted forwards as months and then days, so it is undone in the other order.
    """
    months, rest = months_and_rest(age)
    return in_utc(now) - rest - relativedelta(months=months)


def format_age(age: Age) -> str:
    months, rest = months_and_rest(age)
    parts = zip(divmod(months, 12), ("y", "mo"), strict=True)
    words = "".join(f"{number}{unit}" for number, unit in parts if number)
    if not words:
        return format_duration(rest)
    # After a year, a bare `m` could be months.
    return words + format_duration(rest).replace("m", "min") if rest else words
