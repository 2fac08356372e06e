"""The parts of one handler, put together, and a request's way into them."""

from collections.abc import Callable
from contextlib import ExitStack

from a2a.types import a2a_pb2 as pb

from eventstore.a2a.callers import Caller
from eventstore.a2a.handler.active_tasks import ActiveTasks
from eventstore.a2a.handler.admission import Admission, Admitted
from eventstore.a2a.handler.audience import Audience
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.joining import join_first_run, retry_of
from eventstore.a2a.handler.orphans import Orphans
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.responses import shutting_down
from eventstore.a2a.handler.shutdown import Shutdown
from eventstore.a2a.handler.supervisor import Supervisor
from eventstore.capacity.budget import LARGE
from eventstore.errors import QueueFullError
from eventstore.executions.requests import is_repeated
from eventstore.model.executions import RepeatedRequestError, Retry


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
        self, caller: Caller, params: pb.SendMessageRequest, call: ExitStack
    ) -> TurnProgress:
        """Put a request on record and start its turn, or join the run that it is a retry of.

        `call` is closed when the caller has been answered, or has left.
        """
        self.refuse_if_closing()
        self.start()
        retry = await retry_of(self.config, caller, params)
        admitted = None
        try:
            admitted = await self._admission.admit(caller, params, retry)
            leave_place = call.callback(await self._take_place(admitted, retry))
            self.refuse_if_closing()
            progress = self.active.begin(admitted).progress
            if admitted.size >= LARGE:
                has_run = progress.until(lambda state: not state.is_waiting)
                has_run.add_done_callback(lambda _: leave_place())
            await progress.arrived()
            if not progress.state.is_on_record and (error := (await progress.settled()).error):
                raise error
        except RepeatedRequestError:
            assert retry is not None
            progress = await join_first_run(self.config, caller, retry.digest)
            if admitted is not None and admitted.opening.task_id != progress.task_id:
                await self._admission.withdraw(admitted)
        return progress

    async def _take_place(self, admitted: Admitted, retry: Retry | None) -> Callable[[], None]:
        key = admitted.origin.owner, admitted.opening.task_id or ""
        ahead = len(active.turns) if (active := self.active.get(key)) else 0
        try:
            return self.config.memory.take_place(*key, admitted.size, ahead)
        except QueueFullError:
            if retry and await is_repeated(await self.config.log.open(), key[0], retry.digest):
                raise RepeatedRequestError from None
            raise
