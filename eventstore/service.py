"""The store as a long-running service has it: three sets of connections, and its chores."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from eventstore.access import tokens
from eventstore.access.rules import Token
from eventstore.access.streams import Streams
from eventstore.audit.backlog import Backlog, read_backlog
from eventstore.errors import EventStoreError, NotFoundError
from eventstore.ledger.entries import ledger_size
from eventstore.ledger.signer import read_key
from eventstore.log.read import owners_of
from eventstore.model.limits import check_id
from eventstore.search import index as search_index
from eventstore.search.query import SearchPage, search
from eventstore.settings import Settings
from eventstore.store import EventStore, opened

logger = logging.getLogger("eventstore")

# A client would rather hear 503 soon than wait out an outage.
_OUTAGE_SECONDS = 2
_CHORE_SECONDS = 1


class Service:
    """Each kind of work has its own connections, so that none can starve another."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        if settings.key_file is not None:
            read_key(settings.key_file)
        url, timeout = settings.database_url or "", settings.query_timeout.total_seconds()

        def store(at: str, size: int, query_timeout: float | None) -> EventStore:
            return EventStore(
                at,
                pool_size=size,
                outage_timeout=_OUTAGE_SECONDS,
                listen_url=settings.listen_url,
                files_url=settings.files_url,
                query_timeout=query_timeout,
            )

        self.writes = store(url, 8, None)
        """Tokens, writes, and the reads of one task that go with them."""
        self.live = store(url, 5, timeout)
        """Streams, signing and chores, none of which can do with a standby that is behind."""
        self.audits = store(settings.audit_database_url or url, 5, timeout)
        self.streams = Streams(settings.max_streams)
        self._indexing = asyncio.Lock()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        chores = [(self._end_revoked, _CHORE_SECONDS), (self._index, 2.0 * _CHORE_SECONDS)]
        if self.settings.key_file is not None:
            chores.append((self._sign, self.settings.checkpoint_every.total_seconds()))
        running = [asyncio.create_task(_repeat(*chore)) for chore in chores]
        try:
            yield
        finally:
            self.streams.end_all()
            for task in running:
                task.cancel()
            await asyncio.wait(running)
            await asyncio.gather(*(s.close() for s in (self.writes, self.live, self.audits)))

    @property
    def key_file(self) -> Path:
        if self.settings.key_file is None:
            raise NotFoundError("This server cannot sign: it was started without --key.")
        return self.settings.key_file

    async def authenticate(self, secret: str | None) -> Token:
        return await tokens.authenticate((await opened(self.writes)).log.pool, secret)

    async def search(
        self, text: str, owner: str | None, limit: int, cursor: str | None
    ) -> SearchPage:
        """It waits a moment for the view, so that what was just written is found."""
        await self._index()
        return await search((await opened(self.audits)).log, text, owner, limit, cursor)

    async def find_id(self, name: str, owner: str | None) -> list[tuple[str, str]]:
        """Each `task` or `context` with this id, and its owner."""
        reader, name = (await opened(self.audits)).log.reader, check_id("id", name)
        return [
            (kind, found)
            for kind, ids in (("task", (name, None)), ("context", (None, name)))
            for found in await owners_of(reader, *ids, only=owner)
        ]

    async def check_ready(self) -> None:
        await ledger_size((await opened(self.writes)).log.pool)

    async def backlog(self) -> Backlog:
        return await read_backlog((await opened(self.live)).log.pool, self.settings.idle_after)

    async def _end_revoked(self) -> None:
        if names := self.streams.token_names():
            valid = await tokens.still_valid((await opened(self.writes)).log.pool, names)
            self.streams.end(names - valid)

    async def _index(self) -> None:
        was_busy = self._indexing.locked()
        async with self._indexing:
            log = (await opened(self.live)).log
            # Behind a long backlog, those who waited do not each add a turn of their own.
            if not was_busy or not await search_index.is_far_behind(log.pool):
                await search_index.catch_up(log, seconds=2 * _CHORE_SECONDS)

    async def _sign(self) -> None:
        await self.live.checkpoint(self.key_file)


async def _repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    complaint = None
    while True:
        try:
            await chore()
            complaint = None
        except EventStoreError as error:
            if complaint != error.code:
                logger.warning("%s", error)
            complaint = error.code
        except Exception:
            logger.exception("A chore failed, and will be tried again")
        await asyncio.sleep(seconds)
