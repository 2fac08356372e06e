"""Recording frames and snapshots."""

from collections.abc import Mapping, Sequence
from typing import Any

from eventstore.capacity.offload import offload
from eventstore.errors import StaleVersionError
from eventstore.log.read_tasks import read_task
from eventstore.model.append_request import AppendRequest, batch_requests, single_request
from eventstore.model.events import Actor, Appended, Origin
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import check_name
from eventstore.model.protocol import Frame, Task
from eventstore.store.connection import Connected


class Writing(Connected):
    async def append(
        self,
        frame: Frame | Mapping[str, Any],
        *,
        owner: str = "",
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        actor: Actor | None = None,
        subject: str | None = None,
        agent: str | None = None,
    ) -> Appended:
        """Record an A2A frame, and answer once it is durable.

        The frame is a Task, a Message, an update, or the JSON of a stream response. A Task that
        exists already is stored as its difference. `expected_version` is 0 for a new task.
        `agent` takes the place of the store's own.
        """
        origin = self._writer(owner, agent, actor, subject)
        request = await offload(
            self._work, lambda: single_request(origin, frame, expected_version, idempotency_key)
        )
        await self._permit([request])
        return (await (await self._open()).appender.append(request)).appended()

    async def append_all(
        self,
        frames: Sequence[Frame | Mapping[str, Any]],
        *,
        owner: str = "",
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        actor: Actor | None = None,
        subject: str | None = None,
        agent: str | None = None,
    ) -> list[Appended]:
        """Record several frames in one transaction: all of them, or none.

        With `expected_version` they must be of one task, and it is the version before the first.
        """
        origin = self._writer(owner, agent, actor, subject)
        requests = await offload(
            self._work, lambda: batch_requests(origin, frames, expected_version, idempotency_key)
        )
        await self._permit(requests)
        outcomes = await (await self._open()).appender.append_all(requests)
        return [outcome.appended() for outcome in outcomes]

    async def put_task(
        self,
        task: Task | Mapping[str, Any],
        *,
        must_exist: bool = False,
        owner: str = "",
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        actor: Actor | None = None,
        subject: str | None = None,
        agent: str | None = None,
    ) -> Appended:
        """Record a snapshot as `append` does, with a condition on whether the task exists.

        `expected_version=0` needs a new task. Any other, or `must_exist`, needs a stored one.
        Unlike the version itself, that holds for a canceled snapshot too.
        """
        origin = self._writer(owner, agent, actor, subject)
        request = await offload(
            self._work,
            lambda: single_request(origin, {"task": task}, expected_version, idempotency_key),
        )
        await self._permit([request])
        log = await self._open()
        task_id, expected = request.frame["task"]["id"], request.expected_version
        # A cancel is exempt from the version, but not from whether there is to be a task at all.
        if must_exist or (request.is_cancel and expected is not None):
            head = await read_task(log.untimed, owner, task_id, after=None)
            is_retry = head and request.idempotency and head.state == TaskState.CANCELED
            if (head is None) != (expected == 0) and not is_retry:
                actual = head.version if head else 0
                raise StaleVersionError(task_id, 1 if expected is None else expected, actual)
        return (await log.appender.append(request)).appended()

    async def _permit(self, requests: Sequence[AppendRequest]) -> None:
        """A view of the store that may not write to every task refuses here."""

    def _writer(
        self, owner: str, agent: str | None, actor: Actor | None, subject: str | None
    ) -> Origin:
        check_name("owner", owner)
        agent = self._agent if agent is None else check_name("agent", agent)
        return Origin(owner, agent, actor or Actor("agent", agent), subject, uploads=self._uploads)
