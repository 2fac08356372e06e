"""The children that this replica's executors started elsewhere, and the CancelTask that each is
owed if its parent is canceled or fails. A child on this store needs none: the cascade has it."""

import asyncio
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from a2a.types import a2a_pb2 as pb
from cachetools import LRUCache

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.relaying import Relaying
from eventstore.a2a.origins import reaper_origin
from eventstore.a2a.remote_task import Ask, CancelPostponedError, CancelResult, cancel_remote
from eventstore.a2a.to_proto import fill_struct
from eventstore.audit.delegation_tree import read_tree
from eventstore.capacity.background import Background, wait_at_most
from eventstore.errors import ConflictError, TaskNotFoundError
from eventstore.executions.remote_children import OwedCancel, owed_cancels
from eventstore.log.append_codec import mint_key
from eventstore.log.log import Log
from eventstore.log.read_events import read_latest_event
from eventstore.log.read_tasks import read_request, read_task
from eventstore.model.append_request import TaskKey
from eventstore.model.delegation import ENDS_CHILDREN, ChildOutcome, EndedParent, child_key
from eventstore.model.document import Document, present
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.executions import NO_TERMS, Terms
from eventstore.model.verdicts import Outcome

# Past this, the oldest are dropped. The record then says that nobody was left to cancel theirs.
_MOST_PARENTS = 10_000


class ParentRef(NamedTuple):
    """A parent, whether or not it still runs here."""

    origin: Origin
    task_id: str
    context_id: str

    @property
    def key(self) -> TaskKey:
        return self.origin.owner, self.task_id


@dataclass(eq=False)
class Call:
    """A message that was sent, whose answer has not said yet which task it began."""

    agent: str
    message_id: str
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    has_failed: bool = False
    """No answer will come, though the message may have arrived."""


@dataclass(eq=False)
class _Child:
    link: Document
    ask: Ask
    recording: asyncio.Task[Outcome]
    closing: asyncio.Task[None] | None = None


@dataclass
class _Family:
    parent: ParentRef
    children: dict[str, _Child] = field(default_factory=dict)
    calls: set[Call] = field(default_factory=set)


class RemoteChildren:
    def __init__(self, config: HandlerConfig) -> None:
        self._config = config
        self.log = config.log
        self._families: LRUCache[TaskKey, _Family] = LRUCache(_MOST_PARENTS)
        self._settling: set[tuple[TaskKey, str]] = set()
        self.background = Background()
        executor = config.executor
        self._reconnect = executor.reconnect if isinstance(executor, Relaying) else None

    def sending(self, parent: ParentRef, call: Call) -> None:
        self._family(parent).calls.add(call)

    def answered(self, parent: ParentRef, call: Call) -> None:
        call.answered.set()
        self._family(parent).calls.discard(call)
        self._tidy(parent.key)

    async def started(self, parent: ParentRef, link: Document, ask: Ask | None) -> None:
        if ask is None:
            await self._record(parent, EventType.DELEGATION_STARTED, link)
            return
        children, key = self._family(parent).children, child_key(link)
        if key in children:
            children[key].ask = ask
            return
        # In the background, so that an executor that is stopped here does not leave it half done.
        recording = self.background.start(self._record_start(parent, link))
        children[key] = _Child(link, ask, recording)
        await asyncio.shield(recording)

    def finished(self, parent: ParentRef, link: Document, state: str) -> None:
        family = self._families.get(parent.key)
        child = family.children.get(child_key(link)) if family else None
        if child is not None and child.closing is None:
            result = CancelResult(ChildOutcome.FINISHED, state)
            child.closing = self.background.start(self._close(parent, child, result))

    async def found_finished(self, parent: ParentRef, link: Document, state: str) -> None:
        """`finished`, on any replica."""
        self._forget(parent.key, link)
        with suppress(ConflictError):
            result = CancelResult(ChildOutcome.FINISHED, state)
            await self._record_end(parent, link, result, if_owed=True)

    async def unanswered(self, parent: ParentRef, agent: str) -> None:
        link = {"agent": agent, "call": uuid.uuid4().hex, "cascade": True}
        await self._record_end(parent, link, CancelResult(ChildOutcome.UNANSWERED))

    def parent_ended(self, key: TaskKey, state: str) -> list[asyncio.Task[None]]:
        """Gives what should be over before the parent's executor is stopped."""
        if (family := self._families.get(key)) is None:
            return []
        if state not in ENDS_CHILDREN:
            del self._families[key]
            return []
        parent, calls, family.calls = family.parent, family.calls, set()
        work = [self.background.start(self._await_id(parent, call, state)) for call in calls]
        work += [self._cancel(parent, child, state) for child in family.children.values()]
        self._tidy(key)
        return work

    async def look(self, log: Log, *, had_break: bool) -> None:
        """After a beat: for parents that ended unseen, and children whose replica is gone."""
        config = self._config
        # The credentials that a cancel waits for may have come to any of a relay's replicas.
        whose = {"may_judge": config.relays or not had_break, "may_help": config.relays}
        for owed in await owed_cancels(log, config.agent, config.holder, **whose):
            if (key := ((owed.owner, owed.task_id), child_key(owed.link))) not in self._settling:
                self._settling.add(key)
                settling = self.background.start(self._settle(log, owed))
                settling.add_done_callback(lambda _, key=key: self._settling.discard(key))  # type: ignore[misc]

    async def finish(self) -> None:
        """At shutdown: the clients go with this process, so what is owed by now is sent."""
        if self._families:
            await self.look(await self.log.open(), had_break=True)
        await self.background.finish()

    def _family(self, parent: ParentRef) -> _Family:
        return self._families.setdefault(parent.key, _Family(parent))

    def _tidy(self, key: TaskKey) -> None:
        if (family := self._families.get(key)) and not (family.children or family.calls):
            del self._families[key]

    async def _record_start(self, parent: ParentRef, link: Document) -> Outcome:
        terms = Terms(child=child_key(link), holder=self._config.holder)
        outcome = await self._record(parent, EventType.DELEGATION_STARTED, link, terms)
        if outcome.state in ENDS_CHILDREN:
            self.parent_ended(parent.key, outcome.state)
        return outcome

    def _cancel(self, parent: ParentRef, child: _Child, state: str) -> asyncio.Task[None]:
        async def cancel() -> None:
            result = None
            if child.link.get("cascade") or await self._was_forced(parent):
                with suppress(CancelPostponedError):
                    request = _cancel_request(parent, child.link, state)
                    result = await cancel_remote(child.ask, request)
            await self._close(parent, child, result)

        child.closing = child.closing or self.background.start(cancel())
        return child.closing

    async def _was_forced(self, parent: ParentRef) -> bool:
        ending = await through_outages(
            self.log, lambda log: read_latest_event(log.untimed, *parent.key)
        )
        return ending is not None and "cascade" in ending.more

    async def _close(self, parent: ParentRef, child: _Child, result: CancelResult | None) -> None:
        await asyncio.wait([child.recording])
        if result is not None:
            # Another of a relay's replicas may have seen to the cancel.
            is_shared = self._config.relays and result.outcome is not ChildOutcome.FINISHED
            with suppress(ConflictError):
                await self._record_end(parent, child.link, result, if_owed=is_shared)
        self._forget(parent.key, child.link)

    def _forget(self, key: TaskKey, link: Document) -> None:
        if family := self._families.get(key):
            family.children.pop(child_key(link), None)
            self._tidy(key)

    async def _await_id(self, parent: ParentRef, call: Call, state: str) -> None:
        if not call.has_failed:
            await wait_at_most(call.answered, self._config.cancel_grace)
        if call.answered.is_set():
            if canceling := self.parent_ended(parent.key, state):
                await asyncio.wait(canceling)
        elif not await through_outages(self.log, lambda log: _came_here(log, parent, call)):
            await self.unanswered(parent, call.agent)

    async def _settle(self, log: Log, owed: OwedCancel) -> None:
        origin = reaper_origin(self._config.view, owed.owner)
        parent = ParentRef(origin, owed.task_id, owed.context_id)
        if (head := await read_task(log.untimed, *parent.key, after=None)) is None:
            return
        family, result = self._families.get(parent.key), CancelResult(ChildOutcome.UNSENT)
        if family and child_key(owed.link) in family.children:
            await asyncio.wait(self.parent_ended(parent.key, head.state))
            return
        # Of several survivors, one says it.
        with suppress(ConflictError, CancelPostponedError):
            if self._reconnect is not None:
                request = _cancel_request(parent, owed.link, head.state)
                result = await cancel_remote(self._reconnect(parent.key), request)
            await self._record_end(parent, owed.link, result, if_owed=True)

    async def _record_end(
        self, parent: ParentRef, link: Document, result: CancelResult, *, if_owed: bool = False
    ) -> None:
        more = present(outcome=str(result.outcome), state=result.state, cause=result.cause)
        origin = parent.origin.noting(**more)
        terms = Terms(child=child_key(link), if_owed=if_owed)
        with suppress(TaskNotFoundError):
            await self._record(
                parent._replace(origin=origin), EventType.DELEGATION_ENDED, link, terms
            )

    async def _record(
        self, parent: ParentRef, kind: EventType, link: Document, terms: Terms = NO_TERMS
    ) -> Outcome:
        """It is not fenced: a child that a lost execution started is a child all the same."""
        draft = Draft(
            parent.origin.on(terms),
            kind,
            parent.context_id,
            parent.task_id,
            {},
            links={"delegatedTo": link},
            idempotency=Idempotency(mint_key(), None),
        )
        return await through_outages(self.log, lambda log: log.commit(draft))


def _cancel_request(parent: ParentRef, link: Document, state: str) -> pb.CancelTaskRequest:
    cause = EndedParent(parent.task_id, parent.context_id, state, parent.task_id).cause()
    request = pb.CancelTaskRequest(id=link["taskId"], tenant=link.get("tenant", ""))
    fill_struct(request.metadata, {"reason": cause.reason, "causedBy": cause.caused_by})
    return request


async def _came_here(log: Log, parent: ParentRef, call: Call) -> bool:
    """Whether the message reached an agent on this store, as a child that the cascade cancels."""
    for node in reversed(
        (await read_tree(log.untimed.archive, parent.key[0], [parent.task_id])).nodes
    ):
        if node.depth == 1 and not node.remote:
            request = await read_request(log.untimed, parent.key[0], node.task_id)
            if request and (request.message or {}).get("messageId") == call.message_id:
                return True
    return False
