"""Asking `authorize` about a call. A task that the caller may not read is not found."""

from collections.abc import Sequence

from a2a.server.context import ServerCallContext
from a2a.server.tasks import PushNotificationConfigStore
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError, TaskNotFoundError, UnsupportedOperationError

from eventstore.a2a.agent_view import Action, AgentView
from eventstore.a2a.callers import Caller
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.to_json import state_name
from eventstore.a2a.visibility import read_head, visible_head
from eventstore.capacity.budget import Work
from eventstore.executions.leases import Lease
from eventstore.log.read_tasks import TaskHead, locate_tasks
from eventstore.model.chain import ERASED_PREFIX
from eventstore.model.document import Document
from eventstore.postgres.pool import Priority
from eventstore.projections.server_lists import TaskInfo, first_in_context, has_parent

_DEEDS = {"send": "send messages to", "cancel": "cancel", "webhooks": "see or set the webhooks of"}


async def permit(
    view: AgentView,
    caller: Caller,
    task_id: str,
    state: str | None,
    *actions: Action,
    priority: Priority = Priority.WRITE,
) -> str:
    """Raise unless the caller may read the task and do these. Gives the subject of their events."""
    task = next(iter(await _describe(view, caller.owner, {task_id: state}, priority)), None)
    if task is None or not await view.allows(caller, "read", task):
        raise TaskNotFoundError
    for action in actions:
        if not await view.allows(caller, action, task):
            raise UnsupportedOperationError(f"You may not {_DEEDS[action]} task {task_id!r}.")
    is_named = task.subject and not task.subject.startswith(ERASED_PREFIX)
    return task.subject if is_named else caller.subject


async def permit_context(
    view: AgentView, caller: Caller, context_id: str, own_task_id: str | None = None
) -> bool:
    """An agent remembers a context's earlier tasks, so a new one there counts as a follow-up.

    True if it passed only for being the first there.
    """
    if view.authorize is None:
        return False
    db = (await view.log.open()).untimed.db
    first = await first_in_context(db, caller.owner, view.agent, context_id)
    if first is None or first.task_id == own_task_id:
        return True
    if not (await view.allows(caller, "read", first) and await view.allows(caller, "send", first)):
        raise InvalidParamsError(f"You may not use context {context_id!r}. Start another.")
    return False


async def permit_resume(view: AgentView, lease: Lease, subject: str) -> None:
    """Of a request that had found its context empty, and may have been lost before it was
    confirmed. There is no caller to ask about now. One that has made its task had been let in.
    """
    db = (await view.log.open()).untimed.db
    first = await first_in_context(db, lease.owner, view.agent, lease.context_id)
    if first and first.subject != subject and not await read_head(view, lease.owner, lease.task_id):
        raise InvalidParamsError(f"Another caller began context {lease.context_id!r} first.")


async def permit_link(
    view: AgentView, caller: Caller, link: Document, child: TaskHead | None
) -> None:
    """A child shows how its parent ends, and whoever can end the parent can cancel the child.

    `child` is the task that the message is for, if it exists.
    """
    if view.authorize is None:
        return
    db, parent_id = (await view.log.open()).untimed.db, link["taskId"]
    head = await read_head(view, caller.owner, parent_id)
    states = {parent_id: head.state if head else None}
    for parent in await _describe(view, caller.owner, states, Priority.WRITE):
        if not await view.allows(caller, "read", parent):
            raise InvalidParamsError(f"You may not name task {parent_id!r} in delegatedFrom.")
    # Only a task's first link counts.
    if child and "cascade" in link and not await has_parent(db, caller.owner, child.task_id):
        await permit(view, caller, child.task_id, child.state, "cancel")


async def readable(
    view: AgentView, caller: Caller, tasks: Sequence[pb.Task], priority: Priority = Priority.READ
) -> list[pb.Task]:
    if view.authorize is None or not tasks:
        return list(tasks)
    states: dict[str, str | None] = {task.id: state_name(task.status.state) for task in tasks}
    allowed = {
        task.task_id
        for task in await _describe(view, caller.owner, states, priority)
        if await view.allows(caller, "read", task)
    }
    return [task for task in tasks if task.id in allowed]


async def _describe(
    view: AgentView, owner: str, states: dict[str, str | None], priority: Priority
) -> list[TaskInfo]:
    with as_protocol_errors():
        reader = (await view.log.open()).reader_for(priority).doing(Work(owner))
        places = await locate_tasks(reader, owner, list(states))
    return [
        TaskInfo(task_id, place.context_id, states[task_id], place.subject or "")
        for task_id, place in places.items()
    ]


class AuthorizedPushConfigs(PushNotificationConfigStore):
    """A webhook's settings have its credentials, so to read the task is not enough."""

    def __init__(self, view: AgentView, configs: PushNotificationConfigStore) -> None:
        self._view = view
        self._configs = configs

    async def set_info(
        self,
        task_id: str,
        notification_config: pb.TaskPushNotificationConfig,
        context: ServerCallContext,
    ) -> pb.TaskPushNotificationConfig | None:
        await self._permit(task_id, context)
        return await self._configs.set_info(task_id, notification_config, context)

    async def get_info(
        self, task_id: str, context: ServerCallContext
    ) -> list[pb.TaskPushNotificationConfig]:
        await self._permit(task_id, context)
        return await self._configs.get_info(task_id, context)

    async def delete_info(
        self, task_id: str, context: ServerCallContext, config_id: str | None = None
    ) -> None:
        await self._permit(task_id, context)
        await self._configs.delete_info(task_id, context, config_id)

    async def _permit(self, task_id: str, context: ServerCallContext) -> None:
        caller = self._view.caller(context)
        head = await visible_head(self._view, caller.owner, task_id)
        if head is None:
            raise TaskNotFoundError
        await permit(self._view, caller, task_id, head.state, "webhooks")
