"""Writing one call's answer from the stored JSON, in its client's version and binding.

A stream's frames each have an id, and go many to a write.
"""

import asyncio
import json
from collections.abc import Awaitable
from contextlib import aclosing
from functools import partial
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import build_error_response
from a2a.utils.constants import A2A_JSON_MEDIA_TYPE
from a2a.utils.error_handlers import build_rest_error_payload
from a2a.utils.errors import A2AError, InternalError
from sse_starlette import ServerSentEvent
from starlette.responses import Response

from eventstore.a2a.conversions import from_proto
from eventstore.a2a.handler import Frames, FrameStream
from eventstore.a2a.relayed_errors import RelayedError
from eventstore.a2a.to_json import frame_json
from eventstore.a2a.versions import Dialect
from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import in_thread, offload, size_of
from eventstore.logs import logger
from eventstore.model.document import Document, to_bytes, to_text
from eventstore.model.fold import state_set_by
from eventstore.model.lifecycle import RESTING, TaskState
from eventstore.model.version_03 import to_03

# In 0.3, a status says whether it is the stream's last. After auth-required, only time can tell.
_FINAL_SECONDS = 0.25
# Clients that read a stream with httpx take these for the end of a line.
_LINE_ENDS = [(chr(code).encode(), b"\\u%04x" % code) for code in (0x85, 0x2028, 0x2029)]


class AnswerWriter:
    """For a stream, a task reads the frames and gathers their bytes. It iterates over those."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._call_id: Any = None
        self._envelope = b"%b"
        self.response: Response | None = None
        """The whole answer, if it is no stream."""
        self.gathering: asyncio.Task[None] | None = None
        self._unwritten = bytearray()
        self._held: tuple[str, Document, asyncio.TimerHandle] | None = None
        self._has_news = asyncio.Event()
        self._has_room = asyncio.Event()
        self._has_begun = False

    async def take_answer(
        self, context: ServerCallContext, reading: Awaitable[Document], is_frame: bool
    ) -> None:
        self._address(context)
        try:
            answer = await reading
        except RelayedError as error:
            self.response = error.as_response(self._call_id, is_rpc=self._dialect.is_rpc)
            return
        is_rpc, is_0_3 = self._dialect

        def body() -> bytes:
            told = answer
            if is_0_3:
                told = to_03(answer if is_frame else {"task": answer}, is_rest=not is_rpc)
                told = told if is_frame or is_rpc else told["task"]
            return self._envelope % (to_text(told).encode() if size >= LARGE else to_bytes(told))

        size, work = size_of(answer), Work(context.user.user_name)
        media_type = "application/json" if is_rpc or is_0_3 else A2A_JSON_MEDIA_TYPE
        self.response = Response(await offload(work, body, size), media_type=media_type)

    async def take_over(self, context: ServerCallContext, stream: FrameStream) -> None:
        """It raises what the stream raises before its first frame."""
        self._address(context)
        self.gathering = asyncio.create_task(self._gather(stream))
        await self._has_news.wait()
        if not self._has_begun:
            try:
                await self.gathering
            except RelayedError as error:
                self.response = error.as_response(self._call_id, is_rpc=self._dialect.is_rpc)

    def __aiter__(self) -> "AnswerWriter":
        return self

    async def __anext__(self) -> bytes:
        while not self._unwritten:
            if self.gathering is None or self.gathering.done():
                raise StopAsyncIteration
            self._has_news.clear()
            await self._has_news.wait()
        return self.take()

    async def aclose(self) -> None:
        self.close()

    def close(self) -> None:
        if self.gathering is not None:
            self.gathering.cancel()

    def take(self) -> bytes:
        """All that has come since the last time."""
        taken, self._unwritten = bytes(self._unwritten), bytearray()
        self._has_room.set()
        return taken

    def _address(self, context: ServerCallContext) -> None:
        self._call_id = context.state.get("request_id")
        if self._dialect.is_rpc:
            call_id = json.dumps(self._call_id).encode().replace(b"%", b"%%")
            self._envelope = b'{"result":%b,"id":' + call_id + b',"jsonrpc":"2.0"}'

    async def _gather(self, stream: FrameStream) -> None:
        try:
            async with aclosing(stream):
                async for some in stream:
                    await self._add_frames(some)
                    if len(self._unwritten) >= LARGE:
                        self._has_room.clear()
                        await self._has_room.wait()
        except Exception as error:
            self._release(is_final=False)
            if not self._has_begun:
                raise
            self._unwritten += ServerSentEvent(to_text(self._told(error)), event="error").encode()
        finally:
            self._release(is_final=True)
            self._has_news.set()

    async def _add_frames(self, some: Frames) -> None:
        self._release(is_final=False)
        ids, frames = some.ids(), list[Any](some.frames)
        if not isinstance(frames[0], dict):
            frames[0] = await from_proto(some.owner, frame_json, frames[0])
        is_unsure = self._dialect.is_0_3 and some.state == TaskState.AUTH_REQUIRED
        held = (ids.pop(), frames.pop()) if is_unsure and "statusUpdate" in frames[-1] else None
        if some.is_large:
            texts = await in_thread(
                Work(some.owner), lambda: [to_text(self._form(one)).encode() for one in frames]
            )
        else:
            texts = list(map(to_bytes, map(self._form, frames) if self._dialect.is_0_3 else frames))
        for frame_id, text in zip(ids, texts, strict=True):
            self._add(frame_id, text)
        if held:
            release = partial(self._release, is_final=False)
            self._held = *held, asyncio.get_running_loop().call_later(_FINAL_SECONDS, release)

    def _release(self, *, is_final: bool) -> None:
        if self._held is not None:
            (frame_id, frame, timer), self._held = self._held, None
            timer.cancel()
            self._add(frame_id, to_bytes(self._form(frame, is_final)))

    def _form(self, frame: Document, is_final: bool | None = None) -> Document:
        if not self._dialect.is_0_3:
            return frame
        is_final = state_set_by(frame) in RESTING if is_final is None else is_final
        return to_03(frame, is_rest=not self._dialect.is_rpc, is_final=is_final)

    def _add(self, frame_id: str, text: bytes) -> None:
        if not text.isascii():
            for end, escaped in _LINE_ENDS:
                text = text.replace(end, escaped)
        self._unwritten += b"id: %b\r\ndata: %b\r\n\r\n" % (
            frame_id.encode(),
            self._envelope % text,
        )
        self._has_begun = True
        self._has_news.set()

    def _told(self, error: Exception) -> Document:
        if isinstance(error, RelayedError):
            return error.as_json(self._call_id, is_rpc=self._dialect.is_rpc)
        if not isinstance(error, A2AError):
            logger.error("A stream ended with an error.", exc_info=error)
        if not self._dialect.is_rpc:
            return dict(build_rest_error_payload(error))
        told = error if isinstance(error, A2AError) else InternalError(str(error))
        return dict(build_error_response(self._call_id, told))
