"""A request to redact, and making it safe to send twice."""

from contextlib import suppress
from datetime import datetime, timedelta

from eventstore.commands.redact import RedactionReport, redact
from eventstore.commands.redaction_plan import delegated_scopes, tasks_with_content
from eventstore.commands.redaction_scopes import Target, owner_of_subject, scopes_of
from eventstore.commands.sql import SQL
from eventstore.errors import (
    IdempotencyKeyReusedError,
    InvalidInputError,
    NotFoundError,
    StaleVersionError,
)
from eventstore.log.log import Log
from eventstore.log.read import owner_digest, read_task
from eventstore.model.append_request import idempotency_of
from eventstore.model.events import Actor, Origin
from eventstore.model.times import Dates
from eventstore.store.connection import Connected


class Erasing(Connected):
    async def redact(
        self,
        *,
        reason: str,
        task_id: str | None = None,
        context_id: str | None = None,
        subject: str | None = None,
        older_than: timedelta | datetime | None = None,
        whole_owner: bool = False,
        owner: str | None = "",
        actor: Actor | None = None,
        dry_run: bool = False,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        with_delegated: bool = False,
        dates: Dates = "recorded",
        all_owners: bool = False,
    ) -> RedactionReport:
        """Remove for good the content of one task, context, subject or owner, or all that is old.

        `older_than` is an age or a time. For that, `owner=None` reaches every owner's. For a
        subject it finds the owner, and refuses if there are several, unless `all_owners` is set.
        `with_delegated` also takes the tasks that worked for a task, a context or a subject.
        """
        log, origin = await self._open(), self._operator(actor)
        owner = await owner_of_subject(log, subject, owner, all_owners=all_owners)
        target = Target(owner, task_id, context_id, subject, older_than, whole_owner, dates)
        receipt = None
        if idempotency_key is not None and not dry_run:
            asked = await _without_names(log, target) + ["delegated"] * with_delegated
            asked += ["source"] * (dates == "source")
            receipt = idempotency_of(origin.actor.id, idempotency_key, [reason, *asked])
        # A retry with the same key gets the first one's counts.
        for fingerprint, kept in (
            await log.bulk.db.rows(SQL["receipt"], [receipt.key]) if receipt else ()
        ):
            if (
                receipt
                and fingerprint == receipt.fingerprint
                and await _is_done(log, origin, target)
            ):
                return RedactionReport.model_validate_json(kept)
            raise IdempotencyKeyReusedError
        scopes = await scopes_of(log, target)
        if expected_version is not None:
            await _check_version(log, target, expected_version)
        delegated, elsewhere = await delegated_scopes(log, scopes)
        left = [] if with_delegated else await tasks_with_content(log, delegated)
        # They go first: once a subject's name is erased, nothing leads to them.
        scopes = delegated + scopes if with_delegated else scopes
        report = await redact(log, origin, scopes, reason, dry_run=dry_run)
        if cutoffs := scopes[0].cutoffs:
            report = report.model_copy(
                update={"cutoff": cutoffs[None, None].before, "dates": dates}
            )
        if left or elsewhere:
            beyond = {"delegated_left": left, "delegated_elsewhere": elsewhere}
            report = report.model_copy(update=beyond)
        if receipt:
            counts = report.model_copy(update={"examples": []}).model_dump_json(exclude_unset=True)
            await log.bulk.db.write(SQL["keep_receipt"], (receipt.key, receipt.fingerprint, counts))
        return report


async def _without_names(log: Log, target: Target) -> list[object]:
    """The request without its names: their hash must not outlive them."""
    if _erases_a_name(target):
        return [target.whole_owner]
    digest = None if target.owner is None else await owner_digest(log.bulk.db, target.owner)
    digests = [digest.hex()] if digest else []
    return [target.task_id, target.context_id, str(target.older_than), digests]


def _erases_a_name(target: Target) -> bool:
    return target.whole_owner or target.subject is not None


async def _is_done(log: Log, origin: Origin, target: Target) -> bool:
    """If there is more to remove, the key was first used with another name."""
    with suppress(NotFoundError):
        if _erases_a_name(target):
            scopes = await scopes_of(log, target)
            left = await redact(log, origin, scopes, "A dry run", dry_run=True)
            return not left.payloads
    return True


async def _check_version(log: Log, target: Target, expected: int) -> None:
    # A task that can be redacted has ended, so its version cannot move after this.
    if target.task_id is None:
        raise InvalidInputError("Only a task has a version to expect.")
    head = await read_task(log.bulk, target.owner or "", target.task_id, after=None)
    if (version := head.version if head else 0) != expected:
        raise StaleVersionError(target.task_id, expected, version)
