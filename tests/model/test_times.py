from datetime import timedelta

import pytest

from eventstore.errors import InvalidInputError
from eventstore.model.times import format_duration, parse_duration, parse_short_duration


@pytest.mark.parametrize(
    ("text", "shortest"), [("40m", "40m"), ("90 min", "1h30m"), ("0.5s", "0.5s"), ("1D2h", "1d2h")]
)
def test_durations(text, shortest):
    assert format_duration(parse_duration(text)) == shortest


@pytest.mark.parametrize(
    "text", ["", "40", "-1h", "1ms", "h", "1 2d", "1 fortnight", "101y", "9" * 400 + "d"]
)
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(InvalidInputError, match="not a duration"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("text", "duration"),
    [
        ("6m", timedelta(minutes=6)),
        ("6 MIN", timedelta(minutes=6)),
        ("1H30M", timedelta(minutes=90)),
        ("6M30S", timedelta(seconds=390)),
        ("6mo", timedelta(days=180)),
        ("6 Months", timedelta(days=180)),
        ("1y6mo", timedelta(days=545)),
        ("2w", timedelta(days=14)),
        ("90 days", timedelta(days=90)),
        ("1 hr and 5 mins", timedelta(minutes=65)),
        ("P30D", timedelta(days=30)),
        ("p6m", timedelta(days=180)),
        ("PT6M", timedelta(minutes=6)),
    ],
)
def test_minutes_and_months_are_told_apart(text, duration):
    assert parse_duration(text) == duration


@pytest.mark.parametrize("text", ["6M", " 6 M", "6M15D", "1Y6M", "1y6m", "6m15d"])
def test_what_could_be_minutes_or_months_is_refused(text):
    with pytest.raises(InvalidInputError, match=r"ambiguous: write 6mo for months, or 6m"):
        parse_duration(text)


@pytest.mark.parametrize("text", ["100ms", " 100 MS ", "100.0 milliseconds", "0.1s"])
def test_a_short_duration_may_be_in_milliseconds(text):
    assert parse_short_duration(text) == timedelta(seconds=0.1)
