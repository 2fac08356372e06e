"""The frames of a stream, and the ids by which its client can go on where it stopped."""

import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError

from eventstore.a2a.conversions import wire_size
from eventstore.a2a.to_json import state_name
from eventstore.capacity.budget import LARGE
from eventstore.capacity.offload import size_of
from eventstore.log.read_folded import Folded
from eventstore.log.subscribe import Version
from eventstore.model.append_request import TaskKey
from eventstore.model.document import Document
from eventstore.model.fold import state_set_by

_ID = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})\.([0-9a-f]{8})r?")


class Position(NamedTuple):
    """How far a client has got: so many versions, and so many frames of the next one."""

    version: int = 0
    frames: int = 0

    @classmethod
    def named_by(cls, frame_id: str, task_id: str) -> "Position":
        found = _ID.fullmatch(frame_id.strip())
        if found is None or found[3] != _mark(task_id):
            raise no_such_frame(task_id)
        return cls(int(found[1]), int(found[2]))


class Frames(NamedTuple):
    """Those of one version. They are the stored JSON, unless they have been read as protobuf."""

    owner: str
    task_id: str
    version: int
    frames: Sequence[Document | Event]
    is_large: bool = False
    skipped: int = 0
    """How many came before these."""

    @classmethod
    def of(cls, key: TaskKey, version: int, frame: Document | Event) -> "Frames":
        size = size_of(frame) if isinstance(frame, dict) else wire_size(frame)
        return cls(*key, version, [frame], size >= LARGE)

    @classmethod
    def of_task(cls, key: TaskKey, found: Folded[Any]) -> "Frames":
        task = found.task
        return cls.of(key, found.head.version, {"task": task} if isinstance(task, dict) else task)

    @classmethod
    def stored(cls, key: TaskKey, version: Version) -> "Frames":
        return cls(*key, version.number, version.frames, version.is_large)

    @property
    def state(self) -> str | None:
        """The one that they set. A Task can only be the first of them, and a status the last."""
        return _state_set_by(self.frames[-1]) or _state_set_by(self.frames[0])

    @property
    def opens_with_task(self) -> bool:
        first = self.frames[0]
        return "task" in first if isinstance(first, dict) else isinstance(first, pb.Task)

    @property
    def is_reply(self) -> bool:
        return isinstance(first := self.frames[0], dict) and "message" in first

    def after(self, position: Position) -> "Frames":
        if self.version > position.version + 1 or position == (self.version - 1, 0):
            return self
        had = position.frames if self.version > position.version else len(self.frames)
        return self._replace(frames=self.frames[had:], skipped=had)

    def ids(self) -> list[str]:
        """Each names the position after its frame. A reply moves none on, so its id is marked."""
        mark, before = _mark(self.task_id) + "r" * self.is_reply, self.version - 1
        numbers = range(self.skipped + 1, self.skipped + len(self.frames))
        return [*(f"{before}.{number}.{mark}" for number in numbers), f"{self.version}.0.{mark}"]


def no_such_frame(task_id: str) -> InvalidParamsError:
    return InvalidParamsError(
        f"Last-Event-ID is not the id of a frame of task {task_id!r}. Subscribe without it."
    )


def _mark(task_id: str) -> str:
    """So that an id from another task's stream makes this one skip nothing."""
    return f"{zlib.crc32(task_id.encode()):08x}"


def _state_set_by(frame: Document | Event) -> str | None:
    if not isinstance(frame, dict):
        return state_name(frame.status.state) if isinstance(frame, pb.Task) else None
    return state_set_by(frame)
