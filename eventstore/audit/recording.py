"""A task or a context as it was recorded, to be played again. It is a copy: nothing is written."""

import base64
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from eventstore.audit.task_history import claimed_by
from eventstore.errors import ContentRedactedError, NotFoundError, RecordDamagedError
from eventstore.ledger.bundle import Bundle, BundledEvent
from eventstore.ledger.trust import KeyRing
from eventstore.ledger.verify_bundle import read_verified
from eventstore.model.attachments import with_files
from eventstore.model.document import Document, from_text
from eventstore.model.events import Event, EventType
from eventstore.model.fold import Fold
from eventstore.model.patch import diff
from eventstore.model.protocol import Task


@dataclass(frozen=True)
class Step:
    """An event, and its task around it."""

    event: Event
    _before: Document
    _after: Document

    @property
    def task(self) -> Task | None:
        """As it was after the event. None while there is no task."""
        return Task.model_validate(self._after) if self._after else None

    @property
    def changes(self) -> list[Document]:
        """What the event changed in its task, as the steps of a patch."""
        frame = (self.event.payload or {}).get("frame", {})
        update = frame.get("artifactUpdate", {})
        chunk = update.get("artifact", {})
        # A plain chunk is its own change, and comparing a long task for each would take long.
        is_plain = "patch" not in (self.event.payload or ()) and "metadata" not in chunk
        if self.event.version and is_plain and update.get("append") and chunk.get("parts"):
            for number, artifact in enumerate(self._before["artifacts"]):
                if artifact.get("artifactId") == chunk.get("artifactId") and "parts" in artifact:
                    at = len(artifact["parts"])
                    path = ["artifacts", number, "parts"]
                    return [{"path": path, "splice": [at, 0], "add": chunk["parts"]}]
        return diff(self._before, self._after)


class Recording:
    """Get one from `EventStore.recording`, or from `Recording.from_bundle`."""

    def __init__(self, events: list[Event]) -> None:
        for event in events:
            if event.damaged:
                raise RecordDamagedError(
                    f"Event {event.sequence} of context {event.context_id!r} is damaged. "
                    "Run `eventstore verify`."
                )
            if event.payload is None:
                what = f"task {event.task_id!r}" if event.task_id else f"event {event.sequence}"
                raise ContentRedactedError(
                    f"The content of {what} in context {event.context_id!r} was redacted, so it "
                    "cannot be replayed. Any other task of that context can, by its own id."
                )
        self.events = tuple(events)
        self.whole = self
        """What `until` took it from."""
        stepping = {event.task_id or "" for event in events if event.type == EventType.STEP_STARTED}
        self.upstream_steps = stepping & upstream_tasks(events)
        """The tasks behind a proxy's that are known to have steps."""

    @classmethod
    def from_bundle(
        cls,
        file: str | os.PathLike[str],
        *,
        task_id: str | None = None,
        public_key: str | None = None,
    ) -> Self:
        """The bundle's context, or one task of it. The bundle is verified first."""
        bundle, verification = read_verified(file, KeyRing.of(public_key))
        if bundle.selection() is not None:
            raise ContentRedactedError(f"{file} is an excerpt: it has only a part of its context.")
        if verification.problem is not None:
            raise RecordDamagedError(f"{file} fails verification. {verification.problem.message}")
        chosen = [given for given in bundle.events if task_id in (None, given.task_id)]
        if not chosen and task_id != bundle.context_id:
            raise NotFoundError(
                f"{file} has context {bundle.context_id!r}, and no task {task_id!r} in it."
            )
        return cls([_event(bundle, given) for given in chosen or bundle.events])

    def only(self, *, agent: str) -> Self:
        """One agent's part of a context that several share."""
        agents = {e.task_id: e.agent for e in self.events if e.task_id and claimed_by(e)}
        if events := [e for e in self.events if agents.get(e.task_id or "", e.agent) == agent]:
            return self._part(events)
        raise NotFoundError(f"Agent {agent!r} has no part in this recording.")

    def until(self, *, version: int | None = None, sequence: int | None = None) -> Self:
        """Up to and including the first event with that version, or that sequence number.

        Of several contexts, the one that began first is meant.
        """
        for number, event in enumerate(self.events):
            if event.context_id != self.events[0].context_id:
                continue
            if (version and event.version == version) or event.sequence == sequence:
                part = self._part(list(self.events[: number + 1]))
                part.whole = self.whole
                return part
        wanted = f"version {version}" if version else f"event {sequence}"
        raise NotFoundError(f"The recording has no {wanted}. `eventstore log` lists its events.")

    def steps(self) -> Iterator[Step]:
        folds: dict[str | None, Fold] = {}
        tasks: dict[str | None, Document] = {}
        for event in self.events:
            before = tasks.get(event.task_id, {})
            if event.version is not None:
                folded = folds.setdefault(event.task_id, Fold())
                folded.apply(event.payload or {})
                tasks[event.task_id] = folded.snapshot()
            yield Step(event, before, tasks.get(event.task_id, {}))

    def _part(self, events: list[Event]) -> Self:
        part = type(self)(events)
        part.upstream_steps = self.upstream_steps
        return part


def upstream_tasks(events: list[Event]) -> set[str]:
    """Those that a proxy relayed these events' requests to."""
    relayed = {event.task_id for event in events if "relayedMessageId" in event.more}
    links = (e.links.get("delegatedTo", {}) for e in events if e.task_id in relayed)
    return {link["taskId"] for link in links if "taskId" in link}


def _event(bundle: Bundle, given: BundledEvent) -> Event:
    def name(digest: str | None) -> str | None:
        return bundle.names[digest].name if digest else None

    payload = from_text(given.body or "null")
    if payload and "files" in payload:
        contents = [base64.b64decode(bundle.files[entry["id"]]) for entry in payload["files"]]
        payload = with_files(payload, [*contents])
    return Event.model_validate(
        {
            **vars(given),
            "owner": name(bundle.owner),
            "context_id": bundle.context_id,
            "actor": {"kind": given.actor_kind, "id": name(given.actor) or ""},
            "subject": name(given.subject),
            "links": from_text(given.links or "{}"),
            "more": from_text(given.more or "{}"),
            "payload": payload,
        }
    )
