"""A file of all redactions, with no content and no names, from which a restore gets them again."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import Field, StrictInt, ValidationError

from eventstore.archiving.rewrite import doubt_segments
from eventstore.commands.cancel import cancel_task, hide_task
from eventstore.commands.delegation.work import DelegatedWork
from eventstore.commands.erasure import Erasure, remove_all
from eventstore.commands.erasure_record import ErasureRecord
from eventstore.commands.receipt import RedactionReport
from eventstore.commands.redact import Redactor
from eventstore.commands.redaction_plan import Removal, contexts_in
from eventstore.commands.redaction_scopes import Scope
from eventstore.commands.sql import SQL
from eventstore.errors import ConflictError, InvalidInputError, TaskNotFoundError
from eventstore.ledger.bundle import Hex
from eventstore.ledger.local_files import atomic_write, disk_errors
from eventstore.log.log import Log
from eventstore.model.coverage import scope_in
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import from_text, to_text
from eventstore.model.drafts import Cause
from eventstore.model.events import Actor, Instant, Record
from eventstore.model.limits import check_name
from eventstore.model.saved_text import open_saved
from eventstore.store.connection import Connected

_KIND = "a2a-eventstore/redactions/v1"
_CANCELED = Cause("It had ended, and was redacted, after the backup that was restored")
_RESTORED = "Saved redactions were made again after a restore"
_MOST_LEFT = 1000


class _Heading(Record):
    kind: Literal["a2a-eventstore/redactions/v1"]
    log_id: Hex


class _Redacts(Record):
    scope: str
    through: StrictInt = Field(ge=0, lt=2**62)
    subject: Hex | None = None
    erases: Hex | None = None
    only: list[StrictInt] | None = None


class _Saved(Record):
    hash: Hex
    at: Instant
    owner: Hex
    context_id: str
    task_id: str | None
    redacts: _Redacts
    reason: str = Field(min_length=1)


class ReappliedRedactions(Record):
    saved: int
    """The redactions in the file."""
    redacted: RedactionReport
    hidden: int
    """Tasks that the backup had as open. Servers must not go on with what is redacted."""
    left: list[str]
    """Why some could not be made again."""


class Restoring(Connected):
    async def save_redactions(self, file: str | os.PathLike[str]) -> int:
        """Add all redactions to a file that has no content and no names. Gives how many are new."""
        log, file = await self._open(), Path(file)
        # It drops none that a restore has lost.
        earlier = _read(file, log) if file.exists() else iter(())
        known: set[str] = set()
        with atomic_write(file) as opened:
            opened.write(to_text(_Heading(kind=_KIND, log_id=log.id.hex()).to_json()) + "\n")
            for saved in earlier:
                known.add(saved.hash)
                opened.write(to_text(saved.to_json()) + "\n")
            before = len(known)
            async for saved in _on_record(log):
                if saved.hash not in known:
                    known.add(saved.hash)
                    opened.write(to_text(saved.to_json()) + "\n")
        return len(known) - before

    async def reapply_redactions(
        self, file: str | os.PathLike[str], *, actor: Actor | None = None, dry_run: bool = False
    ) -> ReappliedRedactions:
        """After a restore, remove again what the redactions in that file had removed."""
        log, origin, file = await self._open(), self._operator(actor), Path(file)
        # To its end first, so that a bad line stops it before anything has gone.
        count = sum(1 for _ in _read(file, log))
        record = ErasureRecord(log, origin.actor, _RESTORED, [Scope("restore")])
        redactor = Redactor(log, origin, None if dry_run else record)
        again = _Reapplier(redactor)
        erasures: dict[tuple[str, str], _Saved] = {}
        async with record.ending(redactor.tally):
            for saved in _read(file, log):
                await again.remove_content(saved)
                if saved.redacts.erases:
                    key = saved.owner, saved.redacts.erases
                    erasures[key] = max(erasures.get(key, saved), saved, key=lambda one: one.at)
            for saved in erasures.values():
                await again.erase_name(saved)
            if not dry_run:
                await doubt_segments(log)
            await redactor.clear_away([None])
            record.is_complete = not again.left
        return ReappliedRedactions(
            saved=count,
            redacted=redactor.tally.report(dry_run=dry_run),
            hidden=again.hidden,
            left=again.left[:_MOST_LEFT],
        )


async def _on_record(log: Log) -> AsyncIterator[_Saved]:
    after: tuple[object, ...] = (b"", "", 0)
    while rows := await log.bulk.db.rows(SQL["redactions"], after):
        for owner, context_id, sequence, task_id, digest, at, links, body in rows:
            reason = "Redacted"
            with suppress(*SHAPE_ERRORS):
                reason = from_text(body)["reason"]
            yield _Saved(
                hash=digest.hex(),
                at=at,
                owner=owner.hex(),
                context_id=context_id,
                task_id=task_id,
                redacts=_Redacts.model_validate(scope_in(links)),
                reason=reason,
            )
            after = owner, context_id, sequence


def _read(file: Path, log: Log) -> Iterator[_Saved]:
    number = 0
    try:
        with disk_errors(file), open_saved(file.open("rb")) as opened:
            lines = ((n, line) for n, line in enumerate(opened, start=1) if line.strip())
            number, first = next(lines, (1, ""))
            if _Heading.model_validate_json(first).log_id != log.id.hex():
                raise InvalidInputError(f"{file} has the redactions of another log.")
            for number, line in lines:  # noqa: B007
                saved = _Saved.model_validate_json(line)
                for name in (saved.context_id, saved.task_id or ""):
                    check_name("id", name)
                yield saved
    except (ValidationError, UnicodeError):
        raise InvalidInputError(
            f"{file}, line {max(number, 1)}: that is not what `eventstore redactions save` writes, "
            "which is lines of JSON."
        ) from None


class _Reapplier:
    """What was written after a redaction stays, even under a sequence number that it covered."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._log, self._origin = redactor.log, redactor.origin
        self.hidden = 0
        self.left: list[str] = []

    async def remove_content(self, saved: _Saved) -> None:
        owner, link = bytes.fromhex(saved.owner), saved.redacts.model_dump(exclude_none=True)
        wanted = {**vars(saved), "owner": owner, "scope": to_text(link)}
        rows = await self._log.bulk.db.records(SQL["still_covered"], wanted)
        if not rows:
            return
        [place] = rows
        if place["has_changed"]:
            self.left.append(
                f"Task {saved.task_id!r} of owner {place['owner_name']!r} has been written to "
                "since the restore, and can only go whole. Redact it with `eventstore redact`."
            )
            return
        link = {"scope": link["scope"], "through": place["through"]}
        if saved.task_id is None:
            link["only"] = place["sequences"]
        removal = Removal(saved.task_id, place["agent"], link, place["payloads"], place["bytes"])
        try:
            if not place["is_over"]:
                # Refused if it is held, before it is hidden.
                await Redactor(self._log, self._origin).remove(place, [removal], "", by_age=False)
                removal = await self._hide(saved, place["owner_name"], removal)
            await self._redactor.remove(place, [removal], saved.reason, by_age=False)
        except ConflictError as error:
            self.left.append(str(error))

    async def _hide(self, saved: _Saved, owner: str, removal: Removal) -> Removal:
        """How it had ended is lost, and a cancel would reach its children."""
        self.hidden += 1
        if self._redactor.record is None:
            return removal
        origin, task_id = replace(self._origin, owner=owner), saved.task_id or ""
        try:
            await hide_task(self._log, origin, task_id)
        except TaskNotFoundError:
            # It is only a request so far.
            await cancel_task(self._log, origin, task_id, _CANCELED)
        scope = Scope("task", bytes.fromhex(saved.owner), saved.context_id, (task_id,))
        [[task]] = [tasks async for tasks in contexts_in(self._log, scope)]
        link = removal.link | {"through": task["through"]}
        return removal._replace(link=link, payloads=task["payloads"], bytes=task["bytes"])

    async def erase_name(self, saved: _Saved) -> None:
        owner, name = bytes.fromhex(saved.owner), bytes.fromhex(saved.redacts.erases or "")
        wanted = {"owner": owner, "name": name, "at": saved.at}
        for (is_used_since,) in await self._log.bulk.db.rows(SQL["unerased_name"], wanted):
            if is_used_since:
                self.left.append(
                    f"The name with the digest {name.hex()} has been written under since it was "
                    "erased, so it stays. Erase it again with `eventstore redact`."
                )
            elif self._redactor.record is None:
                self._redactor.tally.by_owner[owner]["names"] += 1
            else:
                subject = None if name == owner else name
                scope = Scope(saved.redacts.scope, owner, subject=subject, erases=name)
                # Delegated work that went with it has saved redactions of its own.
                terms = Erasure(saved.reason, dry_run=False, is_attempt=False, with_delegated=False)
                no_work = DelegatedWork([], [], [], is_spared=True)
                try:
                    await Redactor(self._log, self._origin).sweep(scope, saved.reason)
                    await remove_all(self._redactor, [scope], terms, no_work)
                except ConflictError as error:
                    self.left.append(str(error))
