"""Verifying a whole database, a page at a time. Every hash is computed here, not by Postgres."""

import asyncio
from collections.abc import Sequence

from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.ledger import entries, merkle, verify_chain
from eventstore.ledger.checks import BadEventError
from eventstore.ledger.entries import TILE_LEVEL, Entry
from eventstore.ledger.report import Verification, problem_of
from eventstore.ledger.signed_notes import Checkpoint, VerifierKey, normalize_saved
from eventstore.ledger.sql import SQL
from eventstore.ledger.verify_contents import ContentVerifier
from eventstore.log.log import Log
from eventstore.model.chain import Envelope
from eventstore.projections.rebuild import Progress, rebuild


async def verify(
    log: Log, notes: Sequence[str | bytes], public_key: str | None, progress: Progress | None
) -> Verification:
    key = VerifierKey.parse(public_key) if public_key is not None else None
    if key is not None and not notes:
        raise InvalidInputError("A public key verifies a checkpoint. Give one with it.")
    signed = [_parse(note) for note in notes]
    verifier = _Verifier(log, [checkpoint for checkpoint, _ in signed])
    problem = None
    try:
        for checkpoint, note in signed:
            if key is not None and not checkpoint.is_from(key, note):
                raise RecordDamagedError(
                    f"The checkpoint of {checkpoint.size:,} events is not signed by that key."
                )
        await verifier.run(progress or (lambda *_: None))
    except RecordDamagedError as error:
        problem = problem_of(error, verifier.contents.owner_in(error))
    return Verification(
        ok=problem is None,
        problem=problem,
        authentic=problem is None and key is not None,
        events=verifier.events,
        files=len(verifier.contents.files),
        checkpoint_size=verifier.latest,
        redactions=list(verifier.contents.redactions.values()),
        leftovers=[] if problem else await verifier.contents.leftovers(),
    )


def _parse(saved: str | bytes) -> tuple[Checkpoint, str]:
    try:
        note = normalize_saved(saved.encode(errors="replace") if isinstance(saved, str) else saved)
        return Checkpoint.parse(note), note
    except InvalidInputError as error:
        raise InvalidInputError(f"The checkpoint cannot be read: {error}.") from None


class _Verifier:
    def __init__(self, log: Log, checkpoints: list[Checkpoint]) -> None:
        self._log = log
        self._db = log.db
        self._log_id = log.id
        self._due = sorted(checkpoints, key=lambda checkpoint: checkpoint.size, reverse=True)
        self._tree = merkle.Frontier()
        self.latest = self._due[0].size if self._due else None
        self.events = 0
        self.contents = ContentVerifier(log, self.latest)

    async def run(self, progress: Progress) -> None:
        # Postgres checks the tables while we hash the events. A bad event is reported first.
        table_checks = asyncio.create_task(self._check_tables())
        try:
            await self._check_events(progress)
            await table_checks
        finally:
            table_checks.cancel()
            await asyncio.gather(table_checks, return_exceptions=True)

    async def _check_tables(self) -> None:
        await self._check_for_strays()
        await self._check_views()

    async def _check_events(self, progress: Progress) -> None:
        await self._log.sealer.drain()
        [(self._log_id,)] = await self._db.rows(SQL["log_id"])
        self._check_checkpoints()
        # Writers add events meanwhile. A second pass leaves few enough to take in one piece.
        for _ in range(2):
            size = await entries.ledger_size(self._db)
            pages = entries.pages_by_position(self._db, self._tree.size, size, payloads=True)
            async for page in pages:
                await self._check_page(page)
                progress(self.events, size)
        await self._check_page(await entries.the_rest(self._db, self._tree.size))
        progress(self.events, self.events)
        if self._due:
            raise RecordDamagedError(
                f"The log has {self._tree.size:,} events, and the checkpoint is of "
                f"{self._due[-1].size:,}: events were removed, or it is another log's."
            )
        await self.contents.check_late_redactions(self._read_on)

    async def _read_on(self) -> list[Entry]:
        page = await entries.the_rest(self._db, self._tree.size)
        for entry in page:
            if entry.position is None:
                verify_chain.check_link(entry, self._log_id)
            else:
                verify_chain.add_leaf(self._tree, entry, self._log_id)
        return page

    async def _check_page(self, page: list[Entry]) -> None:
        await self.contents.load(page)
        start, computed = self._tree.size, {}
        for entry in page:
            if entry.position is None:
                verify_chain.check_link(entry, self._log_id)
            else:
                completed = verify_chain.add_leaf(self._tree, entry, self._log_id)
                for level in range(TILE_LEVEL, len(completed)):
                    computed[level, entry.position >> level] = completed[level]
            self.events += 1
            await self.contents.check(entry)
            self._check_checkpoints()
        stored = await self._db.rows(SQL["nodes"], {"start": start, "end": self._tree.size})
        if {(level, index): node for level, index, node in stored} != computed:
            raise RecordDamagedError(
                f"The stored tree does not match the events up to position {self._tree.size - 1:,}."
            )

    def _check_checkpoints(self) -> None:
        while self._due and self._due[-1].size == self._tree.size:
            if self._due.pop().root != self._tree.root():
                raise RecordDamagedError(
                    f"The log's first {self._tree.size:,} events are not those of the checkpoint: "
                    "they were rewritten, or it is another log's."
                )

    async def _check_for_strays(self) -> None:
        for problem, owner, context_id, sequence, task_id in await self._db.rows(SQL["strays"]):
            place = {"owner": owner, "context_id": context_id, "sequence": sequence}
            event = Envelope._make([None] * len(Envelope._fields))._replace(
                task_id=task_id, **place
            )
            raise BadEventError(event, None, problem)

    async def _check_views(self) -> None:
        report = await rebuild(self._db, check=True, progress=None)
        for drift in report.examples:
            row = f"task {drift.task_id!r}" if drift.task_id else f"context {drift.context_id!r}"
            raise RecordDamagedError(
                f"The projections do not match the events: {row} is {drift.problem}. Either "
                "one was damaged, which `eventstore rebuild` repairs, or events were removed."
            )
