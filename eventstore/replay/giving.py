"""Giving a recording's steps to its rerun or its fork, through the agent's database."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.environment import database_url
from eventstore.errors import InvalidInputError, TaskNotFoundError
from eventstore.log.read_owners import owner_digest
from eventstore.model.document import Document, present
from eventstore.model.events import OPERATOR, Actor, Draft, EventType, Origin
from eventstore.model.given_steps import request_for
from eventstore.model.steps import ABANDONED, STILL_WORKING, StepHistory, StepOutcome, StepRun
from eventstore.replay.conversation import RecordedTask, RecordedTurn
from eventstore.store import EventStore, open_log

_AT_ONCE = 64


class Gift(NamedTuple):
    """The `more` and the payload of a `step.given`."""

    more: Document
    content: Document


def gifts_for(
    steps: StepHistory, request: str | None, *, sends_cancel: bool, repeats_idempotent: bool
) -> list[Gift]:
    """A request's steps. With `sends_cancel`, its task is to be canceled again."""
    runs = steps.standing(request)
    runs += [
        run
        for run in steps.runs
        if sends_cancel and run.met_ending and run.outcome is StepOutcome.PREVENTED
        if run.start.more.get("request") == request and all(run.key != r.key for r in runs)
    ]
    return [_gift(run, sends_cancel, repeats_idempotent) for run in runs]


def _gift(run: StepRun, sends_cancel: bool, repeats_idempotent: bool) -> Gift:
    more = run.facts | present(thenCancel=sends_cancel)
    if run.abandoned_after_ms is not None:
        more[ABANDONED] = run.abandoned_after_ms
    content, is_cut = run.content, sends_cancel and run.met_ending
    asked = {"arguments": content["arguments"]}
    if more.get("kind") == "delegation":
        # It never runs again: a new child would repeat its own steps.
        if child := content.get("result", {}).get("taskId") or run.child:
            more["child"] = child
        if child and (is_cut or not run.is_settled):
            result = present(taskId=child, rest=STILL_WORKING if is_cut else None)
            return Gift(more | {"outcome": StepOutcome.FINISHED}, asked | {"result": result})
    elif repeats_idempotent and "idempotent" in more and not is_cut:
        return Gift(more | {"outcome": StepOutcome.INTERRUPTED, "runsAgain": True}, asked)
    if is_cut or not run.is_settled:
        return Gift(more | present(outcome=StepOutcome.INTERRUPTED, awaitsCancel=is_cut), asked)
    kept = {key: content[key] for key in ("result", "resultType", "error") if key in content}
    return Gift(more | {"outcome": run.outcome}, asked | kept)


Gifts = dict[RecordedTurn, list[Gift]]


@dataclass
class Giver:
    _store: EventStore
    _gifts: Gifts
    _as_owner: str | None
    _actor: Actor
    context_id: str
    """The new one."""

    def __post_init__(self) -> None:
        self._noted: set[tuple[str, str]] = set()

    async def give(self, turn: RecordedTurn, message_id: str) -> bool:
        """Before the turn's message is sent under this id. False if it has no steps."""
        part, context_id, gifts = turn.part, self.context_id, self._gifts.get(turn, [])
        if part is None:
            return False
        first, log = part.history.first, await open_log(self._store)
        owner = self._owner(part)
        origin = Origin(
            owner, first.agent, self._actor, first.subject if owner == first.owner else None
        )
        origin = origin.noting(request=request_for(message_id))
        asked = (turn.request or {})["message"].get("messageId", "")
        ids = {"task": part.task_id, "others": {context_id: turn.context_id, message_id: asked}}
        for start in range(0, len(gifts), _AT_ONCE):
            drafts = [
                Draft(
                    origin.noting(**gift.more),
                    EventType.STEP_GIVEN,
                    context_id,
                    None,
                    gift.content | {"ids": ids},
                )
                for gift in gifts[start : start + _AT_ONCE]
            ]
            await asyncio.gather(*map(log.commit, drafts))
        await self.note_copy(part, context_id)
        return bool(gifts)

    async def note_copy(self, part: RecordedTask, context_id: str) -> None:
        """A redaction of the original then reaches the new context."""
        if (key := (part.task_id, context_id)) not in self._noted and await self.note(
            part, EventType.RERUN_STARTED, {"contextId": context_id}
        ):
            self._noted.add(key)

    async def note(self, part: RecordedTask, kind: EventType, link: Document) -> bool:
        """On the original, if this store has it, and has heard of the new context's owner."""
        first, log = part.history.first, await open_log(self._store)
        if digest := await owner_digest(log.untimed.db, self._owner(part)):
            links = {"rerunIn": {"owner": digest.hex(), **link}}
            origin = Origin(first.owner, part.history.agent, self._actor)
            with suppress(TaskNotFoundError):
                await log.commit(
                    Draft(origin, kind, first.context_id, part.task_id, {}, links=links)
                )
        return bool(digest)

    def _owner(self, part: RecordedTask) -> str:
        return part.history.first.owner if self._as_owner is None else self._as_owner


@asynccontextmanager
async def giving(
    gifts: Gifts,
    store: EventStore | None,
    as_owner: str | None,
    actor: Actor | None,
    *,
    always: bool = False,
) -> AsyncIterator[Giver | None]:
    """With nothing to give, no database is needed. The default one is the environment's."""
    if not (always or any(gifts.values())):
        yield None
        return
    actor = actor or OPERATOR
    if actor.kind != "operator":
        raise InvalidInputError(f"Only an operator may reuse recorded steps, not a {actor.kind}.")
    async with AsyncExitStack() as stack:
        store = store or await stack.enter_async_context(EventStore(database_url()))
        yield Giver(store, gifts, as_owner, actor, str(uuid.uuid4()))
