"""Group commit: appends that wait at the same moment share one statement and one flush.

Two batches are in flight, so Python prepares one while Postgres commits the other. An idle
committer sends at once; nothing waits on a timer. A context that is locked elsewhere, or that was
in a batch which failed, is set aside and retried alone, so it cannot hold up its neighbours.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

import psycopg

from eventstore.errors import DatabaseUnavailableError
from eventstore.log.append_codec import Outcome, decode, encode, raise_if_refused
from eventstore.log.sql import SQL
from eventstore.model.events import Draft
from eventstore.postgres.address import is_connection_failure
from eventstore.postgres.calls import Connection
from eventstore.postgres.pool import Pool

_LANES = 2
_SIDE_LANES = 2
CONNECTIONS = _LANES + _SIDE_LANES

# Each context in a batch takes a lock, and Postgres sizes its lock table for 64 per connection.
_BATCH_APPENDS = 64
_BATCH_BYTES = 1024 * 1024
_QUEUE_APPENDS = 100_000
_QUEUE_BYTES = 256 * 1024 * 1024

_CONTENTION = (
    psycopg.errors.LockNotAvailable,
    psycopg.errors.DeadlockDetected,
    psycopg.errors.SerializationFailure,
)

Chain = tuple[str, str]


@dataclass(slots=True)
class _Append:
    draft: Draft
    text: bytes
    deadline: float
    answer: asyncio.Future[Outcome]
    is_plain: bool = False
    """Whether it can take `append_changes`' short way."""


Batch = dict[Chain, list[_Append]]


class Committer:
    def __init__(self, pool: Pool, on_answer: Callable[[Draft, Outcome, int], None]) -> None:
        self._pool = pool
        self._on_answer = on_answer
        self._waiting: dict[Chain, deque[_Append]] = {}
        # A context has one group of appends under way at a time, which keeps them in order.
        self._under_way: set[Chain] = set()
        self._count = 0
        self._bytes = 0
        self._lanes = 0
        self._side_lanes = asyncio.Semaphore(_SIDE_LANES)
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    async def commit(self, draft: Draft, body: str | None) -> Outcome:
        """Answer once the event is durable, or raise the reason why it was refused."""
        if self._closed:
            raise DatabaseUnavailableError("The store was closed.")
        text = encode(draft, body)
        if self._count >= _QUEUE_APPENDS or self._bytes >= _QUEUE_BYTES:
            raise DatabaseUnavailableError(
                f"{self._count:,} writes ({self._bytes:,} bytes) are already waiting for "
                f"{self._pool.address.label}. This one was not stored; try again later."
            )
        deadline = time.monotonic() + self._pool.outage_timeout
        append = _Append(draft, text, deadline, asyncio.get_running_loop().create_future())
        self._waiting.setdefault((draft.origin.owner, draft.context_id), deque()).append(append)
        self._count += 1
        self._bytes += len(text)
        self._open_lane()
        outcome = await append.answer
        raise_if_refused(draft, outcome)
        return outcome

    async def close(self) -> None:
        """Refuse new appends, and finish those that were accepted."""
        self._closed = True
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _open_lane(self) -> None:
        if self._lanes < _LANES and self._waiting:
            self._lanes += 1
            self._spawn(self._run_lane())

    async def _run_lane(self) -> None:
        try:
            while batch := self._take_batch():
                await self._send_together(batch)
        finally:
            self._lanes -= 1

    def _take_batch(self) -> Batch:
        # Half at most, or writers in step with each other would leave the second lane empty.
        room = min(_BATCH_APPENDS, max(4, (self._count + 1) // _LANES))
        space = _BATCH_BYTES
        batch: Batch = {}
        for chain, queue in self._waiting.items():
            if chain in self._under_way:
                continue
            taken: list[_Append] = []
            # An append that is larger than a batch goes alone.
            while queue and room and (len(queue[0].text) <= space or space == _BATCH_BYTES):
                taken.append(queue.popleft())
                room -= 1
                space -= len(taken[-1].text)
            if not taken:
                break
            batch[chain] = taken
            first = taken[0].draft
            is_change = first.state is not None and first.expected_version is not None
            taken[0].is_plain = is_change and len(taken) == 1
        for chain in batch:
            self._under_way.add(chain)
            # To the back of the line, so that one busy context cannot starve the others.
            if rest := self._waiting.pop(chain):
                self._waiting[chain] = rest
        return batch

    async def _send_together(self, batch: Batch) -> None:
        appends = [append for group in batch.values() for append in group]
        try:
            await self._send(appends, wait=False)
        except psycopg.Error as error:
            if is_connection_failure(error):
                self._fail_overdue(appends, self._pool.address.explain(error))
        except Exception as error:
            self._fail(appends, error)
        for chain, group in batch.items():
            if all(append.answer.done() for append in group):
                self._release(chain, group)
            else:
                self._spawn(self._send_aside(chain, group))

    async def _send_aside(self, chain: Chain, group: list[_Append]) -> None:
        try:
            await self._send_until_answered(group)
        except Exception as error:
            self._fail(group, error)
        finally:
            self._release(chain, group)
            self._open_lane()

    async def _send_until_answered(self, group: list[_Append]) -> None:
        collided = False
        while not all(append.answer.done() for append in group):
            try:
                async with self._side_lanes:
                    await self._send(group, wait=True)
            except _CONTENTION:
                locked = DatabaseUnavailableError(
                    f"Context {group[0].draft.context_id!r} stayed locked by another "
                    f"transaction for {self._pool.outage_timeout:g} s."
                )
                self._fail_overdue(group, locked)
            except psycopg.Error as error:
                if is_connection_failure(error):
                    self._fail_overdue(group, self._pool.address.explain(error))
                elif len(group) > 1:
                    for append in group:
                        await self._send_until_answered([append])
                elif isinstance(error, psycopg.errors.UniqueViolation) and not collided:
                    # A task id or key was just taken under another context's lock. The next
                    # attempt sees that, and gets a proper refusal.
                    collided = True
                else:
                    self._fail(group, self._pool.address.explain(error))

    async def _send(self, appends: list[_Append], *, wait: bool) -> None:
        # An append whose caller has left is dropped if it is not on its way yet.
        appends = [append for append in appends if not append.answer.done()]
        if not appends:
            return
        short = [append for append in appends if append.is_plain and not wait]
        if short:
            rest = [append for append in appends if not append.is_plain]
            appends, query = short + rest, (SQL["append_changes"], _array(short), _array(rest))
        else:
            query = SQL["append"], _array(appends), b"true" if wait else b"false"
        deadline = min(append.deadline for append in appends)
        answers = await self._pool.retrying(lambda connection: connection.call(*query), deadline)
        for append, outcome in zip(appends, decode(answers), strict=True):
            if outcome.verdict == "busy":
                continue
            self._on_answer(append.draft, outcome, len(append.text))
            if not append.answer.done():
                append.answer.set_result(outcome)

    def _release(self, chain: Chain, group: list[_Append]) -> None:
        self._under_way.discard(chain)
        self._count -= len(group)
        self._bytes -= sum(len(append.text) for append in group)

    def _fail_overdue(self, appends: list[_Append], error: Exception) -> None:
        """Fail those of these, and of the ones still in line, that have waited long enough."""
        now = time.monotonic()
        self._fail([append for append in appends if append.deadline <= now], error)
        for chain in {(a.draft.origin.owner, a.draft.context_id) for a in appends}:
            self._fail([a for a in self._waiting.get(chain, ()) if a.deadline <= now], error)

    @staticmethod
    def _fail(appends: list[_Append], error: Exception) -> None:
        for append in appends:
            if not append.answer.done():
                append.answer.set_exception(error)


def _array(appends: list[_Append]) -> bytes:
    return b"[%b]" % b",".join([append.text for append in appends])


async def send_whole(pool: Pool, lanes: asyncio.Semaphore, texts: list[bytes]) -> list[Outcome]:
    """One caller's drafts, in a transaction that they share with nobody.

    `lanes` keeps batches that wait for a lock from taking all the connections.
    """
    drafts = b"[%b]" % b",".join(texts)
    deadline = time.monotonic() + pool.outage_timeout

    async def call(connection: Connection) -> Any:
        try:
            return await connection.call(SQL["append_all"], drafts)
        # A task id or key that was just taken gets a proper refusal next time.
        except (*_CONTENTION, psycopg.errors.UniqueViolation):
            if time.monotonic() >= deadline:
                raise

    while True:
        async with lanes:
            if answers := await pool.run(call):
                return decode(answers)
