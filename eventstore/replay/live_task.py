"""One recorded task, being run by a live agent."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from a2a.client import Client
from a2a.client.errors import A2AClientError
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import A2AError, InvalidAgentResponseError

from eventstore.a2a.to_json import frame_json, task_json
from eventstore.a2a.to_proto import fill_struct, message_proto
from eventstore.model.document import Document, present
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import INTERRUPTED, RESTING, TaskState
from eventstore.model.snapshots import updates_between
from eventstore.replay.conversation import RecordedTurn
from eventstore.replay.trace import Point, Trace

_POLL_SECONDS = 0.1
# For a task's id from an agent that, as recorded, sends nothing.
_SILENCE_SECONDS = 1


class LiveTask:
    def __init__(self, client: Client, *, streams: bool) -> None:
        self._client = client
        self._streams = streams
        self.trace = Trace()
        self.task_id: str | None = None
        self.context_id: str | None = None
        self.refusal: Exception | None = None
        self.message_ids: dict[str, str] = {}
        """The recorded one for each that was sent."""
        self._calls: list[asyncio.Task[None]] = []
        self._news = asyncio.Event()

    @property
    def is_running(self) -> bool:
        return not all(call.done() for call in self._calls)

    def send(
        self,
        turn: RecordedTurn,
        message_id: str,
        context_id: str | None,
        ids: dict[str, str],
        marks: Document,
    ) -> None:
        """`ids` gives the live task for each recorded one. `marks` go into its `rerunOf`."""
        request = turn.request or {}
        given = request["message"]
        # The new task works for nobody that the recorded one worked for.
        metadata = {k: v for k, v in given.get("metadata", {}).items() if k != "delegatedFrom"}
        original = present(**{"contextId": turn.context_id, "taskId": turn.task_id} | marks)
        message = {
            **given,
            "metadata": {**metadata, "rerunOf": original},
            "messageId": message_id,
            "contextId": context_id or "",
            "taskId": self.task_id or "",
            "referenceTaskIds": [ids.get(old, old) for old in given.get("referenceTaskIds", ())],
        }
        self.message_ids[message["messageId"]] = given.get("messageId", "")
        params = pb.SendMessageRequest(message=message_proto(message))
        modes = request.get("configuration", {}).get("acceptedOutputModes", ())
        params.configuration.accepted_output_modes.extend(modes)
        params.configuration.return_immediately = not self._streams
        if "metadata" in request:
            fill_struct(params.metadata, request["metadata"])
        self._calls.append(asyncio.create_task(self._call(params, turn)))
        self._calls[-1].add_done_callback(lambda _: self._news.set())

    async def reach(self, point: Point) -> None:
        """Until it has come as far, or will come no further by itself."""
        await self._until(lambda: self.trace.has_reached(point))

    async def begun(self) -> None:
        await self._until(lambda: bool(self.trace.marks))

    async def speaks(self) -> bool:
        """False if the agent has the request, and sends nothing for a while."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_SILENCE_SECONDS):
                await self.begun()
            return True
        return False

    async def settled(self) -> None:
        await self._until(lambda: False)

    async def cancel(self, metadata: Document) -> None:
        if not await self.speaks():
            # Without an id there is nothing to cancel but the call.
            await self.close()
            self.trace.add({"statusUpdate": {"status": {"state": TaskState.CANCELED}}})
        if self.task_id is None or self.trace.has_ended:
            return
        params = pb.CancelTaskRequest(id=self.task_id)
        fill_struct(params.metadata, metadata)
        with self._noting_errors():
            task = task_json(await self._client.cancel_task(params))
            await self._until(lambda: self.trace.has_ended)
            # A task that was waiting has no stream to tell of it.
            if not self.trace.has_ended:
                self._take_snapshot(task)

    async def close(self) -> None:
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)

    async def _until(self, is_enough: Callable[[], bool]) -> None:
        while self.is_running and not is_enough():
            self._news.clear()
            await self._news.wait()

    async def _call(self, params: pb.SendMessageRequest, turn: RecordedTurn) -> None:
        """A turn that the proxy recorded is followed as the proxy follows it."""
        passed = turn.part.pauses_passed_in(turn) if turn.part and turn.is_relayed else 0
        stops = self.trace.point.stops + passed
        with self._noting_errors():
            async for response in self._client.send_message(params):
                if (kind := response.WhichOneof("payload")) is None:
                    raise InvalidAgentResponseError("It sent an empty frame.")
                frame = frame_json(getattr(response, kind))
                if turn.is_relayed and "statusUpdate" in frame and self.task_id:
                    await self._take_unstreamed(state_of(frame["statusUpdate"]))
                self._take(frame)
        if turn.is_relayed and self.task_id and isinstance(self.refusal, A2AClientError):
            self.refusal = None
        # A stream may close before the task stops, and a failure may come as an error alone.
        with self._noting_errors():
            while self.task_id and self.trace.point.stops <= stops and not self.trace.has_ended:
                self._take_snapshot(task := await self._get_task())
                if self.refusal or (self._streams and not passed and state_of(task) in INTERRUPTED):
                    return
                await asyncio.sleep(_POLL_SECONDS)

    async def _take_unstreamed(self, state: str) -> None:
        """The artifacts that only the agent's task has, when its stream comes to rest."""
        with suppress(A2AError):
            if state in RESTING and state_of(task := await self._get_task()) == state:
                self._take_snapshot({**task, "status": self.trace.fold.task.get("status", {})})

    async def _get_task(self) -> Document:
        return task_json(await self._client.get_task(pb.GetTaskRequest(id=self.task_id)))

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        # Whatever the SDK's client makes of an answer that is not A2A is the agent's doing.
        except Exception as error:
            self.refusal = self.refusal or error

    def _take_snapshot(self, task: Document) -> None:
        for frame in updates_between(self.trace.fold.task, task):
            if not self.trace.is_old_status(frame.get("statusUpdate", {}).get("status", {})):
                self._take(frame)

    def _take(self, frame: Document) -> None:
        [(kind, body)] = frame.items()
        if kind != "message":
            self.task_id = self.task_id or body.get("id" if kind == "task" else "taskId")
        self.context_id = self.context_id or body.get("contextId")
        self.trace.add(frame)
        self._news.set()
