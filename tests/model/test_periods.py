from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventstore.errors import InvalidInputError
from eventstore.model.lifecycle import parse_states, state_label
from eventstore.model.periods import check_order, parse_period, parse_time

NOW = datetime(2026, 12, 10, 15, 45, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("yesterday", "2026-12-09", "2026-12-10"),
        (" Today ", "2026-12-10", "2026-12-11"),
        ("yesterday 9:30", "2026-12-09T09:30", None),
        ("now", "2026-12-10T15:45", None),
        ("7d", "2026-12-03T15:45", None),
        ("2 hours ago", "2026-12-10T13:45", None),
        ("last 7 days", "2026-12-03T15:45", None),
        ("last week", "2026-11-30", "2026-12-07"),
        ("This Month", "2026-12-01", "2027-01-01"),
        ("last quarter", "2026-07-01", "2026-10-01"),
        ("next year", "2027-01-01", "2028-01-01"),
        ("the past week", "2026-12-03T15:45", None),
        ("monday", "2026-12-07", "2026-12-08"),
        ("Thu", "2026-12-10", "2026-12-11"),
        ("last thursday", "2026-12-03", "2026-12-04"),
        ("this friday", "2026-12-11", "2026-12-12"),
        ("next thursday", "2026-12-17", "2026-12-18"),
        ("friday 9:30", "2026-12-04T09:30", None),
        ("P1W", "2026-12-03T15:45", None),
        ("1 Dec 2026", "2026-12-01", "2026-12-02"),
        ("December 1st, 2026", "2026-12-01", "2026-12-02"),
        ("2026/12/01", "2026-12-01", "2026-12-02"),
        ("2026.12.1", "2026-12-01", "2026-12-02"),
        ("13/04/2026", "2026-04-13", "2026-04-14"),
        ("4/13/2026", "2026-04-13", "2026-04-14"),
        ("04.04.2026", "2026-04-04", "2026-04-05"),
        ("2026-12", "2026-12-01", "2027-01-01"),
        ("Feb 2026", "2026-02-01", "2026-03-01"),
        ("2026", "2026-01-01", "2027-01-01"),
        ("2026-W49", "2026-11-30", "2026-12-07"),
        ("2026-12-01 UTC", "2026-12-01", "2026-12-02"),
        ("'2026\u201112\u201301'", "2026-12-01", "2026-12-02"),
        ("Wed 2026-03-04", "2026-03-04", "2026-03-05"),
        ("10:00 2026/03/04", "2026-03-04T10:00", None),
        ("2026-12-01 9am", "2026-12-01T09:00", None),
        ("20261201T0930+01", "2026-12-01T08:30", None),
        ("2026-12-01 09:30 UTC", "2026-12-01T09:30", None),
        ("2026-12-01\u00a009:30 utc+2", "2026-12-01T07:30", None),
        ("1 Dec 2026 9:30 pm -0500", "2026-12-02T02:30", None),
        ("Tue, 01 Dec 2026 09:30:00 GMT", "2026-12-01T09:30", None),
        ("2026-12-01t09:30:00.5z", "2026-12-01T09:30:00.5", None),
    ],
)
def test_a_time_is_read_as_the_period_that_it_names(text, start, end):
    wanted = [datetime.fromisoformat(time).replace(tzinfo=UTC) for time in (start, end or start)]
    assert list(parse_period(text, NOW)) == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "ambiguous: write 2026-04-03 or 2026-03-04"),
        ("3.4.2026 10:00", "ambiguous: write 2026-04-03 or 2026-03-04"),
        ("6M", "6mo for months"),
        ("2026-12-01 09:30 IST", "The zone IST is ambiguous"),
        ("2026-12-01 09:30 EST-5", "The zone EST is ambiguous"),
        ("1 Dec", "needs a year"),
        ("1/2/26", "needs a year"),
        *((text, "not a time") for text in ("", "40", "09:30", "soon", "2026-02-30", "9" * 50)),
        *((text, "not a time") for text in ("2026-13-01", "2026/13/01", "2026 10:00", "1ms")),
        *((text, "not a time") for text in ("2026-12-01..2026-12-02", "1-2 Dec 2026", "7 dayz")),
        *((text, "not a time") for text in ("2026-12-01 09.30", "2026-12-01-02", "1\u017f")),
        *((text, "not a time") for text in ("2026-12-01+02:00", "Mon 2026", "Monday Dec 2026")),
    ],
)
def test_what_could_mean_two_times_or_none_is_refused(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        parse_period(text, NOW)


@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from(["%Y/%m/%d %H:%M", "%d %b %Y %H:%M UTC", "%B %d, %Y %I:%M %p", "%c"]),
)
def test_every_unambiguous_spelling_gives_the_same_instant(instant, spelling):
    instant = instant.replace(second=0, microsecond=0)
    assert parse_time(instant.strftime(spelling)) == instant


@given(st.text("0123456789/-.:+ TZapmdec", max_size=24) | st.text(max_size=12))
def test_any_text_gives_a_period_or_a_message(text):
    try:
        start, end = parse_period(text, NOW)
    except InvalidInputError:
        return
    assert timedelta(0) <= end - start <= timedelta(days=366)


def test_a_range_that_is_reversed_or_within_no_day_names_the_cause():
    first, second = parse_period("2026-12-01")
    with pytest.raises(InvalidInputError, match="reversed: from is 2026-12-02T00:00:00Z"):
        check_order(second, first, ("from", "to"))
    with pytest.raises(InvalidInputError, match="give to the day after it"):
        check_order(first, first, ("from", "to"))


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("input required", "input-required"),
        ("Cancelled, FAILED,", "canceled failed"),
        ("canceled and failed/rejected", "canceled failed rejected"),
        ("TASK_STATE_WORKING or auth required", "working auth-required"),
    ],
)
def test_states(text, states):
    assert list(map(state_label, parse_states(text))) == states.split()
