"""Which of a task's events stay in Postgres when it moves to the archive.

These landmarks give the same header as all its events do. They also answer all that the guards,
the lists, the holds and an erasure ask of its envelopes, so none of those needs the archive.
`verify` holds each stored move to this rule, so a change to it must keep fewer events, never more.
"""

from collections.abc import Hashable
from typing import NamedTuple

from eventstore.model.chain import Envelope
from eventstore.model.document import Document, from_text
from eventstore.model.events import EventType
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.merging import FRAMES

SETS_STATUS = frozenset({EventType.CREATED, EventType.STATUS, EventType.SNAPSHOT})
OPENS_REQUEST = frozenset(
    {EventType.REQUEST_RECEIVED, EventType.REQUEST_DEQUEUED, EventType.EXECUTION_RESUMED}
)
CLOSES_REQUEST = frozenset(
    {
        EventType.REQUEST_ANSWERED,
        EventType.REQUEST_DROPPED,
        EventType.EXECUTION_FAILED,
        EventType.EXECUTION_STOPPED,
    }
)
TELLS_OF_WORK = frozenset(
    {
        EventType.STEP_STARTED,
        EventType.STEP_ENDED,
        EventType.STEP_OBSERVED,
        EventType.STEP_REUSED,
        EventType.USAGE_RECORDED,
    }
)
_REMARKS = frozenset({EventType.NOTE, EventType.REDACTION, EventType.HIDDEN})
_USAGE_KEYS = "usage", "usageReports", "usageClaims", "request", "attempt", "outcome"


class Move(NamedTuple):
    """A row of `eventstore.moves`."""

    owner: bytes
    context_id: str
    task_id: str
    first_sequence: int
    last_sequence: int
    kept: list[int]
    whole: list[int]
    last_content: int
    bytes: int
    payloads: int
    refused_writes: int
    extra_frames: int
    usage: list[list[object]] | None


class Landmarks:
    """Give it a task's events in order. It holds a few of them, however many there are."""

    def __init__(self) -> None:
        self.count = 0
        self.has_files = False
        self._always: dict[int, Envelope] = {}
        self._whole: list[int] = []
        self._seen: set[Hashable] = set()
        self._chosen: dict[Hashable, Envelope] = {}
        """The last or the extreme of each kind, so far."""
        self._requests: list[Envelope] = []
        """Those that open or close one, since the last status."""
        self._usage: dict[int, list[object]] = {}
        self._last_content = self._bytes = self._payloads = self._refused = self._frames = 0

    def interrupt(self) -> None:
        """An event without a task came here. Whose reply it is depends on who spoke around it."""
        self._seen.clear()

    def add(self, event: Envelope, *, is_kept: bool = False, is_whole: bool = False) -> None:
        more: Document = from_text(event.more) if event.more else {}
        is_whole |= bool(event.files) or event.type in _REMARKS or event.state == TaskState.CANCELED
        if self._is_first(event, more) or is_kept or is_whole or _is_landmark(event):
            self._always[event.sequence] = event
        if is_whole:
            self._whole.append(event.sequence)
        elif event.payload_size > 2 or "withheld" not in more:
            self._last_content = event.sequence
            self._bytes += event.payload_size
            self._payloads += 1
        self._choose(event)
        self.count += 1
        self.has_files |= bool(event.files)
        self._refused += event.type == EventType.REFUSED
        self._frames += _extra_frames(event, more)
        if '"usage' in (event.more or ""):
            told = {key: more[key] for key in _USAGE_KEYS if key in more}
            self._usage[event.sequence] = [event.sequence, event.type, told]

    def move(self) -> Move:
        kept = self._always | {e.sequence: e for e in (*self._chosen.values(), *self._requests)}
        frames = sum(_extra_frames(e, from_text(e.more or "{}")) for e in kept.values())
        first = kept[min(kept)]
        return Move(
            owner=first.owner,
            context_id=first.context_id,
            task_id=first.task_id or "",
            first_sequence=first.sequence,
            last_sequence=max(kept),
            kept=sorted(kept),
            whole=self._whole,
            last_content=self._last_content,
            bytes=self._bytes,
            payloads=self._payloads,
            refused_writes=self._refused - sum(e.type == EventType.REFUSED for e in kept.values()),
            extra_frames=self._frames - frames,
            usage=[told for sequence, told in self._usage.items() if sequence not in kept] or None,
        )

    def _is_first(self, event: Envelope, more: Document) -> bool:
        """Of a person, or of an agent that claims the task, or the first step."""
        is_request, before = event.type == EventType.REQUEST_RECEIVED, len(self._seen)
        self._seen.add((event.subject, event.actor, event.actor_kind, not event.links, is_request))
        if is_request:
            self._seen.add((event.agent, more.get("agentCard", {}).get("name")))
        elif event.version is not None:
            self._seen.add((event.agent,))
        elif event.type == EventType.STEP_STARTED:
            self._seen.add(event.type)
        return len(self._seen) > before

    def _choose(self, event: Envelope) -> None:
        chosen, kind, is_version = self._chosen, event.type, event.version is not None
        chosen["any"] = event
        if is_version or kind in OPENS_REQUEST or kind in TELLS_OF_WORK:
            chosen["progress"] = event
        if is_version:
            chosen["version", event.actor_kind == "import"] = event
            if event.version == 1:
                self._always |= {request.sequence: request for request in self._requests}
            if kind in SETS_STATUS:
                chosen["status"], self._requests = event, []
        elif kind in OPENS_REQUEST or kind in CLOSES_REQUEST:
            self._requests.append(event)
            if kind in (EventType.REQUEST_RECEIVED, EventType.EXECUTION_RESUMED):
                chosen[kind] = event
        if (at := event.source_at) is not None:
            if at < (chosen.setdefault(("earliest", is_version), event).source_at or at):
                chosen["earliest", is_version] = event
            if at >= (chosen.setdefault(("latest", is_version), event).source_at or at):
                chosen["latest", is_version] = event


def _is_landmark(event: Envelope) -> bool:
    is_edge = event.version == 1 or event.state in TERMINAL
    return is_edge or event.links is not None or event.type == EventType.EXECUTION_LOST


def _extra_frames(event: Envelope, more: Document) -> int:
    return 0 if event.version is None else int(more.get(FRAMES, 1)) - 1
