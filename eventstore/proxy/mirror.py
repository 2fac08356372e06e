"""Writing what the upstream says in one turn into the proxy's task."""

import asyncio
from enum import Enum, auto
from functools import partial

from eventstore.a2a.handler import ExecutorQueue, Parent
from eventstore.a2a.remote_task import Ask
from eventstore.capacity.budget import Work
from eventstore.capacity.offload import offload, size_of
from eventstore.errors import ConflictError, InvalidInputError
from eventstore.log.read_folded import JSON, read_folded
from eventstore.model.delegation import linked_message_id
from eventstore.model.document import Document, present
from eventstore.model.drafts import links_of, messages_in, requested_task
from eventstore.model.fold import fold, state_of, state_set_by
from eventstore.model.lifecycle import INTERRUPTED, RESTING, TERMINAL, TaskState
from eventstore.model.limits import check_id, check_name
from eventstore.proxy.known_ids import without_repeats
from eventstore.proxy.renaming import Renaming
from eventstore.proxy.snapshots import CatchingUp, Source, catching_up, checked, has_new_status
from eventstore.proxy.unknown import unknown_outcome
from eventstore.proxy.upstream import Heard
from eventstore.proxy.upstream_tasks import UpstreamTask


class Form(Enum):
    """Of the answer that a frame is from. Only a blocking one surely comes after the message."""

    STREAM = auto()
    IMMEDIATE = auto()
    BLOCKING = auto()


class Mirror:
    def __init__(
        self,
        parent: Parent,
        queue: ExecutorQueue,
        task: UpstreamTask,
        renaming: Renaming,
        agent: str,
        ask: Ask,
        artifacts: set[str] | None,
    ) -> None:
        """`artifacts` are the ids of those that the task has. None if there is no task yet."""
        self._parent = parent
        self._queue = queue
        self._task = task
        self._renaming = renaming
        self._agent = agent
        self._ask = ask
        self._asked: Document = (queue.sent or {})["message"]
        self._artifacts = artifacts or set()
        self.has_task = artifacts is not None
        self._known: Document | None = None
        """The task as we have written it, refused writes included. None if it must be read."""
        self.state: str | None = None
        """The last that was written in this turn."""
        self._unchecked: str | None = None
        self.has_begun = self.has_changed = self.has_replied = False
        self.is_paused = asyncio.Event()
        self.is_overtaken = False
        """After a pause, someone else has written to the task. This turn writes no more."""

    @property
    def is_at_rest(self) -> bool:
        return self.has_replied or self.state in RESTING

    @property
    def has_artifacts(self) -> bool:
        return bool(self._artifacts)

    async def follow(self, link: Document) -> None:
        """From here on, the upstream's task is canceled if ours is canceled or fails."""
        self._task.link = link
        await self._parent.started(link, self._ask)

    async def take(self, heard: Heard, form: Form, snapshot: Document | str | None = None) -> None:
        """`snapshot` is what the agent's GetTask gave for this status, or why it gave none.

        It raises `InvalidInputError` for a frame that this task cannot take.
        """
        [(kind, body)] = heard.frame.items()
        if self.has_replied:
            raise InvalidInputError("It came after a Message, which was the whole answer.")
        links_of(messages_in({"frame": heard.frame}))
        if kind == "message" and not self.has_begun:
            await self._reply(body, heard.size)
            return
        if kind != "message":
            await self._identify(
                body["id" if kind == "task" else "taskId"], body.get("contextId", "")
            )
        frame = self._renaming.frame(heard.frame)
        if isinstance(snapshot, str):
            self._unchecked, snapshot = snapshot, None
        if kind == "task":
            task = frame["task"]
            if snapshot is not None:
                said, task = task["status"].get("message"), task | self._renaming.task(snapshot)
                task["status"] = task["status"] | present(message=said)
            await self._take_task(task, heard.size, form)
            return
        await self.create()
        if kind == "message":
            # The protocol of 1.0 has no Message inside a task's stream.
            status = {"state": self.state or TaskState.WORKING.value, "message": frame["message"]}
            frame = self._renaming.frame({"statusUpdate": {"status": status}})
        if snapshot is None:
            self._known = None
            await self._write(frame, heard.size)
        else:
            known, snapshot = await self._before_update(), self._renaming.task(snapshot)
            await self._write_all(partial(checked, known, frame, snapshot), known, snapshot)

    async def adopt(self, found: Document) -> None:
        """The agent's task, which no answer has named."""
        await self._identify(found["id"], found.get("contextId", ""))

    async def catch_up(self, snapshot: Document) -> bool:
        """With a task that was polled. Gives whether that had anything new."""
        snapshot = self._renaming.task(snapshot)
        if not self.has_task:
            await self.create(snapshot, size_of(snapshot))
            return True
        if self.has_changed:
            snapshot = without_repeats(await self.known(), snapshot)
        return await self._catch_up(snapshot, Source.POLL)

    async def create(self, task: Document | None = None, size: int = 0) -> None:
        """Unless there is one. An agent of 0.3 may begin with an update."""
        if self.has_task:
            return
        status = {"state": TaskState.SUBMITTED.value}
        task = task or requested_task(self._task.task_id, self._task.context_id, None, status)
        history = task.get("history", [])
        if all(one.get("messageId") != self._asked["messageId"] for one in history):
            task, size = {**task, "history": [self._asked, *history]}, size + size_of(self._asked)
        self._artifacts |= {artifact["artifactId"] for artifact in task.get("artifacts", ())}
        await self._write({"task": task}, size)
        self.has_task, self._known = True, task

    def note_cancel(self) -> None:
        """A cancel makes the task if there was none. What the agent says of it is a late update."""
        if not self.has_task:
            self.has_task = self.has_begun = self.has_changed = True

    async def open_stream(self) -> None:
        """With the task as it waits, which changes nothing."""
        self.has_begun = True
        ids = {"id": self._task.task_id, "contextId": self._task.context_id}
        await self._queue.enqueue_frame({"task": ids}, 0)

    async def still_waits(self, snapshot: Document) -> bool:
        """Whether the upstream's task has the pause that this turn's message is to answer."""
        return self._is_unanswered(await self.known(), self._renaming.task(snapshot))

    async def known(self) -> Document:
        if self._known is None:
            await self._parent.flush()
            reader = (await self._parent.log.open()).untimed
            found = await read_folded(reader, *self._parent.key, JSON)
            ids = self._task.task_id, self._task.context_id
            self._known = found.task if found else requested_task(*ids, None, {})
        return self._known

    async def end_unknown(self, why: str) -> None:
        await self.create()
        frame = unknown_outcome(self._task.task_id, self._task.context_id, why)
        await self._queue.enqueue_frame(frame, 0)

    async def _identify(self, task_id: str, context_id: str) -> None:
        link = self._task.link
        if link is not None and task_id in ("", link["taskId"]):
            return
        if link is not None and self.has_changed:
            raise InvalidInputError(f"It is of another task than {link['taskId']!r}.")
        # Some agents answer each follow-up with a new task.
        await self.follow(self._link_to(check_id("task id", task_id), context_id))

    def _link_to(self, task_id: str, context_id: str) -> Document:
        ids = {"taskId": task_id, "contextId": check_name("context id", context_id)}
        return present(agent=self._agent, **ids, cascade=bool(task_id))

    async def _reply(self, message: Document, size: int) -> None:
        if self._task.link is None:
            # By this an erasure finds the request, if the upstream is on the same store.
            sent = {"messageId": linked_message_id(self._asked["messageId"])}
            await self._parent.started(self._link_to("", message.get("contextId", "")) | sent, None)
        message = {**self._renaming.message(message), "contextId": self._task.context_id}
        if not self.has_task:
            message.pop("taskId", None)
        await self._queue.enqueue_frame({"message": message}, size)
        self.has_replied = True

    async def _take_task(self, task: Document, size: int, form: Form) -> None:
        if not self.has_task:
            await self.create(task, size)
            return
        may_be_stale = form is not Form.BLOCKING and not self.has_changed
        is_stale = may_be_stale and self._is_unanswered(await self.known(), task)
        opens = form is Form.STREAM and not self.has_begun
        if opens:
            self._parent.open_later()
        if not is_stale:
            await self._catch_up(task, Source.POLL if form is Form.STREAM else Source.ANSWER)
        if opens and self.state not in TERMINAL:
            await self.open_stream()

    def _is_unanswered(self, known: Document, snapshot: Document) -> bool:
        return state_of(known) in INTERRUPTED and not has_new_status(known, snapshot)

    async def _catch_up(self, snapshot: Document, source: Source) -> bool:
        known = await self.known()
        if source is Source.POLL and not self.has_changed:
            work = partial(catching_up, known, snapshot, source)
            if not (await offload(Work(self._task.owner), work, size_of(snapshot))).frames:
                return False
        known = await self._before_update()
        return await self._write_all(partial(catching_up, known, snapshot, source), known, snapshot)

    async def _before_update(self) -> Document:
        """The task once this turn's message has joined its history."""
        if not self.has_changed and not self.is_overtaken:
            await self._queue.take_in_message()
            self.has_changed, self._known = True, None
        return await self.known()

    async def _write_all(
        self, work_out: partial[CatchingUp], known: Document, snapshot: Document
    ) -> bool:
        frames, then = await offload(Work(self._task.owner), work_out, size_of([known, snapshot]))
        for number, frame in enumerate(frames, start=1):
            await self._write(frame, size_of(frame), then if number == len(frames) else None)
        self._known = then or fold([{"frame": frame} for frame in ({"task": known}, *frames)])
        return bool(frames)

    async def _write(self, frame: Document, size: int, then: Document | None = None) -> None:
        if self.is_overtaken:
            return
        if update := frame.get("artifactUpdate"):
            # Some agents say `append` of a first chunk too.
            if (artifact_id := update["artifact"]["artifactId"]) not in self._artifacts:
                update.pop("append", None)
            self._artifacts.add(artifact_id)
        elif (state := state_set_by(frame)) in TERMINAL and self._task.link:
            self._parent.finished(self._task.link, state)
            if self._unchecked:
                await self._queue.take_in_message()
                self._queue.mark_next({"unchecked": self._unchecked})
        self.has_begun = self.has_changed = True
        try:
            await self._queue.enqueue_frame(frame, size, then)
        except ConflictError:
            self.is_overtaken = True
            return
        if not update:
            self.state = state
            (self.is_paused.set if state in INTERRUPTED else self.is_paused.clear)()
