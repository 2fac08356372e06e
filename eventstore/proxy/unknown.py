"""Ending a task of which the proxy cannot learn what became."""

from eventstore.a2a.handler import UNKNOWN_OUTCOME
from eventstore.a2a.payloads import failure
from eventstore.a2a.to_json import frame_json
from eventstore.model.document import Document

MARK = "eventstore/outcomeUnknown"
FORGOTTEN = "The upstream agent no longer knows this task."


def unknown_outcome(task_id: str, context_id: str, why: str) -> Document:
    """A2A has no state for it, and every task must reach an ending."""
    frame = frame_json(failure(task_id, context_id, f"{UNKNOWN_OUTCOME} {why}"))
    frame["statusUpdate"]["metadata"] = {MARK: True}
    return frame
