"""What the SDK's two kinds of task store have in common: get, list and delete."""

from dataclasses import replace
from datetime import UTC
from functools import partial

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE
from a2a.utils.errors import InvalidParamsError

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.authorization import readable
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.to_json import state_name
from eventstore.a2a.visibility import priority_of, visible_head, visible_task, visible_tasks
from eventstore.capacity.budget import Work
from eventstore.commands.hide import hide_task
from eventstore.log.read_folded import Folded
from eventstore.projections.server_lists import ServerFilters, list_for_server


async def get_task(
    view: AgentView, task_id: str, context: ServerCallContext
) -> Folded[pb.Task] | None:
    caller, priority = view.caller(context), priority_of(context)
    found = await visible_task(view, caller.owner, task_id, priority=priority)
    return found if found and await readable(view, caller, [found.task], priority) else None


async def list_page(
    view: AgentView, params: pb.ListTasksRequest, context: ServerCallContext
) -> pb.ListTasksResponse:
    caller, page_size = view.caller(context), params.page_size or DEFAULT_LIST_TASKS_PAGE_SIZE
    has_since = params.HasField("status_timestamp_after")
    try:
        since = params.status_timestamp_after.ToDatetime(UTC) if has_since else None
    except ValueError as error:
        raise InvalidParamsError(f"statusTimestampAfter: {error}") from error
    keeps = partial(view.allows, caller, "read") if view.authorize else None
    with as_protocol_errors():
        state = state_name(params.status) if params.status else None
        filters = ServerFilters(
            caller.owner, view.agent, view.has_unclaimed, params.context_id or None, state, since
        )
        db = replace((await view.log.open()).db, work=Work(caller.owner))
        page = await list_for_server(db, filters, page_size, params.page_token, keeps)
        tasks = await visible_tasks(view, caller.owner, page.task_ids)
    return pb.ListTasksResponse(
        tasks=tasks,
        total_size=page.total,
        page_size=page_size,
        next_page_token=page.next_cursor,
    )


async def hide_for_caller(view: AgentView, task_id: str, context: ServerCallContext) -> None:
    caller = view.caller(context)
    if await visible_head(view, caller.owner, task_id):
        await hide_task(await view.log.open(), caller_origin(view, caller), task_id)
