"""What an executor does, as events that change no task: its steps, and what is observed of it.

An entry is stored after all that was sent before it, and those that come together share a commit.
"""

import asyncio
from dataclasses import dataclass, field

from eventstore.a2a.handler.own_loop import call_on
from eventstore.a2a.handler.recorder import Recorder
from eventstore.errors import TaskHiddenError
from eventstore.log.append_codec import mint_key
from eventstore.logs import logger
from eventstore.model.document import Document
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.executions import ExecutionLostError

_MOST_ENTRIES = 64


@dataclass
class _Batch:
    entries: list[tuple[Draft, asyncio.Future[Exception | None]]] = field(default_factory=list)
    storing: asyncio.Task[None] | None = None


class Journal:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._loop = asyncio.get_running_loop()
        self._forming: _Batch | None = None

    async def write(
        self, origin: Origin, kind: EventType, payload: Document, links: Document | None = None
    ) -> None:
        """Until it is durable. It raises if it is refused."""
        if error := await self._add(origin, kind, payload, links or {}):
            raise error

    def post(self, origin: Origin, kind: EventType, payload: Document) -> None:
        """It is sent as soon as its writer awaits anything, and nobody waits for it."""

        def report(written: asyncio.Future[Exception | None]) -> None:
            error = written.result()
            if error and not isinstance(error, TaskHiddenError | ExecutionLostError):
                logger.error("A %s of task %r was not stored: %s", kind, task_id, error)

        task_id = self._recorder.task_id
        call_on(self._loop, lambda: self._add(origin, kind, payload, {}).add_done_callback(report))

    def _add(
        self, origin: Origin, kind: EventType, payload: Document, links: Document
    ) -> asyncio.Future[Exception | None]:
        recorder, batch = self._recorder, self._forming
        earlier = recorder.hurry()
        if batch is None or earlier[-1:] != [batch.storing] or len(batch.entries) == _MOST_ENTRIES:
            batch = self._forming = _Batch()
            batch.storing = recorder.see_through(self._store(batch, earlier))
        # Search reads payloads alone. What a delegation said is found in its child.
        if "step" in origin.more and origin.more.get("kind") != "delegation":
            payload = {"step": origin.more["step"], **payload}
        ids, key = (recorder.context_id, recorder.task_id), Idempotency(mint_key(), None)
        draft = Draft(origin, kind, *ids, payload, links=links, idempotency=key)
        batch.entries.append((draft, written := asyncio.get_running_loop().create_future()))
        return written

    async def _store(self, batch: _Batch, earlier: list[asyncio.Task[object]]) -> None:
        errors: list[Exception | None] = []
        try:
            if earlier:
                await asyncio.wait(earlier)
            if self._forming is batch:
                self._forming = None
            errors = await self._recorder.append_together([draft for draft, _ in batch.entries])
        except Exception as error:
            errors = [error] * len(batch.entries)
        finally:
            # Without an answer, the handler is closing.
            errors = errors or [ExecutionLostError(self._recorder.task_id)] * len(batch.entries)
            for (_, written), refusal in zip(batch.entries, errors, strict=True):
                if not written.cancelled():
                    written.set_result(refusal)
