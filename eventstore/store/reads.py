"""Reading one task or one context."""

from collections.abc import AsyncIterator
from datetime import datetime

from eventstore.audit import files, timeline
from eventstore.audit.branch import ContextBranches
from eventstore.audit.branches import read_branches
from eventstore.audit.compare import Comparison, compare
from eventstore.audit.delegation_tree import DelegationTree, delegation_tree
from eventstore.audit.files import FilePart, Files
from eventstore.audit.follow import TaskSubscription, follow_task
from eventstore.audit.recording import Recording, read_recording
from eventstore.audit.time_travel import TimeTravel, branches_at, time_travel
from eventstore.audit.timeline import VersionedTask
from eventstore.log.read import owners_of
from eventstore.model.events import Event
from eventstore.model.limits import check_name
from eventstore.model.pages import Page
from eventstore.store.connection import Connected


class Reading(Connected):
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
        return await timeline.task_as_of((await self._open()).reader, owner, task_id, version, at)

    async def task_events(self, task_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """A task's events in order, with the unversioned ones, such as refused writes."""
        async for event in timeline.task_events((await self._open()).reader, owner, task_id):
            yield event

    async def context_events(self, context_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """Everything that happened in a context, as one timeline."""
        reader = (await self._open()).reader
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
        reader = (await self._open()).reader._replace(with_files=with_files)
        return await timeline.event_page(reader, owner, task_id, context_id, limit, cursor)

    async def follow_task(
        self, task_id: str, *, owner: str = "", cursor: str | None = None
    ) -> TaskSubscription:
        """A task's events as they come, from its first or after a cursor of `event_page`'s."""
        return await follow_task(await self._open(), owner, task_id, cursor)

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
        reader = (await self._open()).reader
        return await time_travel(
            reader, owner, task_id, context_id, sequence, keep_events=keep_events
        )

    async def files(self, context_id: str, *, owner: str = "") -> Files:
        """The file parts of a context whose bytes are in the record."""
        return await files.list_files((await self._open()).reader, owner, context_id)

    async def read_file(
        self, context_id: str, sha256: str, *, owner: str = ""
    ) -> tuple[FilePart, bytes]:
        """One of a context's files, by the SHA-256 of its bytes, in hex."""
        return await files.read_file((await self._open()).reader, owner, context_id, sha256)

    async def owners_of(
        self, *, task_id: str | None = None, context_id: str | None = None, owner: str | None = None
    ) -> list[str]:
        """Up to 20 owners who have a task or a context with this id. `owner` asks after one."""
        for name in (task_id, context_id, owner):
            check_name("id or owner", name or "")
        return await owners_of((await self._open()).reader, task_id, context_id, only=owner)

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
        reader = (await self._open()).reader
        return await read_recording(
            reader, owner, task_id, context_id, with_delegated=with_delegated
        )

    async def branches(
        self, context_id: str, *, owner: str = "", at: datetime | None = None
    ) -> ContextBranches:
        """A context's tasks in order of creation, with how each ended and what took over."""
        reader = (await self._open()).reader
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
        return await delegation_tree((await self._open()).reader, owner, task_id, context_id, at)

    async def compare(
        self, left: str, right: str, *, owner: str = "", at: datetime | None = None
    ) -> Comparison:
        """Two tasks, now or at a time: their requests, their endings, and how answers differ."""
        return await compare((await self._open()).reader, owner, left, right, at)
