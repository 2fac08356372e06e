"""Which of a context's events are a subject's. Erasing them and exporting them both go by this."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import from_text
from eventstore.model.events import EventType
from eventstore.model.protocol import Role


class Attributed(Protocol):
    """The part of an envelope that says whose an event is."""

    @property
    def type(self) -> str: ...
    @property
    def actor_kind(self) -> str: ...
    @property
    def actor(self) -> bytes | None: ...
    @property
    def subject(self) -> bytes | None: ...


def names_them(event: Attributed, subject: bytes) -> bool:
    return subject in (event.subject, event.actor)


def is_unattributed_message(event: Attributed) -> bool:
    is_message = event.type == EventType.CONTEXT_MESSAGE
    return is_message and event.subject is None and event.actor_kind != "client"


class Replies:
    """Finds the agent's replies that have no task, and do not say whom they are for."""

    def __init__(self, subject: bytes) -> None:
        self._subject = subject
        self._spoke_last = False

    def includes(self, event: Attributed, body: str | None) -> bool:
        """Ask of each of a context's messages in turn. A reply follows one of the subject's."""
        if not is_unattributed_message(event):
            if event.type == EventType.CONTEXT_MESSAGE:
                self._spoke_last = names_them(event, self._subject)
            return False
        if self._spoke_last and body is not None:
            self._spoke_last = _is_the_agents(body)
        return self._spoke_last and body is not None


class Share:
    """A subject's share of one context: their tasks, their other events, and the replies."""

    def __init__(self, subject: bytes, task_ids: Iterable[str]) -> None:
        self.subject = subject
        self._task_ids = set(task_ids)
        self._replies = Replies(subject)

    def must_have(self, task_id: str | None, event: Attributed) -> bool:
        """What the envelopes alone can tell."""
        return names_them(event, self.subject) if task_id is None else task_id in self._task_ids

    def includes(self, task_id: str | None, event: Attributed, body: str | None) -> bool:
        """Ask of each event in turn."""
        return self._replies.includes(event, body) or self.must_have(task_id, event)


def _is_the_agents(body: str) -> bool:
    with suppress(*SHAPE_ERRORS):
        return bool(from_text(body)["frame"]["message"].get("role") != Role.USER)
    return True
