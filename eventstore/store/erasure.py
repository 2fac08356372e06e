"""A request to redact, and making it safe to send twice."""

import re
from contextlib import suppress
from datetime import datetime

from eventstore.commands.erasure import Erasure, erase
from eventstore.commands.receipt import RedactionReport, only_counts
from eventstore.commands.redaction_scopes import Target, owner_of_subject, scopes_of
from eventstore.commands.sql import SQL
from eventstore.errors import (
    IdempotencyKeyReusedError,
    InvalidInputError,
    NotFoundError,
    StaleVersionError,
)
from eventstore.log.log import Log
from eventstore.log.read_owners import owner_digest
from eventstore.log.read_tasks import read_task
from eventstore.model.ages import Age
from eventstore.model.append_request import idempotency_of
from eventstore.model.events import Actor, Idempotency, Origin
from eventstore.model.limits import check_not_blank
from eventstore.model.times import Dates
from eventstore.store.connection import Connected

_SHORTEST_NAME = 3


class Erasing(Connected):
    async def redact(
        self,
        *,
        reason: str,
        task_id: str | None = None,
        context_id: str | None = None,
        subject: str | None = None,
        older_than: Age | datetime | None = None,
        whole_owner: bool = False,
        owner: str | None = "",
        actor: Actor | None = None,
        dry_run: bool = False,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        with_delegated: bool = True,
        dates: Dates = "recorded",
        all_owners: bool = False,
        other_owners: bool = True,
        is_attempt: bool = False,
    ) -> RedactionReport:
        """Remove for good the content of one task, context, subject or owner, or all that is old.

        `older_than` is an age or a time. For that, `owner=None` reaches every owner's. For a
        subject it finds the owner, and refuses if there are several, unless `all_owners` is set.

        The tasks that worked for these go too, unless `with_delegated` is false. Set `other_owners`
        to false for a caller who may act for only this owner. If such a task has to stay,
        `ErasureIncompleteError` has the report.

        A dry run that `is_attempt` goes on record, as a real one does, if a hold stops it.
        """
        log, origin = await self._open(), self._operator(actor)
        owner = await owner_of_subject(log, subject, owner, all_owners=all_owners)
        target = Target(owner, task_id, context_id, subject, older_than, whole_owner, dates)
        reason = _without_the_name(check_not_blank("reason", reason), target)
        terms = Erasure(reason, dry_run, is_attempt or not dry_run, with_delegated, other_owners)
        keys = [] if dry_run else await _keys(log, origin, idempotency_key, target, terms)
        if keys:
            # A retry with the same key gets the first one's counts.
            for fingerprint, kept in await log.bulk.db.rows(SQL["receipt"], [keys[0].key]):
                is_same = any(fingerprint == key.fingerprint for key in keys)
                if is_same and await _is_done(log, origin, target):
                    return RedactionReport.model_validate_json(kept)
                raise IdempotencyKeyReusedError
        scopes = await scopes_of(log, target)
        if expected_version is not None:
            await _check_version(log, target, expected_version)
        report = await erase(log, origin, scopes, terms)
        if cutoffs := scopes[0].cutoffs:
            report = report.model_copy(
                update={"cutoff": cutoffs[None, None].before, "dates": dates}
            )
        if keys:
            kept = keys[0].key, keys[0].fingerprint, only_counts(report)
            await log.bulk.db.write(SQL["keep_receipt"], kept)
        return report


def _without_the_name(reason: str, target: Target) -> str:
    """A reason is kept for good. A very short name is more likely some other word or number."""
    name = target.owner if target.whole_owner else target.subject
    if not isinstance(name, str) or len(name) < _SHORTEST_NAME:
        return reason
    return re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "[erased]", reason, flags=re.IGNORECASE)


async def _keys(
    log: Log, origin: Origin, key: str | None, target: Target, terms: Erasure
) -> list[Idempotency]:
    """The request's key with its fingerprint, and then as schemas 1 and 2 may have stored that."""
    if key is None:
        return []
    asked = [terms.reason, *await _without_names(log, target)]
    dates = ["source"] * (target.dates == "source")
    forms = [[], ["delegated"]] if terms.with_delegated else [["without delegated"]]
    made = (idempotency_of(origin.actor.id, key, [*asked, *form, *dates]) for form in forms)
    return list(filter(None, made))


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
            terms = Erasure("A dry run", dry_run=True, is_attempt=False, with_delegated=False)
            return not (await erase(log, origin, scopes, terms)).payloads
    return True


async def _check_version(log: Log, target: Target, expected: int) -> None:
    # A task that can be redacted has ended, so its version cannot move after this.
    if target.task_id is None:
        raise InvalidInputError("Only a task has a version to expect.")
    head = await read_task(log.bulk, target.owner or "", target.task_id, after=None)
    if (version := head.version if head else 0) != expected:
        raise StaleVersionError(target.task_id, expected, version)
