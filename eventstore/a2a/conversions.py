"""Converting between protobuf and JSON: off the event loop, in the owner's turn, if it is large."""

import copy
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from a2a.server.events import Event
from google.protobuf.message import EncodeError, Message

from eventstore.a2a.to_proto import frame_proto
from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import in_thread, size_of
from eventstore.model.document import Document

M = TypeVar("M", bound=Message)
T = TypeVar("T")


def wire_size(message: Message) -> int:
    try:
        return message.ByteSize()
    except EncodeError:
        # It is nested too deeply, as its conversion will say.
        return 0


async def from_proto(owner: str, convert: Callable[[M], T], message: M) -> T:
    if wire_size(message) < LARGE:
        return convert(message)
    # Its sender may change it meanwhile.
    return await in_thread(Work(owner), partial(convert, copy.deepcopy(message)))


async def to_event(owner: str, frame: Document) -> Event:
    if size_of(frame) < LARGE:
        return frame_proto(frame)
    return await in_thread(Work(owner), partial(frame_proto, frame))
