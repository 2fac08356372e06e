"""The SDK's `VersionedTaskStore` and its `TaskEventStream`, on the log."""

import copy
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from typing import Self

from a2a.server.cluster import (
    ConcurrentTaskModificationError,
    StoredTask,
    TaskEventStream,
    TaskVersion,
    VersionedEvent,
    VersionedTaskStore,
)
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import TERMINAL_TASK_STATES
from cachetools import LRUCache, TTLCache

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.callers import Resolver, user_id
from eventstore.a2a.conversions import from_proto, to_event, wire_size
from eventstore.a2a.origins import saver_origin
from eventstore.a2a.proto_fold import ProtoFold, Update
from eventstore.a2a.sdk_internals import version_number
from eventstore.a2a.snapshot_store import StoreCalls
from eventstore.a2a.to_json import frame_json, state_name, task_json, timestamp_json
from eventstore.a2a.visibility import read_head, visible_head, visible_task
from eventstore.capacity.budget import LARGE
from eventstore.errors import ConflictError, StaleVersionError, TaskNotFoundError
from eventstore.log.subscribe import follow_frames
from eventstore.log.task_cache import CACHE_BYTES, ENTRY_BYTES, LARGEST_ENTRY
from eventstore.model import drafts
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document
from eventstore.model.events import Origin
from eventstore.model.footprint import footprint, retained
from eventstore.model.patch import diff
from eventstore.model.snapshots import snapshot_payload
from eventstore.model.verdicts import Outcome, Verdict
from eventstore.postgres.pool import Priority
from eventstore.store import EventStore


class EventSourcedTaskStore(StoreCalls, VersionedTaskStore):
    """Stores each `save` as one event that holds only what changed."""

    def __init__(
        self,
        store: EventStore,
        *,
        owner_resolver: Resolver = user_id,
        subject_resolver: Resolver = user_id,
    ) -> None:
        super().__init__(store, owner_resolver=owner_resolver, subject_resolver=subject_resolver)
        self._folds: LRUCache[tuple[str, str], ProtoFold] = LRUCache(
            CACHE_BYTES, getsizeof=lambda folded: folded.size + ENTRY_BYTES
        )
        # Or each chunk would load its task again. While it streams, the SDK holds as much.
        self._oversize: TTLCache[tuple[str, str], ProtoFold] = TTLCache(16, 60)

    @classmethod
    def _of(cls, view: AgentView) -> Self:
        made = cls(view.store)
        made._view = view
        return made

    async def save(
        self,
        task: pb.Task,
        *,
        event: Event | None = None,
        prev: pb.Task | None = None,
        prev_version: TaskVersion,
        context: ServerCallContext,
    ) -> TaskVersion:
        # `prev` is of no use: the SDK and its executors change that object in place.
        is_cancel = task.status.state == pb.TASK_STATE_CANCELED
        origin = saver_origin(self._view, self._view.caller(context), is_cancel=is_cancel)
        update = event if isinstance(event, Update) else None
        based_on = version_number(prev_version)
        if not task.context_id:
            head = await visible_head(self._view, origin.owner, task.id) if based_on else None
            task = copy.deepcopy(task)
            task.context_id = head.context_id if head else task.id
        try:
            outcome = await (self._cancel if is_cancel else self._save)(
                origin, task, update, based_on
            )
        except (ConflictError, TaskNotFoundError) as error:
            raise ConcurrentTaskModificationError(task.id) from error
        if is_cancel and outcome.verdict is Verdict.UNCHANGED:
            # The conflict is how the SDK learns to stop the task's producer.
            raise ConcurrentTaskModificationError(task.id)
        return TaskVersion(outcome.version)

    async def get(self, task_id: str, context: ServerCallContext) -> StoredTask | None:
        found = await self._get(task_id, context)
        return StoredTask(found.task, TaskVersion(found.head.version)) if found else None

    async def _save(
        self, origin: Origin, task: pb.Task, update: Update | None, based_on: int
    ) -> Outcome:
        key = origin.owner, task.id
        payload: Document | None
        if based_on == 0:
            payload, folded = await from_proto(origin.owner, _created, task)
        else:
            # Out of the cache while it is ahead of the log, and for good if the write fails.
            cached = self._folds.pop(key, None) or self._oversize.pop(key, None)
            if cached is None or cached.version != based_on:
                cached = await self._load(origin.owner, task.id, based_on)
            if wire_size(task if update is None else update) < LARGE:
                payload, folded = _explain(cached, task, update)
            else:
                explain = partial(_explain, cached, update=copy.deepcopy(update))
                payload, folded = await from_proto(origin.owner, explain, task)
        is_open = task.status.state not in TERMINAL_TASK_STATES
        # A draft needs only these of it.
        status = {"state": state_name(task.status.state)}
        if task.status.HasField("timestamp"):
            status["timestamp"] = timestamp_json(task.status.timestamp)
        draft = drafts.change(origin, task.id, task.context_id, payload, status, based_on)
        outcome = await (await self._view.log.open()).commit(draft)
        folded.version = outcome.version
        self._oversize.expire()
        if is_open:
            (self._folds if folded.size < LARGEST_ENTRY else self._oversize)[key] = folded
        return outcome

    async def _cancel(
        self, origin: Origin, task: pb.Task, update: Update | None, based_on: int
    ) -> Outcome:
        """A cancel is exempt from the version check: from a stale copy, it goes on top."""
        if based_on:
            try:
                return await self._save(origin, task, update, based_on)
            except StaleVersionError:
                pass
        elif not await visible_head(self._view, origin.owner, task.id, Priority.CANCEL):
            raise TaskNotFoundError(task.id, origin.owner)
        if not isinstance(update, pb.TaskStatusUpdateEvent) or update.status != task.status:
            update = pb.TaskStatusUpdateEvent(task_id=task.id, status=task.status)
        request = AppendRequest(origin, frame_json(update), is_outdated=True)
        return await (await self._view.log.open()).appender.append(request)

    async def _load(self, owner: str, task_id: str, version: int) -> ProtoFold:
        found = await visible_task(
            self._view, owner, task_id, version=version, priority=Priority.WRITE
        )
        if found is None:
            raise TaskNotFoundError(task_id, owner)
        head, task = found
        if head.version != version:
            raise StaleVersionError(task_id, version, head.version)
        size = await from_proto(owner, lambda whole: _memory(task_json(whole)), task)
        return ProtoFold(task, version, size)


def _created(task: pb.Task) -> tuple[Document, ProtoFold]:
    frame = frame_json(task)
    return {"frame": frame}, _fold_of(task, frame)


def _explain(
    folded: ProtoFold, task: pb.Task, update: Update | None
) -> tuple[Document | None, ProtoFold]:
    """The payload that takes the folded task to `task`, and the fold of the result."""
    if update is None:
        after = task_json(task)
        return snapshot_payload(task_json(folded.task), after), _fold_of(task, after)
    payload: Document = {"frame": frame_json(update)}
    folded.apply(update)
    if folded.task == task:
        # Protobuf frees nothing until the whole task goes, so what is replaced still counts.
        folded.size += _memory(retained(payload))
        return payload, folded
    if patch := diff(task_json(folded.task), after := task_json(task)):
        payload["patch"] = patch
    return payload, _fold_of(task, after)


def _fold_of(task: pb.Task, as_json: Document) -> ProtoFold:
    return replace(ProtoFold.of(task, 0), size=_memory(as_json))


def _memory(as_json: object) -> int:
    """Protobuf takes up to half as much again as Python does."""
    return footprint(as_json, LARGEST_ENTRY) * 3 // 2


class EventSourcedEventStream(TaskEventStream):
    """Delivers what `EventSourcedTaskStore` saved, on any replica, as soon as it is committed."""

    def __init__(self, store: EventStore, *, owner_resolver: Resolver = user_id) -> None:
        self._view = AgentView(store, owner_resolver)

    async def publish(
        self, task_id: str, event: VersionedEvent, context: ServerCallContext | None = None
    ) -> None:
        """Nothing is left to do: to save an event is to publish it."""

    async def subscribe(
        self, task_id: str, *, after: TaskVersion, context: ServerCallContext | None = None
    ) -> AsyncGenerator[VersionedEvent, None]:
        """The task's frames above `after`. It ends when the task does."""
        view = self._view
        owner = view.owner_of(context or ServerCallContext())
        # What follows stops at another agent's task, but not at one that is nobody's.
        head = None if view.has_unclaimed else await read_head(view, owner, task_id)
        if head and not view.has(head.agent):
            return
        log = await view.log.open()
        frames = follow_frames(log, owner, task_id, version_number(after), agent=view.agent)
        async with aclosing(frames):
            async for version in frames:
                for frame in version.frames:
                    yield VersionedEvent(await to_event(owner, frame), TaskVersion(version.number))

    async def destroy(self, task_id: str, context: ServerCallContext | None = None) -> None:
        """Nothing is held for a task but its open subscriptions, which end by themselves."""
