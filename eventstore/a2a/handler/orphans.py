"""Failing or resuming the tasks whose execution was lost."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from a2a.types import a2a_pb2 as pb
from cachetools import TTLCache

from eventstore.a2a.callers import recorded_caller
from eventstore.a2a.handler.active_tasks import ActiveTasks
from eventstore.a2a.handler.admission import Admission
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.relaying import UNKNOWN_OUTCOME
from eventstore.a2a.handler.suspects import Suspects
from eventstore.a2a.origins import reaper_origin
from eventstore.a2a.payloads import failed_update
from eventstore.a2a.to_json import frame_json
from eventstore.a2a.to_proto import message_proto
from eventstore.capacity.background import Background
from eventstore.errors import ConflictError, DatabaseError
from eventstore.executions.leases import Lease, LossCause, lost_leases, record_loss
from eventstore.executions.requests import RecordedRequest, recorded_request
from eventstore.log.log import Log
from eventstore.log.read_tasks import read_task
from eventstore.logs import logger
from eventstore.model.append_request import AppendRequest, TaskKey
from eventstore.model.executions import LeaseStep, Terms, may_resume
from eventstore.postgres.address import OUTAGES

_LOST = "This task's execution was lost: the server that ran it stopped before it was done."


class Orphans:
    def __init__(self, config: HandlerConfig, admission: Admission, active: ActiveTasks) -> None:
        self._config = config
        self._admission = admission
        self._active = active
        self._adopting: set[TaskKey] = set()
        self._refused: TTLCache[TaskKey, bool] = TTLCache(10_000, config.lease)
        """Those whose ending Postgres has refused. Each is tried again once in a lease."""
        self.background = Background()
        self._suspects = Suspects(config, self.background, self._waiting_suspects, self._adopt)

    async def record_losses(self, log: Log, leases: list[Lease], cause: LossCause) -> None:
        config = self._config

        async def record(lease: Lease) -> bool:
            # One that is resumed will reach the agent after all.
            is_unreached = lease.request in config.unconfirmed and not config.orphans.resumes
            return await record_loss(log, lease, cause, config.holder, is_unreached=is_unreached)

        config.metrics.lost.inc(sum(await asyncio.gather(*map(record, leases))))

    async def adopt_all(self, log: Log) -> None:
        """In the background, since it calls the user's code, which may be slow."""
        if self._config.orphans.is_loss_final:
            return
        for lease in await self._waiting(log):
            if self._needs_trial(lease):
                self._suspects.try_in_turn(log)
            elif (key := (lease.owner, lease.task_id)) not in self._adopting:
                self._adopting.add(key)
                self.background.start(self._adopt(log, lease))

    async def _waiting(self, log: Log) -> list[Lease]:
        lost = await lost_leases(log, self._config.agent, self._config.holder)
        in_hand = {*self._adopting, *self._refused}
        return [lease for lease in lost if (lease.owner, lease.task_id) not in in_hand]

    async def _waiting_suspects(self, log: Log) -> list[Lease]:
        return list(filter(self._needs_trial, await self._waiting(log)))

    def _resumes(self, lease: Lease) -> bool:
        has_tries_left = may_resume(lease.attempt, lease.crashes, lease.failed_trials)
        return self._config.orphans.resumes and has_tries_left

    def _needs_trial(self, lease: Lease) -> bool:
        return lease.is_suspect and self._resumes(lease)

    async def end_own(self, log: Log, leases: list[Lease]) -> dict[TaskKey, int]:
        """For a replica that stops, and has lost these. Gives the version that fails each task."""
        if self._config.orphans.is_loss_final or self._config.orphans.resumes:
            return {}
        orphans = {(lease.owner, lease.task_id): lease for lease in leases}
        versions = await asyncio.gather(*(self._fail(log, lease) for lease in orphans.values()))
        return {key: at for key, at in zip(orphans, versions, strict=True) if at}

    async def _fail(self, log: Log, lease: Lease, why: str = _LOST) -> int | None:
        """The version that fails the task. None if someone else has it in hand."""
        recorded = await recorded_request(log, lease.owner, lease.task_id, lease.request)
        if recorded is None:
            return None
        why += f" {UNKNOWN_OUTCOME}" * self._config.relays
        update = failed_update(lease.task_id, lease.context_id, lease.request, why)
        ending: pb.Task | pb.TaskStatusUpdateEvent = update
        if await read_task(log.untimed, lease.owner, lease.task_id, after=None) is None:
            history = [message_proto(recorded.request["message"])] if recorded.request else []
            ending = pb.Task(
                id=lease.task_id, context_id=lease.context_id, status=update.status, history=history
            )
        origin = reaper_origin(self._config.view, lease.owner)
        origin = replace(origin, subject=recorded.subject, terms=Terms(lease=LeaseStep.END))
        recorder = Recorder(self._config, lease.owner, lease.task_id, lease.context_id)
        context = recorded_caller(lease.owner, recorded).context
        with suppress(ConflictError):
            if await recorder.change(
                AppendRequest(origin, frame_json(ending)), context, owed=False
            ):
                logger.warning("Task %r has failed, since its execution was lost.", lease.task_id)
                self.background.start(recorder.pushes.see_through())
                return recorder.version
        return None

    async def _adopt(self, log: Log, lease: Lease) -> TurnProgress | None:
        """Gives the turn, if the request is resumed here."""
        try:
            if not self._resumes(lease):
                resumed = f" It had been resumed {lease.attempt - 1} times."
                await self._fail(log, lease, _LOST + resumed * self._config.orphans.resumes)
            elif recorded := await recorded_request(log, lease.owner, lease.task_id, lease.request):
                return await self._resume(log, lease, recorded)
        except OUTAGES as error:
            logger.warning("Orphaned task %r waits for the database: %s", lease.task_id, error)
        except DatabaseError as error:
            logger.error("Orphaned task %r cannot be ended: %s", lease.task_id, error)
            self._refused[lease.owner, lease.task_id] = True
        finally:
            self._adopting.discard((lease.owner, lease.task_id))
        return None

    async def _resume(
        self, log: Log, lease: Lease, recorded: RecordedRequest
    ) -> TurnProgress | None:
        try:
            admitted = await self._admission.readmit(lease, recorded)
        except Exception as error:
            if isinstance(error.__cause__ or error, DatabaseError):
                return None
            # Unless it was canceled and redacted just now.
            if recorded.request is not None:
                logger.exception("The request of task %r could not be built again.", lease.task_id)
            await self._fail(log, lease, f"{_LOST} It could not be resumed.")
            return None
        if self._config.closing.is_set():
            return None
        progress = self._active.begin(admitted).progress
        await progress.arrived()
        if not progress.state.is_on_record:
            return None
        self._config.metrics.resumed.inc()
        logger.warning("Task %r is resumed here, as attempt %d.", lease.task_id, lease.attempt + 1)
        return progress
