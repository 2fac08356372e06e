"""Reading one task or one context."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import datetime

from eventstore.audit import timeline
from eventstore.audit.branch import ContextBranches
from eventstore.audit.branches import build_branches
from eventstore.audit.compare import Comparison, compare
from eventstore.audit.delegation_tree import DelegationTree, delegation_tree, read_tree
from eventstore.audit.files import FilePart, Files, file_parts, find_file
from eventstore.audit.recording import Recording, upstream_tasks
from eventstore.audit.sql import SQL
from eventstore.audit.time_travel import TimeTravel, travel, up_to
from eventstore.audit.timeline import events_of
from eventstore.capacity.offload import offload
from eventstore.errors import InvalidInputError, NotFoundError, TaskNotFoundError
from eventstore.log.read_folded import JSON, Folded, read_folded
from eventstore.log.read_owners import owners_of
from eventstore.log.read_tasks import read_request, read_task
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document
from eventstore.model.drafts import requested_task
from eventstore.model.events import Event, Page
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_VERSION, check_name, check_range
from eventstore.model.protocol import Task
from eventstore.model.times import format_timestamp, in_utc
from eventstore.store.connection import Connected


@dataclass(frozen=True)
class VersionedTask:
    task: Task
    version: int
    agent: str = field(default="", compare=False)
    """Whose it is. Empty if no agent has claimed it."""
    hidden: bool = field(default=False, compare=False)

    def to_json(self) -> Document:
        return {"task": self.task.to_json(), "version": self.version}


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
        reader = (await self._open()).reader
        if version is not None and at is not None:
            raise InvalidInputError("Ask for a task at a version or at a time, not both.")
        if version is not None:
            check_range("version", version, 1, MAX_VERSION)
        at = at and in_utc(at)
        if at is None:
            found = await read_folded(reader, owner, task_id, JSON, version=version)
        else:
            head = await read_task(reader, owner, task_id, at=at)
            found = Folded(head, await offload(reader.work, head.task)) if head else None
        if found is None:
            if at and await read_task(reader, owner, task_id, after=None):
                raise NotFoundError(f"Task {task_id!r} did not exist at {format_timestamp(at)}.")
            request = None if at or version else await read_request(reader, owner, task_id)
            if request is None or not request.is_open:
                raise TaskNotFoundError(task_id, owner)
            submitted = {"state": TaskState.SUBMITTED}
            task = requested_task(task_id, request.context_id, request.message, submitted)
            return VersionedTask(Task.model_validate(task), 0, request.agent)
        head, task = found
        if version not in (None, head.version):
            raise NotFoundError(
                f"Task {task_id!r} has no version {version}; its latest is {head.version}."
            )
        with reading_payloads(task_id):
            valid = await offload(reader.work, lambda: Task.model_validate(task))
        return VersionedTask(valid, head.version, head.agent, head.hidden)

    async def task_events(self, task_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """A task's events in order, with the unversioned ones, such as refused writes."""
        async for event in events_of((await self._open()).reader, owner, task_id, None):
            yield event

    async def context_events(self, context_id: str, *, owner: str = "") -> AsyncIterator[Event]:
        """Everything that happened in a context, as one timeline."""
        async for event in events_of((await self._open()).reader, owner, None, context_id):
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
        return await travel(reader, owner, task_id, context_id, sequence, keep_events=keep_events)

    async def files(self, context_id: str, *, owner: str = "") -> Files:
        """The file parts of a context whose bytes are in the record."""
        found: dict[object, FilePart] = {}
        async for file, _ in file_parts((await self._open()).reader, owner, context_id):
            found.setdefault((file.sha256, file.task_id, file.filename), file)
        return Files(items=list(found.values()))

    async def read_file(
        self, context_id: str, sha256: str, *, owner: str = ""
    ) -> tuple[FilePart, bytes]:
        """One of a context's files, by the SHA-256 of its bytes, in hex."""
        reader = (await self._open()).reader
        file, source = await find_file(reader, owner, context_id, sha256)
        return file, source if isinstance(source, bytes) else await reader.files.read(owner, source)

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
        events = [event async for event in events_of(reader, owner, task_id, context_id)]
        if with_delegated:
            own = {event.task_id for event in events if event.task_id}
            for node in (await read_tree(reader.archive, owner, own)).nodes:
                if not node.remote and node.task_id not in own:
                    events += [
                        event async for event in events_of(reader, owner, node.task_id, None)
                    ]
            events.sort(key=lambda event: (event.recorded_at, event.sequence))
        recording = Recording(events)
        if upstream := list(upstream_tasks(events)):
            rows = await reader.db.rows(SQL["tasks_with_steps"], [upstream])
            recording.upstream_steps = {task_id for (task_id,) in rows}
        return recording

    async def branches(
        self, context_id: str, *, owner: str = "", at: datetime | None = None
    ) -> ContextBranches:
        """A context's tasks in order of creation, with how each ended and what took over."""
        reader = (await self._open()).reader
        events = events_of(reader, owner, None, context_id)
        if at is None:
            return await build_branches(reader, owner, events)
        return (await up_to(reader, owner, None, [event async for event in events], at)).context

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
