"""Waking those who wait on a task.

A notification only says "look again": readers go by version, so a lost or doubled one harms
nothing. Writes of this process wake readers directly, those of others through NOTIFY, and one slow
poll covers notifications that never arrive. However many wait, this takes one connection.
"""

import asyncio
import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg

from eventstore.capacity.background import Background, wait_at_most
from eventstore.errors import DatabaseError
from eventstore.log.read_tasks import Change
from eventstore.log.sql import SQL
from eventstore.log.topic import Topic, Watch
from eventstore.logs import logger
from eventstore.model.events import Draft, EventType
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.verdicts import Outcome, Verdict
from eventstore.postgres.address import Address
from eventstore.postgres.connection import connect_without_timeouts
from eventstore.postgres.database import Database
from eventstore.postgres.homes import Node

FEED = ("", "")
"""The owner and task to watch for new positions in the ledger. No task has an empty id."""

# A notification costs about half an append, so a busy writer gathers them for this long. A
# cancel waits for less.
_PACE = 0.025
_URGENT_PACE = 0.002
_RECONNECT_PAUSE = 0.5
# A notification holds 8,000 bytes.
_TOKENS_PER_NOTIFICATION = 400


class Notifications:
    def __init__(
        self, db: Database, listen_at: Address, secret: bytes, poll_interval: float
    ) -> None:
        self._db = db
        self._listen_at = listen_at
        self._secret = secret
        self._poll_interval = poll_interval
        self._sender = secrets.token_hex(6)
        self._feed_token = self._token(*FEED, ending=True)
        self.feed_notification = f"0 {self._feed_token}"
        """What the sealer sends in its own commit. Its sender, 0, is no process, so all hear it."""
        self._topics: dict[str, Topic] = {}
        self._is_urgent = asyncio.Event()
        self._unsent: set[str] = set()
        self._sending: asyncio.Task[None] | None = None
        self._receiving = Background()
        self._is_closed = False

    def announce(self, draft: Draft, outcome: Outcome, size: int) -> None:
        """Tell of a draft that has been committed."""
        owner, task_id = draft.origin.owner, draft.task_id or ""
        change = None
        if draft.state is not None and outcome.verdict is Verdict.STORED:
            agent, request = draft.origin.agent, draft.origin.more.get("request")
            change = Change(outcome.version, draft.state, agent, draft.payload or {}, request)
        elif draft.state is None and draft.type != EventType.HIDDEN:
            return
        tokens = [self._token(owner, task_id, ending=False)]
        if draft.state is None or draft.state in TERMINAL:
            tokens.append(self._token(owner, task_id, ending=True))
        for token in tokens:
            self._wake(token, change, size)
        self._broadcast(tokens)
        if draft.state in (None, TaskState.CANCELED):
            self._is_urgent.set()

    def wake_feed(self) -> None:
        self._wake(self._feed_token)

    def _broadcast(self, tokens: list[str]) -> None:
        self._unsent.update(tokens)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send())

    @contextmanager
    def watch(self, owner: str, task_id: str, version: int | None) -> Iterator[Watch]:
        if not (self._receiving.tasks or self._is_closed):
            self._receiving.start(self._listen())
            self._receiving.start(self._poll())
        token = self._token(owner, task_id, ending=version is None)
        topic = self._topics.get(token) or self._topics.setdefault(token, Topic(owner, task_id))
        watch = topic.add(version)
        try:
            yield watch
        finally:
            topic.watches.discard(watch)
            if not topic.watches:
                del self._topics[token]

    async def flush(self) -> None:
        """A command that cancels a task and exits must still notify the others."""
        if self._sending is not None and not self._sending.done():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._sending, timeout=2)

    async def close(self) -> None:
        await self.flush()
        self._is_closed = True
        await self._receiving.stop()

    def wake_all(self) -> None:
        for token in self._topics:
            self._wake(token)

    def _token(self, owner: str, task_id: str, *, ending: bool) -> str:
        name = f"{owner}\0{task_id}\0{ending}".encode()
        return hashlib.blake2b(name, key=self._secret, digest_size=8).hexdigest()

    def _wake(self, token: str, change: Change | None = None, size: int = 0) -> None:
        if topic := self._topics.get(token):
            topic.wake(change, size)

    async def _send(self) -> None:
        while self._unsent:
            tokens, self._unsent = list(self._unsent), set()
            self._is_urgent.clear()
            try:
                for start in range(0, len(tokens), _TOKENS_PER_NOTIFICATION):
                    some = tokens[start : start + _TOKENS_PER_NOTIFICATION]
                    notification = " ".join([self._sender, *some])
                    await self._db.rows(SQL["notify"], [notification], prepare=True)
            except DatabaseError as error:
                logger.warning("Other processes will learn of some events by polling: %s", error)
            await asyncio.sleep(_URGENT_PACE)
            await wait_at_most(self._is_urgent, _PACE)

    async def _listen(self) -> None:
        warned = False
        while True:
            try:
                async with await connect_without_timeouts(self._listen_at) as connection:
                    await connection.execute(SQL["listen"])
                    warned = False
                    self.wake_all()
                    async for notification in connection.notifies():
                        sender, *tokens = notification.payload.split(" ")
                        for token in tokens if sender != self._sender else ():
                            self._wake(token)
            except psycopg.Error as error:
                if not warned:
                    cause = self._listen_at.explain(error)
                    logger.warning("Subscriptions poll until they can listen again: %s", cause)
                warned = True
            await asyncio.sleep(_RECONNECT_PAUSE)

    async def _poll(self) -> None:
        """On a cluster, each node is asked by itself, so that one which is down delays no other."""
        homes = self._db.pools.homes
        asking: dict[Node, asyncio.Task[None]] = {}
        while True:
            await asyncio.sleep(self._poll_interval)
            await homes.find(topic.owner for topic in self._topics.values())
            topics = defaultdict[Node, list[Topic]](list)
            for topic in self._topics.values():
                topics[homes.node_with([topic.owner])].append(topic)
            for node, there in topics.items():
                if node not in asking or asking[node].done():
                    asking[node] = self._receiving.start(self._wake_those_behind(there))

    async def _wake_those_behind(self, topics: list[Topic]) -> None:
        wanted = [topic.owner for topic in topics], [topic.task_id for topic in topics]
        with suppress(DatabaseError):
            for number, version, is_over in await self._db.rows(SQL["heads"], wanted):
                topics[number - 1].wake_those_behind(version, is_over=is_over)
