"""Which of a task's events came from an attempt that was lost, and was then run again."""

from eventstore.model.events import Event, EventType

_BEGINNINGS = EventType.REQUEST_RECEIVED, EventType.REQUEST_DEQUEUED, EventType.EXECUTION_RESUMED


class Attempts:
    def __init__(self) -> None:
        self.losses: list[Event] = []
        self.resumes: dict[tuple[str, int], Event] = {}
        """By request and attempt."""
        self._began: dict[str, int] = {}
        self._lost: list[tuple[range, int]] = []

    def add(self, event: Event) -> None:
        if event.type == EventType.EXECUTION_LOST:
            self.losses.append(event)
        elif event.type in _BEGINNINGS and (request := event.more.get("request")):
            if event.type == EventType.EXECUTION_RESUMED:
                self.resumes[request, attempt := event.more["attempt"]] = event
                losses = (loss for loss in self.losses[::-1] if loss.more["request"] == request)
                until = next(losses, event).sequence
                self._lost.append((range(self._began.get(request, until), until), attempt - 1))
            self._began[request] = event.sequence

    def lost_at(self, sequence: int) -> int | None:
        """The number of that attempt, if one was running at this event."""
        return next((attempt for events, attempt in self._lost if sequence in events), None)
