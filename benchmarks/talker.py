"""The agent of the benchmarks, and asking it for an answer."""

import asyncio
import json
import random
import string
import time
import uuid
from collections.abc import AsyncIterator

from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import RequestHandler
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import MessageToDict

from tests.support.light_client import LightClient

CALLER = ServerCallContext()
TOKENS_A_SECOND = 50

_random = random.Random(1)
_WORDS = [
    "".join(_random.choices(string.ascii_lowercase, k=_random.randint(2, 9))) for _ in range(5000)
]


def text(words: int) -> str:
    return " ".join(_random.choices(_WORDS, k=words)) + " "


def asking(chunks: int, **manner: object) -> pb.SendMessageRequest:
    """`manner` is any of the options of `Talker.answer`."""
    part = pb.Part(text=json.dumps({"chunks": chunks, **manner}))
    message = pb.Message(message_id=str(uuid.uuid4()), role=pb.ROLE_USER, parts=[part])
    return pb.SendMessageRequest(message=message)


class Talker(AgentExecutor):
    """It builds each event as it sends it, with the SDK's `TaskUpdater`."""

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        if context.current_task is None:
            submitted = pb.TaskStatus(state=pb.TASK_STATE_SUBMITTED)
            ids = {"id": context.task_id, "context_id": context.context_id}
            task = pb.Task(**ids, status=submitted, history=[context.message])
            await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await self.answer(updater, **json.loads(context.get_user_input()))

    async def answer(
        self,
        updater: TaskUpdater,
        chunks: int,
        words: int = 12,
        paced_from: float | None = None,
        as_statuses: bool = False,
        asks_back: bool = False,
    ) -> None:
        """With `paced_from`, a time of day, each chunk is sent when it is due."""
        await updater.start_work()
        for number in range(chunks):
            # Tokens that are overdue come at once, as from a model's socket.
            if paced_from and (wait := paced_from + number / TOKENS_A_SECOND - time.time()) > 0:
                await asyncio.sleep(wait)
            parts = [pb.Part(text=text(words))]
            if as_statuses:
                await updater.start_work(updater.new_agent_message(parts))
            else:
                await updater.add_artifact(parts, "answer", append=number > 0)
        if asks_back:
            await updater.requires_input(updater.new_agent_message([pb.Part(text=text(words))]))
        else:
            await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Nothing cancels it."""


async def hear_out(events: AsyncIterator[object], chunks: int) -> None:
    """Read a stream, and check that each chunk came as a frame of its own."""
    heard = 0
    async for frame in events:
        is_wrapped = isinstance(frame, pb.StreamResponse)
        event = getattr(frame, frame.WhichOneof("payload")) if is_wrapped else frame
        if isinstance(event, pb.TaskArtifactUpdateEvent):
            heard += len(event.artifact.parts) == 1
        else:
            heard += len(event.status.message.parts) == 1
    assert (heard, event.status.state) == (chunks, pb.TASK_STATE_COMPLETED)


async def split_stream(client: LightClient, chunks: int, **manner: object) -> AsyncIterator[int]:
    """A client that parses nothing. It gives the number of chunks in each piece that arrives."""
    params = MessageToDict(asking(chunks, **manner))
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendStreamingMessage", "params": params}
    response = await client.open("POST", "/", call, {"A2A-Version": "1.0"})
    heard, rest = 0, b""
    async for piece in response.pieces():
        *frames, rest = (rest + piece).split(b"\r\n\r\n")
        yield (count := sum(b'"artifactUpdate"' in frame for frame in frames))
        heard += count
    response.close()
    assert heard == chunks


async def stream_through(handler: RequestHandler, chunks: int, **manner: object) -> None:
    """One streamed answer, from an executor to its caller in the same process."""
    await hear_out(handler.on_message_send_stream(asking(chunks, **manner), CALLER), chunks)
