"""The work that is measured. Both stores get it through the SDK's own `TaskManager`."""

import asyncio
import random
import statistics
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from a2a.server.cluster import TaskEventStream, VersionedTaskStore
from a2a.server.events import Event
from a2a.server.tasks import TaskManager
from a2a.types import a2a_pb2 as pb

from benchmarks.figures import milliseconds, per_second
from benchmarks.talker import CALLER, text
from tests.support.frames import chunk, status, task

_random = random.Random(1)


@dataclass(frozen=True)
class Contender:
    """`reader` and `stream` are another replica's, so that no cache of the writer's answers."""

    name: str
    writer: VersionedTaskStore
    reader: VersionedTaskStore
    stream: TaskEventStream


class ScriptedTask:
    """Each event is built as it is sent, as an agent would."""

    def __init__(self, store: VersionedTaskStore, chunks: int = 2) -> None:
        self.id, self._context_id = str(uuid.uuid4()), str(uuid.uuid4())
        self.manager = TaskManager(store, CALLER, self.id, self._context_id, None)
        self._ids = {"task_id": self.id, "context_id": self._context_id}
        self._chunks = chunks

    def _events(self) -> Iterator[Event]:
        asked = pb.Message(message_id=str(uuid.uuid4()), role=pb.ROLE_USER, **self._ids)
        asked.parts.add(text=text(20))
        submitted = pb.TaskStatus(state=pb.TASK_STATE_SUBMITTED)
        yield pb.Task(id=self.id, context_id=self._context_id, status=submitted, history=[asked])
        yield self.status(pb.TASK_STATE_WORKING)
        for number in range(self._chunks):
            piece = pb.Artifact(artifact_id="answer", parts=[pb.Part(text=text(12))])
            yield pb.TaskArtifactUpdateEvent(artifact=piece, append=number > 0, **self._ids)
        yield self.status(pb.TASK_STATE_COMPLETED)

    def status(self, state: pb.TaskState) -> pb.TaskStatusUpdateEvent:
        update = pb.TaskStatusUpdateEvent(status=pb.TaskStatus(state=state), **self._ids)
        update.status.timestamp.GetCurrentTime()
        return update

    async def run(self, events: int | None = None) -> str:
        for event in islice(self._events(), events):
            await self.manager.process(event)
        return self.id


async def events_per_second(contender: Contender, writers: int, tasks_each: int) -> float:
    """Five-event tasks."""
    return 5 * await per_second(lambda: ScriptedTask(contender.writer).run(), writers, tasks_each)


async def get_milliseconds(contender: Contender, task_id: str, times: int) -> float:
    async def get() -> None:
        stored = await contender.reader.get(task_id, CALLER)
        assert stored.task.status.state == pb.TASK_STATE_COMPLETED

    return await milliseconds(get, times)


async def cancel_milliseconds(contender: Contender, times: int) -> float:
    """From the start of a cancel's save until a subscriber on another replica has it."""
    taken = []
    for _ in range(times):
        task = ScriptedTask(contender.writer)
        await task.run(events=2)
        subscription = contender.stream.subscribe(task.id, after=task.manager.current_version)
        frame = asyncio.ensure_future(anext(subscription))
        # At any moment of a poller's cycle, as a real cancel would come.
        await asyncio.sleep(_random.uniform(0.05, 0.55))
        start = time.perf_counter()
        await task.manager.process(task.status(pb.TASK_STATE_CANCELED))
        assert (await frame).event.status.state == pb.TASK_STATE_CANCELED
        taken.append(time.perf_counter() - start)
        await subscription.aclose()
    return statistics.median(taken) * 1000


def five_frames(task_id: str, context_id: str, ending: str = "completed") -> list[dict]:
    """The same task as JSON."""
    frames = [task(task_id, context_id, ask=text(20)), status("working", task_id)]
    frames += [chunk(text(12), task_id, append=number > 0) for number in range(2)]
    return [*frames, status(ending, task_id)]
