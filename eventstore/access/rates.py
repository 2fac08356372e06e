"""How many requests a token may make in how long, and how people write that."""

import re
from datetime import timedelta

from pydantic import Field

from eventstore.errors import InvalidInputError
from eventstore.model.events import Record
from eventstore.model.limits import check_range
from eventstore.model.times import format_duration, parse_duration

MAX_REQUESTS = 1_000_000_000

_RATE = re.compile(
    r"(-?[\d.,]{1,20})\s*(?:requests?|reqs?|r)?\s*(?:/|per\s)\s*(.+)", re.ASCII | re.IGNORECASE
)
# `1.000` and `1,5` mean different things in different countries, so neither is taken.
_WHOLE_NUMBER = re.compile(r"-?(\d+|[1-9]\d{0,2}(,\d{3})+)")


class Rate(Record):
    requests: int = Field(ge=1, le=MAX_REQUESTS)
    seconds: float = Field(gt=0)

    def __str__(self) -> str:
        period = format_duration(timedelta(seconds=self.seconds))
        short = {"1s": "s", "1m": "min", "1h": "h", "1d": "d"}
        return f"{self.requests}/{short.get(period, period)}"


def parse_rate(text: str) -> Rate:
    """Such as `100/s`, `100 per minute` or `5/10s`."""
    refusal = f"{text[:40]!r} is not a rate such as 100/s, 100/min or 5/10s"
    match = _RATE.fullmatch(" ".join(text.split()))
    if match is None:
        raise InvalidInputError(f"{refusal}.")
    number, period = match.groups()
    if not _WHOLE_NUMBER.fullmatch(number):
        raise InvalidInputError(f"{refusal}. Count whole requests: 1/2s, and not 0.5/s.")
    requests = check_range("number of requests", int(number.replace(",", "")), 1, MAX_REQUESTS)
    try:
        seconds = parse_duration(f"1{period}" if period[0].isalpha() else period).total_seconds()
    except InvalidInputError as error:
        raise InvalidInputError(f"{refusal}: {error}") from None
    if not seconds:
        raise InvalidInputError(f"{refusal}: its period must be more than zero.")
    return Rate(requests=requests, seconds=seconds)
