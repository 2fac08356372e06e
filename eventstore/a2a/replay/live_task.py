"""One recorded task, being run by a live agent."""

import asyncio
import uuid
from collections.abc import Callable

from a2a.client import Client
from a2a.client.errors import A2AClientError
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import A2AError

from eventstore.a2a.replay.trace import Point, Trace
from eventstore.a2a.to_json import frame_json, task_json
from eventstore.a2a.to_proto import fill_struct, message_proto
from eventstore.model.document import Document
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import INTERRUPTED, TaskState
from eventstore.model.snapshots import updates_between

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
        self.refusal: A2AError | None = None
        self._calls: list[asyncio.Task[None]] = []
        self._news = asyncio.Event()

    @property
    def _is_quiet(self) -> bool:
        return all(call.done() for call in self._calls)

    def send(self, request: Document, context_id: str | None, ids: dict[str, str]) -> None:
        """`ids` gives the live task for each recorded one."""
        given = request["message"]
        # The new task works for nobody that the recorded one worked for.
        metadata = {k: v for k, v in given.get("metadata", {}).items() if k != "delegatedFrom"}
        message = {
            **{key: value for key, value in given.items() if key != "metadata"},
            **({"metadata": metadata} if metadata else {}),
            "messageId": str(uuid.uuid4()),
            "contextId": context_id or "",
            "taskId": self.task_id or "",
            "referenceTaskIds": [ids.get(old, old) for old in given.get("referenceTaskIds", ())],
        }
        params = pb.SendMessageRequest(message=message_proto(message))
        modes = request.get("configuration", {}).get("acceptedOutputModes", ())
        params.configuration.accepted_output_modes.extend(modes)
        params.configuration.return_immediately = not self._streams
        if "metadata" in request:
            fill_struct(params.metadata, request["metadata"])
        self._calls.append(asyncio.create_task(self._call(params)))
        self._calls[-1].add_done_callback(lambda _: self._news.set())

    async def reach(self, point: Point) -> None:
        """Until it has come as far, or will come no further by itself."""
        await self._until(lambda: self.trace.has_reached(point))

    async def begun(self) -> None:
        await self._until(lambda: bool(self.trace.marks))

    async def settled(self) -> None:
        await self._until(lambda: False)

    async def cancel(self, metadata: Document) -> None:
        try:
            async with asyncio.timeout(_SILENCE_SECONDS):
                await self.begun()
        except TimeoutError:
            # Without an id there is nothing to cancel but the call.
            await self.close()
            self.trace.add({"statusUpdate": {"status": {"state": TaskState.CANCELED}}})
        if self.task_id is None or self.trace.has_ended:
            return
        params = pb.CancelTaskRequest(id=self.task_id)
        fill_struct(params.metadata, metadata)
        try:
            task = task_json(await self._client.cancel_task(params))
        except A2AClientError:
            raise
        except A2AError as error:
            self.refusal = error
            return
        await self._until(lambda: self.trace.has_ended)
        # A task that was waiting has no stream to tell of it.
        if not self.trace.has_ended:
            self._take_snapshot(task)

    async def close(self) -> None:
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)

    async def _until(self, is_enough: Callable[[], bool]) -> None:
        while not (is_enough() or self._is_quiet):
            self._news.clear()
            await self._news.wait()
        for call in self._calls:
            if call.done() and not call.cancelled():
                call.result()

    async def _call(self, params: pb.SendMessageRequest) -> None:
        stops = self.trace.point.stops
        try:
            async for response in self._client.send_message(params):
                frame = frame_json(getattr(response, response.WhichOneof("payload")))
                self._take(frame)
        except A2AClientError:
            raise
        except A2AError as error:
            self.refusal = error
        # A stream may close before the task stops, and a failure may come as an error alone.
        while self.task_id and self.trace.point.stops == stops and not self.trace.has_ended:
            try:
                task = task_json(await self._client.get_task(pb.GetTaskRequest(id=self.task_id)))
            except A2AClientError:
                raise
            except A2AError as error:
                self.refusal = self.refusal or error
                return
            self._take_snapshot(task)
            if self.refusal or state_of(task) in INTERRUPTED:
                return
            await asyncio.sleep(_POLL_SECONDS)

    def _take_snapshot(self, task: Document) -> None:
        for frame in updates_between(self.trace.fold.task, task):
            self._take(frame)

    def _take(self, frame: Document) -> None:
        [(kind, body)] = frame.items()
        if kind != "message":
            self.task_id = self.task_id or body.get("id" if kind == "task" else "taskId")
        self.context_id = self.context_id or body.get("contextId")
        self.trace.add(frame)
        self._news.set()
