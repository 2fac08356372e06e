"""A request to redact, and making it safe to send twice."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from eventstore.commands.redact import RedactionReport, redact
from eventstore.commands.redact_delegated import delegated_scopes, tasks_with_content
from eventstore.commands.redaction_scopes import scopes_of
from eventstore.commands.sql import SQL
from eventstore.errors import (
    IdempotencyKeyReusedError,
    InvalidInputError,
    NotFoundError,
    StaleVersionError,
)
from eventstore.log.log import Log
from eventstore.log.read import read_task
from eventstore.model.append_request import idempotency_of
from eventstore.model.events import Origin
from eventstore.model.limits import check_name
from eventstore.model.times import Dates


@dataclass(frozen=True)
class RedactionTarget:
    owner: str | None
    task_id: str | None = None
    context_id: str | None = None
    subject: str | None = None
    older_than: timedelta | datetime | None = None
    whole_owner: bool = False
    dates: Dates = "recorded"


async def redact_once(
    log: Log,
    origin: Origin,
    target: RedactionTarget,
    reason: str,
    *,
    dry_run: bool,
    with_delegated: bool,
    expected_version: int | None = None,
    idempotency_key: str | None = None,
) -> RedactionReport:
    """A retry with the same key gets the first one's counts."""
    receipt = None
    if idempotency_key is not None and not dry_run:
        asked = await _without_names(log, target) + ["delegated"] * with_delegated
        asked += ["source"] * (target.dates == "source")
        receipt = idempotency_of(origin.actor.id, idempotency_key, [reason, *asked])
    for fingerprint, kept in (
        await log.bulk.db.rows(SQL["receipt"], [receipt.key]) if receipt else ()
    ):
        if receipt and fingerprint == receipt.fingerprint and await _is_done(log, origin, target):
            return RedactionReport.model_validate_json(kept)
        raise IdempotencyKeyReusedError
    scopes = await scopes_of(log, **asdict(target))
    if expected_version is not None:
        await _check_version(log, target, expected_version)
    delegated, elsewhere = await delegated_scopes(log, scopes)
    left = [] if with_delegated else await tasks_with_content(log, delegated)
    # They go first: once a subject's name is erased, nothing leads to them.
    scopes = delegated + scopes if with_delegated else scopes
    report = await redact(log, origin, scopes, reason, dry_run=dry_run)
    if cutoffs := scopes[0].cutoffs:
        age = {"cutoff": cutoffs[None, None].before, "dates": target.dates}
        report = report.model_copy(update=age)
    if left or elsewhere:
        beyond = {"delegated_left": left, "delegated_elsewhere": elsewhere}
        report = report.model_copy(update=beyond)
    if receipt:
        counts = report.model_copy(update={"examples": []}).model_dump_json(exclude_unset=True)
        await log.bulk.db.write(SQL["keep_receipt"], (receipt.key, receipt.fingerprint, counts))
    return report


async def _without_names(log: Log, target: RedactionTarget) -> list[object]:
    """The request without its names: their hash must not outlive them."""
    if _erases_a_name(target):
        return [target.whole_owner]
    owner = target.owner and check_name("owner", target.owner)
    digests = [digest.hex() for (digest,) in await log.bulk.db.rows(SQL["owner"], [owner])]
    return [target.task_id, target.context_id, str(target.older_than), digests]


def _erases_a_name(target: RedactionTarget) -> bool:
    return target.whole_owner or target.subject is not None


async def _is_done(log: Log, origin: Origin, target: RedactionTarget) -> bool:
    """If there is more to remove, the key was first used with another name."""
    with suppress(NotFoundError):
        if _erases_a_name(target):
            scopes = await scopes_of(log, **asdict(target))
            left = await redact(log, origin, scopes, "A dry run", dry_run=True)
            return not left.payloads
    return True


async def _check_version(log: Log, target: RedactionTarget, expected: int) -> None:
    # A task that can be redacted has ended, so its version cannot move after this.
    if target.task_id is None:
        raise InvalidInputError("Only a task has a version to expect.")
    head = await read_task(log.bulk, target.owner or "", target.task_id, after=None)
    if (version := head.version if head else 0) != expected:
        raise StaleVersionError(target.task_id, expected, version)
