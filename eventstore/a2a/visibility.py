"""Tasks as one agent's server may see them."""

import logging
from collections.abc import Sequence
from datetime import UTC
from functools import partial

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE
from a2a.utils.errors import InvalidParamsError

from eventstore.a2a.origins import caller_origin
from eventstore.a2a.proto_fold import PROTO
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.to_json import state_name
from eventstore.a2a.to_proto import task_proto
from eventstore.capacity.budget import Work
from eventstore.capacity.offload import offload
from eventstore.commands.hide import hide_task
from eventstore.errors import RecordDamagedError
from eventstore.log.read import TaskHead, parse_task, read_task, task_rows
from eventstore.log.read_folded import Folded, read_folded
from eventstore.model.damage import DAMAGED, reading_payloads
from eventstore.postgres.pool import Priority
from eventstore.projections.lists import list_for_server
from eventstore.store import EventStore, open_log

logger = logging.getLogger("eventstore")


async def visible_head(
    store: EventStore, owner: str, task_id: str, priority: Priority = Priority.WRITE
) -> TaskHead | None:
    reader = (await open_log(store)).reader_for(priority)
    with as_protocol_errors(), Work(owner):
        head = await read_task(reader, owner, task_id, after=None)
    return head if head and _is_visible(store, head) else None


async def visible_task(
    store: EventStore,
    owner: str,
    task_id: str,
    *,
    version: int | None = None,
    priority: Priority = Priority.READ,
) -> Folded[pb.Task] | None:
    """`read_visible`, with the protocol's errors in place of the store's."""
    with as_protocol_errors():
        return await read_visible(store, owner, task_id, version=version, priority=priority)


async def read_visible(
    store: EventStore, owner: str, task_id: str, *, version: int | None, priority: Priority
) -> Folded[pb.Task] | None:
    """None too for a task that is hidden, or another agent's."""
    reader = (await open_log(store)).reader_for(priority)
    with Work(owner):
        found = await read_folded(reader, owner, task_id, PROTO, version=version)
    return found if found and _is_visible(store, found.head) else None


def priority_of(context: ServerCallContext) -> Priority:
    """That of a task store's `get`. The SDK says what it is for only on JSON-RPC.

    On another binding it may be a cancel's, so it must not wait behind lists.
    """
    method = str(context.state.get("method", "")).lower()
    if "cancel" in method:
        return Priority.CANCEL
    is_read = method and not method.startswith(("send", "message/"))
    return Priority.READ if is_read else Priority.WRITE


async def hide_for_caller(
    store: EventStore, owner: str, task_id: str, context: ServerCallContext
) -> None:
    if await visible_head(store, owner, task_id):
        await hide_task((await open_log(store)), caller_origin(store, owner, context), task_id)


async def visible_tasks(
    store: EventStore, owner: str, task_ids: Sequence[str], priority: Priority = Priority.READ
) -> list[pb.Task]:
    """One that is damaged has its state, a mark in its metadata, and no content."""
    if not task_ids:
        return []
    reader, tasks = (await open_log(store)).reader_for(priority), []
    with Work(owner):
        for row in await task_rows(reader, owner, task_ids, after=0):
            head = await parse_task(reader, owner, (*row[:-1], None), None)
            if not _is_visible(store, head):
                continue
            try:
                whole = await parse_task(reader, owner, row, 0)
                with reading_payloads(head.task_id):
                    tasks.append(await offload(partial(_proto_of, whole), whole.size))
            except RecordDamagedError as error:
                logger.error("%s", error)
                tasks.append(task_proto(head.without_content(DAMAGED)))
    return tasks


async def list_page(
    store: EventStore, owner: str, params: pb.ListTasksRequest
) -> pb.ListTasksResponse:
    page_size = params.page_size or DEFAULT_LIST_TASKS_PAGE_SIZE
    has_since = params.HasField("status_timestamp_after")
    try:
        since = params.status_timestamp_after.ToDatetime(UTC) if has_since else None
    except ValueError as error:
        raise InvalidParamsError(f"statusTimestampAfter: {error}") from error
    with as_protocol_errors(), Work(owner):
        page = await list_for_server(
            (await open_log(store)).db,
            owner=owner,
            agent=store.agent,
            context_id=params.context_id or None,
            state=state_name(params.status) if params.status else None,
            since=since,
            limit=page_size,
            cursor=params.page_token,
        )
        tasks = await visible_tasks(store, owner, page.task_ids)
    return pb.ListTasksResponse(
        tasks=tasks,
        total_size=page.total,
        page_size=page_size,
        next_page_token=page.next_cursor,
    )


def _proto_of(head: TaskHead) -> pb.Task:
    return task_proto(head.task())


def _is_visible(store: EventStore, head: TaskHead) -> bool:
    return head.agent == store.agent and not head.hidden
