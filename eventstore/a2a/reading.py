"""Tasks as one agent's server may see them."""

from datetime import UTC

from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE
from a2a.utils.errors import InvalidParamsError

from eventstore.a2a.to_json import state_name
from eventstore.a2a.to_proto import task_proto
from eventstore.errors import InvalidInputError
from eventstore.log.read import Recorded, read_task, read_tasks
from eventstore.projections.lists import list_for_server
from eventstore.store import EventStore, opened


async def visible_task(
    store: EventStore,
    owner: str,
    task_id: str,
    *,
    after: int | None = 0,
    version: int | None = None,
) -> Recorded | None:
    """None too for a task that is hidden, or another agent's."""
    pool = (await opened(store)).log.reads
    try:
        recorded = await read_task(pool, owner, task_id, after=after, version=version)
    except InvalidInputError as error:
        raise InvalidParamsError(str(error)) from error
    return recorded if recorded and _is_visible(store, recorded) else None


async def list_page(
    store: EventStore, owner: str, params: pb.ListTasksRequest
) -> pb.ListTasksResponse:
    pool = (await opened(store)).log.reads
    page_size = params.page_size or DEFAULT_LIST_TASKS_PAGE_SIZE
    has_since = params.HasField("status_timestamp_after")
    try:
        page = await list_for_server(
            pool,
            owner=owner,
            agent=store.agent,
            context_id=params.context_id or None,
            state=state_name(params.status) if params.status else None,
            since=params.status_timestamp_after.ToDatetime(UTC) if has_since else None,
            limit=page_size,
            cursor=params.page_token,
        )
    except ValueError as error:
        raise InvalidParamsError(str(error)) from error
    found = await read_tasks(pool, owner, page.task_ids) if page.task_ids else []
    return pb.ListTasksResponse(
        tasks=[task_proto(recorded.task()) for recorded in found if _is_visible(store, recorded)],
        total_size=page.total,
        page_size=page_size,
        next_page_token=page.next_cursor,
    )


def _is_visible(store: EventStore, recorded: Recorded) -> bool:
    return recorded.agent == store.agent and not recorded.hidden
