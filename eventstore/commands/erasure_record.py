"""Putting an erasure among the administrators' acts: who, when, why and how much.

Its beginning is on record before anything goes, so one that is killed leaves a trace too.
"""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from eventstore.commands.receipt import Tally
from eventstore.commands.redaction_scopes import Scope
from eventstore.errors import DatabaseError, EventStoreError, OnHoldError
from eventstore.ledger.administration import record_act
from eventstore.log.log import Log
from eventstore.model.document import Document
from eventstore.model.events import Actor, EventType
from eventstore.model.formatting import safe
from eventstore.model.limits import MAX_REASON_LENGTH
from eventstore.model.times import format_timestamp

OTHERS_REASON = "It worked for another owner's task, which was erased"
"""The real one is that owner's to read."""


class ErasureRecord:
    """Each owner gets acts of its own, unless the scope is the whole store."""

    def __init__(self, log: Log, actor: Actor, reason: str, scopes: list[Scope]) -> None:
        self._log = log
        self._actor = actor
        self._reason = safe(reason)[:MAX_REASON_LENGTH]
        self._scopes = {scope.owner: scope for scope in scopes}
        self._begun: dict[bytes | None, None] = {}
        self._id = secrets.token_hex(6)
        self.is_complete = True

    @property
    def id(self) -> str | None:
        return self._id if self._begun else None

    async def begin(self, owner: bytes | None) -> None:
        """Before anything of that owner's goes."""
        owner = None if None in self._scopes else owner
        if owner not in self._begun:
            await self._record(EventType.ERASURE_BEGUN, owner, {})
            self._begun[owner] = None

    async def refused(self, holds: list[str]) -> None:
        """Of several owners, none is told of what may be another's hold."""
        for owner in self._scopes:
            facts = {"holds": holds} if len(self._scopes) == 1 else {}
            await self._record(EventType.ERASURE_REFUSED, owner, facts)

    @asynccontextmanager
    async def ending(self, tally: Tally) -> AsyncIterator[None]:
        """However the work ends, what it has removed by then is recorded."""
        try:
            yield
        except BaseException as error:
            self.is_complete = False
            code = error.code if isinstance(error, EventStoreError) else "interrupted"
            with suppress(DatabaseError):
                await self._end(tally, {"stoppedBy": code})
                if isinstance(error, OnHoldError):
                    await self.refused(error.holds)
            raise
        await self._end(tally, {})

    async def _end(self, tally: Tally, facts: Document) -> None:
        held = {"held": tally.held} if tally.held else {}
        for owner in self._begun:
            counts = tally.totals() if owner is None else tally.totals(owner)
            stated = {**counts, **held, "complete": self.is_complete, **facts}
            await self._record(EventType.ERASURE_ENDED, owner, stated)

    async def _record(self, kind: EventType, owner: bytes | None, facts: Document) -> None:
        scope = self._scopes.get(owner, Scope("delegated"))
        before = scope.cutoffs.latest() if scope.cutoffs else None
        what = {
            "erasure": self._id,
            "owner": owner,
            "scope": scope.name,
            "subject": scope.subject,
            "contextId": scope.context_id,
            "taskId": scope.task_ids and scope.task_ids[0],
            "before": before and format_timestamp(before),
            "reason": self._reason if owner in self._scopes else OTHERS_REASON,
        }
        await record_act(self._log, kind, self._actor, what | facts)
