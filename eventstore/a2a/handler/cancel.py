"""CancelTask. It is committed first: whatever the executor then does, the task is canceled."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.authorization import permit
from eventstore.a2a.callers import Caller
from eventstore.a2a.handler.observers import TaskHooks, status_update
from eventstore.a2a.handler.outages import read_for_caller
from eventstore.a2a.handler.replica import Replica
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.visibility import is_visible, read_head, visible_tasks
from eventstore.capacity.background import wait_at_most
from eventstore.commands.cancel import cancel_task
from eventstore.errors import TaskFinishedError
from eventstore.log.read_tasks import read_request
from eventstore.model.document import Document
from eventstore.model.drafts import Cause
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.verdicts import Verdict
from eventstore.postgres.pool import Priority

_FLUSH_SECONDS = 1


async def cancel_for_client(
    replica: Replica, caller: Caller, task_id: str, metadata: Document
) -> pb.Task:
    config, owner, context = replica.config, caller.owner, caller.context
    key = owner, task_id
    replica.start()
    if config.flush_interval and (active := replica.active.get(key)):
        # What the executor has sent by now goes into the task, unless the database is slow.
        with suppress(TimeoutError):
            await asyncio.wait_for(active.recorder.settled_version(), _FLUSH_SECONDS)
    subject = await _check_cancelable(config.view, caller, task_id)
    cause = replace(Cause.declared_in(metadata), metadata=metadata)
    origin = caller_origin(config.view, caller, subject)
    # Set before the commit, which the task's own replica hears of at once.
    if (active := replica.active.get(key)) and active.canceler is None:
        active.canceler = context
    outcome = None
    try:
        outcome = await cancel_task(await config.log.open(), origin, task_id, cause)
    except TaskFinishedError as error:
        raise TaskNotCancelableError(str(error)) from error
    finally:
        if active and active.canceler is context and not (outcome and outcome.appended().stored):
            active.canceler = None
    found = await read_for_caller(
        config, lambda: visible_tasks(config.view, owner, [task_id], Priority.CANCEL)
    )
    if not found:
        raise TaskNotFoundError
    [task] = found
    if config.dispatcher is not None:
        config.dispatcher.look_at(task.id)
    if outcome.verdict is not Verdict.UNCHANGED:
        if active is not None and config.flush_interval:
            # Plugins hear of the ending last.
            await active.recorder.hooks.catch_up()
        await TaskHooks(config, *key).changed(status_update(task), outcome.version, context)
    if active is None and not config.closing.is_set():
        active = next(iter(await replica.active.take_canceled(key, context)), None)
    if active is not None:
        # As with the SDK, a cancel on the task's own replica answers once the executor knows.
        await wait_at_most(active.settled, config.cancel_grace + 1)
    return task


async def _check_cancelable(view: AgentView, caller: Caller, task_id: str) -> str:
    """Gives the task's subject."""
    if head := await read_head(view, caller.owner, task_id, Priority.CANCEL):
        is_ours = is_visible(view, head)
    else:
        reader = (await view.log.open()).for_cancels
        request = await read_request(reader, caller.owner, task_id)
        is_ours = request is not None and view.has(request.agent)
    if not is_ours:
        raise TaskNotFoundError
    state = head.state if head else None
    subject = await permit(view, caller, task_id, state, "cancel", priority=Priority.CANCEL)
    if state in TERMINAL:
        raise TaskNotCancelableError(f"Task {task_id!r} has ended as {state}.")
    return subject
