"""A delegation that is on record is not sent again. Its answer comes from the child that it has."""

import asyncio
import hashlib
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial

from a2a.client import A2AClientError, Client, ClientCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotFoundError

from eventstore.a2a.handler import Parent, StepCall, through_outages
from eventstore.a2a.remote_task import AT_REST, is_transient, pauses
from eventstore.a2a.to_json import message_json, task_json
from eventstore.a2a.to_proto import frame_proto, task_proto
from eventstore.executions.steps import child_by_message
from eventstore.model.document import Document, canonical, present
from eventstore.model.lifecycle import TaskState
from eventstore.model.snapshots import updates_between
from eventstore.model.step_values import exception_of

_SLOWEST_POLL = 0.5
_AWAY_SECONDS = 30
_FIELDS = {
    pb.TaskStatusUpdateEvent: "status_update",
    pb.TaskArtifactUpdateEvent: "artifact_update",
}

Look = Callable[[], Awaitable[pb.Task]]


def delegation_arguments(message: pb.Message) -> Document:
    """What a resume must send again to mean the same. Its ids may well be new in each run."""
    parts = canonical(message_json(pb.Message(parts=message.parts)).get("parts", []))
    digest = hashlib.sha256(parts.encode()).hexdigest()
    return {"arguments": present(partsSha256=digest, taskId=message.task_id)}


async def earlier_answer(
    parent: Parent,
    call: StepCall,
    client: Client,
    request: pb.SendMessageRequest,
    context: ClientCallContext | None,
) -> Document | None:
    """The child's `taskId`, or the `message` that it replied with. None if it is to be sent."""
    run = call.earlier
    if run is None:
        return None
    if run.is_settled or call.is_given:
        recorded = await parent.steps.reuse(call)
        if "error" in recorded:
            raise exception_of(run.name, recorded["error"])
        answer: Document = recorded["result"]
        return answer
    link = run.start.links["delegatedTo"]
    sent_id = link.get("messageId", "")
    found = await through_outages(
        parent.log, lambda log: child_by_message(log, parent.task_id, sent_id)
    )
    if found is None and "idempotent" in call.facts:
        request.message.message_id = sent_id
        return None
    if (task_id := found or link.get("taskId")) is None:
        raise call.interrupted()
    look = partial(
        client.get_task, pb.GetTaskRequest(id=task_id, tenant=request.tenant), context=context
    )
    try:
        task = await (_once_made(look) if found else look())
    except TaskNotFoundError:
        raise call.interrupted() from None
    if not found and all(message.message_id != sent_id for message in task.history):
        raise call.interrupted()
    return {"taskId": task_id}


async def _once_made(look: Look) -> pb.Task:
    """A request is on record before its executor has made the task."""
    waits, deadline = pauses(_SLOWEST_POLL), time.monotonic() + _AWAY_SECONDS
    while True:
        try:
            return await look()
        except TaskNotFoundError:
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(next(waits))


async def snapshots(look: Look, task: pb.Task | None = None) -> AsyncGenerator[pb.Task, None]:
    """Until the task rests. Its server may be away for a while."""
    waits, heard_at = pauses(_SLOWEST_POLL), time.monotonic()
    while task is None or task.status.state not in AT_REST:
        await asyncio.sleep(next(waits))
        try:
            task, heard_at = await look(), time.monotonic()
        except A2AClientError as error:
            if not is_transient(error) or time.monotonic() - heard_at > _AWAY_SECONDS:
                raise
        else:
            yield task


async def as_stream(look: Look) -> AsyncGenerator[pb.StreamResponse, None]:
    """The task from its beginning, since its reader may take only updates."""
    seen: Document = {}
    async for task in snapshots(look):
        now = task_json(task)
        if not seen:
            seen = {**now, "artifacts": [], "status": {"state": TaskState.SUBMITTED.value}}
            yield pb.StreamResponse(task=task_proto(seen))
        for update in map(frame_proto, updates_between(seen, now)):
            yield pb.StreamResponse(**{_FIELDS[type(update)]: update})  # type: ignore[arg-type]
        seen = now
