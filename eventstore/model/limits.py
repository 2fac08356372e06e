"""What the store accepts, and the checks that say so."""

import re
from datetime import timedelta

from eventstore.errors import InvalidInputError

MAX_ID_LENGTH = 255
MAX_REASON_LENGTH = 2000
MAX_PAYLOAD_BYTES = 32 * 1024 * 1024
MAX_FILE_BYTES = 100 * 1024 * 1024
MAX_DEPTH = 100
MAX_REFERENCES = 1000
MAX_PAGE_SIZE = 1000
MAX_BATCH_FRAMES = 1000
# Each takes a lock, and Postgres sizes its lock table for 64 per connection.
MAX_BATCH_CONTEXTS = 64
MAX_PER_TASK = {
    "write.refused": 100,
    "request.retried": 100,
    "client.disconnected": 100,
    "frame.skipped": 100,
    "delegation.requested": 1000,
}
# Every frame of a stream repeats it.
MAX_RPC_ID_LENGTH = 1000
MAX_STEP_THREADS = 256
MAX_WEBHOOKS = 100
MAX_WEBHOOK_BYTES = 32 * 1024
MAX_AGE = timedelta(days=36500)
MAX_VERSION = 2**31 - 1

# The defaults of a server's options.
MAX_STREAMS = 2000
MAX_VALUES = 100_000
TURN_BYTES = 256 * 1024 * 1024

_UUID = re.compile(r"[0-9a-f]{8}(-?)(?:[0-9a-f]{4}\1){3}[0-9a-f]{12}", re.IGNORECASE)


def is_postgres_text(text: str) -> bool:
    """Whether it has no NUL and no lone surrogate."""
    return not any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text)


def is_uuid(text: str) -> bool:
    """With or without hyphens. Unlike an id such as "1", no two callers choose the same."""
    return bool(_UUID.fullmatch(text))


def check_name(what: str, value: str, longest: int = MAX_ID_LENGTH) -> str:
    """Refuse text that cannot be a key in Postgres. Empty is allowed."""
    if not isinstance(value, str):
        raise InvalidInputError(f"The {what} must be text, not {type(value).__name__}.")
    if len(value) > longest:
        raise InvalidInputError(
            f"The {what} {value[:40]!r}… has {len(value)} characters; the limit is {longest}."
        )
    if "\0" in value:
        raise InvalidInputError(f"The {what} {value!r} contains a NUL character.")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise InvalidInputError(f"The {what} {value!r} contains a lone surrogate.") from None
    return value


def check_id(what: str, value: str) -> str:
    if not check_name(what, value):
        raise InvalidInputError(f"The {what} is empty.")
    return value


def check_range(what: str, value: int, lowest: int, highest: int) -> int:
    if not isinstance(value, int) or not lowest <= value <= highest:
        raise InvalidInputError(
            f"The {what} must be a whole number from {lowest} to {highest}, not {value!r}."
        )
    return value


def check_not_blank(what: str, text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InvalidInputError(f"The {what} is empty.")
    return text


def check_reason(reason: str) -> str:
    """For one that is kept in an envelope."""
    if len(check_not_blank("reason", reason)) > MAX_REASON_LENGTH:
        raise InvalidInputError(f"The reason has over {MAX_REASON_LENGTH:,} characters.")
    if not is_postgres_text(reason):
        raise InvalidInputError("The reason contains a NUL character or a lone surrogate.")
    return reason


def check_age(what: str, age: timedelta) -> timedelta:
    if not isinstance(age, timedelta) or not timedelta(0) <= age <= MAX_AGE:
        raise InvalidInputError(f"The {what} must be a duration from 0 to 100 years, not {age}.")
    return age


def check_seconds(what: str, seconds: float, least: float) -> float:
    is_number = isinstance(seconds, int | float) and not isinstance(seconds, bool)
    if not is_number or not least <= seconds <= MAX_AGE.total_seconds():
        raise InvalidInputError(
            f"{what} must be a number of seconds from {least:g} to 100 years, not {seconds!r}."
        )
    return seconds
