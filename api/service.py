"""What a running server holds: three stores, its open streams and its background jobs."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from copy import copy
from pathlib import Path
from typing import Any

from eventstore import EventStore
from eventstore.access import sessions, tokens
from eventstore.access.company import company_of
from eventstore.access.rules import Action, Token
from eventstore.access.serving import ServerReads, doing, with_placeholders
from eventstore.access.subject_store import SubjectStore
from eventstore.capacity.background import wait_at_most
from eventstore.capacity.budget import NOBODY, WAIT_SECONDS, Work
from eventstore.capacity.fair_semaphore import Line
from eventstore.capacity.uploads import UploadSpace
from eventstore.errors import EventStoreError, NotFoundError
from eventstore.logs import logger
from eventstore.model.attachments import Uploads
from eventstore.settings import Settings
from eventstore.types import SearchPage

from .limits import RateLimits, Streams
from .read_log import ReadLog

# A client would rather hear 503 soon than wait out an outage.
_OUTAGE_SECONDS = 2
_JOB_SECONDS = 1


class Service:
    """Each kind of work has its own connections, so that none can starve another."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        url, timeout = settings.database_url or "", settings.query_timeout.total_seconds()

        def store(at: str, size: int, query_timeout: float | None) -> EventStore:
            made = EventStore(
                at,
                pool_size=size,
                outage_timeout=_OUTAGE_SECONDS,
                listen_url=settings.listen_url,
                files_url=settings.files_url,
                query_timeout=query_timeout,
            )
            # A server must never hold a large file whole.
            return with_placeholders(made)

        self.writes = store(url, 8, None)
        """Tokens, writes, and the reads of one task that go with them."""
        self.live = store(url, 5, timeout)
        """Streams, signing and background jobs, which cannot use a standby that lags."""
        self.audits = store(settings.audit_database_url or url, 5, timeout)
        self.company = company_of(settings, self.writes)
        self.streams = Streams(settings.max_streams)
        self.reads = Line("reads", 128, 16, timeout)
        self.downloads = Line("large answers", 1024, 512, timeout)
        self.queries = Line("searches, reports and pages", 8, 2, timeout)
        self.small_writes = Line("writes", 512, 128, WAIT_SECONDS)
        self.uploads = UploadSpace()
        self._indexer = Indexer(self.live)
        self._rates = RateLimits()
        self.work = NOBODY
        self._read_log: ReadLog | None = None

    def admitting(
        self,
        token: Token,
        work: Work,
        *,
        uploads: Uploads | None = None,
        read_log: ReadLog | None = None,
    ) -> "Service":
        """The service as one request is given it: its stores take that request's turns.

        For a token of one subject, they have only that subject's tasks.
        """
        view = copy(self)
        view.work, view._read_log = work, read_log
        view.writes, view.live, view.audits = (
            doing(SubjectStore(store, token.subject) if token.subject else store, work, uploads)
            for store in (self.writes, self.live, self.audits)
        )
        return view

    @property
    def lookups(self) -> ServerReads:
        return ServerReads(self.audits)

    def sending(self, answer: object) -> None:
        if self._read_log is not None:
            self._read_log.note(answer)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        jobs = [
            _repeat(self._end_revoked, _JOB_SECONDS),
            _repeat(self._indexer.run, 2 * _JOB_SECONDS, self._indexer.is_wanted),
        ]
        if self.company:
            jobs.append(_repeat(self._end_lapsed_sign_ins, _JOB_SECONDS))
        if self.settings.key_file is not None:
            jobs.append(_repeat(self._sign, self.settings.checkpoint_every.total_seconds()))
        running = [asyncio.create_task(job) for job in jobs]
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

    async def authenticate(self, secret: str | None, *, counted: bool = True) -> Token:
        """One of the store's own tokens."""
        token = await tokens.authenticate(self.writes, secret)
        if counted:
            await self._rates.count(token)
        return token

    async def bearer_of(self, secret: str, action: Action) -> Token:
        if self.company and secret and not secret.startswith(tokens.PREFIX):
            return await self.company.bearer_of(secret, action)
        return await self.authenticate(secret)

    async def holder_of_cookie(self, secret: str, *, counted: bool = True) -> Token:
        if known := self.sessions_with(secret):
            return await known.person(secret)
        return await self.authenticate(secret, counted=counted)

    def sessions_with(self, secret: str) -> sessions.Sessions | None:
        """None unless this cookie is a session's."""
        is_session = secret.startswith(sessions.PREFIX)
        return self.company.sessions if self.company and is_session else None

    async def search(self, text: str, *, owner: str | None, **options: Any) -> SearchPage:
        """It waits a moment for the index, so that what was just written is found."""
        await self._indexer.wait_for(self.live, owner)
        return await self.audits.search(text, owner=owner, update_index=False, **options)

    async def _end_revoked(self) -> None:
        if names := self.streams.token_names():
            valid = await tokens.still_valid(self.writes, names)
            self.streams.end(names - valid)

    async def _end_lapsed_sign_ins(self) -> None:
        assert self.company is not None
        self.streams.end_expired()
        await self.company.sessions.finish_ending()
        if digests := self.streams.sessions():
            self.streams.end_sessions(digests - await self.company.sessions.still_open(digests))

    async def _sign(self) -> None:
        await ServerReads(self.live).sign(self.key_file)


async def _repeat(
    job: Callable[[], Awaitable[None]], seconds: float, is_due: asyncio.Event | None = None
) -> None:
    complaint = None
    while True:
        try:
            await job()
            complaint = None
        except EventStoreError as error:
            if complaint != error.code:
                logger.warning("%s", error)
            complaint = error.code
        except Exception:
            logger.exception("A job failed, and will be tried again")
        await wait_at_most(is_due or asyncio.Event(), seconds)


_RUN_SECONDS = 2
_BYTES_A_SECOND = 512 * 1024
_USUAL_WAIT, _BRIEF_WAIT = 5, 0.3


class Indexer:
    def __init__(self, store: EventStore) -> None:
        self._store = store
        self.is_wanted = asyncio.Event()
        self._next_run_is_over = asyncio.Event()

    async def run(self) -> None:
        is_over, self._next_run_is_over = self._next_run_is_over, asyncio.Event()
        self.is_wanted.clear()
        try:
            with Work(self) as work:
                await doing(self._store, work).update_search_index(seconds=_RUN_SECONDS)
        finally:
            is_over.set()

    async def wait_for(self, store: EventStore, owner: str | None) -> None:
        """So that the owner's latest words are found. Others' large content is not awaited."""
        own, _ = await ServerReads(store).unindexed_bytes(owner)
        if not own:
            return
        self.is_wanted.set()
        is_over, seconds = self._next_run_is_over, _BRIEF_WAIT + own / _BYTES_A_SECOND
        until = time.monotonic() + seconds + _USUAL_WAIT
        while not await wait_at_most(is_over, seconds) and time.monotonic() < until:
            # Asked again and again, since large content that comes late can still be in that run.
            _, others = await ServerReads(store).unindexed_bytes(owner)
            if others > _BYTES_A_SECOND:
                return
            seconds = _BRIEF_WAIT
