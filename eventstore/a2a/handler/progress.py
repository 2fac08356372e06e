"""A turn's state as it moves, and the one outcome that its response waits for."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from eventstore.model.append_request import TaskKey
from eventstore.model.document import Document
from eventstore.model.turns import Phase, Result, Signal, TurnState

Condition = Callable[[TurnState], bool]


class TurnOutcome(NamedTuple):
    result: Result
    version: int
    """The last that the caller is to be sent."""
    reply: Document | None
    """Its frame."""
    error: BaseException | None


def _future() -> asyncio.Future[int]:
    return asyncio.get_running_loop().create_future()


@dataclass(eq=False)
class TurnProgress:
    owner: str
    task_id: str
    context_id: str
    request: str
    arrived_at: int
    """The task's version when the request came. The response begins after it."""
    subject: str | None = None
    latest: Callable[[], int] = int
    """Gives the latest version that this replica knows of."""
    state: TurnState = field(default_factory=TurnState)
    is_first: bool = False
    """Whether there was no task when it went on record here, and so nothing to catch up on."""
    started_at: int | None = None
    """The task's version when the executor got the request."""
    resent_at: int | None = None
    """The version at which the executor sent an existing Task again."""
    opens_later: bool = False
    """Whether the versions before that one are sent only as part of that Task."""
    goes_on: bool = False
    """Whether its caller is to be sent more than its outcome: all until the task rests."""
    outcome: TurnOutcome | None = None
    over: asyncio.Future[int] = field(default_factory=_future)
    """The outcome's version, at which a reader of the log stops."""
    resent_or_over: asyncio.Future[int] = field(default_factory=_future)
    _failing_at: int | None = None
    _waiting: list[tuple[Condition, asyncio.Future[None]]] = field(default_factory=list)

    @property
    def key(self) -> TaskKey:
        return self.owner, self.task_id

    def signal(
        self,
        signal: Signal,
        *,
        version: int | None = None,
        reply: Document | None = None,
        error: BaseException | None = None,
    ) -> None:
        """The other arguments go into the outcome, if this is the signal that decides it."""
        before = self.state
        self.state = state = before.after(signal)
        if state.phase is Phase.FAILING and before.phase is not Phase.FAILING:
            self._failing_at = self.latest()
        if state.result and not before.result:
            is_error = state.result is Result.ERROR
            if version is None and is_error:
                version = self._failing_at
            version = self.latest() if version is None else version
            self.outcome = TurnOutcome(state.result, version, reply, error if is_error else None)
            self.over.set_result(version)
            if not self.resent_or_over.done():
                self.resent_or_over.set_result(version)
        for holds, future in self._waiting:
            if not future.done() and holds(state):
                future.set_result(None)
        self._waiting = [pair for pair in self._waiting if not pair[1].done()]

    def until(self, holds: Condition) -> asyncio.Future[None]:
        future: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        if holds(self.state):
            future.set_result(None)
        else:
            self._waiting.append((holds, future))
        return future

    async def arrived(self) -> None:
        """Until the request is on record, or has been refused or given up."""
        await self.until(lambda state: state.is_on_record or state.result is not None)

    async def settled(self) -> TurnOutcome:
        await self.until(lambda state: state.result is not None)
        assert self.outcome is not None
        return self.outcome

    def resend_task(self, version: int) -> None:
        if not self.resent_or_over.done():
            self.resent_at = version
            self.resent_or_over.set_result(version)
