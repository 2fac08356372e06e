"""Tasks that work for other tasks, and the cancels that follow from a parent's ending."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from eventstore.model.document import Document, canonical
from eventstore.model.drafts import Cause
from eventstore.model.events import Actor, Origin
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_ID_LENGTH

ENDS_CHILDREN = frozenset({TaskState.CANCELED, TaskState.FAILED})


class ChildOutcome(StrEnum):
    """What became of a child that is not on this store."""

    FINISHED = "finished"
    """It ended without a cancel."""
    CANCELED = "canceled"
    REFUSED = "refused"
    """Its agent answered CancelTask, and did not cancel it."""
    UNREACHABLE = "unreachable"
    UNANSWERED = "unanswered"
    """The message was sent, and no task id came back to cancel."""
    UNSENT = "unsent"
    """No process was left that had its client."""


class EndedParent(NamedTuple):
    task_id: str
    context_id: str
    state: str
    root_id: str
    """The task whose ending began the cascade."""

    def cause(self) -> Cause:
        """The parent's own reason is content, which must not outlive its redaction in a copy."""
        link = {"taskId": self.task_id, "contextId": self.context_id}
        if self.root_id != self.task_id:
            link["rootTaskId"] = self.root_id
        how = "failed" if self.state == TaskState.FAILED else "was canceled"
        return Cause(f"A task that it worked for {how}.", caused_by=link)


def cascade_origin(owner: str, agent: str, replica: str, *, is_forced: bool) -> Origin:
    more = {"replica": replica, "cancelCode": "cascade"}
    origin = Origin(owner, agent, Actor("reaper"), more=more)
    return forcing(origin) if is_forced else origin


def forcing(origin: Origin) -> Origin:
    """For a cancel that also takes the children whose links do not ask for it."""
    return origin.noting(cascade=True)


def linked_message_id(message_id: str) -> str:
    """As a link can hold it."""
    return message_id[:MAX_ID_LENGTH].replace("\0", "")


def child_key(link: Document) -> str:
    """Two agents' tasks may have one id."""
    names = canonical([link.get("agent"), link.get("taskId") or link.get("call")])
    return hashlib.blake2b(names.encode(), digest_size=12).hexdigest()
