"""Writing what the upstream says of its task into the proxy's."""

from a2a.server.agent_execution import RequestContext
from a2a.server.events import Event, EventQueue
from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import TERMINAL_TASK_STATES

from eventstore.a2a.conversions import from_proto, to_event
from eventstore.a2a.handler import Parent
from eventstore.a2a.payloads import card_identity, failure
from eventstore.a2a.remote_task import AT_REST, Ask
from eventstore.a2a.to_json import state_name, task_json
from eventstore.errors import InvalidInputError
from eventstore.log.read import read_task
from eventstore.model.delegation import linked_message_id
from eventstore.model.document import Document, present
from eventstore.model.fold import fold
from eventstore.model.limits import check_id, check_name
from eventstore.proxy.translation import Renaming, catching_up


class Mirror:
    def __init__(
        self,
        parent: Parent,
        request: RequestContext,
        queue: EventQueue,
        renaming: Renaming,
        card: pb.AgentCard,
        ask: Ask,
    ) -> None:
        self._parent = parent
        self._queue = queue
        self._renaming = renaming
        self._ask = ask
        self._named = {"agent": card_identity(card)["name"]}
        stored = request.current_task
        self._has_task = stored is not None
        self._artifacts = {
            artifact.artifact_id for artifact in (stored.artifacts if stored else ())
        }
        self._known: Document | None = None
        """The task as we have written it, refused writes included. None if it must be read."""
        self.link: Document | None = None
        """The upstream's task."""
        self.state: int | None = None
        """The last that was written in this turn."""
        self.has_replied = False
        self.changes = 0

    @property
    def is_at_rest(self) -> bool:
        return self.has_replied or self.state in AT_REST

    async def follow(self, link: Document) -> None:
        """From here on, the upstream's task is canceled if ours is canceled or fails."""
        self.link = link
        await self._parent.started(link, self._ask)

    async def take(self, event: Event, *, may_be_stale: bool = False) -> None:
        """A Task that `may_be_stale` can still have the status which the message is to change."""
        if isinstance(event, pb.Message) and not self.changes:
            await self._reply(event)
            return
        await self._identify(event)
        self._renaming.apply(event)
        if isinstance(event, pb.Task) and self._has_task:
            await self._catch_up(event, may_be_stale=may_be_stale)
            return
        if not self._has_task:
            await self._create(event if isinstance(event, pb.Task) else None)
        if isinstance(event, pb.Message):
            # The protocol of 1.0 has no Message inside a task's stream.
            ids = {"task_id": self._parent.task_id, "context_id": self._parent.context_id}
            status = pb.TaskStatus(state=pb.TASK_STATE_WORKING, message=event)
            event = pb.TaskStatusUpdateEvent(**ids, status=status)  # type: ignore[arg-type]
        if not isinstance(event, pb.Task):
            self._known = None
            await self._write(event)

    async def fail(self, why: str) -> None:
        if not self._has_task:
            await self._create(None)
        ids = self._parent.task_id, self._parent.context_id
        await self._queue.enqueue_event(failure(*ids, why))

    async def _identify(self, event: Event) -> None:
        task_id = event.id if isinstance(event, pb.Task) else event.task_id
        if self.link is None:
            await self.follow(self._link_to(check_id("task id", task_id), event.context_id))
        elif task_id != self.link["taskId"] and not isinstance(event, pb.Message):
            raise InvalidInputError(f"It is of another task than {self.link['taskId']!r}.")

    def _link_to(self, task_id: str, context_id: str) -> Document:
        ids = {"taskId": task_id, "contextId": check_name("context id", context_id)}
        return present(**self._named, **ids, cascade=bool(task_id))

    async def _reply(self, message: pb.Message) -> None:
        if self.link is None:
            # By this an erasure finds the request, if the upstream is on the same store.
            sent = {"messageId": linked_message_id(self._renaming.asked.message_id)}
            await self._parent.started(self._link_to("", message.context_id) | sent, None)
        self._renaming.apply(message)
        if not self._has_task:
            message.task_id = ""
        await self._queue.enqueue_event(message)
        self.has_replied = True

    async def _create(self, task: pb.Task | None) -> None:
        """An agent of 0.3 may begin with an update."""
        if task is None:
            task = pb.Task(id=self._parent.task_id, context_id=self._parent.context_id)
            task.status.state = pb.TASK_STATE_SUBMITTED
        if self._renaming.asked not in task.history:
            task.history.insert(0, self._renaming.asked)
        self._artifacts |= {artifact.artifact_id for artifact in task.artifacts}
        await self._write(task)
        self._has_task, self._known = True, await self._as_json(task)

    async def _catch_up(self, task: pb.Task, *, may_be_stale: bool) -> None:
        known, snapshot = self._known or await self._stored(), await self._as_json(task)
        is_stale = may_be_stale and task.status.state in AT_REST - set(TERMINAL_TASK_STATES)
        if is_stale:
            snapshot = {**snapshot, "status": known["status"], "history": []}
        if may_be_stale:
            # It changes nothing, and opens the caller's stream as it opened ours.
            await self._queue.enqueue_event(task)
        is_answer = task.status.state in AT_REST and not (is_stale or self.is_at_rest)
        frames = catching_up(known, snapshot, with_status=is_answer)
        for frame in frames:
            await self._write(await to_event(self._parent.owner, frame))
        self._known = fold([{"frame": frame} for frame in ({"task": known}, *frames)])

    async def _as_json(self, task: pb.Task) -> Document:
        return await from_proto(self._parent.owner, task_json, task)

    async def _stored(self) -> Document:
        await self._parent.flush()
        reader = (await self._parent.log.open()).untimed
        found = await read_task(reader, *self._parent.key)
        return found.task() if found else {"id": self._parent.task_id}

    async def _write(self, event: Event) -> None:
        if isinstance(event, pb.TaskArtifactUpdateEvent):
            # Some agents say `append` of a first chunk too.
            event.append &= event.artifact.artifact_id in self._artifacts
            self._artifacts.add(event.artifact.artifact_id)
        elif not isinstance(event, pb.Message):
            self.state = event.status.state
            if self.link and self.state in TERMINAL_TASK_STATES:
                self._parent.finished(self.link, state_name(self.state))
        await self._queue.enqueue_event(event)
        self.changes += 1
