"""One erasure from end to end: its scopes, the work that they delegated, and its receipt."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from eventstore.commands.delegation.work import DelegatedWork, delegated_work
from eventstore.commands.erasure_record import OTHERS_REASON, ErasureRecord
from eventstore.commands.receipt import RedactionReport, receipt
from eventstore.commands.redact import Redactor
from eventstore.commands.redaction_scopes import Scope, given_scopes, rerun_scopes
from eventstore.commands.sql import SQL
from eventstore.errors import ConflictError, DatabaseError, ErasureIncompleteError, OnHoldError
from eventstore.log.log import Log
from eventstore.model.events import Origin
from eventstore.model.formatting import count

_ATTEMPTS = 5
_NAMED_IN_ERROR = 20


class Erasure(NamedTuple):
    reason: str
    dry_run: bool
    is_attempt: bool
    """Whether it goes on record if a hold stops it."""
    with_delegated: bool = True
    other_owners: bool = True
    """Whether the caller may act for every owner."""


async def erase(log: Log, origin: Origin, scopes: list[Scope], terms: Erasure) -> RedactionReport:
    record = ErasureRecord(log, origin.actor, terms.reason, scopes)
    redactor, work = Redactor(log, origin), await _delegated(log, scopes, terms)
    # While the names are still there to be compared.
    namesakes = await _namesakes(log, scopes, work)
    # Looked through first, so that an open task or a hold stops it before anything has gone.
    if terms.dry_run or all(scope.cutoffs is None for scope in scopes):
        try:
            await remove_all(redactor, scopes, terms, work)
        except OnHoldError as error:
            if terms.is_attempt:
                with suppress(DatabaseError):
                    await record.refused(error.holds)
            raise
    if not terms.dry_run:
        redactor = Redactor(log, origin, record)
        async with record.ending(redactor.tally):
            work = await remove_all(redactor, scopes, terms, work)
            record.is_complete = not (work.unreached or _has_content(work))
    tally = redactor.tally
    if terms.is_attempt and not terms.dry_run and tally.held and not any(tally.totals().values()):
        await record.refused(sorted(tally.holds)[:_NAMED_IN_ERROR])

    report = await receipt(
        log.bulk.db,
        scopes,
        tally,
        work,
        namesakes,
        dry_run=terms.dry_run,
        other_owners=terms.other_owners,
    )
    if record.id is not None:
        [(now,)] = await log.bulk.db.rows(SQL["now"])
        report = report.model_copy(update={"erasure": record.id, "at": now})
    if work.is_in_the_way and not terms.dry_run:
        left = [f"{kept.what}. {kept.why}" for kept in report.kept if kept.kind == "task"]
        tasks = count(len(work.unreached), "delegated task")
        raise ErasureIncompleteError(
            f"The erasure is not complete: it leaves {tasks} in this store, and erases no name. "
            + " ".join(left[:_NAMED_IN_ERROR]),
            report,
        )
    return report


async def remove_all(
    redactor: Redactor, scopes: list[Scope], terms: Erasure, work: DelegatedWork
) -> DelegatedWork:
    """Names go last: until then, a run that was interrupted can be asked for again.

    Gives the delegated work as it is afterwards.
    """
    log = redactor.log
    for _ in range(_ATTEMPTS):
        mark = await redactor.mark() if redactor.record else 0
        swept = [] if work.is_spared else await _scopes_of(log, work)
        swept += await rerun_scopes(log.bulk.db, [*scopes, *swept])
        swept += await given_scopes(log.bulk.archive, scopes)
        swept += [replace(one, erases=None) if work.is_in_the_way else one for one in scopes]
        for scope in swept:
            is_asked_for = any(scope.owner == one.owner for one in scopes)
            await redactor.sweep(scope, terms.reason if is_asked_for else OTHERS_REASON)
        await redactor.clear_away(list(dict.fromkeys(scope.owner for scope in swept)))
        if redactor.record:
            # A message that was on its way may have begun a child meanwhile. No later one can.
            before, work = work, await _delegated(log, scopes, terms)
            has_changed = work.is_in_the_way != before.is_in_the_way
            if has_changed or (_has_content(work) and not work.is_spared):
                continue
        if work.is_in_the_way or all([await redactor.erase_name(one, mark) for one in scopes]):
            return work
    raise ConflictError(
        "More keeps being written under that name. Stop its writers, and run this again."
    )


async def _namesakes(log: Log, scopes: list[Scope], work: DelegatedWork) -> list[str]:
    """The workers' owners who know the person by the same name."""
    names = [scope.erases for scope in scopes if scope.erases]
    wanted = {"names": names, "owners": list({child.owner for child in work.reached})}
    rows = await log.bulk.db.rows(SQL["namesakes"], wanted) if all(wanted.values()) else []
    return [owner for (owner,) in rows]


def _has_content(work: DelegatedWork) -> bool:
    return any(child.has_content for child in work.reached)


async def _delegated(log: Log, scopes: list[Scope], terms: Erasure) -> DelegatedWork:
    """Also that of the forks, of which a child may have its own."""
    copies = await rerun_scopes(log.bulk.db, scopes)
    while True:
        scopes = [*scopes, *copies]
        work = await delegated_work(log.bulk.archive, scopes, other_owners=terms.other_owners)
        children = await _scopes_of(log, work) if terms.with_delegated else []
        if not (copies := children and await rerun_scopes(log.bulk.db, [*scopes, *children])):
            return replace(work, is_spared=not terms.with_delegated)


async def _scopes_of(log: Log, work: DelegatedWork) -> list[Scope]:
    return [
        Scope(
            "context" if one.is_whole else "task",
            one.owner,
            one.context_id,
            one.task_ids,
            messages=one.messages,
        )
        for one in await work.contexts(log.bulk.db)
    ]
