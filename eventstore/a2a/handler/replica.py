"""The parts of one handler, put together, and a request's way into them."""

from a2a.types import a2a_pb2 as pb

from eventstore.a2a.callers import Caller
from eventstore.a2a.handler.active_tasks import ActiveTasks
from eventstore.a2a.handler.admission import Admission, Admitted
from eventstore.a2a.handler.audience import Audience
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.joining import join_first_run, retry_of
from eventstore.a2a.handler.orphans import Orphans
from eventstore.a2a.handler.outlet import Outlet
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.responses import shutting_down
from eventstore.a2a.handler.shutdown import Shutdown
from eventstore.a2a.handler.supervisor import Supervisor
from eventstore.a2a.handler.turn_memory import CallMemory
from eventstore.a2a.memory_sizes import memory_of
from eventstore.errors import QueueFullError
from eventstore.executions.requests import is_repeated
from eventstore.model.executions import RepeatedRequestError, Retry

MOST_WAITING = 100
"""Follow-ups, for one task."""


class Replica:
    def __init__(self, config: HandlerConfig, admission: Admission) -> None:
        self.config = config
        self._admission = admission
        self.active = active = ActiveTasks(config)
        self.audience = audience = Audience(config)
        orphans = Orphans(config, admission, active)
        self._supervisor = Supervisor(config, active, orphans, audience)
        self.shutdown = Shutdown(config, self._supervisor, active, orphans, audience)
        config.metrics.turns.set_function(lambda: len(list(active.turns())))
        config.metrics.streams.set_function(lambda: len(audience))

    def start(self) -> None:
        self._supervisor.start()

    def refuse_if_closing(self) -> None:
        if self.config.closing.is_set():
            raise shutting_down()

    async def begin(
        self, caller: Caller, params: pb.SendMessageRequest, call: CallMemory, outlet: Outlet
    ) -> TurnProgress:
        """Put a request on record and start its turn, or join the run that it is a retry of."""
        self.refuse_if_closing()
        self.start()
        call.hold(size := await memory_of(caller.owner, params))
        sent = await outlet.request_as_sent()
        retry = await retry_of(self.config, caller, params, sent)
        admitted = None
        try:
            admitted = await self._admission.admit(caller, params, retry, size, sent)
            await self._check_queue(admitted, retry)
            self.refuse_if_closing()
            progress = self.active.begin(admitted).progress
            await progress.arrived()
            if not progress.state.is_on_record and (error := (await progress.settled()).error):
                raise error
        except RepeatedRequestError:
            assert retry is not None
            progress = await join_first_run(self.config, caller, retry.digest)
            if admitted is not None and admitted.opening.task_id != progress.task_id:
                await self._admission.withdraw(admitted)
        return progress

    async def _check_queue(self, admitted: Admitted, retry: Retry | None) -> None:
        owner, task_id = admitted.origin.owner, admitted.opening.task_id or ""
        active = self.active.get((owner, task_id))
        if active is None or len(active.turns) <= MOST_WAITING:
            return
        if retry and await is_repeated(await self.config.log.open(), owner, retry.digest):
            raise RepeatedRequestError
        raise QueueFullError(f"{MOST_WAITING} messages already wait for task {task_id!r}.")
