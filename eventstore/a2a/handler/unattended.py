"""Writing to an open task that no turn attends to, for an agent elsewhere that has gone on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.remote_children import ParentRef, RemoteChildren
from eventstore.a2a.handler.time_limit import cancel_for_time
from eventstore.errors import ConflictError, NotFoundError
from eventstore.executions.remote_children import claim_children
from eventstore.model.append_request import AppendRequest, TaskKey
from eventstore.model.document import Document
from eventstore.model.events import Actor, Origin
from eventstore.model.executions import Terms


class Seen(NamedTuple):
    """A task as its writer last saw it."""

    owner: str
    task_id: str
    context_id: str
    subject: str | None
    version: int


@dataclass(frozen=True)
class Unattended:
    _config: HandlerConfig
    _children: RemoteChildren

    async def claim(self) -> list[TaskKey]:
        """Some of those whose replica is gone. No two replicas get the same."""
        config = self._config
        if config.closing.is_set():
            return []
        return await claim_children(await config.log.open(), config.agent, config.holder)

    async def write(self, task: Seen, frames: Sequence[Document], then: Document | None) -> bool:
        """All or none. False if the task has changed since it was seen, or a turn has it now."""
        origin = self._origin(task).on(Terms(if_unleased=True, was_requested=not task.version))
        requests = [AppendRequest(origin, frame) for frame in frames]
        requests[0] = requests[0]._replace(expected_version=task.version)
        requests[-1] = requests[-1]._replace(then=then)
        appender = (await self._config.log.open()).appender
        with suppress(ConflictError, NotFoundError):
            await (appender.append_all(requests) if frames[1:] else appender.append(*requests))
            if self._config.dispatcher is not None:
                self._config.dispatcher.look_at(task.task_id)
            return True
        return False

    async def finished(self, task: Seen, link: Document, state: str) -> None:
        """The agent's own task has ended, so it is owed no cancel."""
        parent = ParentRef(self._origin(task), task.task_id, task.context_id)
        await self._children.found_finished(parent, link, state)

    async def enforce_time_limit(self, task: Seen, seconds_at_work: float) -> None:
        if seconds_at_work > (self._config.time_limit or seconds_at_work):
            await cancel_for_time(self._config, self._origin(task), task.task_id)

    def _origin(self, task: Seen) -> Origin:
        view = self._config.view
        more = {"replica": view.store.replica}
        return Origin(task.owner, view.agent, Actor("agent", view.name), task.subject, more)
