"""A task's events as rows, with runs of chunks folded."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from eventstore.model.events import Event, EventType

_SHORTEST_RUN = 3


@dataclass(frozen=True)
class Row:
    events: list[Event]

    @property
    def artifacts(self) -> str:
        names: dict[str, str] = {}
        for chunk in map(_chunk, self.events):
            artifact_id = chunk.get("artifactId", "")
            names.setdefault(artifact_id, chunk.get("name") or artifact_id)
        return ", ".join(names.values())

    @property
    def text(self) -> str:
        parts = (part for event in self.events[:100] for part in _chunk(event).get("parts", ()))
        return "".join(part.get("text", "") for part in parts)


def rows_of(events: list[Event], *, folded: bool) -> Iterator[Row]:
    for is_chunk, same in groupby(events, lambda event: event.type == EventType.ARTIFACT):
        run = list(same)
        if folded and is_chunk and len(run) >= _SHORTEST_RUN:
            yield Row(run)
        else:
            yield from (Row([event]) for event in run)


def _chunk(event: Event) -> dict[str, Any]:
    update = (event.payload or {}).get("frame", {}).get("artifactUpdate", {})
    return dict(update.get("artifact", {}))
