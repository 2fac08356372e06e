"""Failing or resuming the tasks whose execution was lost."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

from a2a.types import a2a_pb2 as pb

from eventstore.a2a.background import Background
from eventstore.a2a.handler.active_tasks import ActiveTasks
from eventstore.a2a.handler.admission import Admission
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.payloads import failed_update
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.origins import reaper_origin, recorded_context
from eventstore.a2a.to_json import frame_json
from eventstore.a2a.to_proto import message_proto
from eventstore.errors import ConflictError, DatabaseError
from eventstore.executions.leases import Lease, LossCause, lost_leases, record_loss
from eventstore.executions.requests import RecordedRequest, recorded_request
from eventstore.log.log import Log
from eventstore.log.read import read_task
from eventstore.model.append_request import AppendRequest, TaskKey

logger = logging.getLogger("eventstore")

MOST_RESUMES = 3

_LOST = "This task's execution was lost: the server that ran it stopped before it was done."


class Orphans:
    def __init__(self, config: HandlerConfig, admission: Admission, active: ActiveTasks) -> None:
        self._config = config
        self._admission = admission
        self._active = active
        self._adopting: set[TaskKey] = set()
        self.background = Background()

    async def record_losses(self, log: Log, leases: list[Lease], cause: LossCause) -> None:
        holder = self._config.holder
        recorded = await asyncio.gather(*(record_loss(log, one, cause, holder) for one in leases))
        self._config.metrics.lost.inc(sum(recorded))

    async def adopt_all(self, log: Log) -> None:
        """In the background, since it calls the user's code, which may be slow."""
        for lease in await lost_leases(log, self._config.store.agent, self._config.holder):
            if (key := (lease.owner, lease.task_id)) not in self._adopting:
                self._adopting.add(key)
                self.background.start(self._adopt(log, lease))

    async def fail(self, log: Log, lease: Lease, why: str = _LOST) -> int | None:
        """The version that fails the task. None if someone else has it in hand."""
        recorded = await recorded_request(log, lease.owner, lease.task_id, lease.request)
        if recorded is None:
            return None
        update = failed_update(lease.task_id, lease.context_id, lease.request, why)
        ending: pb.Task | pb.TaskStatusUpdateEvent = update
        if await read_task(log.untimed, lease.owner, lease.task_id, after=None) is None:
            history = [message_proto(recorded.request["message"])] if recorded.request else []
            ending = pb.Task(
                id=lease.task_id, context_id=lease.context_id, status=update.status, history=history
            )
        origin = reaper_origin(self._config.store, lease.owner)
        origin = replace(origin, subject=recorded.subject, execution={"lease": "end"})
        recorder = Recorder(self._config, lease.owner, lease.task_id, lease.context_id)
        context = recorded_context(lease.owner, recorded)
        with suppress(ConflictError):
            if await recorder.change(
                AppendRequest(origin, frame_json(ending)), context, owed=False
            ):
                logger.warning("Task %r has failed, since its execution was lost.", lease.task_id)
                self.background.start(recorder.pushes.see_through())
                return recorder.version
        return None

    async def _adopt(self, log: Log, lease: Lease) -> None:
        try:
            if self._config.orphans == "fail":
                await self.fail(log, lease)
            elif lease.attempt > MOST_RESUMES:
                await self.fail(log, lease, f"{_LOST} It had been resumed {MOST_RESUMES} times.")
            elif recorded := await recorded_request(log, lease.owner, lease.task_id, lease.request):
                await self._resume(log, lease, recorded)
        except DatabaseError as error:
            logger.warning("Orphaned task %r waits for the database: %s", lease.task_id, error)
        finally:
            self._adopting.discard((lease.owner, lease.task_id))

    async def _resume(self, log: Log, lease: Lease, recorded: RecordedRequest) -> None:
        try:
            admitted = await self._admission.readmit(lease, recorded)
        except Exception as error:
            if isinstance(error.__cause__ or error, DatabaseError):
                return
            logger.exception("The request of task %r could not be built again.", lease.task_id)
            await self.fail(log, lease, f"{_LOST} It could not be resumed.")
            return
        if self._config.closing.is_set():
            return
        progress = self._active.begin(admitted).progress
        await progress.arrival.wait()
        if progress.was_recorded:
            self._config.metrics.resumed.inc()
            logger.warning(
                "Task %r is resumed here (%d of %d).", lease.task_id, lease.attempt, MOST_RESUMES
            )
