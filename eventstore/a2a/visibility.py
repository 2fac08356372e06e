"""Tasks as one agent's server may see them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.proto_fold import PROTO
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.to_proto import task_proto
from eventstore.capacity.offload import offload
from eventstore.errors import RecordDamagedError
from eventstore.log.read_folded import Folded, Form, read_folded
from eventstore.log.read_tasks import TaskHead, parse_task, read_task, task_rows
from eventstore.logs import logger
from eventstore.model.damage import DAMAGED, reading_payloads
from eventstore.postgres.pool import Priority


async def read_head(
    view: AgentView, owner: str, task_id: str, priority: Priority = Priority.WRITE
) -> TaskHead | None:
    """Also of a task that is hidden, or another agent's."""
    reader = (await view.log.open()).reader_for(priority)
    with as_protocol_errors(), reader.step(owner) as reader:
        return await read_task(reader, owner, task_id, after=None)


async def visible_head(
    view: AgentView, owner: str, task_id: str, priority: Priority = Priority.WRITE
) -> TaskHead | None:
    head = await read_head(view, owner, task_id, priority)
    return head if head and is_visible(view, head) else None


async def visible_heads(view: AgentView, owner: str, task_ids: Sequence[str]) -> list[TaskHead]:
    with (await view.log.open()).reader.step(owner) as reader:
        rows = await task_rows(reader, owner, task_ids, after=None)
        heads = [await parse_task(reader, owner, row, None) for row in rows]
    return [head for head in heads if view.has(head.agent) and not head.hidden]


async def visible_task(
    view: AgentView,
    owner: str,
    task_id: str,
    *,
    version: int | None = None,
    priority: Priority = Priority.READ,
    form: Form[Any] = PROTO,
) -> Folded[Any] | None:
    """`read_visible`, with the protocol's errors in place of the store's."""
    with as_protocol_errors():
        return await read_visible(
            view, owner, task_id, version=version, priority=priority, form=form
        )


async def read_visible(
    view: AgentView,
    owner: str,
    task_id: str,
    *,
    version: int | None,
    priority: Priority,
    form: Form[Any],
) -> Folded[Any] | None:
    """None too for a task that is hidden, or another agent's."""
    reader = (await view.log.open()).reader_for(priority)
    with reader.step(owner) as reader:
        found = await read_folded(reader, owner, task_id, form, version=version)
    return found if found and is_visible(view, found.head) else None


def priority_of(context: ServerCallContext) -> Priority:
    """That of a task store's `get`. The SDK says what it is for only on JSON-RPC.

    On another binding it may be a cancel's, so it must not wait behind lists.
    """
    method = str(context.state.get("method", "")).lower()
    if "cancel" in method:
        return Priority.CANCEL
    is_read = method and not method.startswith(("send", "message/"))
    return Priority.READ if is_read else Priority.WRITE


async def visible_tasks(
    view: AgentView, owner: str, task_ids: Sequence[str], priority: Priority = Priority.READ
) -> list[pb.Task]:
    """One that is damaged has its state, a mark in its metadata, and no content."""
    if not task_ids:
        return []
    reader, tasks = (await view.log.open()).reader_for(priority), []
    with reader.step(owner) as reader:
        for row in await task_rows(reader, owner, task_ids, after=0):
            head = await parse_task(reader, owner, (*row[:-1], None), None)
            if head.hidden or not view.has(head.agent):
                continue
            try:
                whole = await parse_task(reader, owner, row, 0)
                with reading_payloads(head.task_id):
                    tasks.append(await offload(reader.work, partial(_proto_of, whole), whole.size))
            except RecordDamagedError as error:
                logger.error("%s", error)
                tasks.append(task_proto(head.without_content(DAMAGED)))
    return tasks


def _proto_of(head: TaskHead) -> pb.Task:
    return task_proto(head.task())


def is_visible(view: AgentView, head: TaskHead) -> bool:
    if not view.has(head.agent):
        view.mention(head.task_id, head.agent)
    return view.has(head.agent) and not head.hidden
