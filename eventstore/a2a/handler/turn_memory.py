"""What the turns of one handler, and their calls, hold in memory."""

import asyncio
import zlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Self
from weakref import WeakValueDictionary

from a2a.types import a2a_pb2 as pb
from google.protobuf.message import EncodeError, Message

from eventstore.a2a.conversions import wire_size
from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.holdings import Holdings
from eventstore.capacity.offload import offload
from eventstore.errors import QueueFullError

# What protobuf takes at most beyond the wire: for a part, an object's field and an array's item.
_PART_BYTES, _FIELD_BYTES, _ITEM_BYTES = 100, 200, 50
_SHORT_MESSAGE = 1024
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


async def memory_of(owner: str, content: pb.Task | pb.SendMessageRequest) -> int:
    """About what it takes, in bytes."""
    size = wire_size(content)
    return size + await offload(Work(owner), partial(_beyond_the_wire, content, size), size)


def _beyond_the_wire(content: pb.Task | pb.SendMessageRequest, wire: int) -> int:
    holders: Iterable[pb.Message | pb.Artifact]
    if isinstance(content, pb.Task):
        if wire < _SHORT_MESSAGE * len(content.history):
            # Each turn of a long chat would else go through all its messages.
            return _of_json(content)
        holders = chain(content.artifacts, content.history, [content.status.message])
    else:
        holders = [content.message]
    size = _of_json(content.metadata)
    for holder in holders:
        parts = holder.parts
        json = [holder.metadata] if holder.HasField("metadata") else []
        json += [part.metadata for part in parts if part.HasField("metadata")]
        rows = [part.data for part in parts if part.HasField("data")]
        size += _PART_BYTES * (len(parts) + 1) + sum(map(_of_json, chain(json, rows)))
    return size


def _of_json(json: Message) -> int:
    """It goes by the number of values. To count their tags is much quicker than to visit them."""
    try:
        data = json.SerializeToString()
    except EncodeError:
        # It is nested too deeply, as its conversion will say.
        return 0
    return _FIELD_BYTES * data.count(b"\x12") + _ITEM_BYTES * data.count(b"\x0a")
