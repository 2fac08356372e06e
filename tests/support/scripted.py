"""An agent that does what its message says, and keeps a list of what happened to it."""

import asyncio
import json
import os
import signal
import time
import uuid
from collections import defaultdict
from contextlib import suppress

from a2a.server.agent_execution import AgentExecutor, SimpleRequestContextBuilder
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb

from tests.support.frames import state


def request(*steps, task_id=None, context_id=None, references=(), metadata=None, **configuration):
    message = pb.Message(
        message_id=str(uuid.uuid4()),
        task_id=task_id,
        context_id=context_id,
        role=pb.ROLE_USER,
        parts=[pb.Part(text=json.dumps(steps))],
        reference_task_ids=references,
        metadata=metadata,
    )
    return pb.SendMessageRequest(message=message, configuration=configuration or None)


class ChosenIds(SimpleRequestContextBuilder):
    """Lets a test choose its new task's id, in the message's metadata."""

    async def build(self, context, params=None, task_id=None, context_id=None, task=None):
        if task_id is None and "id" in params.message.metadata:
            task_id = params.message.metadata["id"]
        return await super().build(context, params, task_id, context_id, task)


def attempt_of(context):
    return context.call_context.state.get("eventstore", {}).get("attempt", 1)


class ScriptedAgent(AgentExecutor):
    def __init__(self):
        self.happened = defaultdict(list)
        self.gates = defaultdict(asyncio.Event)
        self._on_cancel = {}

    def _notes(self, context):
        return self.happened[f"{context.call_context.user.user_name}/{context.task_id}"]

    async def execute(self, context, event_queue):
        notes = self._notes(context)
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        has_artifact = bool(context.current_task and context.current_task.artifacts)

        async def chunk(text, append=None):
            nonlocal has_artifact
            append, has_artifact = has_artifact if append is None else append, True
            await updater.add_artifact([pb.Part(text=text)], "a", append=append)

        notes.append("started")
        try:
            for step in json.loads(context.get_user_input()):
                verb, _, rest = step.partition(" ")
                if verb == "task":
                    status = pb.TaskStatus(state=state(rest or "submitted"))
                    ids = {"id": context.task_id, "context_id": context.context_id}
                    task = pb.Task(**ids, status=status, history=[context.message])
                    await event_queue.enqueue_event(context.current_task or task)
                elif verb == "chunk":
                    await chunk(rest)
                elif verb == "chunks":
                    for number in range(int(rest)):
                        await chunk(str(number))
                        await asyncio.sleep(0)
                elif verb == "large-chunk":
                    await chunk("x" * 2**20)
                elif verb == "orphan-chunk":
                    await chunk("orphan", append=True)
                elif verb == "foreign-chunk":
                    await TaskUpdater(event_queue, "other", "other").add_artifact([pb.Part()])
                elif verb == "reply":
                    reply = pb.Message(message_id="r", role=pb.ROLE_AGENT, parts=[{"text": rest}])
                    await event_queue.enqueue_event(reply)
                elif verb == "related":
                    await chunk(",".join(task.id for task in context.related_tasks))
                elif verb == "sleep":
                    await asyncio.sleep(float(rest))
                elif verb == "wait":
                    await self.gates[rest].wait()
                elif verb == "hang":
                    await asyncio.Event().wait()
                elif verb == "hang-once":
                    if attempt_of(context) == 1:
                        await asyncio.Event().wait()
                elif verb == "wait-for-file":
                    while not os.path.exists(rest):  # noqa: ASYNC110, ASYNC240, PTH110
                        await asyncio.sleep(0.05)
                elif verb == "wait-stubbornly-for-file":
                    while not os.path.exists(rest):  # noqa: ASYNC240, PTH110
                        with suppress(asyncio.CancelledError):
                            await asyncio.sleep(0.05)
                elif verb == "run-out-of-memory":
                    try:
                        bytes(2**31)
                    except MemoryError:
                        # As the kernel does in a container.
                        os.kill(os.getpid(), signal.SIGKILL)
                elif verb == "tick":
                    while True:
                        await chunk("tick")
                        await asyncio.sleep(0.02)
                elif verb == "tick-stubbornly":
                    for _ in range(100):
                        with suppress(asyncio.CancelledError):
                            await asyncio.sleep(0.02)
                            await chunk(rest)
                        if self.gates["enough"].is_set():
                            break
                elif verb == "block":
                    time.sleep(float(rest))  # noqa: ASYNC251
                elif verb == "hang-stubbornly":
                    try:
                        await asyncio.Event().wait()
                    except asyncio.CancelledError:
                        notes.append("ignored a stop")
                elif verb == "delegate":
                    # The first release, which also runs this agent, has no `Delegation`.
                    from tests.support.delegating import run_step

                    await run_step(notes, **json.loads(rest))
                elif verb == "pay":
                    from tests.support import payments

                    await payments.run_step(**json.loads(rest))
                elif verb == "raise":
                    raise RuntimeError(rest)
                elif verb == "cancel-itself":
                    raise asyncio.CancelledError
                elif verb == "on-cancel":
                    self._on_cancel[context.task_id] = rest
                else:
                    says = pb.Message(message_id=rest, role=pb.ROLE_AGENT, parts=[{"text": rest}])
                    await updater.update_status(state(verb), says if rest else None)
        except asyncio.CancelledError:
            notes.append("stopped")
            raise

    async def cancel(self, context, event_queue):
        self._notes(context).append(f"cancel: {context.metadata.get('reason')}")
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        match self._on_cancel.get(context.task_id, "emit"):
            case "emit":
                await updater.cancel()
            case "complete":
                await updater.complete()
            case "raise":
                raise RuntimeError("cancel is broken")
            case "hang":
                await asyncio.Event().wait()


def card(*interfaces):
    interfaces = interfaces or [("JSONRPC", "http://127.0.0.1")]
    return pb.AgentCard(
        name="scripted",
        description="scripted",
        version="1",
        supported_interfaces=[
            pb.AgentInterface(url=url, protocol_binding=binding, protocol_version="1.0")
            for binding, url in interfaces
        ],
        capabilities=pb.AgentCapabilities(streaming=True, push_notifications=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[pb.AgentSkill(id="s", name="s", description="s", tags=["s"])],
    )


def words(event):
    """A frame in a word or two."""
    if isinstance(event, pb.StreamResponse):
        event = getattr(event, event.WhichOneof("payload"))
    if isinstance(event, pb.Message):
        return f"reply {event.parts[0].text}"
    if isinstance(event, pb.TaskArtifactUpdateEvent):
        return f"chunk {event.artifact.parts[0].text}"
    name = pb.TaskState.Name(event.status.state)[11:].lower().replace("_", "-")
    return f"task {name}" if isinstance(event, pb.Task) else name


class Stream:
    """Reads a stream in the background."""

    def __init__(self, frames):
        self.frames = []
        self._news = asyncio.Event()
        self.reading = asyncio.create_task(self._read(frames))
        # An unread error is printed whenever its task is collected, which can crash pytest's own
        # report on Python 3.11. `until` and `closed` still raise it.
        self.reading.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def _read(self, frames):
        try:
            async for frame in frames:
                self.frames.append(frame)
                self._news.set()
        finally:
            self._news.set()

    @property
    def words(self):
        return list(map(words, self.frames))

    async def until(self, word):
        async with asyncio.timeout(30):
            while not any(said.startswith(word) for said in self.words):
                if self.reading.done():
                    raise AssertionError(f"It ended on {self.words}") from self.reading.exception()
                self._news.clear()
                await self._news.wait()
        return self

    async def closed(self):
        await asyncio.wait_for(self.reading, 30)
        return self.words
