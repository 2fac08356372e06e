"""A task's events as rows, with runs of chunks or of status updates folded."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from eventstore.model.events import Event, EventType
from eventstore.model.formatting import chunk_parts, status_messages, statuses_text
from eventstore.model.merging import FRAMES
from eventstore.model.protocol import joined_text
from eventstore.types import TaskState

_SHORTEST_RUN = 3


@dataclass(frozen=True)
class Row:
    events: list[Event]

    @property
    def is_chunks(self) -> bool:
        return self.events[0].type == EventType.ARTIFACT

    @property
    def frames(self) -> int:
        """A redaction leaves their number."""
        return sum(event.more.get(FRAMES) or len(event.frames) or 1 for event in self.events)

    @property
    def artifacts(self) -> str:
        names: dict[str, str] = {}
        for chunk in map(_artifact, self.events):
            artifact_id = chunk.get("artifactId", "")
            names.setdefault(artifact_id, chunk.get("name") or artifact_id)
        return ", ".join(names.values())

    @property
    def text(self) -> str:
        shown = self.events[:100]
        if self.is_chunks:
            return "".join(joined_text(chunk_parts(event), " · ") for event in shown)
        return statuses_text([message for event in shown for message in status_messages(event)])


def rows_of(events: Iterable[Event], pinned: set[int], *, folded: bool) -> Iterator[Row]:
    for kind, same in groupby(events, lambda e: None if e.sequence in pinned else _kind_of_run(e)):
        run = list(same)
        if folded and kind and len(run) >= _SHORTEST_RUN:
            yield Row(run)
        else:
            yield from (Row([event]) for event in run)


def _kind_of_run(event: Event) -> str | None:
    is_progress = event.type == EventType.STATUS and event.state == TaskState.WORKING
    return event.type if is_progress or event.type == EventType.ARTIFACT else None


def _artifact(event: Event) -> dict[str, Any]:
    frame = (event.payload or {}).get("frame", {})
    return dict(frame.get("artifactUpdate", {}).get("artifact", {}))
