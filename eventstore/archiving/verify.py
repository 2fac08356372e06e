"""Verifying the archive: its files against the ledger, and what Postgres has kept against them.

`ledger.verify` goes through the same events by position, and holds them to the checkpoints.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import aclosing
from datetime import datetime
from functools import partial
from typing import Any

from eventstore.archiving.copies import SegmentCopy, downloaded
from eventstore.archiving.listing import unknown_large_files, unknown_segments
from eventstore.archiving.sql import SQL
from eventstore.archiving.verify_moves import MoveVerifier
from eventstore.archiving.write import facts_of, stored_rows
from eventstore.capacity.offload import in_thread
from eventstore.errors import RecordDamagedError
from eventstore.ledger import checks
from eventstore.ledger.checks import BadEventError
from eventstore.ledger.leftovers import outlasting_erasures
from eventstore.log.archive.archive import Archive, context_of, coverage_of, is_redacted
from eventstore.log.archive.segment import KINDS, Archived, Segment, SegmentDamagedError
from eventstore.log.archive.segment_reader import SegmentReader
from eventstore.model.document import Document
from eventstore.model.lifecycle import TERMINAL

Report = Callable[[RecordDamagedError], None]

_MOST_UNKNOWN = 100
_MOST_LEFTOVERS = 20
_ALL_BYTES = 2**62


class ArchiveVerifier:
    def __init__(self, archive: Archive, report: Report) -> None:
        self._archive = archive
        self._db = archive.db
        self._report = report
        self._moves = MoveVerifier(archive.db, report)
        self._recorded: dict[str, list[Document]] = defaultdict(list)
        """The ledger's facts, by segment."""
        self._last_act = 0
        self._open: dict[tuple[bytes, str], tuple[int, str | None]] = {}
        """The last version and state of each task that has not ended."""
        self._is_whole = True
        """Whether every segment so far could be read."""
        self._contexts = 0
        self._unerased: dict[Segment, tuple[int, Archived]] = {}
        """For each segment, a row whose payload is redacted, and is there."""

    async def run(self) -> None:
        [(moves, contexts)] = await self._db.rows(SQL["counts"])
        await self._read_acts()
        on_record = set(self._recorded)
        segments = list(map(Segment._make, await self._db.rows(SQL["segments"])))
        for segment in segments:
            try:
                async with downloaded(self._archive, segment) as copy:
                    await self._check_hashes(copy)
                    await self._check_events(copy)
            except SegmentDamagedError as error:
                self._is_whole = False
                self._report(error)
        for name in sorted(on_record - {segment.name for segment in segments}):
            self._is_whole = False
            self._report(
                RecordDamagedError(f"The archive's segment {name} is missing from the database.")
            )
        if self._is_whole and (self._moves.checked < moves or self._contexts < contexts):
            self._report(
                RecordDamagedError("The database lists events in the archive that no file has.")
            )
        for location in dict.fromkeys(segment.location for segment in segments):
            await self._check_listing(location)

    async def leftovers(self) -> list[BadEventError]:
        """After `run`: payloads that were redacted, and are in the files all the same."""

        async def look() -> list[BadEventError]:
            found: list[BadEventError] = []
            for segment, (row, event) in list(self._unerased.items()):
                if not await self._has_payload(segment, row):
                    del self._unerased[segment]
                    continue
                found.append(BadEventError(event.envelope, event.position, _unerased(segment)))
                if len(found) == _MOST_LEFTOVERS:
                    break
            return found

        return await outlasting_erasures(self._db, look) if self._unerased else []

    async def _has_payload(self, segment: Segment, row: int) -> bool:
        reader = SegmentReader(self._archive.places[segment.location], segment, self._db.work)
        try:
            async with aclosing(reader.rows(range(row, row + 1), payloads=True)) as pages:
                [event] = await anext(pages)
        except SegmentDamagedError:
            return True
        return event.body is not None or event.idempotency_key is not None

    async def _read_acts(self) -> None:
        for self._last_act, facts in await self._db.rows(SQL["recorded"], [self._last_act]):  # noqa: B020
            self._recorded[facts.get("segment")].append(facts)

    async def _check_hashes(self, copy: SegmentCopy) -> None:
        """Any payload file on record passes here. An older one fails for its redacted content."""
        await self._read_acts()
        for kind in KINDS:
            facts = facts_of(copy.segment, {kind: copy.sha256[kind]}).items()
            if not any(facts <= one.items() for one in self._recorded[copy.segment.name]):
                self._report(copy.segment.damaged(kind, "is not the one that the ledger has"))

    async def _check_events(self, copy: SegmentCopy) -> None:
        row, time = 0, None
        async for events in copy.groups():
            rows = range(row, row + len(events))
            # Before the moves, which then account for every row that has left.
            stored = await stored_rows(self._archive, copy.segment, rows, _ALL_BYTES)
            kept = await self._moves.check(events)
            check = partial(self._check_group, copy, rows, events, stored, kept, time)
            time, problems, gone = await in_thread(self._db.work, check)
            redactions = await coverage_of(self._db, set(map(context_of, gone)))
            problems += [
                (e, checks.PAYLOAD_MISSING) for e in gone if not is_redacted(e, redactions)
            ]
            for event, problem in problems:
                self._report(BadEventError(event.envelope, event.position, problem))
            row = rows.stop
        self._contexts += len(copy.spans)

    def _check_group(
        self,
        copy: SegmentCopy,
        rows: range,
        events: list[Archived],
        stored: list[Any],
        kept: list[tuple[bool, bool]],
        time: datetime | None,
    ) -> tuple[datetime | None, list[tuple[Archived, str]], list[Archived]]:
        """Gives the last time, the problems, and those whose payload Postgres should have."""
        by_row = {row: fields for row, _, *fields in stored}
        problems, gone = [], []
        for row, event, (has_envelope, has_payload) in zip(rows, events, kept, strict=True):
            span, claim = copy.spans[context_of(event)], is_redacted(event, copy.redactions)
            time = span.previous_time if row == span.first_row else time
            problem = self._order_problem(event, time)
            time = event.envelope.recorded_at
            if claim and (event.body is not None or event.idempotency_key is not None):
                self._unerased.setdefault(copy.segment, (row, event))
            if row in by_row:
                own, salt, body, _, is_filed, *envelope = by_row[row]
                if (own, *envelope) != (event.hash, *event.envelope):
                    problem = "the database and the archive have different envelopes for it"
                elif body is None:
                    gone += [event] * (has_payload and not claim and event.body is not None)
                elif claim:
                    problem = checks.payload_restored(claim)
                elif not is_filed:
                    problem = "its payload is filed under another version, or with other files"
                else:
                    problem = problem or checks.payload_problem(event.envelope, salt, body)
            elif has_envelope:
                problem = "it is missing from the database, and is not one that may leave it"
            problems += [(event, problem)] if problem else []
        return time, problems, gone

    def _order_problem(self, event: Archived, time: datetime | None) -> str | None:
        envelope, before = event.envelope, None
        if envelope.version is not None:
            key = envelope.owner, envelope.task_id or ""
            version, before = self._open.pop(key, (None, None if self._is_whole else ""))
            before = before if version in (None, envelope.version - 1) else None
            if envelope.state not in TERMINAL:
                self._open[key] = envelope.version, envelope.state
        return checks.order_problem(envelope, time, before)

    async def _check_listing(self, location: str) -> None:
        unknown = await unknown_segments(self._archive, location)
        unknown += await unknown_large_files(self._archive, location)
        for name in unknown[:_MOST_UNKNOWN]:
            self._report(
                RecordDamagedError(
                    f"The database does not know {location}/{name}, so no erasure reaches it. "
                    "After a restore, move it out of the archive."
                )
            )


def _unerased(segment: Segment) -> str:
    return (
        f"its payload was redacted, and is in {segment.location}/{segment.file('payloads')}. That "
        "file was put back, or the erasure was interrupted. To finish it, run `eventstore "
        "redactions save FILE` and then `eventstore redactions apply FILE`"
    )
