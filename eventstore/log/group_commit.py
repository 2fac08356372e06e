"""Group commit: appends that wait at the same moment share one statement and one flush.

Two batches are in flight, each in a lane, so Python prepares one while Postgres commits the other.
An idle lane sends at once; nothing waits on a timer. A context that is locked elsewhere, or that
was in a batch which failed, is retried alone, so it cannot hold up its neighbours.

On a cluster, each node has lanes of its own, and a batch has only that node's owners. An append
with a new name needs every node, so such appends have lanes of their own too. Those, and what is
retried, run on the coordinator.
"""

import asyncio
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass

import psycopg
from cachetools import TTLCache

from eventstore.capacity.background import Background
from eventstore.errors import DatabaseUnavailableError
from eventstore.log.append_codec import decode, json_array
from eventstore.log.sql import SQL
from eventstore.logs import logger
from eventstore.model.events import Draft
from eventstore.model.verdicts import Outcome, Verdict
from eventstore.postgres.address import is_outage
from eventstore.postgres.connection import Connection
from eventstore.postgres.homes import EVERY_NODE, Need, Node
from eventstore.postgres.pool import NODE_PAUSE
from eventstore.postgres.pools import Pools
from eventstore.postgres.worker_errors import NodeDownError

_LANES = 2
_RETRY_LANES = 2
CONNECTIONS = _LANES + _RETRY_LANES

# Each context in a batch takes a lock, and Postgres sizes its lock table for 64 per connection.
_BATCH_APPENDS = 64
# On a cluster, whoever enters a name keeps all others from doing so until the commit.
_NEW_NAMES = 4
_BATCH_BYTES = 1024 * 1024
_QUEUE_APPENDS = 100_000
_QUEUE_BYTES = 256 * 1024 * 1024
_LOG_EVERY_SECONDS = 60
_REVIEW_SECONDS = 1

CONTENTION = (
    psycopg.errors.LockNotAvailable,
    psycopg.errors.DeadlockDetected,
    psycopg.errors.SerializationFailure,
)

Chain = tuple[str, str]
"""An owner and a context id."""


@dataclass(slots=True)
class _Append:
    """One draft, or several of one context that are not to be parted. Each comes with its text."""

    encoded: list[tuple[Draft, bytes]]
    needs: Collection[Need]
    size: int
    deadline: float
    answer: asyncio.Future[list[Outcome]]
    is_being_looked_up: bool = False

    @property
    def draft(self) -> Draft:
        return self.encoded[0][0]


Batch = dict[Chain, list[_Append]]


class GroupCommit:
    def __init__(self, pools: Pools, on_answer: Callable[[Draft, Outcome, int], None]) -> None:
        self._pools = pools
        self._pool = pools.main
        self._homes = pools.homes
        self._on_answer = on_answer
        self._waiting: dict[Chain, deque[_Append]] = {}
        # A context has one group of appends under way at a time, which keeps them in order.
        self._under_way: set[Chain] = set()
        self._count = 0
        self._bytes = 0
        self._lanes = Counter[Node]()
        self._retry_lanes = defaultdict[Node, asyncio.Semaphore](
            lambda: asyncio.Semaphore(_RETRY_LANES)
        )
        self._outages: dict[Node, tuple[float, Exception]] = {}
        """When each node last failed, and how."""
        self._sending = Background()
        self._reviewing = Background()
        self._closed = False
        self.failed_batches = 0
        self._logged: TTLCache[str | None, bool] = TTLCache(100, _LOG_EVERY_SECONDS)

    def submit(self, encoded: list[tuple[Draft, bytes]]) -> asyncio.Future[list[Outcome]]:
        """A refusal is an outcome, and not an error."""
        if self._closed:
            raise DatabaseUnavailableError("The store was closed.")
        if self._count >= _QUEUE_APPENDS or self._bytes >= _QUEUE_BYTES:
            raise DatabaseUnavailableError(
                f"{self._count:,} writes ({self._bytes:,} bytes) are already waiting for "
                f"{self._pool.address.label}. This one was not stored; try again later."
            )
        deadline = time.monotonic() + self._pool.outage_timeout
        size, (draft, _) = sum(len(text) for _, text in encoded), encoded[0]
        needs = self._homes.needs_of(draft.origin for draft, _ in encoded)
        append = _Append(encoded, needs, size, deadline, asyncio.get_running_loop().create_future())
        self._waiting.setdefault((draft.origin.owner, draft.context_id), deque()).append(append)
        self._count += 1
        self._bytes += size
        if (node := self._homes.node_with(needs)) == EVERY_NODE:
            append.is_being_looked_up = True
            self._sending.start(self._look_up(append))
        else:
            self._open_lane(node)
        if self._pool.is_distributed and not self._reviewing.tasks:
            self._reviewing.start(self._review())
        return append.answer

    async def close(self) -> None:
        """Refuse new appends, and finish those that were accepted."""
        self._closed = True
        await self._sending.finish()
        self._reviewing.abandon()
        await self._reviewing.finish()

    async def _look_up(self, append: _Append) -> None:
        """Its names may be new only to this process."""
        node = await self._homes.node_for(append.needs)
        append.is_being_looked_up = False
        self._open_lane(node)

    async def _review(self) -> None:
        """Lanes that hang hand nothing on, though a shard has moved or a name has been entered."""
        while self._count:
            await asyncio.sleep(_REVIEW_SECONDS)
            await self._route()

    async def _route(self) -> None:
        heads = (queue[0] for queue in self._waiting.values())
        await self._homes.find(need for head in heads for need in head.needs)
        self._open_missing_lanes()

    def _open_missing_lanes(self) -> None:
        heads = (queue[0] for chain, queue in self._waiting.items() if chain not in self._under_way)
        for node in {self._homes.node_with(h.needs) for h in heads if not h.is_being_looked_up}:
            if not self._lanes[node]:
                self._open_lane(node)

    def _open_lane(self, node: Node) -> None:
        if self._lanes[node] < _LANES and self._waiting:
            self._lanes[node] += 1
            self._sending.start(self._run_lane(node))

    async def _run_lane(self, node: Node) -> None:
        try:
            while True:
                if self._pool.is_distributed:
                    await self._route()
                if not (batch := self._take_batch(node)):
                    break
                await self._send_batch(batch, node)
        finally:
            self._lanes[node] -= 1
        if self._pool.is_distributed:
            self._open_missing_lanes()

    def _take_batch(self, node: Node) -> Batch:
        # Half at most, or writers in step with each other would leave the second lane empty.
        room = min(_BATCH_APPENDS, max(4, (self._count + 1) // _LANES))
        if node == EVERY_NODE:
            room = min(room, _NEW_NAMES)
        space = _BATCH_BYTES
        batch: Batch = {}
        for chain, queue in self._waiting.items():
            if chain in self._under_way or not self._goes_to(node, queue[0]):
                continue
            taken: list[_Append] = []
            # An append that is larger than a batch goes alone.
            while queue and room and (queue[0].size <= space or space == _BATCH_BYTES):
                taken.append(queue.popleft())
                room -= 1
                space -= taken[-1].size
                if queue and not self._goes_to(node, queue[0]):
                    break
            if not taken:
                break
            batch[chain] = taken
        for chain in batch:
            self._under_way.add(chain)
            # To the back of the line, so that one busy context cannot starve the others.
            if rest := self._waiting.pop(chain):
                self._waiting[chain] = rest
        return batch

    def _goes_to(self, node: Node, append: _Append) -> bool:
        return not append.is_being_looked_up and self._homes.node_with(append.needs) == node

    async def _send_batch(self, batch: Batch, node: Node) -> None:
        appends = [append for group in batch.values() for append in group]
        try:
            await self._send(appends, node, wait=False)
        except psycopg.Error as error:
            if is_outage(error):
                self._fail_overdue(appends, self._pool.address.explain(error))
            else:
                self._report_failed_batch(error)
        except Exception as error:
            self._fail(appends, error)
        for chain, group in batch.items():
            if all(append.answer.done() for append in group):
                self._release(chain, group)
            else:
                self._sending.start(self._retry_alone(chain, group))

    def _report_failed_batch(self, error: psycopg.Error) -> None:
        """The retries hide it from callers, who only see that their writes are much slower."""
        self.failed_batches += 1
        if error.sqlstate not in self._logged:
            self._logged[error.sqlstate] = True
            logger.warning(
                "A batch of appends failed (%d so far). Its appends are retried "
                "one context at a time, which is much slower. %s",
                self.failed_batches,
                self._pool.address.explain(error),
            )

    async def _retry_alone(self, chain: Chain, group: list[_Append]) -> None:
        try:
            await self._send_until_answered(group)
        except Exception as error:
            self._fail(group, error)
        finally:
            self._release(chain, group)
            if queue := self._waiting.get(chain):
                self._open_lane(self._homes.node_with(queue[0].needs))

    async def _send_until_answered(self, group: list[_Append]) -> None:
        collided = False
        while not all(append.answer.done() for append in group):
            node = await self._homes.node_for({need for append in group for need in append.needs})
            try:
                async with self._retry_lanes[node]:
                    await self._send(group, node, wait=True)
            except CONTENTION:
                locked = DatabaseUnavailableError(
                    f"Context {group[0].draft.context_id!r} stayed locked by another "
                    f"transaction for {self._pool.outage_timeout:g} s."
                )
                self._fail_overdue(group, locked)
            except psycopg.Error as error:
                if is_outage(error):
                    self._fail_overdue(group, self._pool.address.explain(error))
                    if isinstance(error, NodeDownError):
                        await asyncio.sleep(NODE_PAUSE)
                elif len(group) > 1:
                    for append in group:
                        await self._send_until_answered([append])
                elif isinstance(error, psycopg.errors.UniqueViolation) and not collided:
                    # A task id or key was just taken under another context's lock. The next
                    # attempt sees that, and gets a proper refusal.
                    collided = True
                else:
                    self._fail(group, self._pool.address.explain(error))

    async def _send(self, appends: list[_Append], node: Node, *, wait: bool) -> None:
        if node in self._outages:
            # An attempt on a node that hangs takes seconds, so not every append has a last one.
            failed_at, outage = self._outages[node]
            self._fail([append for append in appends if append.deadline <= failed_at], outage)
        # An append whose caller has left is dropped if it is not on its way yet.
        appends = [append for append in appends if not append.answer.done()]
        if not appends:
            return
        batch = json_array([text for append in appends for _, text in append.encoded])
        deadline = min(append.deadline for append in appends)
        owner = appends[0].draft.origin.owner
        near = None if wait or node == EVERY_NODE else self._homes.near(owner)
        query, how = (SQL["append_near"], near) if near else (SQL["append"], wait)
        pool = await self._pools.of(node)
        try:
            outcomes = await pool.retrying(
                lambda connection: run_append(connection, query, batch, how), deadline
            )
        except psycopg.Error as error:
            if is_outage(error):
                self._outages[node] = time.monotonic(), self._pool.address.explain(error)
            raise
        end = 0
        for append in appends:
            own = outcomes[end : (end := end + len(append.encoded))]
            if own[0].verdict is Verdict.BUSY:
                # Either may have moved.
                self._homes.doubt(owner, append.draft.origin.owner)
                continue
            for (draft, text), outcome in zip(append.encoded, own, strict=True):
                self._on_answer(draft, outcome, len(text))
            if not append.answer.done():
                append.answer.set_result(own)

    def _release(self, chain: Chain, group: list[_Append]) -> None:
        self._under_way.discard(chain)
        self._count -= len(group)
        self._bytes -= sum(append.size for append in group)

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


async def run_append(connection: Connection, query: bytes, *parameters: object) -> list[Outcome]:
    cursor = await connection.append_cursor.execute(query, parameters, prepare=True)
    [(answers,)] = await cursor.fetchall()
    await connection.retire_if_swollen(sum(len(p) for p in parameters if isinstance(p, str)))
    return decode(answers)
