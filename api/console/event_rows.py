"""A task's events as rows, with runs of chunks, of status updates or of refused writes folded."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from eventstore.model.events import Event, EventType
from eventstore.model.formatting import blocks_text, chunk_blocks, status_blocks
from eventstore.model.merging import FRAMES
from eventstore.types import TaskState

_SHORTEST_RUN = 3


@dataclass(frozen=True)
class Row:
    events: list[Event]

    @property
    def is_chunks(self) -> bool:
        return self.events[0].type == EventType.ARTIFACT

    @property
    def is_refused(self) -> bool:
        return self.events[0].type == EventType.REFUSED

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
        frames = [frame for event in self.events[:100] for frame in event.frames]
        is_chunks = all("artifactUpdate" in frame for frame in frames)
        return blocks_text((chunk_blocks if is_chunks else status_blocks)(frames), " · ")


def rows_of(events: Iterable[Event], pinned: set[int], *, folded: bool) -> Iterator[Row]:
    for kind, same in groupby(events, lambda e: None if e.sequence in pinned else _kind_of_run(e)):
        run = list(same)
        if folded and kind and len(run) >= _SHORTEST_RUN:
            yield Row(run)
        else:
            yield from (Row([event]) for event in run)


def _kind_of_run(event: Event) -> str | None:
    is_progress = event.type == EventType.STATUS and event.state == TaskState.WORKING
    comes_in_runs = is_progress or event.type in (EventType.ARTIFACT, EventType.REFUSED)
    return event.type if comes_in_runs else None


def _artifact(event: Event) -> dict[str, Any]:
    frame = (event.payload or {}).get("frame", {})
    return dict(frame.get("artifactUpdate", {}).get("artifact", {}))
