"""CancelTask. It is committed first: whatever the executor then does, the task is canceled."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError

from eventstore.a2a.handler.observers import TaskHooks, status_update
from eventstore.a2a.handler.outages import read_for_caller
from eventstore.a2a.handler.replica import Replica
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.to_json import struct_json
from eventstore.a2a.visibility import visible_head, visible_tasks
from eventstore.commands.cancel import cancel_task
from eventstore.errors import TaskFinishedError
from eventstore.log.read import read_request
from eventstore.model.drafts import Cause
from eventstore.model.lifecycle import TERMINAL
from eventstore.postgres.pool import Priority
from eventstore.store import EventStore, open_log

_FLUSH_SECONDS = 1


async def cancel_for_client(
    replica: Replica, owner: str, params: pb.CancelTaskRequest, context: ServerCallContext
) -> pb.Task:
    config, key = replica.config, (owner, params.id)
    store = config.store
    replica.start()
    if config.flush_interval and (active := replica.active.get(key)):
        # What the executor has sent by now goes into the task, unless the database is slow.
        with suppress(TimeoutError):
            await asyncio.wait_for(active.recorder.settled_version(), _FLUSH_SECONDS)
    await _check_cancelable(store, *key)
    metadata = struct_json(params.metadata)
    cause = replace(Cause.declared_in(metadata), metadata=metadata)
    origin = caller_origin(store, owner, context)
    # Set before the commit, which the task's own replica hears of at once.
    if (active := replica.active.get(key)) and active.canceler is None:
        active.canceler = context
    outcome = None
    try:
        outcome = await cancel_task(await open_log(store), origin, params.id, cause)
    except TaskFinishedError as error:
        raise TaskNotCancelableError(str(error)) from error
    finally:
        if active and active.canceler is context and not (outcome and outcome.appended().stored):
            active.canceler = None
    found = await read_for_caller(
        config, lambda: visible_tasks(store, owner, [params.id], Priority.CANCEL)
    )
    if not found:
        raise TaskNotFoundError
    [task] = found
    if config.dispatcher is not None:
        config.dispatcher.look_at(task.id)
    if outcome.verdict != "unchanged":
        if active is not None and config.flush_interval:
            # Plugins hear of the ending last.
            await active.recorder.hooks.catch_up()
        await TaskHooks(config, *key).changed(status_update(task), outcome.version, context)
    if active is None and not config.closing.is_set():
        active = next(iter(await replica.active.take_canceled(key, context)), None)
    if active is not None:
        # As with the SDK, a cancel on the task's own replica answers once the executor knows.
        with suppress(TimeoutError):
            await asyncio.wait_for(active.settled.wait(), config.cancel_grace + 1)
    return task


async def _check_cancelable(store: EventStore, owner: str, task_id: str) -> None:
    if head := await visible_head(store, owner, task_id, Priority.CANCEL):
        if head.state in TERMINAL:
            raise TaskNotCancelableError(f"Task {task_id!r} has ended as {head.state}.")
        return
    request = await read_request((await open_log(store)).for_cancels, owner, task_id)
    if request is None or request.agent != store.agent:
        raise TaskNotFoundError
