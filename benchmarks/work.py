"""The work that is measured. Both stores get it through the SDK's own `TaskManager`."""

import asyncio
import random
import statistics
import string
import time
import uuid
from dataclasses import dataclass

from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.cluster import TaskEventStream, VersionedTaskStore
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskManager, TaskUpdater
from a2a.types import a2a_pb2 as pb

from benchmarks.figures import milliseconds, per_second
from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.frames import chunk, status, task
from tests.support.scripted import card

CALLER = ServerCallContext()

_random = random.Random(1)
_WORDS = [
    "".join(_random.choices(string.ascii_lowercase, k=_random.randint(2, 9))) for _ in range(5000)
]


@dataclass(frozen=True)
class Contender:
    """`reader` and `stream` are another replica's, so that no cache of the writer's answers."""

    name: str
    writer: VersionedTaskStore
    reader: VersionedTaskStore
    stream: TaskEventStream


class ScriptedTask:
    """Its events are made beforehand, so that only the saving of them is timed."""

    def __init__(self, store: VersionedTaskStore, chunks: int = 2) -> None:
        self.id, context_id = str(uuid.uuid4()), str(uuid.uuid4())
        self.manager = TaskManager(store, CALLER, self.id, context_id, None)
        self._ids = ids = {"task_id": self.id, "context_id": context_id}
        asked = pb.Message(
            message_id=str(uuid.uuid4()), role=pb.ROLE_USER, parts=[_words(20)], **ids
        )
        submitted = pb.TaskStatus(state=pb.TASK_STATE_SUBMITTED)
        pieces = (pb.Artifact(artifact_id="answer", parts=[_words(12)]) for _ in range(chunks))
        self._events = [
            pb.Task(id=self.id, context_id=context_id, status=submitted, history=[asked]),
            self.status(pb.TASK_STATE_WORKING),
            *(
                pb.TaskArtifactUpdateEvent(artifact=piece, append=number > 0, **ids)
                for number, piece in enumerate(pieces)
            ),
            self.status(pb.TASK_STATE_COMPLETED),
        ]

    def status(self, state: pb.TaskState) -> pb.TaskStatusUpdateEvent:
        update = pb.TaskStatusUpdateEvent(status=pb.TaskStatus(state=state), **self._ids)
        update.status.timestamp.GetCurrentTime()
        return update

    async def run(self, events: int | None = None) -> str:
        for event in self._events[:events]:
            await self.manager.process(event)
        return self.id


async def events_per_second(contender: Contender, writers: int, tasks_each: int) -> float:
    """Five-event tasks."""
    tasks = [ScriptedTask(contender.writer) for _ in range(writers * tasks_each)]
    return 5 * await per_second(lambda: tasks.pop().run(), writers, tasks_each)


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


def text(words: int) -> str:
    return " ".join(_random.choices(_WORDS, k=words)) + " "


def five_frames(task_id: str, context_id: str, ending: str = "completed") -> list[dict]:
    """The same task as JSON."""
    frames = [task(task_id, context_id, ask=text(20)), status("working", task_id)]
    frames += [chunk(text(12), task_id, append=number > 0) for number in range(2)]
    return [*frames, status(ending, task_id)]


def _words(count: int) -> pb.Part:
    return pb.Part(text=text(count))


class Talker(AgentExecutor):
    """It answers with as many chunks as its message says."""

    def __init__(self, *, as_statuses: bool = False) -> None:
        self._as_statuses = as_statuses

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        submitted = pb.TaskStatus(state=pb.TASK_STATE_SUBMITTED)
        ids = {"id": context.task_id, "context_id": context.context_id}
        await event_queue.enqueue_event(pb.Task(**ids, status=submitted, history=[context.message]))
        await updater.start_work()
        for number in range(int(context.get_user_input())):
            if self._as_statuses:
                await updater.start_work(updater.new_agent_message([_words(12)]))
            else:
                await updater.add_artifact([_words(12)], "answer", append=number > 0)
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Nothing cancels it."""


async def stream_through_handler(store: EventStore, chunks: int, **manner: bool) -> None:
    """One streamed answer, from an executor to its caller."""
    handler = EventSourcedRequestHandler(Talker(**manner), store, card())
    asked = pb.Message(message_id="m", role=pb.ROLE_USER, parts=[pb.Part(text=str(chunks))])
    frames = handler.on_message_send_stream(pb.SendMessageRequest(message=asked), CALLER)
    assert sum([1 async for _ in frames]) == chunks + 3
    await handler.aclose()
