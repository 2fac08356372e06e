"""Instants: RFC 3339 text in payloads, whole microseconds in hashes and cursors."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Literal, cast, get_args

from pydantic import TypeAdapter, ValidationError

from eventstore.errors import InvalidInputError
from eventstore.model.limits import MAX_AGE

Dates = Literal["recorded", "source"]
"""What imported history is dated by: the time of its import, or the times that its source gave."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_SECONDS = {
    "y": 365 * 86400,
    "mo": 30 * 86400,
    "w": 7 * 86400,
    "d": 86400,
    "h": 3600,
    "m": 60,
    "s": 1,
}
_UNITS = "years?|yrs?|y|months?|mos?|weeks?|wks?|w|days?|d|hours?|hrs?|h"
_UNITS += "|minutes?|mins?|m|seconds?|secs?|s"
_DURATION_PART = re.compile(rf"\s*([0-9]+(?:\.[0-9]+)?)\s*(?a:({_UNITS}))(?:,|\s+and\b)?\s*", re.I)
_ISO_DURATION = TypeAdapter(timedelta)
_MILLISECONDS = re.compile(r"\s*(\d{1,9}(?:\.\d+)?)\s*(?:ms|milliseconds?)\s*", re.A | re.I)
_RFC_3339 = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)", re.A)


class AmbiguousDurationError(InvalidInputError):
    """It could be minutes or months."""


def split_timestamp(text: str) -> tuple[datetime, int]:
    """The whole second, in UTC, and the nanoseconds that `datetime` cannot hold."""
    if match := _RFC_3339.fullmatch(text):
        second, fraction, zone = match.groups("")
        try:
            return datetime.fromisoformat(second + zone).astimezone(UTC), int(
                fraction.ljust(9, "0")
            )
        except (ValueError, OverflowError):
            pass
    raise InvalidInputError(f"{text[:60]!r} is not an RFC 3339 time, such as 2026-01-31T09:30:00Z.")


@lru_cache(4096)
def parse_timestamp(text: str) -> datetime:
    second, nanos = split_timestamp(text)
    return second.replace(microsecond=nanos // 1000)


def format_timestamp(instant: datetime) -> str:
    return in_utc(instant).isoformat().replace("+00:00", "Z")


def in_utc(instant: datetime) -> datetime:
    if instant.tzinfo is None:
        raise InvalidInputError(f"The time {instant} has no time zone. Give it one, such as UTC.")
    try:
        return instant.astimezone(UTC)
    except OverflowError:
        raise InvalidInputError(f"The time {instant} is outside the years 1 to 9999.") from None


def check_dates(dates: str) -> Dates:
    if dates in get_args(Dates):
        return cast(Dates, dates)
    raise InvalidInputError(f"The dates must be 'recorded' or 'source', not {str(dates)[:40]!r}.")


def to_micros(instant: datetime) -> int:
    return (instant - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + micros * _MICROSECOND


def parse_duration(text: str) -> timedelta:
    """Such as `40m`, `1h30m`, `6mo` or `P30D`. A bare number is refused: it has no obvious unit."""
    parts = _DURATION_PART.findall(text) if len(text) <= 100 else []
    if parts and text.strip().upper().startswith("P"):
        with suppress(ValidationError):
            if (duration := _ISO_DURATION.validate_python(text.strip().upper())) <= MAX_AGE:
                return duration
    elif parts and not _DURATION_PART.sub("", text):
        units = [_unit(spelling) for _, spelling in parts]
        for index, (number, spelling) in enumerate(parts):
            if _could_be_months(spelling, units[:index], units[index + 1 :]):
                raise AmbiguousDurationError(
                    f"{text[:40]!r} is ambiguous: write {number}mo for months, "
                    f"or {number}{'m' if spelling == 'M' and not index else 'min'} for minutes."
                )
        seconds = sum(float(n) * _SECONDS[unit] for (n, _), unit in zip(parts, units, strict=True))
        if seconds <= MAX_AGE.total_seconds():
            return timedelta(seconds=seconds)
    raise InvalidInputError(
        f"{text[:40]!r} is not a duration such as 90s, 40m, 1h30m, 7d or 6mo, of 100 years at most."
    )


def years_and_months(text: str) -> tuple[float, float]:
    """How many of each a duration names."""
    typed = text.strip().lower()
    if typed.startswith("p"):
        typed = typed.partition("t")[0].replace("m", "mo").replace(",", ".")
    parts = [(float(number), _unit(spelling)) for number, spelling in _DURATION_PART.findall(typed)]
    return sum(n for n, unit in parts if unit == "y"), sum(n for n, unit in parts if unit == "mo")


def _unit(spelling: str) -> str:
    return "mo" if spelling.lower().startswith("mo") else spelling[0].lower()


def parse_short_duration(text: str) -> timedelta:
    """Also `100ms`. An age must refuse that: `6ms` could be meant as minutes or months."""
    if match := _MILLISECONDS.fullmatch(text):
        return timedelta(milliseconds=float(match[1]))
    return parse_duration(text)


def _could_be_months(spelling: str, units_before: list[str], units_after: list[str]) -> bool:
    """Many tools write months as `M`, and `1y6m` is a year and a half. Neighbours can settle it."""
    if spelling not in ("m", "M") or {"d", "h"} & set(units_before) or units_after == ["s"]:
        return False
    return spelling == "M" or "y" in units_before or bool({"y", "w", "d"} & set(units_after))


def format_duration(duration: timedelta) -> str:
    seconds, words = duration.total_seconds(), ""
    for unit in "dhm":
        whole, seconds = divmod(seconds, _SECONDS[unit])
        words += f"{whole:.0f}{unit}" if whole else ""
    return words + f"{seconds:g}s" if seconds or not words else words
