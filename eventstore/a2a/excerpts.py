"""What ListTasks and GetTask answer with. What they leave out is not loaded."""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC
from functools import partial
from typing import Any, NamedTuple

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE
from a2a.utils.errors import InvalidParamsError, TaskNotFoundError
from a2a.utils.task import apply_history_length, validate_history_length, validate_page_size

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.authorization import permit
from eventstore.a2a.conversions import wire_size
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.to_json import state_name
from eventstore.a2a.visibility import is_visible, visible_task
from eventstore.capacity.budget import OWNER_BYTES, Work
from eventstore.capacity.offload import offload
from eventstore.errors import RecordDamagedError
from eventstore.log.read_excerpts import Excerpted, read_excerpts
from eventstore.log.read_folded import JSON, Folded, Form
from eventstore.logs import logger
from eventstore.model.damage import DAMAGED, reading_payloads
from eventstore.model.document import Document, to_bytes
from eventstore.model.excerpts import Excerpt
from eventstore.postgres.pool import Priority
from eventstore.projections.server_lists import ServerFilters, list_for_server

PAGE_BYTES = OWNER_BYTES
"""A page of ListTasks ends with the task that takes it past this."""


class TaskPage(NamedTuple):
    tasks: list[Any]
    total: int
    size: int
    next_token: str | None


async def listed_as_json(
    view: AgentView, params: pb.ListTasksRequest, context: ServerCallContext
) -> Document:
    """What the SDK's handler and routes make of `list_tasks`."""
    validate_history_length(params)
    if params.HasField("page_size"):
        validate_page_size(params.page_size)
    tasks, total, size, token = await list_tasks(view, params, context, JSON)
    if params.include_artifacts:
        tasks = [{"artifacts": [], **task} for task in tasks]
    return {"tasks": tasks, "nextPageToken": token or "", "pageSize": size, "totalSize": total}


async def list_tasks(
    view: AgentView, params: pb.ListTasksRequest, context: ServerCallContext, form: Form[Any]
) -> TaskPage:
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
        task_ids = [*page.positions]
        tasks, full_at = await _listed_tasks(view, caller.owner, task_ids, params, form)
    last = full_at or next(reversed(task_ids), None)
    return TaskPage(tasks, page.total, page_size, None if last is None else page.cursor_after(last))


async def _listed_tasks(
    view: AgentView,
    owner: str,
    task_ids: Sequence[str],
    params: pb.ListTasksRequest,
    form: Form[Any],
) -> tuple[list[Any], str | None]:
    """And the one that fills the page. One that is damaged has its state, a mark, and no more."""
    has_length = params.HasField("history_length") and params.history_length >= 0
    excerpt = Excerpt(params.include_artifacts, params.history_length if has_length else None)
    tasks, size = [], 0
    with (await view.log.open()).reader.step(owner) as reader:
        excerpts = read_excerpts(reader, owner, task_ids, excerpt, partial(is_visible, view))
        async with aclosing(excerpts):
            async for found in excerpts:
                try:
                    tasks.append(await _built(reader.work, found, form))
                except RecordDamagedError as error:
                    logger.error("%s", error)
                    tasks.append(form.build(found.head.without_content(DAMAGED)))
                size += await offload(reader.work, partial(_size, tasks[-1]))
                if size > PAGE_BYTES:
                    return tasks, found.head.task_id
    return tasks, None


async def get_task(
    view: AgentView, params: pb.GetTaskRequest, context: ServerCallContext, form: Form[Any]
) -> Any:
    validate_history_length(params)
    caller = view.caller(context)
    if params.HasField("history_length"):
        excerpt, is_wanted = Excerpt(True, params.history_length), partial(is_visible, view)
        with as_protocol_errors(), (await view.log.open()).reader.step(caller.owner) as reader:
            excerpts = read_excerpts(reader, caller.owner, [params.id], excerpt, is_wanted)
            found = [
                Folded(one.head, await _built(reader.work, one, form)) async for one in excerpts
            ]
    else:
        whole = await visible_task(view, caller.owner, params.id, form=form)
        found = [whole] if whole else []
    for head, task in found:
        if view.authorize is not None:
            await permit(view, caller, head.task_id, head.state, priority=Priority.READ)
        return task
    raise TaskNotFoundError


def with_history_length(task: Any, wanted: pb.SendMessageConfiguration) -> Any:
    """Of a task in either form."""
    if not isinstance(task, dict):
        return apply_history_length(task, wanted)
    if not wanted.HasField("history_length"):
        return task
    return _tidy(Excerpt(True, wanted.history_length).of(task))


async def _built(work: Work, found: Excerpted, form: Form[Any]) -> Any:
    if isinstance(found.task, RecordDamagedError):
        raise found.task
    with reading_payloads(found.head.task_id):
        return await offload(work, partial(form.build, _tidy(found.task)))


def _tidy(task: Document) -> Document:
    return {key: value for key, value in task.items() if value or key != "history"}


def _size(task: Any) -> int:
    return len(to_bytes(task)) if isinstance(task, dict) else wire_size(task)
