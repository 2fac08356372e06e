"""What the turns of one handler hold in memory, and how many of them may wait."""

import asyncio
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from weakref import WeakValueDictionary

from a2a.types import a2a_pb2 as pb

from eventstore.a2a.conversions import wire_size
from eventstore.capacity.budget import LARGE
from eventstore.capacity.holdings import Holdings
from eventstore.errors import QueueFullError

TURN_BYTES = 256 * 1024 * 1024
MOST_WAITING = 100
"""For one task."""

# What protobuf takes beyond the bytes on the wire: for a part, and for each byte of JSON.
_PART_BYTES, _PER_JSON_BYTE = 100, 8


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
        # The SDK's routes keep several copies of a message for as long as its caller waits.
        self._callers = Holdings(each // 8)
        self.shared: WeakValueDictionary[tuple[str, str, int], SharedTask] = WeakValueDictionary()
        """By owner, task and version."""
        self._lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def line_of(self, owner: str) -> asyncio.Lock:
        """One turn of an owner waits for room at a time, so no two wait for each other's."""
        return self._lines.setdefault(owner, asyncio.Lock())

    def take_place(self, owner: str, task_id: str, size: int, ahead: int) -> Callable[[], None]:
        """For a request that finds `ahead` others at its task. Gives what leaves the place."""
        if ahead > MOST_WAITING:
            raise QueueFullError(f"{MOST_WAITING} messages already wait for task {task_id!r}.")
        has_room = self.running.has_room(owner, min(size, self.running.each))
        if size < LARGE or (has_room and not ahead and not self.line_of(owner).locked()):
            return lambda: None
        held = [min(size, self._callers.each)]
        if not self._callers.try_take(owner, held[0]):
            raise QueueFullError("Too many large messages already wait for their turn.")
        return lambda: self._callers.give_back(owner, held.pop()) if held else None


def checksum_of(task: pb.Task) -> int:
    return zlib.crc32(task.SerializeToString(deterministic=True))


def memory_of(content: pb.Task | pb.SendMessageRequest) -> int:
    """About what it takes, in bytes."""
    holders: Iterable[pb.Message | pb.Artifact]
    if isinstance(content, pb.Task):
        holders = chain(content.artifacts, content.history, [content.status.message])
    else:
        holders = [content.message]
    size = wire_size(content) + _PER_JSON_BYTE * wire_size(content.metadata)
    for holder in holders:
        parts = holder.parts
        json = [holder.metadata] if holder.HasField("metadata") else []
        json += [part.metadata for part in parts if part.HasField("metadata")]
        rows = [part.data for part in parts if part.HasField("data")]
        size += _PART_BYTES * len(parts) + _PER_JSON_BYTE * sum(map(wire_size, chain(json, rows)))
    return size
