"""The SDK's plain `TaskStore` on the log, and what its two kinds of task store have in common."""

from a2a.server.cluster import ConcurrentTaskModificationError
from a2a.server.context import ServerCallContext
from a2a.server.tasks import TaskStore
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.authorization import readable
from eventstore.a2a.callers import Resolver, user_id
from eventstore.a2a.conversions import from_proto
from eventstore.a2a.excerpts import list_tasks
from eventstore.a2a.origins import caller_origin, saver_origin
from eventstore.a2a.proto_fold import PROTO
from eventstore.a2a.to_json import frame_json
from eventstore.a2a.visibility import priority_of, visible_head, visible_task
from eventstore.commands.cancel import hide_task
from eventstore.errors import ConflictError, TaskFinishedError
from eventstore.log.read_folded import Folded
from eventstore.model.append_request import AppendRequest
from eventstore.store import EventStore


class StoreCalls:
    def __init__(
        self,
        store: EventStore,
        *,
        owner_resolver: Resolver = user_id,
        subject_resolver: Resolver = user_id,
    ) -> None:
        self._view = AgentView(store, owner_resolver, subject_resolver)

    async def list(
        self, params: pb.ListTasksRequest, context: ServerCallContext
    ) -> pb.ListTasksResponse:
        tasks, total, size, token = await list_tasks(self._view, params, context, PROTO)
        return pb.ListTasksResponse(
            tasks=tasks, total_size=total, page_size=size, next_page_token=token
        )

    async def delete(self, task_id: str, context: ServerCallContext) -> None:
        """Hide the task from servers. Its events stay, and auditors still see it."""
        view, caller = self._view, self._view.caller(context)
        if await visible_head(view, caller.owner, task_id):
            await hide_task(await view.log.open(), caller_origin(view, caller), task_id)

    async def _get(self, task_id: str, context: ServerCallContext) -> Folded[pb.Task] | None:
        view, caller, priority = self._view, self._view.caller(context), priority_of(context)
        found = await visible_task(view, caller.owner, task_id, priority=priority)
        return found if found and await readable(view, caller, [found.task], priority) else None


class SnapshotTaskStore(StoreCalls, TaskStore):
    """For frameworks that save whole tasks. Each snapshot is stored as its difference."""

    async def save(self, task: pb.Task, context: ServerCallContext) -> None:
        """A change to a finished task is recorded as refused, and raises the SDK's conflict."""
        is_cancel = task.status.state == pb.TASK_STATE_CANCELED
        origin = saver_origin(self._view, self._view.caller(context), is_cancel=is_cancel)
        request = AppendRequest(origin, await from_proto(origin.owner, frame_json, task))
        try:
            await (await self._view.log.open()).appender.append(request)
        except ConflictError as error:
            # Frameworks often save the finished task once more.
            if not isinstance(error, TaskFinishedError) or await self.get(task.id, context) != task:
                raise ConcurrentTaskModificationError(task.id) from error

    async def get(self, task_id: str, context: ServerCallContext) -> pb.Task | None:
        found = await self._get(task_id, context)
        return found.task if found else None
