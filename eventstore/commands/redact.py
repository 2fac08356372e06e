"""Removing content for good, and putting that on record.

It works a context at a time, each in its own transaction. If it is interrupted, run it again.
"""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from pydantic import Field

from eventstore.commands.sql import SQL
from eventstore.errors import (
    ConflictError,
    ContextNotFoundError,
    InvalidInputError,
    NotFoundError,
    TaskNotFoundError,
)
from eventstore.ledger.entries import ledger_size
from eventstore.log.append_codec import encode, json_array
from eventstore.log.log import Log
from eventstore.log.read import locate_tasks
from eventstore.model.document import Document, to_text
from eventstore.model.events import Draft, EventType, Instant, Origin, Record
from eventstore.model.limits import check_age, check_name, check_not_blank
from eventstore.model.times import in_utc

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


@dataclass(frozen=True)
class Scope:
    name: str
    owner: bytes | None = None
    context_id: str | None = None
    task_id: str | None = None
    subject: bytes | None = None
    before: datetime | None = None
    erases: bytes | None = None


async def scopes_of(
    log: Log,
    *,
    owner: str | None,
    task_id: str | None,
    context_id: str | None,
    whole_owner: bool,
    subject: str | None,
    older_than: timedelta | datetime | None,
) -> list[Scope]:
    if (
        sum(given is not None for given in (task_id, context_id, subject, older_than)) + whole_owner
        != 1
    ):
        raise InvalidInputError("Name one thing: a task, a context, an owner, a subject or an age.")
    rows = await log.bulk.db.rows(SQL["owner"], [check_name("owner", owner or "")])
    digest = rows[0][0] if rows else None
    if task_id is not None:
        if place := (await locate_tasks(log.bulk, owner or "", [task_id])).get(task_id):
            return [Scope("task", digest, place.context_id, task_id)]
        raise TaskNotFoundError(task_id, owner or "")
    if context_id is not None:
        if await log.bulk.db.rows(
            SQL["has_context"], (check_name("context id", context_id), digest)
        ):
            return [Scope("context", digest, context_id)]
        raise ContextNotFoundError(context_id, owner or "")
    if older_than is not None:
        if owner is not None and digest is None:
            raise NotFoundError(f"Owner {owner!r} has nothing here.")
        if isinstance(older_than, datetime):
            before = in_utc(older_than)
        else:
            [(before,)] = await log.bulk.db.rows(SQL["cutoff"], [check_age("age", older_than)])
        return [Scope("retention", None if owner is None else digest, before=before)]

    if owner is None and whole_owner:
        raise InvalidInputError("Name the owner whose content is to go.")
    name = check_name("subject", subject) if subject is not None else owner
    if subject == "":
        raise InvalidInputError("The subject is empty.")
    wanted = {"name": name, "owner": owner, "is_subject": subject is not None}
    found = await log.bulk.db.rows(SQL["erasable"], wanted)
    if not found:
        raise NotFoundError(f"No {'owner' if whole_owner else 'subject'} is named {name!r}.")
    # A subject who is their own owner has one name for both, and goes as an owner.
    return [
        Scope("owner", of, erases=of)
        if person == of
        else Scope("subject", of, subject=person, erases=person)
        for person, of in found
    ]


async def redact(
    log: Log, origin: Origin, scopes: list[Scope], reason: str, *, dry_run: bool
) -> RedactionReport:
    check_not_blank("reason", reason)
    # Looked through first, so that an open task stops it before anything has gone.
    counts = _Counts()
    for scope in scopes:
        counts.names += await _sweep(log, scope, counts, None, reason) and scope.erases is not None
    if dry_run:
        return counts.report(scopes, dry_run=True)

    counts = _Counts()
    for scope in scopes:
        await _redact_scope(log, scope, counts, origin, reason)
    await log.sealer.drain()
    return counts.report(scopes, dry_run=False)


async def _redact_scope(
    log: Log, scope: Scope, counts: "_Counts", origin: Origin, reason: str
) -> None:
    """The name goes last: until then, a run that was interrupted can be asked for again."""
    for _ in range(_ATTEMPTS):
        await log.sealer.drain()
        since = await ledger_size(log.bulk.db)
        found = await _sweep(log, scope, counts, origin, reason)
        counts.files += await log.bulk.files.drop_unused(scope.owner)
        if not (found and scope.erases):
            return
        if (await log.bulk.db.write(SQL["erase_name"], (scope.erases, scope.owner, since)))[0][0]:
            counts.names += 1
            return
    raise ConflictError(
        "More keeps being written under that name. Stop its writers, and run this again."
    )


class _Counts:
    def __init__(self) -> None:
        self.contexts = self.tasks = self.payloads = self.bytes = self.files = self.names = 0
        self.examples: list[RedactedTask] = []

    def add(self, tasks: list[dict[str, Any]]) -> None:
        self.contexts += bool(tasks)
        for task in tasks:
            self.payloads += task["payloads"]
            self.bytes += task["bytes"]
            self.tasks += task["task_id"] is not None
            if task["task_id"] is not None and len(self.examples) < _EXAMPLES:
                self.examples.append(
                    RedactedTask.model_validate({**task, "owner": task["owner_name"]})
                )

    def report(self, scopes: list[Scope], *, dry_run: bool) -> RedactionReport:
        cutoff = {"cutoff": scopes[0].before} if scopes[0].before else {}
        return RedactionReport(dry_run=dry_run, **vars(self), **cutoff)


async def _sweep(
    log: Log, scope: Scope, counts: _Counts, origin: Origin | None, reason: str
) -> bool:
    """Count what is in scope and, given an origin, remove it. False if it has no context at all."""
    found = False
    async for tasks in contexts_in(log, scope):
        found = True
        chosen = [task for task in tasks if _is_chosen(scope, task)]
        counts.add(chosen)
        if origin is None or not (chosen or scope.erases):
            continue
        first = tasks[0]
        origin = replace(origin, owner=first["owner_name"])
        ranges = [(task["task_id"], task["agent"], task["through"]) for task in chosen]
        if scope.erases and all(task_id is not None for task_id, _, _ in ranges):
            # Each context says for itself that the name is gone, so that its bundle can show it.
            ranges.append((None, origin.agent, 0))
        drafts = [
            Draft(
                replace(origin, agent=agent),
                EventType.REDACTION,
                first["context_id"],
                task_id,
                {"reason": reason},
                links={"redacts": _link(scope, task_id, through)},
            )
            for task_id, agent, through in ranges
        ]
        batch = json_array([encode(draft, to_text(draft.payload)) for draft in drafts])
        await log.bulk.db.write(SQL["redact"], (first["owner"], first["context_id"], batch))
        log.reader.cache.clear()
    return found


def _is_chosen(scope: Scope, task: dict[str, Any]) -> bool:
    if not task["payloads"] or (scope.subject and not task["is_theirs"]):
        return False
    if scope.before is not None:
        return bool(task["is_over"] and task["has_aged"])
    if not task["is_over"]:
        raise ConflictError(
            f"Task {task['task_id']!r} of owner {task['owner_name']!r} has not ended, so it "
            "cannot be redacted. Cancel it first."
        )
    return True


def _link(scope: Scope, task_id: str | None, through: int) -> Document:
    link: Document = {"scope": scope.name, "through": through}
    if task_id is None and scope.subject:
        link["subject"] = scope.subject.hex()
    if task_id is None and scope.erases:
        link["erases"] = scope.erases.hex()
    return link


async def contexts_in(log: Log, scope: Scope) -> AsyncIterator[list[dict[str, Any]]]:
    filters = {"owner": scope.owner, "subject": scope.subject, "before": scope.before}
    after: tuple[Any, ...] = ("", b"")
    while True:
        if scope.context_id is not None:
            page: list[tuple[Any, ...]] = [(scope.context_id, scope.owner)]
        else:
            position = {"after_context": after[0], "after_owner": after[1]}
            page = await log.bulk.db.rows(SQL["contexts"], {**filters, **position})
        if not page:
            return
        places = {"context_ids": [row[0] for row in page], "owners": [row[1] for row in page]}
        rows = await log.bulk.db.records(
            SQL["tasks"], {**filters, **places, "task_id": scope.task_id}
        )
        for _, tasks in groupby(rows, key=lambda row: (row["context_id"], row["owner"])):
            yield list(tasks)
        if scope.context_id is not None:
            return
        after = page[-1]
