"""Recording frames, cancels and notes."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from eventstore.capacity.offload import offload
from eventstore.commands.cancel import cancel_task
from eventstore.commands.cancel_tree import cancel_descendants
from eventstore.commands.hide import hide_task
from eventstore.commands.note import add_note
from eventstore.commands.put_task import put_task
from eventstore.commands.reap import reap
from eventstore.model.append_request import batch_requests, idempotency_of, single_request
from eventstore.model.delegation import forcing
from eventstore.model.document import check_json
from eventstore.model.drafts import Cause
from eventstore.model.events import Actor, Appended, Origin
from eventstore.model.limits import check_name
from eventstore.model.notes import Note
from eventstore.model.protocol import Frame, Task
from eventstore.projections.filters import Filters
from eventstore.projections.lists import TaskHeader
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
        return (await put_task(await self._open(), request, must_exist=must_exist)).appended()

    async def cancel(
        self,
        task_id: str,
        *,
        owner: str = "",
        reason: str | None = None,
        superseded_by: str | None = None,
        actor: Actor | None = None,
        metadata: dict[str, Any] | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        cascade: bool = False,
    ) -> Appended:
        """End a task as canceled, keeping all that it has. To do so twice is no error.

        Children whose links ask for it follow. With `cascade`, all below it do, before it returns.
        """
        check_json(metadata)
        log, why = await self._open(), (reason, superseded_by, metadata)
        origin = self._writer(owner, None, actor or Actor("operator"), None).noting(
            replica=self.replica
        )
        asked = ["cancel tree" if cascade else "cancel", task_id, why]
        outcome = await cancel_task(
            log,
            forcing(origin) if cascade else origin,
            task_id,
            Cause(*why),
            expected_version=expected_version,
            idempotency=idempotency_of(owner, idempotency_key, asked, self._uploads),
        )
        if cascade:
            await cancel_descendants(log, owner, task_id)
        return outcome.appended()

    async def reap(
        self,
        idle: timedelta | None = None,
        *,
        orphaned: bool = False,
        owner: str | None = None,
        agent: str | None = None,
        include_waiting: bool = False,
        reason: str | None = None,
        dry_run: bool = False,
    ) -> list[TaskHeader]:
        """Cancel the tasks that have hung for `idle`: every owner's and agent's, unless narrowed.

        Tasks that wait for a person are left alone, unless `include_waiting` is set.
        With `orphaned`, only those whose execution was lost. If that is not on record yet, it
        first gives their replicas one lease to come back.
        """
        more = {"replica": self.replica, "cancelCode": "orphaned" if orphaned else "idle"}
        return await reap(
            await self._open(),
            Origin("", self._agent, Actor("reaper"), more=more),
            owner,
            Filters(agent=agent, idle=idle, include_waiting=include_waiting, orphaned=orphaned),
            reason=reason,
            dry_run=dry_run,
        )

    async def hide(self, task_id: str, *, owner: str = "", actor: Actor | None = None) -> Appended:
        """Take a task out of A2A servers' sight. Auditors still see it."""
        origin = Origin(owner, self._agent, actor or Actor("operator"))
        return (await hide_task(await self._open(), origin, task_id)).appended()

    async def note(
        self,
        text: str,
        *,
        task_id: str | None = None,
        context_id: str | None = None,
        event: int | None = None,
        reply_to: int | None = None,
        owner: str = "",
        actor: Actor | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Note:
        """Remark on a task or a context. `event` and `reply_to` are sequence numbers in it."""
        origin = Origin(owner, self._agent, actor or Actor("operator"))
        log = await self._open()
        return await add_note(
            log,
            origin,
            text,
            task_id=task_id,
            context_id=context_id,
            event=event,
            reply_to=reply_to,
            expected_version=expected_version,
            idempotency_key=idempotency_key,
        )

    def _writer(
        self, owner: str, agent: str | None, actor: Actor | None, subject: str | None
    ) -> Origin:
        agent = self._agent if agent is None else check_name("agent", agent)
        return Origin(owner, agent, actor or Actor("agent", agent), subject, uploads=self._uploads)
