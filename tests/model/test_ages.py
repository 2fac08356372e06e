from datetime import UTC, datetime, timedelta

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from eventstore.errors import InvalidInputError
from eventstore.model.ages import cutoff, format_age, parse_age

NOW = datetime(2028, 3, 31, 12, tzinfo=UTC)
ages = st.builds(
    relativedelta,
    months=st.integers(0, 1100),
    days=st.integers(0, 70),
    minutes=st.integers(0, 2000),
)


@pytest.mark.parametrize(
    ("typed", "shortest", "day"),
    [
        ("7y", "7y", "2021-03-31"),
        ("P7Y", "7y", "2021-03-31"),
        ("6 Months", "6mo", "2027-09-30"),
        ("p6m", "6mo", "2027-09-30"),
        ("1mo", "1mo", "2028-02-29"),
        ("1.5y", "1y6mo", "2026-09-30"),
        ("0.5mo", "15d12h", "2028-03-16"),
        ("P1Y1M1DT6M", "1y1mo1d6min", "2027-02-28"),
        ("365d", "365d", "2027-04-01"),
        ("PT6M", "6m", "2028-03-31"),
    ],
)
def test_years_and_months_are_the_calendars(typed, shortest, day):
    age = parse_age(typed)
    assert (format_age(age), str(cutoff(NOW, age).date())) == (shortest, day)


@given(st.datetimes(datetime(1990, 1, 1), datetime(2400, 1, 1), timezones=st.just(UTC)), ages)  # noqa: DTZ001
def test_nothing_is_old_early_and_little_is_late(now, age):
    assert now - timedelta(days=4) < cutoff(now, age) + age <= now


@given(ages)
def test_an_age_reads_back_as_it_is_stored(age):
    assert cutoff(NOW, parse_age(format_age(age))) == cutoff(NOW, age)


@pytest.mark.parametrize(
    "age",
    [relativedelta(years=-1), relativedelta(year=2020), relativedelta(years=101), timedelta(-1), 7],
)
def test_what_is_no_age_is_refused(age):
    with pytest.raises(InvalidInputError, match="from 0 to 100 years"):
        cutoff(NOW, age)
