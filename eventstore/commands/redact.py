"""Removing content for good, and putting that on record.

It works a context at a time, each in its own transaction. If it is interrupted, run it again.
"""

from dataclasses import replace
from typing import Any

from pydantic import Field

from eventstore.commands.redaction_plan import Removal, contexts_in, removals_of
from eventstore.commands.redaction_scopes import Scope
from eventstore.commands.sql import SQL
from eventstore.errors import ConflictError, OnHoldError
from eventstore.ledger.entries import ledger_size
from eventstore.log.append_codec import encode, json_array
from eventstore.log.log import Log
from eventstore.model.document import to_text
from eventstore.model.events import Draft, EventType, Instant, Origin, Record
from eventstore.model.limits import check_not_blank
from eventstore.model.times import Dates

_EXAMPLES = 20
_ATTEMPTS = 5


class RedactedTask(Record):
    owner: str
    context_id: str
    task_id: str


class RedactionReport(Record):
    dry_run: bool
    contexts: int
    tasks: int
    payloads: int
    bytes: int
    files: int
    """Removed, because nothing uses them any more. A dry run does not count them."""
    names: int
    """Owners and subjects whose name is erased."""
    examples: list[RedactedTask]
    cutoff: Instant | None = None
    """For an age: what ended before this time goes."""
    delegated_left: list[str] = Field(default_factory=list)
    """The tasks that worked for these, have content, and were not taken along."""
    delegated_elsewhere: int = 0
    """Those that are on another store or have another owner, and so are out of reach."""
    dates: Dates | None = None
    """For an age: what imported history was dated by."""
    held: int = 0
    """For an age: the tasks, and contexts' events without a task, that legal holds kept."""
    holds: list[str] = Field(default_factory=list)
    """The ids of those holds."""


class Tally:
    def __init__(self) -> None:
        self.contexts = self.tasks = self.payloads = self.bytes = self.files = self.names = 0
        self.examples: list[RedactedTask] = []
        self.held = 0
        self.holds: set[str] = set()

    def add(self, place: dict[str, Any], removals: list[Removal]) -> None:
        self.contexts += any(removal.payloads for removal in removals)
        for removal in removals:
            self.payloads += removal.payloads
            self.bytes += removal.bytes
            self.tasks += removal.task_id is not None
            if removal.task_id is not None and len(self.examples) < _EXAMPLES:
                where = {"owner": place["owner_name"], "context_id": place["context_id"]}
                self.examples.append(RedactedTask(**where, task_id=removal.task_id))

    def report(self, *, dry_run: bool) -> RedactionReport:
        counts = vars(self) | {"holds": sorted(self.holds)}
        if not self.held:
            del counts["held"], counts["holds"]
        return RedactionReport(dry_run=dry_run, **counts)


async def redact(
    log: Log, origin: Origin, scopes: list[Scope], reason: str, *, dry_run: bool
) -> RedactionReport:
    check_not_blank("reason", reason)
    # Looked through first, so that an open task or a hold stops it before anything has gone.
    tally = Tally()
    for scope in scopes:
        if dry_run or scope.cutoffs is None:
            tally.names += await sweep(log, scope, tally, None, reason) and bool(scope.erases)
    if dry_run:
        return tally.report(dry_run=True)

    tally = Tally()
    for scope in scopes:
        await redact_scope(log, scope, tally, origin, reason)
    await log.sealer.drain()
    return tally.report(dry_run=False)


async def redact_scope(log: Log, scope: Scope, tally: Tally, origin: Origin, reason: str) -> None:
    """The name goes last: until then, a run that was interrupted can be asked for again."""
    for _ in range(_ATTEMPTS):
        await log.sealer.drain()
        since = await ledger_size(log.bulk.db)
        found = await sweep(log, scope, tally, origin, reason)
        tally.files += await log.bulk.files.drop_unused(scope.owner)
        if not (found and scope.erases):
            return
        if (await log.bulk.db.write(SQL["erase_name"], (scope.erases, scope.owner, since)))[0][0]:
            tally.names += 1
            return
    raise ConflictError(
        "More keeps being written under that name. Stop its writers, and run this again."
    )


async def sweep(log: Log, scope: Scope, tally: Tally, origin: Origin | None, reason: str) -> bool:
    """Count what is in scope and, given an origin, remove it. False if it has no context at all."""
    found = False
    async for tasks in contexts_in(log, scope):
        found = True
        removals = await removals_of(log, scope, tasks)
        await remove(log, tasks[0], removals, tally, origin, reason, by_age=bool(scope.cutoffs))
    return found


async def remove(
    log: Log,
    place: dict[str, Any],
    removals: list[Removal],
    tally: Tally,
    origin: Origin | None,
    reason: str,
    *,
    by_age: bool,
) -> None:
    """From one context. What goes `by_age` passes over holds, and anything else is refused."""
    if place["has_holds"] and removals:
        removals = await _not_held(log, place, removals, tally, by_age=by_age)
    if origin is not None and removals:
        origin = replace(origin, owner=place["owner_name"])
        drafts = [
            Draft(
                replace(origin, agent=removal.agent),
                EventType.REDACTION,
                place["context_id"],
                removal.task_id,
                {"reason": reason},
                links={"redacts": removal.link},
            )
            for removal in removals
        ]
        batch = json_array([encode(draft, to_text(draft.payload)) for draft in drafts])
        try:
            await log.bulk.db.write(SQL["redact"], (place["owner"], place["context_id"], batch))
        except OnHoldError:
            # It was placed just now.
            if not by_age:
                raise
            await remove(
                log, {**place, "has_holds": True}, removals, tally, origin, reason, by_age=True
            )
            return
        log.reader.cache.clear()
    tally.add(place, removals)


async def _not_held(
    log: Log, place: dict[str, Any], removals: list[Removal], tally: Tally, *, by_age: bool
) -> list[Removal]:
    asked = [one.task_id for one in removals], [to_text(one.link) for one in removals]
    rows = await log.bulk.db.rows(SQL["holds_on"], (place["owner"], place["context_id"], *asked))
    for (hold,) in rows:
        if hold and not by_age:
            raise OnHoldError(
                f"Legal hold {hold} keeps this from being redacted, in context "
                f"{place['context_id']!r} of owner {place['owner_name']!r}. "
                "`eventstore hold list` says why."
            )
        if hold:
            tally.held += 1
            tally.holds.add(hold)
    return [removal for removal, (hold,) in zip(removals, rows, strict=True) if not hold]
