"""Asking for the agent's own task, before the last status of its stream is recorded."""

import asyncio
import time

from eventstore.a2a.remote_task import pauses
from eventstore.model.document import Document
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import TaskState, state_label
from eventstore.proxy.upstream_errors import UpstreamError
from eventstore.proxy.upstream_tasks import UpstreamTask, UpstreamTasks

LOOK_SECONDS = 10
# A server may store a status a moment after it has streamed it.
_MOMENT_SECONDS = 0.25


async def task_at(
    tasks: UpstreamTasks, task: UpstreamTask, state: str, *, has_artifacts: bool
) -> Document | str:
    """The task once it has that state, or why it cannot be had.

    Nothing can be added after an ending, so one that would leave no answer is worth a longer wait.
    """
    lacks_answer = state == TaskState.COMPLETED and not has_artifacts
    deadline = time.monotonic() + (LOOK_SECONDS if lacks_answer else _MOMENT_SECONDS)
    waits = pauses(1, first=0.03)
    while True:
        try:
            snapshot = await tasks.snapshot(task, LOOK_SECONDS)
            if state_of(snapshot) == state:
                return snapshot
            why = f"The upstream agent's task was still {state_label(state_of(snapshot))}."
        except UpstreamError as error:
            why = f"The upstream agent {error.what}."
            if not (error.is_transient or error.is_not_up or error.is_internal):
                return why
        if time.monotonic() > deadline:
            return why
        await asyncio.sleep(next(waits))
