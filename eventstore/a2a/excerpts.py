"""What ListTasks and GetTask answer with. What they leave out is not loaded."""

from collections.abc import Sequence
from contextlib import aclosing
from functools import partial

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotFoundError
from a2a.utils.task import validate_history_length

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.authorization import readable
from eventstore.a2a.conversions import wire_size
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.to_proto import task_proto
from eventstore.a2a.visibility import is_visible, visible_task
from eventstore.capacity.budget import OWNER_BYTES, Work
from eventstore.capacity.offload import offload
from eventstore.errors import RecordDamagedError
from eventstore.log.read_excerpts import Excerpted, read_excerpts
from eventstore.logs import logger
from eventstore.model.damage import DAMAGED, reading_payloads
from eventstore.model.excerpts import Excerpt

PAGE_BYTES = OWNER_BYTES
"""A page of ListTasks ends with the task that takes it past this."""


async def listed_tasks(
    view: AgentView, owner: str, task_ids: Sequence[str], params: pb.ListTasksRequest
) -> tuple[list[pb.Task], bool]:
    """And whether they fill a page. One that is damaged has its state, a mark, and no content."""
    has_length = params.HasField("history_length") and params.history_length >= 0
    excerpt = Excerpt(params.include_artifacts, params.history_length if has_length else None)
    tasks, size = [], 0
    with (await view.log.open()).reader.step(owner) as reader:
        excerpts = read_excerpts(reader, owner, task_ids, excerpt, partial(is_visible, view))
        async with aclosing(excerpts):
            async for found in excerpts:
                try:
                    tasks.append(await _as_proto(reader.work, found))
                except RecordDamagedError as error:
                    logger.error("%s", error)
                    tasks.append(task_proto(found.head.without_content(DAMAGED)))
                size += await offload(reader.work, partial(wire_size, tasks[-1]))
                if size > PAGE_BYTES:
                    return tasks, True
    return tasks, False


async def get_task(
    view: AgentView, params: pb.GetTaskRequest, context: ServerCallContext
) -> pb.Task:
    validate_history_length(params)
    caller = view.caller(context)
    if params.HasField("history_length"):
        excerpt, is_wanted = Excerpt(True, params.history_length), partial(is_visible, view)
        with as_protocol_errors(), (await view.log.open()).reader.step(caller.owner) as reader:
            excerpts = read_excerpts(reader, caller.owner, [params.id], excerpt, is_wanted)
            tasks = [await _as_proto(reader.work, found) async for found in excerpts]
    else:
        whole = await visible_task(view, caller.owner, params.id)
        tasks = [whole.task] if whole else []
    for task in await readable(view, caller, tasks):
        return task
    raise TaskNotFoundError


async def _as_proto(work: Work, found: Excerpted) -> pb.Task:
    if isinstance(found.task, RecordDamagedError):
        raise found.task
    with reading_payloads(found.head.task_id):
        return await offload(work, partial(task_proto, found.task))
