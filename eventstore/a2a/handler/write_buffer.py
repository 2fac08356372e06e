"""An executor's events that wait for their commit.

Those that wait together share it, and tokens that follow one another become one event. At most two
batches exist: one that is being stored, and one that is forming.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from a2a.server.context import ServerCallContext

from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.errors import DatabaseError, InvalidInputError
from eventstore.log.append_codec import mint_key
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document
from eventstore.model.drafts import links_of, messages_in
from eventstore.model.events import Idempotency
from eventstore.model.executions import ExecutionLostError
from eventstore.model.merging import FRAMES, MERGED_OVER, is_token, runs_on
from eventstore.model.turns import Signal
from eventstore.postgres.address import OUTAGES

# A merged event stays small enough to be worked on in the event loop, and has no large file.
EVENT_BYTES = 32 * 1024
BATCH_BYTES = 256 * 1024
# Two batches fit among the 100 refused writes that a task keeps.
BATCH_EVENTS = 32
# An executor that never awaits anything else is made to wait once its batch is this late.
_LATE_SECONDS = 0.01


@dataclass(slots=True)
class _Write:
    request: AppendRequest
    on_written: Callable[[bool], None]
    size: int
    began: float
    is_awaited: bool
    stays_alone: bool
    merged: list[Document] = field(default_factory=list)
    merged_at: float = 0
    error: Exception | None = None

    def merge(self, frame: Document, size: int, now: float) -> bool:
        if self.stays_alone or self.size + size > EVENT_BYTES:
            return False
        if not runs_on(self.merged[-1] if self.merged else self.request.frame, frame):
            return False
        self.merged.append(frame)
        self.size, self.merged_at = self.size + size, now
        return True

    def to_store(self) -> AppendRequest:
        if not self.merged:
            return self.request
        over = round((self.merged_at - self.began) * 1000)
        origin = self.request.origin.noting(**{MERGED_OVER: over, FRAMES: len(self.merged) + 1})
        return self.request._replace(origin=origin, merged=self.merged)


@dataclass(eq=False)
class _Batch:
    due_at: float
    due: asyncio.Event = field(default_factory=asyncio.Event)
    writes: list[_Write] = field(default_factory=list)
    size: int = 0
    is_owed: bool = False


class WriteBuffer:
    def __init__(
        self,
        recorder: Recorder,
        progress: TurnProgress,
        context: ServerCallContext,
        interval: float,
        on_error: Callable[[], None],
    ) -> None:
        self._recorder = recorder
        self._progress = progress
        self._context = context
        self._interval = interval
        self._on_error = on_error
        self._loop = asyncio.get_running_loop()
        self._forming: _Batch | None = None
        self._storing: asyncio.Task[None] | None = None
        """That of the latest batch."""
        self._artifacts: set[str] = set()
        self._last_token_at = -interval
        self.error: Exception | None = None
        """Of a write that its executor took for done. Nothing is stored after such a gap."""

    @property
    def is_busy(self) -> bool:
        return self._storing is not None and not self._storing.done()

    @property
    def has_token(self) -> bool:
        """Whether the last event that waits is one."""
        return self._forming is not None and is_token(self._forming.writes[-1].request.frame)

    def join(self, frame: Document, size: int) -> bool:
        """`add`, for a token that merges with the last event and need not wait or be hurried."""
        batch, now = self._forming, self._loop.time()
        if (
            batch is None
            or self.error is not None
            or not is_token(frame)
            or _has_links(frame)
            or batch.size + size >= BATCH_BYTES
            or now > batch.due_at + _LATE_SECONDS
            or not batch.writes[-1].merge(frame, size, now)
        ):
            return False
        batch.size += size
        self._last_token_at = now
        return True

    async def add(
        self, request: AppendRequest, size: int, on_written: Callable[[bool], None], *, owed: bool
    ) -> None:
        """It waits for the commit of an event that ends the turn, or that may prove invalid."""
        # If a large one fails, as an upload may, it takes no other event with it.
        if size > EVENT_BYTES or self._is_followed:
            await self.flush()
        if self._forming is None:
            await self._recorder.keep_pace()
        if self.error is not None:
            raise self.error
        now, frame = self._loop.time(), request.frame
        is_awaited, may_wait = owed or size > EVENT_BYTES, False
        if chunk := frame.get("artifactUpdate"):
            artifact_id = chunk["artifact"].get("artifactId", "")
            is_awaited |= "append" in chunk and artifact_id not in self._artifacts
        stays_alone = _has_links(frame) or is_awaited
        if is_token(frame):
            # A token after a pause has no next one to expect.
            may_wait = now - self._last_token_at < self._interval
            self._last_token_at = now

        batch = self._forming or self._begin_batch(now)
        write = None
        if stays_alone or not (batch.writes and batch.writes[-1].merge(frame, size, now)):
            # With its own key, it is stored or refused once, however often it is sent.
            request = request._replace(idempotency=Idempotency(mint_key(), None))
            write = _Write(request, on_written, size, now, is_awaited, stays_alone)
            batch.writes.append(write)
        batch.size += size
        batch.is_owed |= owed
        if not may_wait and not batch.due.is_set():
            batch.due_at = now
            batch.due.set()
        is_full = batch.size >= BATCH_BYTES or len(batch.writes) >= BATCH_EVENTS
        if is_awaited or is_full or now > batch.due_at + _LATE_SECONDS:
            await self.flush()
            await self._recorder.keep_pace()
            if error := self.error or (write and write.error):
                raise error
        if chunk is not None:
            self._artifacts.add(artifact_id)

    async def flush(self) -> None:
        """Until all that waits is stored, or has failed."""
        if self._forming is not None:
            self._forming.due.set()
        if self._storing is not None and not self._storing.done():
            await asyncio.wait([self._storing])

    @property
    def _is_followed(self) -> bool:
        """Whether a step's event waits for the forming batch. What comes now must not pass it."""
        is_due = self._forming is not None and self._forming.due.is_set()
        return is_due and self._recorder.hurry()[-1:] != [self._storing]

    def _begin_batch(self, now: float) -> _Batch:
        # All tasks' batches fall due together, and so share a commit, a notification and a seal.
        batch = self._forming = _Batch(due_at=(now // self._interval + 1) * self._interval)
        earlier = self._recorder.hurry()
        self._storing = self._recorder.see_through(self._store(batch, earlier), batch.due)
        return batch

    async def _store(self, batch: _Batch, earlier: list[asyncio.Task[object]]) -> None:
        if not batch.due.is_set():
            timer = self._loop.call_at(batch.due_at, batch.due.set)
            await batch.due.wait()
            timer.cancel()
        if unfinished := [write for write in earlier if not write.done()]:
            await asyncio.wait(unfinished)
        self._forming = None
        writes, owed = batch.writes, batch.is_owed
        stored = 0
        try:
            if self.error is None and len(writes) > 1:
                requests = [write.to_store() for write in writes]
                stored = await self._recorder.store_together(requests, self._context, owed=owed)
        except OUTAGES as error:
            self.error = error
        except (InvalidInputError, DatabaseError):
            # Nothing was stored, and the events before the one at fault must be.
            pass
        except Exception as error:
            self.error = error
        for write in writes[:stored]:
            write.on_written(True)
        for write in writes[stored:]:
            if self.error is None:
                await self._store_alone(write, owed=owed)
        if self.error is not None:
            self._on_error()

    async def _store_alone(self, write: _Write, *, owed: bool) -> None:
        try:
            write.on_written(await self._recorder.store(write.to_store(), self._context, owed=owed))
        except ExecutionLostError:
            self._progress.signal(Signal.LOST)
        except Exception as error:
            if write.is_awaited:
                write.error = error
            else:
                self.error = error


def _has_links(frame: Document) -> bool:
    """An event's links are to say which message has them. It raises for one that is not valid."""
    return "artifactUpdate" not in frame and bool(links_of(messages_in({"frame": frame})))
