"""Exporting the whole history of an owner or a subject."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

from eventstore.errors import AmbiguousSubjectError, InvalidInputError, NotFoundError
from eventstore.ledger import history, merkle
from eventstore.ledger.export_bundle import Export, despite_redactions
from eventstore.ledger.history import Listed, Statement, bundle_name, text_hash, whose
from eventstore.ledger.history_index import ContextEntry, heading
from eventstore.ledger.history_scan import Delegated, HistoryScan
from eventstore.ledger.keys import read_key
from eventstore.ledger.local_files import atomic_folder, sync_files
from eventstore.ledger.report import ConsistencyProof, Findings, HistoryVerification
from eventstore.ledger.signed_notes import MAX_NOTE_BYTES, encode
from eventstore.ledger.signer import sign_checkpoint
from eventstore.ledger.sql import SQL
from eventstore.ledger.write_bundle import BundleWriter
from eventstore.log.log import Log
from eventstore.model.document import to_text
from eventstore.model.events import EventType
from eventstore.model.limits import check_id, check_name
from eventstore.postgres.database import Database


async def export_history(
    log: Log,
    owner: str | None,
    subject: str | None,
    terms: Export,
    find_delegated: Callable[[Database], Awaitable[Delegated]],
    *,
    all_owners: bool,
) -> HistoryVerification:
    """The folder appears whole, or not at all."""
    if owner is None and subject is None:
        raise InvalidInputError("Name the owner or the subject whose history it is to be.")
    names = [] if owner is None else [check_name("owner", owner)]
    names += [] if subject is None else [check_id("subject", subject)]
    # A name that was mistyped is not worth a pass over the log.
    for name in names:
        if not await log.db.rows(SQL["has_name"], [name]):
            raise _nothing(owner, subject)
    await terms.check(log)

    async def attempt(source: Log) -> HistoryVerification | None:
        note = await sign_checkpoint(source, terms.key_file, terms.progress)
        delegated = await find_delegated(source.db)
        if await source.db.rows(
            SQL["unsealed_redactions"], {"owner": None if delegated else owner}
        ):
            return None
        writer = BundleWriter(source, read_key(terms.key_file), note)
        with atomic_folder(terms.output) as folder, _scratch() as scratch:
            scan = HistoryScan(source, owner, subject, delegated, scratch)
            await scan.run(writer.checkpoint, terms.progress or (lambda *_: None))
            if not scan.count():
                raise _nothing(owner, subject)
            if subject is not None and len(scan.owners) > 1 and not all_owners:
                raise AmbiguousSubjectError(subject, list(scan.owners))
            found = await _Folder(folder, writer, scan, owner, subject).write(terms)
            await asyncio.to_thread(sync_files, folder)
            for of, person in scan.digests.items():
                theirs = None if person == of else person
                facts = {"owner": of, "subject": theirs, "checkpointSize": found.checkpoint_size}
                await terms.record(log, EventType.EXPORT_HISTORY, facts)
            for head, selection in scan.heads():
                if selection and selection.subject is None:
                    place = {"owner": head.owner, "contextId": head.context_id}
                    size = {"checkpointSize": found.checkpoint_size}
                    await terms.record(
                        log, EventType.EXPORT_CONTEXT, place | size | selection.facts()
                    )
        return found

    return await despite_redactions(log, "that history", attempt, is_long=True)


def _nothing(owner: str | None, subject: str | None) -> NotFoundError:
    return NotFoundError(f"There is no history of {whose(owner, subject)}.")


@contextmanager
def _scratch() -> Iterator[sqlite3.Connection]:
    try:
        # Without a name, SQLite makes a private file once its small cache is full.
        with closing(sqlite3.connect("")) as scratch:
            yield scratch
    except sqlite3.OperationalError as error:
        raise InvalidInputError(f"Cannot write temporary files (TMPDIR): {error}.") from None


class _Folder:
    def __init__(
        self,
        path: Path,
        writer: BundleWriter,
        scan: HistoryScan,
        owner: str | None,
        subject: str | None,
    ) -> None:
        self._path = path
        self._writer = writer
        self._scan = scan
        self._whose = owner, subject
        self._totals = {"contexts": scan.count(), "events": 0, "files": 0, "redactions": 0}

    async def write(self, terms: Export) -> HistoryVerification:
        key, checkpoint = self._writer.key, self._writer.checkpoint
        signed_at = key.verifier.cosigned_at(self._writer.note) or datetime.now(UTC)
        count = self._totals["contexts"]
        with self._file(history.INDEX) as index, self._file(history.CONTEXTS) as listing:
            index.write(
                heading(whose(*self._whose), count, checkpoint.size, signed_at, str(key.verifier))
            )
            await self._write_bundles(index, listing, terms)
        await self._write_proofs()
        hashes = map(self._hash, (history.CONTEXTS, history.INDEX))
        statement = Statement(checkpoint, *self._whose, self._scan.digests, count, *hashes)
        notes = {
            history.STATEMENT: key.sign(statement.text()),
            history.CHECKPOINT: self._writer.note,
        }
        if len(notes[history.STATEMENT]) > MAX_NOTE_BYTES:
            raise InvalidInputError("Over 14,000 owners have a subject of that name. Name one.")
        for name, note in notes.items():
            with self._file(name) as file:
                file.write(note)
        return HistoryVerification(
            **Findings().verdict(is_signed=True),
            owner=statement.owner,
            subject=statement.subject,
            checkpoint_size=checkpoint.size,
            checkpoint_at=signed_at,
            owners=len(statement.digests),
            extends=None,
            **self._totals,
        )

    async def _write_bundles(self, index: TextIO, listing: TextIO, terms: Export) -> None:
        count = self._totals["contexts"]
        owners = self._scan.owner_names
        for number, (head, selection) in enumerate(self._scan.heads(), start=1):
            name, entry = bundle_name(number, count, head.context_id), ContextEntry()
            with self._file(name) as file:
                found = await self._writer.write(file, head, selection, entry.add)
            place = head.owner.hex(), head.context_id, head.sequence, head.hash.hex()
            listing.write(Listed(*place, entry.payloads, name).line())
            index.write(entry.text(head.context_id, owners[head.owner], name))
            self._totals["events"] += found.events
            self._totals["files"] += found.files
            self._totals["redactions"] += len(found.redactions)
            if terms.progress:
                terms.progress(number, count)

    async def _write_proofs(self) -> None:
        """That the checkpoint extends each of those that an auditor may have kept."""
        size = self._writer.checkpoint.size
        with self._file(history.CONSISTENCY) as file:
            for (old,) in await self._writer.log.bulk.db.rows(SQL["handed_out"], [size]):
                hashes = await self._writer.tree.hashes(merkle.consistency_spans(old, size))
                proof = ConsistencyProof(old_size=old, new_size=size, hashes=[*map(encode, hashes)])
                file.write(to_text(proof.to_json()) + "\n")

    def _file(self, name: str) -> TextIO:
        return (self._path / name).open("x", encoding="utf-8", newline="\n")

    def _hash(self, name: str) -> bytes:
        with (self._path / name).open("rb") as file:
            return text_hash(file)
