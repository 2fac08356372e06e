"""Giving a recording's steps to its rerun or its fork, through the agent's database."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.environment import database_url
from eventstore.errors import InvalidInputError, TaskNotFoundError
from eventstore.log.read import owner_digest
from eventstore.model.document import Document, present
from eventstore.model.events import OPERATOR, Actor, Draft, EventType, Origin
from eventstore.model.given_steps import request_for
from eventstore.model.steps import StepHistory, StepOutcome, StepRun
from eventstore.replay.conversation import RecordedTask, RecordedTurn
from eventstore.store import EventStore, open_log

_AT_ONCE = 64


class Gift(NamedTuple):
    run: StepRun
    runs_again: bool = False
    """It gets only its key."""
    awaits_cancel: bool = False
    """A cancel had cut it off, and is to do so again."""

    def more(self) -> Document:
        outcome = self.run.outcome if self._has_ending else StepOutcome.INTERRUPTED
        flags = present(runsAgain=self.runs_again, awaitsCancel=self.awaits_cancel)
        return {**self.run.facts, "outcome": outcome, **flags}

    def content(self) -> Document:
        wanted = ("arguments", "result", "resultType", "error")[: None if self._has_ending else 1]
        return {key: value for key, value in self.run.content.items() if key in wanted}

    @property
    def _has_ending(self) -> bool:
        return self.run.is_settled and not (self.runs_again or self.awaits_cancel)


def gifts_for(
    steps: StepHistory, request: str | None, *, sends_cancel: bool, repeats_idempotent: bool
) -> list[Gift]:
    """A request's steps. With `sends_cancel`, its task's recorded cancel will be sent again."""
    runs = steps.standing(request)
    runs += [
        run
        for run in steps.runs
        if sends_cancel and run.met_ending and run.outcome is StepOutcome.PREVENTED
        if run.start.more.get("request") == request and all(run.key != r.key for r in runs)
    ]
    return [
        Gift(run, awaits_cancel=True)
        if sends_cancel and run.met_ending
        else Gift(run, runs_again=repeats_idempotent and _may_run_again(run))
        for run in runs
    ]


def _may_run_again(run: StepRun) -> bool:
    """A new child would take its own steps again, whatever the delegation says of itself."""
    return "idempotent" in run.facts and run.facts.get("kind") != "delegation"


Gifts = dict[RecordedTurn, list[Gift]]


@dataclass
class Giver:
    _store: EventStore
    _gifts: Gifts
    _as_owner: str | None
    _actor: Actor

    def __post_init__(self) -> None:
        self.context_id = str(uuid.uuid4()) if any(self._gifts.values()) else None
        """The new one, if the agent cannot be left to choose it."""
        self._noted: set[str] = set()

    async def give(self, turn: RecordedTurn, message_id: str) -> bool:
        """Before the turn's message is sent under this id. False if it has no steps."""
        part, context_id, gifts = turn.part, self.context_id, self._gifts.get(turn, [])
        if part is None or context_id is None:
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
                    origin.noting(**gift.more()),
                    EventType.STEP_GIVEN,
                    context_id,
                    None,
                    gift.content() | {"ids": ids},
                )
                for gift in gifts[start : start + _AT_ONCE]
            ]
            await asyncio.gather(*map(log.commit, drafts))
        if gifts:
            await self.note_copy(part, context_id)
        return bool(gifts)

    async def note_copy(self, part: RecordedTask, context_id: str) -> None:
        """A redaction of the original then reaches the new context."""
        if part.task_id not in self._noted:
            self._noted.add(part.task_id)
            await self.note(part, EventType.RERUN_STARTED, {"contextId": context_id})

    async def note(self, part: RecordedTask, kind: EventType, link: Document) -> None:
        """On the original, if this store has it."""
        first, log = part.history.first, await open_log(self._store)
        digest = await owner_digest(log.untimed.db, self._owner(part))
        links = {"rerunIn": present(owner=digest and digest.hex(), **link)}
        origin = Origin(first.owner, part.history.agent, self._actor)
        with suppress(TaskNotFoundError):
            await log.commit(Draft(origin, kind, first.context_id, part.task_id, {}, links=links))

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
        yield Giver(store, gifts, as_owner, actor)
