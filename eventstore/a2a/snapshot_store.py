"""The SDK's plain `TaskStore`, on the log."""

from a2a.server.cluster import ConcurrentTaskModificationError
from a2a.server.context import ServerCallContext
from a2a.server.tasks import TaskStore
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.callers import Resolver, user_id
from eventstore.a2a.conversions import from_proto
from eventstore.a2a.origins import saver_origin
from eventstore.a2a.store_calls import get_task, hide_for_caller, list_page
from eventstore.a2a.to_json import frame_json
from eventstore.errors import ConflictError, TaskFinishedError
from eventstore.model.append_request import AppendRequest
from eventstore.store import EventStore


class SnapshotTaskStore(TaskStore):
    """For frameworks that save whole tasks. Each snapshot is stored as its difference."""

    def __init__(
        self,
        store: EventStore,
        *,
        owner_resolver: Resolver = user_id,
        subject_resolver: Resolver = user_id,
    ) -> None:
        self._view = AgentView(store, owner_resolver, subject_resolver)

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
        found = await get_task(self._view, task_id, context)
        return found.task if found else None

    async def list(
        self, params: pb.ListTasksRequest, context: ServerCallContext
    ) -> pb.ListTasksResponse:
        return await list_page(self._view, params, context)

    async def delete(self, task_id: str, context: ServerCallContext) -> None:
        """Hide the task from servers. Its events stay, and auditors still see it."""
        await hide_for_caller(self._view, task_id, context)
