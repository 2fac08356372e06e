"""Times as people type them. The command line, the routes and the console all read them here."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta

from eventstore.errors import InvalidInputError
from eventstore.model.times import AmbiguousDurationError, format_timestamp, in_utc, parse_duration

_DAY = timedelta(days=1)
_NAMED_DAYS = {"yesterday": -_DAY, "today": timedelta(0), "tomorrow": _DAY}
_STEPS = {"last": -1, "previous": -1, "this": 0, "next": 1}
_LENGTHS = {
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
# Word processors put other dashes in the place of hyphens, and quotes come along in a copy.
_AS_TYPED = str.maketrans("\u2010\u2011\u2013\u2212", "----", "\"'`“”\u200b\u200e\ufeff")
_AROUND_AN_AGE = re.compile("^(?:last |past |-)| ago$", re.IGNORECASE)
# What two readings with these defaults agree on is what the text gave.
_DEFAULTS = datetime(2000, 1, 1, 0, tzinfo=UTC), datetime(2004, 3, 28, 3, tzinfo=UTC)
# Both parsers make a time of day out of any number that is left over, as in 2026-12-01..2026-12-02,
# and take the 30 of 09.30 for a fraction of a second.
_ISO_INSTANT = re.compile(r"[\dW-]+[T _]\d\d(:?\d\d(:?\d\d([.,]\d+)?)?)? ?(Z|[+-][\d:.]+)?")
_CLOCK = re.compile(r"(?<![\d.:+])\d\d?(:\d\d| ?[AP]M)")
_MONTH = re.compile("|".join(names[0] for names in parser.parserinfo.MONTHS).upper())


class Period(NamedTuple):
    """A day, week, month or year in UTC, up to but not including its end. Or else one instant."""

    start: datetime
    end: datetime


def parse_time(text: str) -> datetime:
    """A day or a month stands for its first instant."""
    return parse_period(text).start


def parse_period(text: str, now: datetime | None = None) -> Period:
    now, typed = now or datetime.now(UTC), " ".join(text.translate(_AS_TYPED).split())
    try:
        if len(typed) <= 100:
            period = _iso(typed) or _named(typed, now) or _age(typed, now) or _date(typed, now)
            if period:
                return period
    except InvalidInputError:
        raise
    except (ValueError, ArithmeticError):
        pass
    raise InvalidInputError(
        f"{text[:40]!r} is not a time like 2026-01-31T09:30:00Z, 31 Jan 2026, last week or 7d."
    )


def is_iso(text: str) -> bool:
    """Whether it can be read in only one way, so that nobody needs to be told how it was."""
    return _iso(text.strip()) is not None


def check_order(after: datetime | None, before: datetime | None, names: tuple[str, str]) -> None:
    """Refuse a range that was mistyped, and would silently find nothing."""
    if after is None or before is None:
        return
    after, before = in_utc(after), in_utc(before)
    if after > before:
        raise InvalidInputError(
            f"The range is reversed: {names[0]} is {format_timestamp(after)}, which is later than "
            f"{names[1]}, {format_timestamp(before)}."
        )
    if after == before and after.time() == time.min:
        raise InvalidInputError(
            f"The range is empty: {names[0]} and {names[1]} are both the start of {after.date()}. "
            f"For that whole day, give {names[1]} the day after it."
        )


def check_ranges(given: Mapping[str, Any], label: Callable[[str], str]) -> None:
    """Each pair of names that end in `after` and `before`."""
    for after in (name for name in given if name.endswith("after")):
        before = after.removesuffix("after") + "before"
        check_order(given[after], given[before], (label(after), label(before)))


def _iso(text: str) -> Period | None:
    with suppress(ValueError):
        start = datetime.combine(date.fromisoformat(text), time.min, UTC)
        length = 7 * _DAY if re.search(r"W\d\d$", text) else _DAY
        return Period(start, start + min(length, date.max - start.date()))
    if _ISO_INSTANT.fullmatch(text.upper()):
        with suppress(ValueError):
            return _instant(datetime.fromisoformat(text.upper()))
    return None


def _instant(given: datetime) -> Period:
    # Times are shown in UTC, so one that is copied back without its zone means UTC.
    instant = given if given.tzinfo else given.replace(tzinfo=UTC)
    return Period(instant, instant)


def _named(text: str, now: datetime) -> Period | None:
    """`last week` is the one before this in the calendar, and `past week` is seven days ago."""
    which, _, unit = text.lower().removeprefix("the ").rpartition(" ")
    today = datetime.combine(in_utc(now).date(), time.min, UTC)
    starts = {
        "week": today - today.weekday() * _DAY,
        "month": today.replace(day=1),
        "quarter": today.replace(month=(today.month - 1) // 3 * 3 + 1, day=1),
        "year": today.replace(month=1, day=1),
    }
    if unit in starts and which == "past":
        return _instant(now - _LENGTHS[unit])
    if unit in starts and which in _STEPS:
        start = starts[unit] + _LENGTHS[unit] * _STEPS[which]
        return Period(start, start + _LENGTHS[unit])
    day = _weekday(text.lower(), today)
    return Period(day, day + _DAY) if day else None


def _weekday(text: str, today: datetime) -> datetime | None:
    """Alone it is the latest, which may be today. `this` is of this week."""
    which, _, name = text.rpartition(" ")
    if (number := parser.parserinfo().weekday(name)) is None:
        return None
    days = {
        "": -((today.weekday() - number) % 7),
        "last": -((today.weekday() - number - 1) % 7) - 1,
        "this": number - today.weekday(),
        "next": (number - today.weekday() - 1) % 7 + 1,
    }
    return today + days[which] * _DAY if which in days else None


def _age(text: str, now: datetime) -> Period | None:
    if text.lower() == "now":
        return _instant(now)
    try:
        return _instant(now - parse_duration(_AROUND_AN_AGE.sub("", text)))
    except AmbiguousDurationError:
        raise
    except InvalidInputError:
        return None


def _date(typed: str, now: datetime) -> Period | None:
    word, _, rest = typed.partition(" ")
    shift = _NAMED_DAYS.get(word.lower())
    if re.fullmatch(r"\d\d?(:\d\d)*( ?[AP]M)?", rest.upper()) and (
        day := _weekday(word.lower(), now)
    ):
        shift = day - now
    text = typed if shift is None else f"{(now + shift).date()} {rest}"
    # dateutil reads UTC+2 as POSIX does, which is two hours the other way.
    text = re.sub(r"(?:UTC|GMT) ?(?=[+-]\d|$)", "", text.upper())
    year = re.search(r"(?<![\d+:])\d{4}(?!\d)", text)
    if year is None:
        if re.search(r"\d[/.-]\d", text) or _MONTH.search(text):
            raise InvalidInputError(f"{typed[:40]!r} needs a year of four digits: 2026-01-31.")
        return None

    def read(default: datetime, *, dayfirst: bool = False) -> datetime:
        naive = default.replace(tzinfo=None)
        return parser.parse(text, default=naive, dayfirst=dayfirst, tzinfos=_zone)

    first, second = map(read, _DEFAULTS)
    given = [getattr(first, f) == getattr(second, f) for f in ("year", "month", "day", "hour")]
    if first.year != int(year[0]) or not given[0] or given != sorted(given, reverse=True):
        return None
    # A weekday moves a date that has no day.
    if given[3] != bool(_CLOCK.search(text)) or (not given[2] and first.day != 1):
        return None
    is_year_first = not year.start() or re.match(r"([/.-])\d\d?\1\d", text[year.end() :])
    if not is_year_first and (other := read(_DEFAULTS[0], dayfirst=True)) != first:
        raise InvalidInputError(
            f"{typed[:40]!r} is ambiguous: write {other.date()} or {first.date()}."
        )
    start = _instant(first).start
    lengths = relativedelta(years=1), relativedelta(months=1), _DAY, timedelta(0)
    return Period(in_utc(start), in_utc(start + lengths[sum(given) - 1]))


def _zone(name: str | None, offset: int | None) -> int | None:
    """Names such as IST and CST each stand for several zones, and EST-5 is read in two ways."""
    if name not in (None, "UTC", "GMT", "Z"):
        raise InvalidInputError(f"The zone {name} is ambiguous. Write UTC, or an offset: +05:30.")
    return offset
