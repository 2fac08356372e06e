"""The store, as programs use it."""

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Mapping, Sequence
from contextlib import aclosing
from datetime import datetime, timedelta
from pathlib import Path
from types import TracebackType
from typing import Any, Self, Unpack

from eventstore.audit import timeline
from eventstore.audit.branches import ContextBranches, read_branches
from eventstore.audit.cancellations import CancellationReport, report_cancellations
from eventstore.audit.compare import Comparison, compare
from eventstore.audit.recording import Recording, read_recording
from eventstore.audit.timeline import VersionedTask
from eventstore.commands.hide import hide_task
from eventstore.commands.note import add_note
from eventstore.commands.reap import reap
from eventstore.commands.redact import RedactionReport
from eventstore.commands.redact_request import RedactionTarget, redact_once
from eventstore.errors import DatabaseUnavailableError, InvalidInputError, NotFoundError
from eventstore.ledger.export_bundle import export
from eventstore.ledger.feed import Activity, FeedItem, read_activity, read_feed, save_cursor
from eventstore.ledger.report import Verification
from eventstore.ledger.signer import sign_checkpoint
from eventstore.ledger.verify import verify
from eventstore.log import read
from eventstore.log.bucket import Bucket
from eventstore.log.log import Log, Options
from eventstore.model.drafts import Cause
from eventstore.model.events import Actor, Appended, Event, Origin
from eventstore.model.limits import check_name, check_range
from eventstore.model.notes import Note
from eventstore.model.protocol import Frame
from eventstore.opened import Opened, this_process
from eventstore.postgres.address import Address
from eventstore.postgres.schema import check_schema
from eventstore.projections import lists
from eventstore.projections.filters import Filters
from eventstore.projections.lists import ContextHeader, Page, TaskHeader
from eventstore.projections.rebuild import Progress, RebuildReport, rebuild
from eventstore.search import index as search_index
from eventstore.search.query import SearchPage, search


class EventStore:
    """An event-sourced store of A2A tasks in one Postgres database.

    Use it as `async with EventStore(url) as store`. Without that, it opens on first use, and
    `close` is yours to call.

    Args:
        url: A Postgres URL or connection string.
        agent: Whose tasks these are, where several agents share a database.
        replica: This process's name in the record. The default is its host and process id.
        pool_size: The most connections for reads. Writes and notifications take up to six more.
        outage_timeout: For how many seconds a call waits for a database that has gone away.
        listen_url: A direct URL for notifications, if `url` is a pooler that cannot LISTEN.
        poll_interval: Seconds between checks for events whose notification did not arrive.
        files_url: Where large files go, as `s3://bucket/folder`. The default is Postgres.
        query_timeout: Seconds after which a read is stopped. By default none is.
    """

    def __init__(
        self,
        url: str,
        *,
        agent: str = "",
        replica: str | None = None,
        pool_size: int = 10,
        outage_timeout: float = 30,
        listen_url: str | None = None,
        poll_interval: float = 1,
        files_url: str | None = None,
        query_timeout: float | None = None,
    ) -> None:
        if not (outage_timeout >= 0 and poll_interval > 0):
            raise InvalidInputError("outage_timeout must be 0 or more, and poll_interval above 0.")
        self._agent = check_name("agent", agent)
        self._replica = replica and check_name("replica", replica)
        self._options = Options(
            Address.parse(url),
            Address.parse(listen_url or url),
            check_range("pool size", pool_size, 1, 10_000),
            outage_timeout,
            poll_interval,
            files_url and Bucket(files_url).url,
            query_timeout,
        )
        self._opened: Opened | None = None
        self._opening = asyncio.Lock()
        self._closed = False

    @property
    def agent(self) -> str:
        return self._agent

    @property
    def replica(self) -> str:
        return self._replica or this_process()

    async def __aenter__(self) -> Self:
        self._closed = False
        await opened(self)
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        await self.close()

    async def close(self) -> None:
        """Finish the writes that were accepted, and give back the connections."""
        async with self._opening:
            inside, self._opened, self._closed = self._opened, None, True
            if inside is not None:
                await inside.log.close()

    async def migrate(self) -> bool:
        """Create or upgrade the schema. False if it was up to date. Safe to run twice at once."""
        # Alembic and SQLAlchemy take long to import, and servers never need them.
        from eventstore.postgres.migrate import migrate

        return await asyncio.to_thread(migrate, self._options.address)

    async def append(
        self,
        frame: Frame | Mapping[str, Any],
        *,
        owner: str = "",
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        actor: Actor | None = None,
        subject: str | None = None,
    ) -> Appended:
        """Record an A2A frame, and answer once it is durable.

        The frame is a Task, a Message, an update, or the JSON of a stream response. A Task that
        exists already is stored as its difference. `expected_version` is 0 for a new task.
        """
        origin = Origin(owner, self._agent, actor or Actor("agent", self._agent), subject)
        return await (await opened(self)).append(origin, frame, expected_version, idempotency_key)

    async def cancel(
        self,
        task_id: str,
        *,
        owner: str = "",
        reason: str | None = None,
        superseded_by: str | None = None,
        actor: Actor | None = None,
    ) -> Appended:
        """End a task as canceled, keeping all that it has. To do so twice is no error."""
        origin = Origin(
            owner, self._agent, actor or Actor("operator"), more={"replica": self.replica}
        )
        return await (await opened(self)).cancel(origin, task_id, Cause(reason, superseded_by))

    async def reap(
        self,
        idle: timedelta,
        *,
        owner: str | None = None,
        agent: str | None = None,
        include_waiting: bool = False,
        reason: str | None = None,
        dry_run: bool = False,
    ) -> list[TaskHeader]:
        """Cancel the tasks that have hung for `idle`: every owner's and agent's, unless narrowed.

        Tasks that wait for a person are left alone, unless `include_waiting` is set.
        """
        more = {"replica": self.replica, "cancelCode": "idle"}
        return await reap(
            (await opened(self)).log,
            Origin("", self._agent, Actor("reaper"), more=more),
            owner,
            Filters(agent=agent, idle=idle, include_waiting=include_waiting),
            reason=reason,
            dry_run=dry_run,
        )

    async def hide(self, task_id: str, *, owner: str = "", actor: Actor | None = None) -> Appended:
        """Take a task out of A2A servers' sight. Auditors still see it."""
        origin = Origin(owner, self._agent, actor or Actor("operator"))
        return (await hide_task((await opened(self)).log, origin, task_id)).appended()

    async def task(
        self,
        task_id: str,
        *,
        owner: str = "",
        version: int | None = None,
        at: datetime | None = None,
    ) -> VersionedTask:
        """A task as it is now, or as it was at a version or a time.

        A request whose executor has not made its task yet reads as submitted, at version 0.
        """
        return await timeline.task_as_of(
            (await opened(self)).log.reader, owner, task_id, version, at
        )

    async def task_events(self, task_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """A task's events in order, with those that stand beside it, such as refused writes."""
        async for event in timeline.task_events((await opened(self)).log.reader, owner, task_id):
            yield event

    async def context_events(self, context_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """Everything that happened in a context, as one timeline."""
        reader = (await opened(self)).log.reader
        async for event in timeline.context_events(reader, owner, context_id):
            yield event

    async def recording(
        self, *, task_id: str | None = None, context_id: str | None = None, owner: str = ""
    ) -> Recording:
        """A copy of a task's or a context's events, to replay or to rerun."""
        return await read_recording((await opened(self)).log.reader, owner, task_id, context_id)

    async def branches(self, context_id: str, *, owner: str = "") -> ContextBranches:
        """A context's tasks in order of creation, with how each ended and what took over."""
        return await read_branches((await opened(self)).log.reader, owner, context_id)

    async def tasks(
        self,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        **filters: Unpack[Filters],
    ) -> Page[TaskHeader]:
        """Task headers, newest first. `owner=None` lists every owner's."""
        return await lists.list_tasks((await opened(self)).log.pool, owner, filters, limit, cursor)

    async def contexts(
        self,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        **filters: Unpack[Filters],
    ) -> Page[ContextHeader]:
        """Context headers, newest first. `owner=None` lists every owner's."""
        pool = (await opened(self)).log.pool
        return await lists.list_contexts(pool, owner, filters, limit, cursor)

    async def compare(self, left: str, right: str, *, owner: str = "") -> Comparison:
        """Two tasks: what each was asked, how it ended, and how their artifacts differ."""
        return await compare((await opened(self)).log.reader, owner, left, right)

    async def search(
        self, text: str, *, owner: str | None = "", limit: int = 50, cursor: str | None = None
    ) -> SearchPage:
        """The tasks that have all these words, newest first. `owner=None` searches all."""
        log = (await opened(self)).log
        await search_index.catch_up(log, seconds=None)
        return await search(log, text, owner, limit, cursor)

    async def cancellations(
        self,
        *,
        owner: str | None = "",
        agent: str | None = None,
        after: datetime | None = None,
        before: datetime | None = None,
    ) -> CancellationReport:
        """The tasks canceled in a range of time, counted by reason, actor and day."""
        pool = (await opened(self)).log.pool
        return await report_cancellations(pool, owner, agent, after, before)

    async def rebuild(
        self, *, check: bool = False, progress: Progress | None = None
    ) -> RebuildReport:
        """Restore the views from the events, while writers write. `check` changes nothing."""
        return await rebuild((await opened(self)).log.pool, check=check, progress=progress)

    async def note(
        self,
        text: str,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        event: int | None = None,
        reply_to: int | None = None,
        owner: str = "",
        actor: Actor | None = None,
    ) -> Note:
        """Remark on a task or a context. `event` and `reply_to` are sequence numbers in it."""
        origin = Origin(owner, self._agent, actor or Actor("operator"))
        place: dict[str, Any] = {"task_id": task_id, "context_id": context_id}
        log = (await opened(self)).log
        return await add_note(log, origin, text, **place, event=event, reply_to=reply_to)

    async def redact(
        self,
        *,
        reason: str,
        task_id: str | None = None,
        context_id: str | None = None,
        subject: str | None = None,
        older_than: timedelta | datetime | None = None,
        whole_owner: bool = False,
        owner: str | None = "",
        actor: Actor | None = None,
        dry_run: bool = False,
    ) -> RedactionReport:
        """Remove for good the content of one task, context, subject or owner, or all that is old.

        For a subject or an age, `owner=None` reaches every owner's.
        """
        origin = Origin("", self._agent, actor or Actor("operator"))
        target = RedactionTarget(owner, task_id, context_id, subject, older_than, whole_owner)
        return await redact_once((await opened(self)).log, origin, target, reason, dry_run=dry_run)

    async def feed(
        self,
        cursor: str | None = None,
        *,
        consumer: str | None = None,
        owner: str | None = "",
        types: Collection[str] | None = None,
        follow: bool = True,
    ) -> AsyncGenerator[FeedItem, None]:
        """All events in one order: from the cursor, or else the consumer's, or else the start.

        `owner=None` reads every owner's. Unless `follow` is off, it waits for more.
        """
        log = (await opened(self)).log
        items = read_feed(
            log, cursor=cursor, consumer=consumer, owner=owner, types=types, follow=follow
        )
        async with aclosing(items):
            async for item in items:
                yield item

    async def save_cursor(self, consumer: str, cursor: str | None) -> None:
        """Keep a consumer's place in the feed. It only moves forward; None forgets it."""
        await save_cursor((await opened(self)).log, consumer, cursor)

    async def activity(self, *, owner: str | None = "") -> Activity:
        """The open tasks, and the cursor from which the feed tells what happens to them next."""
        return await read_activity((await opened(self)).log, owner)

    async def checkpoint(
        self, key_file: str | os.PathLike[str], *, progress: Progress | None = None
    ) -> str:
        """A signed C2SP checkpoint, if the log extends the last one that this key signed."""
        return await sign_checkpoint((await opened(self)).log, Path(key_file), progress)

    async def export(
        self,
        context_id: str,
        *,
        key_file: str | os.PathLike[str],
        output: str | os.PathLike[str],
        owner: str = "",
        progress: Progress | None = None,
    ) -> Verification:
        """Write one context's record as a bundle that can be verified with no database."""
        log = (await opened(self)).log
        return await export(log, owner, context_id, Path(key_file), Path(output), progress)

    async def verify(
        self,
        *,
        checkpoints: Sequence[str | bytes] = (),
        public_key: str | None = None,
        progress: Progress | None = None,
    ) -> Verification:
        """Check the whole record, and that it extends the checkpoints that an auditor kept."""
        kept = [checkpoints] if isinstance(checkpoints, str | bytes) else checkpoints
        return await verify((await opened(self)).log, kept, public_key, progress)


async def opened(store: EventStore) -> Opened:
    if store._opened is not None:
        return store._opened
    async with store._opening:
        if store._closed:
            raise DatabaseUnavailableError("The store was closed.")
        if store._opened is None:
            log = Log(await check_schema(store._options.address), store._options)
            await log.open()
            store._opened = Opened(log)
        return store._opened


async def describe_search(store: EventStore, error: NotFoundError) -> str:
    """For an operator, who may see across owners: where we looked, and who does have that id."""
    pool = (await opened(store)).log.reader
    owners = await read.owners_of(pool, error.task_id, error.context_id)
    others = f" Owners that have this id: {', '.join(map(repr, owners))} (use --owner)."
    return f"{error} Looked in {store._options.address.label}.{others if owners else ''}"
