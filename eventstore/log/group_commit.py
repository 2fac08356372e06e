"""Group commit: appends that wait at the same moment share one statement and one flush.

A context that is locked elsewhere, or that was in a batch which failed, is retried alone, so it
cannot hold up its neighbours. On a cluster, retries and appends with new names run on the
coordinator.
"""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable

import psycopg
from cachetools import TTLCache

from eventstore.capacity.background import Background
from eventstore.errors import DatabaseUnavailableError
from eventstore.log.append_codec import decode, json_array
from eventstore.log.lanes import LANES, Append, Batch, Chain, Lanes
from eventstore.log.sql import SQL
from eventstore.logs import logger
from eventstore.model.events import Draft
from eventstore.model.verdicts import Outcome, Verdict
from eventstore.postgres.address import is_outage
from eventstore.postgres.connection import Connection
from eventstore.postgres.homes import EVERY_NODE, Node
from eventstore.postgres.pool import NODE_PAUSE
from eventstore.postgres.pools import Pools
from eventstore.postgres.worker_errors import NodeDownError

_RETRY_LANES = 2
CONNECTIONS = LANES + _RETRY_LANES

_QUEUE_APPENDS = 100_000
_QUEUE_BYTES = 256 * 1024 * 1024
_LOG_EVERY_SECONDS = 60

CONTENTION = (
    psycopg.errors.LockNotAvailable,
    psycopg.errors.DeadlockDetected,
    psycopg.errors.SerializationFailure,
)


class GroupCommit:
    def __init__(self, pools: Pools, on_answer: Callable[[Draft, Outcome, int], None]) -> None:
        self._pools = pools
        self._pool = pools.main
        self._homes = pools.homes
        self._on_answer = on_answer
        self._sending = Background()
        self._lanes = Lanes(self._homes, self._send_batch, self._sending)
        self._retry_lanes = defaultdict[Node, asyncio.Semaphore](
            lambda: asyncio.Semaphore(_RETRY_LANES)
        )
        self._answered_at = defaultdict[Node, float](lambda: -math.inf)
        self._outages: dict[Node, tuple[Exception, float]] = {}
        """How each node last failed, and when."""
        self._closed = False
        self.failed_batches = 0
        self._logged: TTLCache[str | None, bool] = TTLCache(100, _LOG_EVERY_SECONDS)

    def submit(self, encoded: list[tuple[Draft, bytes]]) -> asyncio.Future[list[Outcome]]:
        """A refusal is an outcome, and not an error."""
        if self._closed:
            raise DatabaseUnavailableError("The store was closed.")
        lanes = self._lanes
        if lanes.count >= _QUEUE_APPENDS or lanes.size >= _QUEUE_BYTES:
            raise DatabaseUnavailableError(
                f"{lanes.count:,} writes ({lanes.size:,} bytes) are already waiting for "
                f"{self._pool.address.label}. This one was not stored; try again later."
            )
        deadline = time.monotonic() + self._pool.outage_timeout
        size, (first, _) = sum(len(text) for _, text in encoded), encoded[0]
        chain = first.origin.owner, first.context_id
        needs = self._homes.needs_of(draft.origin for draft, _ in encoded)
        answer = asyncio.get_running_loop().create_future()
        lanes.admit(Append(encoded, chain, needs, size, answer, deadline))
        return answer

    async def close(self) -> None:
        """Refuse new appends, and finish those that were accepted."""
        self._closed = True
        await self._sending.finish()
        await self._lanes.close()

    async def _send_batch(self, batch: Batch, node: Node) -> None:
        appends = [append for group in batch.values() for append in group]
        try:
            await self._send(appends, node, wait=False)
        except psycopg.Error as error:
            if not is_outage(error):
                self._report_failed_batch(error)
        except Exception as error:
            self._fail(appends, error)
        for chain, group in batch.items():
            if all(append.answer.done() for append in group):
                self._lanes.release(chain, group)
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

    async def _retry_alone(self, chain: Chain, group: list[Append]) -> None:
        try:
            await self._send_until_answered(group)
        except Exception as error:
            self._fail(group, error)
        finally:
            self._lanes.release(chain, group)

    async def _send_until_answered(self, group: list[Append]) -> None:
        collided = False
        while not all(append.answer.done() for append in group):
            node = await self._homes.node_for({need for append in group for need in append.needs})
            try:
                async with self._retry_lanes[node]:
                    await self._send(group, node, wait=True)
            except CONTENTION:
                locked = DatabaseUnavailableError(
                    f"Context {group[0].chain[1]!r} stayed locked by another "
                    f"transaction for {self._pool.outage_timeout:g} s."
                )
                self._hold_up(group, node, locked, time.monotonic())
            except psycopg.Error as error:
                if is_outage(error):
                    await asyncio.sleep(NODE_PAUSE if isinstance(error, NodeDownError) else 0)
                elif len(group) > 1:
                    for append in group:
                        await self._send_until_answered([append])
                elif isinstance(error, psycopg.errors.UniqueViolation) and not collided:
                    # A task id or key was just taken under another context's lock. The next
                    # attempt sees that, and gets a proper refusal.
                    collided = True
                else:
                    self._fail(group, self._pool.address.explain(error))

    async def _send(self, appends: list[Append], node: Node, *, wait: bool) -> None:
        """Answer them, or raise. In an outage, the answer of those that are overdue is an error."""
        earliest = self._answered_at[node] + self._pool.outage_timeout
        for append in appends:
            if append.deadline < earliest and not append.is_held_up:
                append.deadline = earliest
        if node in self._outages:
            # An attempt on a node that hangs takes seconds, so not every append has a last one.
            self._fail_overdue(appends, node, *self._outages[node])
        # An append whose caller has left is dropped if it is not on its way yet.
        appends = [append for append in appends if not append.answer.done()]
        if not appends:
            return
        batch = json_array([text for append in appends for _, text in append.encoded])
        deadline = min(append.deadline for append in appends)
        owner, _ = appends[0].chain
        near = None if wait or node == EVERY_NODE else self._homes.near(owner)
        query, how = (SQL["append_near"], near) if near else (SQL["append"], wait)
        pool = await self._pools.of(node)
        try:
            outcomes = await pool.retrying(
                lambda connection: run_append(connection, query, batch, how), deadline
            )
        except psycopg.Error as error:
            if is_outage(error):
                self._outages[node] = self._pool.address.explain(error), time.monotonic()
                self._hold_up(appends, node, *self._outages[node])
            raise
        self._answered_at[node] = time.monotonic()
        end = 0
        for append in appends:
            own = outcomes[end : (end := end + len(append.encoded))]
            if own[0].verdict is Verdict.BUSY:
                # Either may have moved.
                self._homes.doubt(owner, append.chain[0])
                continue
            for (draft, text), outcome in zip(append.encoded, own, strict=True):
                self._on_answer(draft, outcome, len(text))
            if not append.answer.done():
                append.answer.set_result(own)

    def _hold_up(self, appends: list[Append], node: Node, error: Exception, at: float) -> None:
        for append in appends:
            append.is_held_up = True
        self._fail_overdue(appends, node, error, at)

    def _fail_overdue(self, appends: list[Append], node: Node, error: Exception, at: float) -> None:
        """Fail those whose time was up `at` a failure, also among the ones in line behind them."""
        overdue = [append for append in appends if append.deadline <= at]
        for chain in {append.chain for append in overdue}:
            for behind in self._lanes.waiting_in(chain):
                if self._homes.node_with(behind.needs) in (node, EVERY_NODE):
                    behind.is_held_up = True
                    if behind.deadline <= at:
                        overdue.append(behind)
        self._fail(overdue, error)

    @staticmethod
    def _fail(appends: list[Append], error: Exception) -> None:
        for append in appends:
            if not append.answer.done():
                append.answer.set_exception(error)


async def run_append(connection: Connection, query: bytes, *parameters: object) -> list[Outcome]:
    cursor = await connection.append_cursor.execute(query, parameters, prepare=True)
    [(answers,)] = await cursor.fetchall()
    await connection.retire_if_swollen(sum(len(p) for p in parameters if isinstance(p, str)))
    return decode(answers)
