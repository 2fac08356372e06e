"""How far a turn has come. The turn and its queue write this, and the response reads it."""

import asyncio
from dataclasses import dataclass, field

from a2a.types import a2a_pb2 as pb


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
    arrival: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the request is on record, or has been refused."""
    was_recorded: bool = False
    is_first: bool = False
    """Whether there was no task when it went on record here, and so nothing to catch up on."""
    started_at: int | None = None
    """The task's version when the executor got the request."""
    resent: asyncio.Future[int] = field(default_factory=_future)
    """The version at which the executor sent an existing Task again, or else as `over`."""
    has_resent: bool = False
    failing_after: int | None = None
    """The task's version when the handler set about failing it."""
    elsewhere: asyncio.Event = field(default_factory=asyncio.Event)
    """Set if no turn here runs the request, or does any longer. Only the log can tell the rest."""
    over: asyncio.Future[int] = field(default_factory=_future)
    """The last version that the request's caller is to be sent."""
    reply: pb.Message | None = None
    error: BaseException | None = None
    was_abandoned: bool = False

    def resend_task(self, version: int) -> None:
        if not self.resent.done():
            self.has_resent = True
            self.resent.set_result(version)

    def finish(self, version: int) -> None:
        self.arrival.set()
        for future in (self.resent, self.over):
            if not future.done():
                future.set_result(version)

    def abandon(self, version: int) -> None:
        self.was_abandoned |= not self.over.done()
        self.finish(version)
