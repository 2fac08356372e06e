"""The way out of one stream's frames: to the SDK as protobuf, or as they are stored."""

import itertools
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from a2a.plugins import PluginManager, ServerRequest
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidRequestError
from google.protobuf.struct_pb2 import Struct

from eventstore.a2a.conversions import to_event
from eventstore.a2a.handler.frames import Frames
from eventstore.a2a.handler.observers import status_update
from eventstore.a2a.handler.plugin_hooks import hooked_stream
from eventstore.a2a.proto_fold import PROTO
from eventstore.a2a.to_json import frame_json, struct_json
from eventstore.a2a.to_proto import frame_proto
from eventstore.a2a.versions import speaks_0_3
from eventstore.log.read_folded import JSON, Form
from eventstore.model.document import Document
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_RPC_ID_LENGTH
from eventstore.model.snapshots import status_update_for

FrameStream = AsyncGenerator[Frames, None]

_KEY = "eventstore/outlet"
_numbers = itertools.count()
_open: "WeakValueDictionary[int, Outlet]" = WeakValueDictionary()


@dataclass(eq=False)
class Outlet:
    """What a route of `create_app` adds to the SDK's. The handler finds it in the context."""

    last_event_id: str = ""
    """That of the last frame which the client had before it reconnected."""
    body_memory: int = 0
    """What a large body takes once it is parsed, with the fields that the SDK drops."""
    take_over: Callable[[FrameStream], Awaitable[None]] | None = None
    """Writes the frames itself. It raises what the stream raises before its first."""
    take_answer: Callable[[Awaitable[Document], bool], Awaitable[None]] | None = None
    """Writes any other answer itself, from the stored JSON. It is told whether that is a frame."""
    read_request: Callable[[], Awaitable[Document]] | None = None
    """Gives a message's request in the JSON of 1.0, which has not been through protobuf."""
    read_metadata: Callable[[], Awaitable[Document]] | None = None
    """The same, for the metadata of a call that has some."""
    on_record: Callable[[], None] = lambda: None
    """Called once a message is. From then on, its turn does without the call."""
    on_resume: Callable[[], None] = lambda: None
    """Called once the stream is known to go on after `last_event_id`."""
    latest_id: str | None = None
    """That of the event which the SDK was given last."""

    @property
    def form(self) -> Form[Any]:
        """That in which tasks are to be read."""
        return PROTO if self.take_answer is None else JSON

    async def request_as_sent(self) -> Document | None:
        """Once, since it keeps the body."""
        read, self.read_request, self.read_metadata = self.read_request, None, None
        return await read() if read else None

    async def metadata_as_sent(self, parsed: Struct) -> Document:
        return await self.read_metadata() if parsed and self.read_metadata else struct_json(parsed)

    async def answer(self, reading: Awaitable[Any], *, is_frame: bool = False) -> Any:
        """What was read in its form. If the route takes that, the SDK is given a stand-in."""
        if self.take_answer is None:
            return await reading
        await self.take_answer(reading, is_frame)
        return pb.Task(id="-", context_id="-", status=pb.TaskStatus(state=pb.TASK_STATE_WORKING))

    def put_into(self, context: ServerCallContext) -> None:
        """By a number, since plugins and resolvers may copy the state, or write it as JSON."""
        context.state[_KEY] = number = next(_numbers)
        _open[number] = self

    @classmethod
    def taken_from(cls, context: ServerCallContext) -> "Outlet":
        return _open.pop(context.state.pop(_KEY, -1), None) or cls()


async def let_out(
    plugins: PluginManager, call: ServerRequest, method: Callable[..., FrameStream]
) -> AsyncGenerator[Event, None]:
    """The events of a streaming method, for the SDK. There are none if the route takes over."""
    outlet = Outlet.taken_from(call.context)
    if len(str(call.context.state.get("request_id"))) > MAX_RPC_ID_LENGTH:
        raise InvalidRequestError(
            f"A stream's JSON-RPC id may have at most {MAX_RPC_ID_LENGTH:,} characters."
        )
    stream = method(call.payload, call.context, outlet)
    if speaks_0_3(call.context):
        stream = _until_question(stream, is_subscription=call.method == "subscribe")
    if outlet.take_over and not plugins.has_server_hooks:
        await outlet.take_over(stream)
        return
    async with aclosing(hooked_stream(plugins, call, _events(stream, outlet))) as events:
        async for event in events:
            yield event


async def _until_question(stream: FrameStream, *, is_subscription: bool) -> FrameStream:
    """In 0.3, a stream ends with the status update that asks for input."""
    async with aclosing(stream):
        async for some in stream:
            is_last = some.state == TaskState.INPUT_REQUIRED
            if is_last and some.opens_with_task:
                # A message's stream may open with the question that it answers.
                is_last = is_subscription
                if is_subscription:
                    some = some._replace(frames=[*some.frames, _status_of(some.frames[0])])
            yield some
            if is_last:
                return


def _status_of(frame: Any) -> Document:
    if not isinstance(frame, dict):
        return frame_json(status_update(frame))
    return status_update_for(frame["task"], frame["task"]["status"])


async def _events(stream: FrameStream, outlet: Outlet) -> AsyncGenerator[Event, None]:
    async with aclosing(stream):
        async for some in stream:
            for frame, frame_id in zip(some.frames, some.ids(), strict=True):
                outlet.latest_id = frame_id
                if not isinstance(frame, dict):
                    yield frame
                else:
                    yield await to_event(some.owner, frame) if some.is_large else frame_proto(frame)
