"""Removing a scope's content, its files and its name.

It works in short transactions, each within one context. If it is interrupted, run it again.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from eventstore.archiving.rewrite import rewrite_due
from eventstore.commands.erasure_record import ErasureRecord
from eventstore.commands.receipt import Tally
from eventstore.commands.redaction_plan import Removal, contexts_in, removals_of
from eventstore.commands.redaction_scopes import Scope
from eventstore.commands.sql import SQL
from eventstore.errors import OnHoldError
from eventstore.log.append_codec import encode, json_array
from eventstore.log.log import Log
from eventstore.log.read_ledger import ledger_size
from eventstore.model.document import to_text
from eventstore.model.events import Draft, EventType, Origin

# A transaction holds its context's lock, and at its end one that every owner's search needs.
_REMOVALS_AT_ONCE = 50


@dataclass
class Redactor:
    log: Log
    origin: Origin
    record: ErasureRecord | None = None
    """Without it, this only counts, and meets the same open tasks and holds."""
    tally: Tally = field(default_factory=Tally)

    async def sweep(self, scope: Scope, reason: str) -> None:
        """Its content."""
        if not await self._has_names(scope):
            scope = replace(scope, erases=None)
        async for tasks in contexts_in(self.log, scope):
            removals = await removals_of(self.log, scope, tasks)
            if scope.cutoffs is None:
                self.tally.cover(
                    tasks[0], [t for t in tasks if t["is_theirs"] or not scope.subject]
                )
            await self.remove(tasks[0], removals, reason, by_age=bool(scope.cutoffs))

    async def remove(
        self, place: dict[str, Any], removals: list[Removal], reason: str, *, by_age: bool
    ) -> None:
        """From one context. What goes `by_age` passes over holds, and anything else is refused."""
        for start in range(0, len(removals), _REMOVALS_AT_ONCE):
            some = removals[start : start + _REMOVALS_AT_ONCE]
            while some := await self._not_held(place, some, by_age=by_age):
                try:
                    await self._write(place, some, reason)
                except OnHoldError:
                    # It was placed just now.
                    if by_age:
                        continue
                    raise
                self.tally.add(place, some)
                break

    async def clear_away(self, owners: list[bytes | None]) -> None:
        """What redactions have left in the archive, and the files that nothing uses. That may be
        an earlier run's. None is every owner."""
        try:
            for owner in owners:
                await self._drop_files(owner)
        finally:
            if self.record is not None:
                await rewrite_due(self.log, self.origin.actor, owners)

    async def _drop_files(self, owner: bytes | None) -> None:
        files = self.log.bulk.files
        if not (unused := await files.unused(owner)):
            return
        if self.record is not None:
            await self.record.begin(owner)
        self.tally.by_owner[owner]["files"] += (
            await files.drop(unused) if self.record else len(unused)
        )

    async def mark(self) -> int:
        """Before a sweep, for `erase_name`."""
        await self.log.sealer.drain()
        return await ledger_size(self.log.bulk.db)

    async def erase_name(self, scope: Scope, mark: int) -> bool:
        """False if more has been written under it since the mark."""
        if not await self._has_names(scope):
            return True
        if self.record is not None:
            await self.record.begin(scope.owner)
            wanted = scope.erases, scope.owner, mark
            if not (await self.log.bulk.db.write(SQL["erase_name"], wanted))[0][0]:
                return False
        self.tally.by_owner[scope.owner]["names"] += 1
        return True

    async def _has_names(self, scope: Scope) -> bool:
        wanted = {"name": scope.erases}
        return bool(scope.erases and await self.log.bulk.db.rows(SQL["has_names"], wanted))

    async def _write(self, place: dict[str, Any], removals: list[Removal], reason: str) -> None:
        if self.record is None:
            return
        await self.record.begin(place["owner"])
        origin = replace(self.origin, owner=place["owner_name"])
        drafts = [
            Draft(
                replace(origin, agent=piece.agent),
                EventType.REDACTION,
                place["context_id"],
                piece.task_id,
                {"reason": reason},
                links={"redacts": piece.link},
            )
            for removal in removals
            for piece in removal.in_pieces()
        ]
        for start in range(0, len(drafts), _REMOVALS_AT_ONCE):
            some = drafts[start : start + _REMOVALS_AT_ONCE]
            batch = json_array([encode(draft, to_text(draft.payload)) for draft in some])
            await self.log.bulk.db.write(
                SQL["redact"], (place["owner"], place["context_id"], batch)
            )
        self.log.forget_content()

    async def _not_held(
        self, place: dict[str, Any], removals: list[Removal], *, by_age: bool
    ) -> list[Removal]:
        pieces = [(n, piece) for n, one in enumerate(removals) for piece in one.in_pieces()]
        asked = [one.task_id for _, one in pieces], [to_text(one.link) for _, one in pieces]
        where = place["owner"], place["context_id"]
        [(holds,)] = await self.log.bulk.db.rows(SQL["holds_on"], (*where, *asked))
        held = {n: hold for (n, _), hold in zip(pieces, holds, strict=True) if hold}
        for hold in held.values():
            if not by_age:
                raise OnHoldError(
                    f"Legal hold {hold} keeps this from being redacted, in context "
                    f"{place['context_id']!r} of owner {place['owner_name']!r}. "
                    "It may be on a task that this worked for. `eventstore hold list` says why.",
                    holds=[hold],
                )
            self.tally.held += 1
            self.tally.holds.add(hold)
        return [removal for n, removal in enumerate(removals) if n not in held]
