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


def names_them(event: Attributed, subject: bytes | None) -> bool:
    return subject is not None and subject in (event.subject, event.actor)


def is_anothers(event: Attributed, subject: bytes | None) -> bool:
    is_attributed = event.subject is not None or event.actor_kind == "client"
    return is_attributed and not names_them(event, subject)


class Replies:
    """Finds the agent's replies that have no task, and do not say whom they are for."""

    def __init__(self, subject: bytes | None) -> None:
        self._subject = subject
        self._spoke_last = False

    def includes(self, event: Attributed, body: str | None) -> bool:
        """Ask of each event in turn. A reply follows their message, with nobody in between."""
        if is_anothers(event, self._subject):
            self._spoke_last = False
        elif event.type == EventType.CONTEXT_MESSAGE and names_them(event, self._subject):
            self._spoke_last = True
        elif event.type == EventType.CONTEXT_MESSAGE:
            # One whose content is gone may have been a stranger's.
            self._spoke_last = self._spoke_last and body is not None and _is_the_agents(body)
            return self._spoke_last
        return False


class Share:
    """What an excerpt shows of one context: all that erasing its subject removes, but for others'.

    A task goes whole when they are erased, even one of another's in which they only took part.
    """

    def __init__(
        self, subject: bytes | None, task_ids: Iterable[str], delegated: Iterable[str] = ()
    ) -> None:
        self._subject = subject
        self._delegated = set(delegated)
        self.task_ids = set(task_ids)
        """Those in which they are a subject or an actor."""
        self._began_as_anothers: dict[str, bool] = {}
        self._replies = Replies(subject)

    def includes(self, task_id: str | None, event: Attributed, body: str | None) -> bool:
        """Ask of each event in turn."""
        is_reply, is_others = self._replies.includes(event, body), is_anothers(event, self._subject)
        if task_id in self._delegated:
            return True
        if task_id is None or task_id not in self.task_ids:
            return is_reply or names_them(event, self._subject)
        if self._began_as_anothers.setdefault(task_id, is_others):
            return names_them(event, self._subject)
        return not is_others


def _is_the_agents(body: str) -> bool:
    with suppress(*SHAPE_ERRORS):
        return bool(from_text(body)["frame"]["message"].get("role") != Role.USER)
    return True
