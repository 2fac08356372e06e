"""The store, as programs use it."""

import asyncio
import os
import socket
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Mapping, Sequence
from contextlib import aclosing
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from types import TracebackType
from typing import Any, Self, Unpack

from eventstore.audit import files, timeline
from eventstore.audit.backlog import Backlog, read_backlog
from eventstore.audit.branch import ContextBranches
from eventstore.audit.branches import read_branches
from eventstore.audit.cancellations import CancellationReport, report_cancellations
from eventstore.audit.compare import Comparison, compare
from eventstore.audit.delegation_tree import DelegationTree, delegation_tree
from eventstore.audit.files import FilePart, Files
from eventstore.audit.follow import TaskSubscription, follow_task
from eventstore.audit.recording import Recording, read_recording
from eventstore.audit.time_travel import TimeTravel, branches_at, time_travel
from eventstore.audit.timeline import VersionedTask
from eventstore.capacity.offload import offload
from eventstore.commands import holds, retention, saved_redactions
from eventstore.commands.cancel import cancel_task
from eventstore.commands.cancel_tree import cancel_descendants
from eventstore.commands.export_tree import export_tree
from eventstore.commands.hide import hide_task
from eventstore.commands.holds import Hold
from eventstore.commands.namesakes import owner_of_subject
from eventstore.commands.note import add_note
from eventstore.commands.put_task import put_task
from eventstore.commands.reap import reap
from eventstore.commands.rebuild_views import rebuild_views
from eventstore.commands.redact import RedactionReport
from eventstore.commands.redact_request import RedactionTarget, redact_once
from eventstore.commands.retention import RetentionReport, RetentionRule
from eventstore.commands.saved_redactions import ReappliedRedactions
from eventstore.errors import DatabaseUnavailableError, InvalidInputError
from eventstore.ledger import feed, proofs, signer
from eventstore.ledger.administration import Act, list_acts
from eventstore.ledger.entries import ledger_size
from eventstore.ledger.export_bundle import Export, export
from eventstore.ledger.export_history import export_history
from eventstore.ledger.feed import Activity, FeedItem, FeedPage
from eventstore.ledger.proofs import ConsistencyProof
from eventstore.ledger.report import HistoryVerification, Verification
from eventstore.ledger.trust import TOLERANCE, PublicKeys, Saved
from eventstore.ledger.verify import verify
from eventstore.ledger.verify_context import ContextVerification, verify_context
from eventstore.log.bucket import Bucket
from eventstore.log.log import Log, Options
from eventstore.log.read import owners_of
from eventstore.model.append_request import batch_requests, idempotency_of, single_request
from eventstore.model.delegation import forcing
from eventstore.model.document import check_json
from eventstore.model.drafts import Cause
from eventstore.model.events import Actor, Appended, Event, Origin
from eventstore.model.limits import check_name, check_range
from eventstore.model.notes import Note
from eventstore.model.pages import Page
from eventstore.model.protocol import Frame, Task
from eventstore.model.times import Dates, check_dates
from eventstore.postgres.address import Address
from eventstore.postgres.migrate import migrate
from eventstore.postgres.schema import check_schema
from eventstore.projections import lists
from eventstore.projections.filters import Filters, Reruns
from eventstore.projections.lists import ContextHeader, Order, TaskHeader, TaskPage
from eventstore.projections.rebuild import Progress, RebuildReport
from eventstore.search import index as search_index
from eventstore.search.query import SearchPage, search
from eventstore.webhooks.failing import FailingWebhook, failing_webhooks, retry_webhooks


class EventStore:
    """An event-sourced store of A2A tasks in one Postgres database.

    Use it as `async with EventStore(url) as store`. Without that, it opens on first use, and
    `close` is yours to call.

    Args:
        url: A Postgres URL or connection string.
        agent: Whose tasks these are. Without it, a handler goes by its card's name.
        replica: This process's name in the record. The default is its host and process id.
        pool_size: The most connections for reads. Writes and notifications take up to ten more.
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
            check_range("db size", pool_size, 1, 10_000),
            outage_timeout,
            poll_interval,
            files_url and Bucket(files_url).url,
            query_timeout,
        )
        self._log: Log | None = None
        self._opening = asyncio.Lock()
        self._closed = False

    @property
    def agent(self) -> str:
        return self._agent

    @property
    def replica(self) -> str:
        return self._replica or _process_name(os.getpid())

    @property
    def fast_path_errors(self) -> int:
        """How many batches of appends have failed since the store opened, and were retried."""
        return self._log.committer.group.failed_batches if self._log else 0

    async def __aenter__(self) -> Self:
        self._closed = False
        await open_log(self)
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
            log, self._log, self._closed = self._log, None, True
            if log is not None:
                await log.close()

    async def migrate(self, *, prepare: bool = False) -> bool:
        """Create or upgrade the schema. False if there was nothing to do.

        With `prepare`, it takes only the slow steps, beside which the earlier release can run.
        """
        return await asyncio.to_thread(migrate, self._options.address, prepare=prepare)

    async def ping(self) -> None:
        """Raise a `DatabaseError` unless the database answers."""
        await ledger_size((await open_log(self)).db)

    async def append(
        self,
        frame: Frame | Mapping[str, Any],
        *,
        owner: str = "",
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        actor: Actor | None = None,
        subject: str | None = None,
        agent: str | None = None,
    ) -> Appended:
        """Record an A2A frame, and answer once it is durable.

        The frame is a Task, a Message, an update, or the JSON of a stream response. A Task that
        exists already is stored as its difference. `expected_version` is 0 for a new task.
        `agent` takes the place of the store's own.
        """
        origin = self._writer(owner, agent, actor, subject)
        request = await offload(
            lambda: single_request(origin, frame, expected_version, idempotency_key)
        )
        return (await (await open_log(self)).appender.append(request)).appended()

    async def append_all(
        self,
        frames: Sequence[Frame | Mapping[str, Any]],
        *,
        owner: str = "",
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        actor: Actor | None = None,
        subject: str | None = None,
        agent: str | None = None,
    ) -> list[Appended]:
        """Record several frames in one transaction: all of them, or none.

        With `expected_version` they must be of one task, and it is the version before the first.
        """
        origin = self._writer(owner, agent, actor, subject)
        requests = await offload(
            lambda: batch_requests(origin, frames, expected_version, idempotency_key)
        )
        outcomes = await (await open_log(self)).appender.append_all(requests)
        return [outcome.appended() for outcome in outcomes]

    async def put_task(
        self,
        task: Task | Mapping[str, Any],
        *,
        must_exist: bool = False,
        owner: str = "",
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        actor: Actor | None = None,
        subject: str | None = None,
        agent: str | None = None,
    ) -> Appended:
        """Record a snapshot as `append` does, with a condition on whether the task exists.

        `expected_version=0` needs a new task. Any other, or `must_exist`, needs a stored one.
        Unlike the version itself, that holds for a canceled snapshot too.
        """
        origin = self._writer(owner, agent, actor, subject)
        request = await offload(
            lambda: single_request(origin, {"task": task}, expected_version, idempotency_key)
        )
        return (await put_task(await open_log(self), request, must_exist=must_exist)).appended()

    async def cancel(
        self,
        task_id: str,
        *,
        owner: str = "",
        reason: str | None = None,
        superseded_by: str | None = None,
        actor: Actor | None = None,
        metadata: dict[str, Any] | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        cascade: bool = False,
    ) -> Appended:
        """End a task as canceled, keeping all that it has. To do so twice is no error.

        Children whose links ask for it follow. With `cascade`, all below it do, before it returns.
        """
        check_json(metadata)
        log, why = await open_log(self), (reason, superseded_by, metadata)
        origin = Origin(
            owner, self._agent, actor or Actor("operator"), more={"replica": self.replica}
        )
        asked = ["cancel tree" if cascade else "cancel", task_id, why]
        outcome = await cancel_task(
            log,
            forcing(origin) if cascade else origin,
            task_id,
            Cause(*why),
            expected_version=expected_version,
            idempotency=idempotency_of(owner, idempotency_key, asked),
        )
        if cascade:
            await cancel_descendants(log, owner, task_id)
        return outcome.appended()

    async def reap(
        self,
        idle: timedelta | None = None,
        *,
        orphaned: bool = False,
        owner: str | None = None,
        agent: str | None = None,
        include_waiting: bool = False,
        reason: str | None = None,
        dry_run: bool = False,
    ) -> list[TaskHeader]:
        """Cancel the tasks that have hung for `idle`: every owner's and agent's, unless narrowed.

        Tasks that wait for a person are left alone, unless `include_waiting` is set.
        With `orphaned`, only those whose execution was lost. If that is not on record yet, it
        first gives their replicas one lease to come back.
        """
        more = {"replica": self.replica, "cancelCode": "orphaned" if orphaned else "idle"}
        return await reap(
            (await open_log(self)),
            Origin("", self._agent, Actor("reaper"), more=more),
            owner,
            Filters(agent=agent, idle=idle, include_waiting=include_waiting, orphaned=orphaned),
            reason=reason,
            dry_run=dry_run,
        )

    async def hide(self, task_id: str, *, owner: str = "", actor: Actor | None = None) -> Appended:
        """Take a task out of A2A servers' sight. Auditors still see it."""
        origin = Origin(owner, self._agent, actor or Actor("operator"))
        return (await hide_task((await open_log(self)), origin, task_id)).appended()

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
        return await timeline.task_as_of((await open_log(self)).reader, owner, task_id, version, at)

    async def task_events(self, task_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """A task's events in order, with the unversioned ones, such as refused writes."""
        async for event in timeline.task_events((await open_log(self)).reader, owner, task_id):
            yield event

    async def context_events(self, context_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """Everything that happened in a context, as one timeline."""
        reader = (await open_log(self)).reader
        async for event in timeline.context_events(reader, owner, context_id):
            yield event

    async def event_page(
        self,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        owner: str = "",
        limit: int = 200,
        cursor: str | None = None,
        with_files: bool = True,
    ) -> Page[Event]:
        """A page of a task's or a context's events. A cursor is a sequence number, as text.

        Without `with_files`, payloads come as they are stored: large files are listed, not read.
        """
        reader = (await open_log(self)).reader._replace(with_files=with_files)
        return await timeline.event_page(reader, owner, task_id, context_id, limit, cursor)

    async def follow_task(
        self, task_id: str, *, owner: str = "", cursor: str | None = None
    ) -> TaskSubscription:
        """A task's events as they come, from its first or after a cursor of `event_page`'s."""
        return await follow_task(await open_log(self), owner, task_id, cursor)

    async def time_travel(
        self,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        sequence: int | None = None,
        owner: str = "",
        keep_events: bool = False,
    ) -> TimeTravel:
        """The branches of a context, or of one task, as they stood after an event or the last.

        It is for display: a large file's part has a placeholder in place of the bytes. With
        `keep_events`, the next call reads only what is new. Calls then share their events and
        payloads, so do not change them.
        """
        reader = (await open_log(self)).reader
        return await time_travel(
            reader, owner, task_id, context_id, sequence, keep_events=keep_events
        )

    async def files(self, context_id: str, *, owner: str = "") -> Files:
        """The file parts of a context whose bytes are in the record."""
        return await files.list_files((await open_log(self)).reader, owner, context_id)

    async def read_file(
        self, context_id: str, sha256: str, *, owner: str = ""
    ) -> tuple[FilePart, bytes]:
        """One of a context's files, by the SHA-256 of its bytes, in hex."""
        return await files.read_file((await open_log(self)).reader, owner, context_id, sha256)

    async def owners_of(
        self, *, task_id: str | None = None, context_id: str | None = None, owner: str | None = None
    ) -> list[str]:
        """Up to 20 owners who have a task or a context with this id. `owner` asks after one."""
        for name in (task_id, context_id, owner):
            check_name("id or owner", name or "")
        return await owners_of((await open_log(self)).reader, task_id, context_id, only=owner)

    async def recording(
        self,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        owner: str = "",
        with_delegated: bool = False,
    ) -> Recording:
        """A copy of a task's or a context's events, to replay or to rerun.

        `with_delegated` adds those of the tasks that worked for it, in the order of time.
        """
        reader = (await open_log(self)).reader
        return await read_recording(
            reader, owner, task_id, context_id, with_delegated=with_delegated
        )

    async def branches(
        self, context_id: str, *, owner: str = "", at: datetime | None = None
    ) -> ContextBranches:
        """A context's tasks in order of creation, with how each ended and what took over."""
        reader = (await open_log(self)).reader
        if at is None:
            return await read_branches(reader, owner, context_id)
        return await branches_at(reader, owner, context_id, at)

    async def delegation_tree(
        self,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        owner: str = "",
        at: datetime | None = None,
    ) -> DelegationTree:
        """A task, or each of a context's, and all that works for it: now, or at a time."""
        return await delegation_tree((await open_log(self)).reader, owner, task_id, context_id, at)

    async def tasks(
        self,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        order: Order = "newest",
        **filters: Unpack[Filters],
    ) -> TaskPage:
        """Task headers, the newest or the "longest-idle" first. `owner=None` lists all owners'."""
        db = (await open_log(self)).db
        return await lists.list_tasks(db, owner, filters, limit, cursor, order)

    async def count_tasks(self, *, owner: str | None = "", **filters: Unpack[Filters]) -> int:
        """How many tasks `tasks` lists, on all its pages."""
        return await lists.count_tasks((await open_log(self)).db, owner, filters)

    async def contexts(
        self,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        **filters: Unpack[Filters],
    ) -> Page[ContextHeader]:
        """Context headers, newest first. `owner=None` lists every owner's."""
        db = (await open_log(self)).db
        return await lists.list_contexts(db, owner, filters, limit, cursor)

    async def compare(
        self, left: str, right: str, *, owner: str = "", at: datetime | None = None
    ) -> Comparison:
        """Two tasks, now or at a time: their requests, their endings, and how answers differ."""
        return await compare((await open_log(self)).reader, owner, left, right, at)

    async def search(
        self,
        text: str,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        update_index: bool = True,
        metadata: bool = False,
        **filters: Unpack[Filters],
    ) -> SearchPage:
        """The tasks that have all these words, newest first. `owner=None` searches all.

        With `metadata`, the keys and values of metadata count too.
        """
        log = await open_log(self)
        if update_index:
            await self.update_search_index()
        return await search(log, text, owner, filters, limit, cursor, metadata=metadata)

    async def update_search_index(
        self, *, seconds: float | None = None, progress: Progress | None = None
    ) -> bool:
        """Index what is new, if this database role may. False if `seconds` were not enough."""
        return await search_index.catch_up(await open_log(self), seconds=seconds, progress=progress)

    async def backlog(self, idle: timedelta) -> Backlog:
        """For monitoring: unsealed and unindexed events, stuck tasks and failing webhooks."""
        return await read_backlog((await open_log(self)).db, idle)

    async def failing_webhooks(
        self,
        *,
        task_id: str | None = None,
        owner: str | None = "",
        agent: str | None = None,
        limit: int = 50,
    ) -> list[FailingWebhook]:
        """The webhooks whose last delivery failed. `owner=None` lists every owner's."""
        return await failing_webhooks((await open_log(self)).db, owner, agent, task_id, limit)

    async def retry_webhooks(
        self, *, task_id: str | None = None, owner: str | None = "", agent: str | None = None
    ) -> int:
        """Make failing webhooks due now, also those that were given up. Gives their number."""
        return await retry_webhooks((await open_log(self)).db, owner, agent, task_id)

    async def cancellations(
        self,
        *,
        owner: str | None = "",
        agent: str | None = None,
        after: datetime | None = None,
        before: datetime | None = None,
        dates: Dates = "source",
        reruns: Reruns = "include",
    ) -> CancellationReport:
        """The tasks canceled in a range of time, counted by reason, actor and day."""
        filters = Filters(agent=agent, ended_after=after, ended_before=before, reruns=reruns)
        filters["dates"] = check_dates(dates)
        return await report_cancellations((await open_log(self)).db, owner, filters)

    async def rebuild(
        self, *, check: bool = False, progress: Progress | None = None
    ) -> RebuildReport:
        """Restore the projections from the events, while writers write. `check` changes nothing."""
        return await rebuild_views((await open_log(self)).db, check=check, progress=progress)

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
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Note:
        """Remark on a task or a context. `event` and `reply_to` are sequence numbers in it."""
        origin = Origin(owner, self._agent, actor or Actor("operator"))
        log = await open_log(self)
        return await add_note(
            log,
            origin,
            text,
            task_id=task_id,
            context_id=context_id,
            event=event,
            reply_to=reply_to,
            expected_version=expected_version,
            idempotency_key=idempotency_key,
        )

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
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        with_delegated: bool = False,
        dates: Dates = "recorded",
        all_owners: bool = False,
    ) -> RedactionReport:
        """Remove for good the content of one task, context, subject or owner, or all that is old.

        `older_than` is an age or a time. For that, `owner=None` reaches every owner's. For a
        subject it finds the owner, and refuses if there are several, unless `all_owners` is set.
        `with_delegated` also takes the tasks that worked for a task, a context or a subject.
        """
        origin = Origin("", self._agent, actor or Actor("operator"))
        log = await open_log(self)
        owner = await owner_of_subject(log, subject, owner, all_owners=all_owners)
        target = RedactionTarget(
            owner, task_id, context_id, subject, older_than, whole_owner, dates
        )
        return await redact_once(
            log,
            origin,
            target,
            reason,
            dry_run=dry_run,
            with_delegated=with_delegated,
            expected_version=expected_version,
            idempotency_key=idempotency_key,
        )

    async def save_redactions(self, file: str | os.PathLike[str]) -> int:
        """Add all redactions to a file that has no content and no names. Gives how many are new."""
        return await saved_redactions.save_redactions(await open_log(self), Path(file))

    async def reapply_redactions(
        self, file: str | os.PathLike[str], *, actor: Actor | None = None, dry_run: bool = False
    ) -> ReappliedRedactions:
        """After a restore, remove again what the redactions in that file had removed."""
        log, origin = await open_log(self), Origin("", self._agent, actor or Actor("operator"))
        return await saved_redactions.reapply_redactions(log, origin, Path(file), dry_run=dry_run)

    async def add_hold(
        self,
        *,
        reason: str,
        context_id: str | None = None,
        subject: str | None = None,
        whole_owner: bool = False,
        owner: str | None = "",
        actor: Actor | None = None,
    ) -> list[Hold]:
        """Stop every redaction of a context, a subject or an owner, until the hold is released.

        For a subject, `owner=None` places one for each owner who has such a subject.
        """
        return await holds.add_hold(
            await open_log(self),
            actor or Actor("operator"),
            reason,
            owner=owner,
            context_id=context_id,
            subject=subject,
            whole_owner=whole_owner,
        )

    async def holds(self, *, owner: str | None = "") -> list[Hold]:
        """The legal holds that are in force. `owner=None` lists every owner's."""
        return await holds.list_holds(await open_log(self), owner)

    async def release_hold(
        self,
        hold_id: str,
        *,
        owner: str | None = None,
        reason: str | None = None,
        actor: Actor | None = None,
    ) -> Hold:
        """End a hold. With `owner`, it must be that owner's."""
        log = await open_log(self)
        return await holds.release_hold(log, actor or Actor("operator"), hold_id, owner, reason)

    async def set_retention(
        self,
        *,
        owner: str | None,
        redact_after: timedelta | None,
        agent: str | None = None,
        hide_after: timedelta | None = None,
        dates: Dates = "recorded",
        actor: Actor | None = None,
    ) -> RetentionRule:
        """Store the rule for an owner and an agent, where None is any. An age of None is never."""
        log, by = await open_log(self), actor or Actor("operator")
        return await retention.set_rule(log, by, owner, agent, redact_after, hide_after, dates)

    async def remove_retention(
        self, *, owner: str | None, agent: str | None = None, actor: Actor | None = None
    ) -> RetentionRule:
        """Remove that rule. The next less specific one then applies."""
        log = await open_log(self)
        return await retention.remove_rule(log, actor or Actor("operator"), owner, agent)

    async def retention_rules(self, *, owner: str | None = "") -> list[RetentionRule]:
        """The rules that may apply to an owner, or with `owner=None` all of them."""
        return await retention.list_rules(await open_log(self), owner)

    async def apply_retention(
        self, *, owner: str | None, actor: Actor | None = None, dry_run: bool = False
    ) -> RetentionReport:
        """Hide and redact what the rules say is due, of one owner or all. Holds are passed over."""
        origin = Origin("", self._agent, actor or Actor("operator"))
        return await retention.apply_rules(await open_log(self), origin, owner, dry_run=dry_run)

    async def acts(
        self,
        *,
        owner: str | None = "",
        topic: str | None = None,
        after: datetime | None = None,
        limit: int = 50,
        cursor: str | None = None,
    ) -> Page[Act]:
        """What administrators did about an owner, newest first. `owner=None` gives all they did.

        The topics are token, hold, retention, key and export.
        """
        return await list_acts(await open_log(self), owner, topic, after, limit, cursor)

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
        log = await open_log(self)
        items = feed.read_feed(
            log, cursor=cursor, consumer=consumer, owner=owner, types=types, follow=follow
        )
        async with aclosing(items):
            async for item in items:
                yield item

    async def feed_page(
        self,
        cursor: str | None = None,
        *,
        owner: str | None = "",
        types: Collection[str] | None = None,
        limit: int = 200,
    ) -> FeedPage:
        """The feed's next events, and the cursor to ask with next time."""
        log = await open_log(self)
        return await feed.read_feed_page(log, cursor=cursor, owner=owner, types=types, limit=limit)

    async def check_cursor(self, cursor: str) -> None:
        """Raise `InvalidInputError` unless the feed can go on from this cursor."""
        await feed.check_cursor(await open_log(self), cursor)

    async def save_cursor(self, consumer: str, cursor: str | None) -> None:
        """Keep a consumer's place in the feed. It only moves forward; None forgets it."""
        await feed.save_cursor((await open_log(self)), consumer, cursor)

    async def activity(self, *, owner: str | None = "") -> Activity:
        """The open tasks, and the cursor from which the feed tells what happens to them next."""
        return await feed.read_activity((await open_log(self)), owner)

    async def checkpoint(
        self, key_file: str | os.PathLike[str], *, progress: Progress | None = None
    ) -> str:
        """A signed C2SP checkpoint, if the log extends the last one that this key signed."""
        log, key = await open_log(self), Path(key_file)
        return await signer.hand_out(log, key, await signer.sign_checkpoint(log, key, progress))

    async def latest_checkpoint(self, key_file: str | os.PathLike[str]) -> str:
        """The last checkpoint that this key signed, or else its first."""
        log, key = await open_log(self), Path(key_file)
        return await signer.hand_out(log, key, await signer.latest_checkpoint(log, key))

    async def rotate_key(
        self,
        key_file: str | os.PathLike[str],
        new_key_file: str | os.PathLike[str],
        *,
        actor: Actor | None = None,
    ) -> str:
        """Write a new key that goes on from this one, and give its public half."""
        log, by = await open_log(self), actor or Actor("operator")
        return await signer.rotate_key(log, Path(key_file), Path(new_key_file), by)

    async def prove_event(
        self, context_id: str, sequence: int, *, key_file: str | os.PathLike[str], owner: str = ""
    ) -> str:
        """A C2SP tlog-proof that one event is in a signed checkpoint."""
        log = await open_log(self)
        return await proofs.prove_event(log, Path(key_file), owner, context_id, sequence)

    async def prove_consistency(self, old_size: int, new_size: int) -> ConsistencyProof:
        """The proof that a later checkpoint's log begins with an earlier one's."""
        return await proofs.prove_consistency(await open_log(self), old_size, new_size)

    async def export(
        self,
        context_id: str,
        *,
        key_file: str | os.PathLike[str],
        output: str | os.PathLike[str],
        owner: str = "",
        progress: Progress | None = None,
        actor: Actor | None = None,
    ) -> Verification:
        """Write one context's record as a bundle that can be verified with no database."""
        log = await open_log(self)
        return await export(log, owner, context_id, _export(key_file, output, actor, progress))

    async def export_tree(
        self,
        context_id: str,
        *,
        key_file: str | os.PathLike[str],
        output: str | os.PathLike[str],
        owner: str = "",
        progress: Progress | None = None,
        actor: Actor | None = None,
    ) -> dict[str, Verification]:
        """Write a new folder, with the bundles of a context and of those that it delegated to."""
        log = await open_log(self)
        return await export_tree(log, owner, context_id, _export(key_file, output, actor, progress))

    async def export_history(
        self,
        *,
        key_file: str | os.PathLike[str],
        output: str | os.PathLike[str],
        owner: str | None = "",
        subject: str | None = None,
        progress: Progress | None = None,
        actor: Actor | None = None,
        all_owners: bool = False,
    ) -> HistoryVerification:
        """Write a new folder with all of an owner's record, or a subject's, signed as complete.

        For a subject, `owner=None` and `all_owners` are as in `redact`.
        """
        log, terms = await open_log(self), _export(key_file, output, actor, progress)
        # The pass over the log has the last word, but a refusal need not wait for it.
        await owner_of_subject(log, subject, owner, all_owners=all_owners)
        whose = None if all_owners else owner
        return await export_history(log, whose, subject, terms, all_owners=all_owners)

    async def verify(
        self,
        *,
        checkpoints: Saved | Sequence[Saved] = (),
        public_key: PublicKeys = None,
        progress: Progress | None = None,
        tolerance: timedelta = TOLERANCE,
    ) -> Verification:
        """Check the whole record, and that it extends the checkpoints that an auditor kept.

        A checkpoint is its text, or the `Path` of its file or of a folder of them.
        """
        log = await open_log(self)
        views = partial(rebuild_views, log.db, check=True, progress=None)
        return await verify(log, checkpoints, public_key, tolerance, views, progress)

    async def verify_context(
        self, context_id: str, *, owner: str = "", key_file: str | os.PathLike[str] | None = None
    ) -> ContextVerification:
        """Check one context and, given a key, that it is in that key's latest checkpoint."""
        key = None if key_file is None else Path(key_file)
        return await verify_context(await open_log(self), owner, context_id, key)

    def _writer(
        self, owner: str, agent: str | None, actor: Actor | None, subject: str | None
    ) -> Origin:
        agent = self._agent if agent is None else check_name("agent", agent)
        return Origin(owner, agent, actor or Actor("agent", agent), subject)


async def open_log(store: EventStore) -> Log:
    """The log behind a store, for this package's adapters and importers. It opens on first use."""
    if store._log is not None:
        return store._log
    async with store._opening:
        if store._closed:
            raise DatabaseUnavailableError("The store was closed.")
        if store._log is None:
            log = Log(
                await check_schema(store._options.address), store._options, lambda: store.replica
            )
            await log.open()
            store._log = log
        return store._log


def _export(
    key_file: str | os.PathLike[str],
    output: str | os.PathLike[str],
    actor: Actor | None,
    progress: Progress | None,
) -> Export:
    return Export(Path(key_file), Path(output), actor or Actor("operator"), progress)


def is_open(store: EventStore) -> bool:
    return store._log is not None


def is_closed(store: EventStore) -> bool:
    return store._closed


@cache
def _process_name(pid: int) -> str:
    """By process id, since a store that is made before a server forks has several."""
    return f"{socket.gethostname()}:{pid}"
