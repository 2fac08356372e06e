"""One task being played. Without a pace it moves only as its client looks at it."""

import asyncio
import time
from collections.abc import AsyncGenerator

from eventstore.capacity.background import wait_at_most
from eventstore.model.document import Document
from eventstore.model.fold import Fold
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.replay.conversation import RecordedChange, RecordedTask, RecordedTurn


class Playback:
    def __init__(self, part: RecordedTask, speed: float | None) -> None:
        self.part = part
        self._speed = speed
        self._fold = Fold()
        self.played = 0
        """The number of changes that have happened."""
        self._allowed = 0
        self._turn: RecordedTurn | None = None
        self._began = 0.0
        self._moved = asyncio.Event()
        self.was_canceled_here = False

    @property
    def task(self) -> Document:
        return self._fold.snapshot()

    @property
    def has_ended(self) -> bool:
        return self.played > 0 and self.part.changes[self.played - 1].event.state in TERMINAL

    @property
    def ends_canceled(self) -> bool:
        return self.part.history.state == TaskState.CANCELED

    def next_turn(self) -> RecordedTurn | None:
        done = self.part.turns.index(self._turn) + 1 if self._turn else 0
        return next(iter(self.part.turns[done:]), None)

    def begin(self, turn: RecordedTurn) -> None:
        self._turn, self._began = turn, time.monotonic()
        self._allowed = self.part.pause_in(turn)
        self._play_to(turn.first_change)

    def cancel(self) -> None:
        """All that came before the recorded cancel comes at once, and then the cancel."""
        self.was_canceled_here = True
        self._allowed = len(self.part.changes)
        self._play_to(self._allowed)

    def look(self) -> Document:
        """The task for a client that polls. Without a pace, its next look finds the next status."""
        changes = self.part.changes
        # The recorded client is not here to cancel a waiting task. This one may; others go ahead.
        if self._turn and changes and changes[-1].event.actor.kind != "client":
            self._allowed = max(self._allowed, self.part.end_of(self._turn))
        ahead = range(self.played, self._allowed)
        if self._speed is not None:
            self._play_to(next((n for n in ahead if self._wait_for(changes[n]) > 0), self._allowed))
            return self.task
        task = self.task
        self._play_to(next((n + 1 for n in ahead if changes[n].is_status), self._allowed))
        return task

    def let_it_end(self) -> None:
        """For a subscriber, who would wait for ever on a cancel that nobody is here to send."""
        if self._turn is not None:
            self._allowed = max(self._allowed, self.part.end_of(self._turn))

    async def changes(self, start: int, end: int) -> AsyncGenerator[RecordedChange, None]:
        for number in range(start, end):
            change = self.part.changes[number]
            while number >= self.played:
                seconds = self._wait_for(change) if number < self._allowed else None
                if seconds is not None and seconds <= 0:
                    self._play_to(number + 1)
                    break
                await wait_at_most(self._moved, seconds)
            yield change

    def _wait_for(self, change: RecordedChange) -> float:
        if self._speed is None or self._turn is None:
            return 0
        due = self._began + (change.at - self._turn.at).total_seconds() / self._speed
        return due - time.monotonic()

    def _play_to(self, count: int) -> None:
        for change in self.part.changes[self.played : count]:
            self._fold.apply(change.payload)
        self.played = max(self.played, count)
        self._moved.set()
        self._moved = asyncio.Event()
