"""What the turns of one handler, and their calls, hold in memory."""

import asyncio
import zlib
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self
from weakref import WeakValueDictionary

from a2a.types import a2a_pb2 as pb

from eventstore.capacity.budget import LARGE
from eventstore.capacity.holdings import Holdings
from eventstore.errors import QueueFullError

# The body, its JSON, and the protobuf messages that are made from it.
_COPIES = 5


@dataclass(eq=False)
class SharedTask:
    """A large task that running turns refer to. They are all given this one object."""

    task: pb.Task
    checksum: int
    """An executor may change its task, which is then given to no later turn."""
    size: int
    users: int = 0


class TurnMemory:
    def __init__(self, each: int) -> None:
        self.running = Holdings(each)
        self.calls = Holdings(2 * each)
        self.shared: WeakValueDictionary[tuple[str, str, int], SharedTask] = WeakValueDictionary()
        """By owner, task and version."""
        self._lines: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def line_of(self, owner: str, stretch: int) -> asyncio.Lock:
        """One turn of an owner waits for room at a time, so no two wait for each other's."""
        return self._lines.setdefault((owner, stretch), asyncio.Lock())


@dataclass(eq=False)
class CallMemory:
    """What a route holds of a message for as long as its caller stays, retries included."""

    _calls: Holdings
    _owner: str
    _body: int
    """What the request's body takes once it is parsed, if that is known."""
    _held: int = 0
    _copy: int = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._keep(0)

    def hold(self, message: int) -> None:
        # The largest message that can be stored must fit beside others.
        size = min(_COPIES * max(message, self._body), self._calls.each // 2)
        if size >= LARGE:
            if not self._calls.try_take(self._owner, size, 2 if self._calls.is_small(size) else 1):
                raise QueueFullError("Too many large messages already wait for their answers.")
            self._held, self._copy = size, message

    def began_streaming(self) -> None:
        """By the first frame, the route has let go of all copies but one."""
        self._keep(self._copy)

    def _keep(self, size: int) -> None:
        if self._held > size:
            self._calls.give_back(self._owner, self._held - size)
            self._held = size


def checksum_of(task: pb.Task) -> int:
    return zlib.crc32(task.SerializeToString(deterministic=True))
