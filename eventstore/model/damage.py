"""What becomes of a task whose stored payloads are not the ones that were written."""

from collections.abc import Iterator
from contextlib import contextmanager

from eventstore.errors import RecordDamagedError

SHAPE_ERRORS = (ValueError, LookupError, TypeError, AttributeError)
"""What parsing or folding such payloads raises. All were checked before they were stored."""

DAMAGED = {"eventstore/damaged": True}
"""The metadata of such a task, where it is one item among others."""


@contextmanager
def reading_payloads(task_id: str) -> Iterator[None]:
    try:
        yield
    except SHAPE_ERRORS as error:
        raise RecordDamagedError(
            f"Task {task_id!r} has a payload that cannot be read. Run `eventstore verify`."
        ) from error
