"""Verifying a whole database, a page at a time. Every hash is computed here, not by Postgres."""

from datetime import timedelta

from eventstore.errors import RecordDamagedError
from eventstore.ledger import entries, merkle
from eventstore.ledger.checks import BadEventError
from eventstore.ledger.report import Findings
from eventstore.ledger.sql import SQL
from eventstore.ledger.trust import Kept, SignedTimes
from eventstore.ledger.verify_contents import ContentVerifier
from eventstore.log import read_ledger
from eventstore.log.archive.segment import SegmentDamagedError
from eventstore.log.log import Log
from eventstore.log.read_ledger import Entry
from eventstore.model.chain import TILE_LEVEL, Envelope
from eventstore.projections.rebuild import Progress
from eventstore.search.check import rebuild_views


class Verifier:
    def __init__(self, log: Log, kept: list[Kept], tolerance: timedelta) -> None:
        self._log = log
        self._db = log.db
        self._log_id = log.id
        self._due = [one for one in reversed(kept) if one.problem is None]
        self._position = 0
        self._tree: merkle.Frontier | None = merkle.Frontier()
        """None after a gap, past which no root can be computed."""
        self._is_stored_tree_wrong = False
        self._damaged_files: set[str] = set()
        self.events = 0
        self.times = SignedTimes(kept, tolerance)
        self.contents = ContentVerifier(log, kept[-1].checkpoint.size if kept else None)
        self.findings = Findings()
        for one in kept:
            if one.problem:
                self.findings.add(RecordDamagedError(one.problem))

    def report(self, error: RecordDamagedError) -> None:
        # A file of the archive is read twice: by position, and for its own checks.
        if isinstance(error, SegmentDamagedError):
            if str(error) in self._damaged_files:
                return
            self._damaged_files.add(str(error))
        self.findings.add(error, self.contents.owner_in(error))

    async def run(self, progress: Progress) -> None:
        await self._log.sealer.drain()
        [(self._log_id,)] = await self._db.rows(SQL["log_id"])
        for name, digests in await self._db.rows(SQL["doubled_names"]):
            self.contents.reported_names.update(digests)
            self.report(RecordDamagedError(f"The name {name!r} has two digests in one scope."))
        self._check_checkpoints()
        # Writers add events meanwhile. A second pass leaves few enough to take in one piece.
        for _ in range(2):
            size = await read_ledger.ledger_size(self._db)
            await self._check_up_to(size, progress)
        await self._check_page(await read_ledger.the_rest(self._log.archive, self._position))
        progress(self.events, self.events)
        if self._due:
            self._report_checkpoints(
                f"The log has {self._position:,} events, and the checkpoint is of "
                f"{self._due[-1].checkpoint.size:,}: events were removed, or it is another log's."
            )
        await self.contents.check_late_redactions(self._read_on, self.report)

    async def _check_up_to(self, size: int, progress: Progress) -> None:
        while True:
            try:
                async for page in read_ledger.pages_by_position(
                    self._log.archive, self._position, size, payloads=True
                ):
                    await self._check_page(page)
                    progress(self.events, size)
                return
            except SegmentDamagedError as error:
                self.report(error)
                self._position, self._tree = error.end_position, None

    async def _read_on(self) -> list[Entry]:
        page = await read_ledger.the_rest(self._log.archive, self._position)
        for entry in page:
            self._follow(entry)
        return page

    async def _check_page(self, page: list[Entry]) -> None:
        await self.contents.load(page)
        start, computed = self._position, {}
        for entry in page:
            is_linked, completed = self._follow(entry)
            for level in range(TILE_LEVEL, len(completed)):
                computed[level, (entry.position or 0) >> level] = completed[level]
            if entry.hash is not None:
                self.events += 1
                await self._check_content(entry, is_linked=is_linked)
            self._check_checkpoints()
        if self._tree is None or self._is_stored_tree_wrong:
            return
        stored = await self._db.rows(SQL["nodes"], {"start": start, "end": self._position})
        if any(node != computed[level, index] for level, index, node in stored):
            self._is_stored_tree_wrong = True
            self.report(
                RecordDamagedError(
                    "The stored tree does not match the events up to position "
                    f"{self._position - 1:,}."
                )
            )

    def _follow(self, entry: Entry) -> tuple[bool, list[bytes]]:
        """Whether the event is sound in its chain, and the subtrees that it completes."""
        if entry.position is not None and entry.position != self._position:
            self._tree = None
            if entry.position > self._position:
                self.report(entries.missing_position(self._position))
        problem = entries.link_problem(entry, self._log_id)
        if problem:
            self.report(BadEventError(entry.envelope, entry.position, problem))
        if entry.position is None:
            return not problem, []
        self._position = entry.position + 1
        if entry.hash is None or self._tree is None:
            self._tree = None
            return not problem, []
        return not problem, self._tree.add(merkle.leaf_hash(entry.hash))

    async def _check_content(self, entry: Entry, *, is_linked: bool) -> None:
        """An event is reported once, with the first thing that is wrong with it."""
        try:
            await self.contents.check(entry)
            if problem := self.times.problem(entry.position, entry.envelope.recorded_at):
                raise BadEventError(entry.envelope, entry.position, problem)
        except BadEventError as error:
            if is_linked:
                self.report(error)

    def _check_checkpoints(self) -> None:
        while self._due and (checkpoint := self._due[-1].checkpoint).size <= self._position:
            if self._tree is not None and checkpoint.root == self._tree.root():
                self._due.pop()
            else:
                self._report_checkpoints(
                    f"The log's first {checkpoint.size:,} events are not those of the checkpoint: "
                    "they were rewritten, or it is another log's.",
                    series_only=True,
                )

    def _report_checkpoints(self, message: str, *, series_only: bool = False) -> None:
        """A watcher's later checkpoints extend the one that failed, so they would say no more."""
        self.report(RecordDamagedError(message))
        failed = self._due.pop()
        if not series_only:
            self._due.clear()
        elif failed.seen_at and failed.folder:
            self._due = [one for one in self._due if one.folder != failed.folder]


async def table_problems(log: Log) -> list[RecordDamagedError]:
    found: list[RecordDamagedError] = []
    for problem, owner, context_id, sequence, task_id in await log.db.rows(SQL["strays"]):
        place = {"owner": owner, "context_id": context_id, "sequence": sequence}
        event = Envelope._make([None] * len(Envelope._fields))._replace(task_id=task_id, **place)
        found.append(BadEventError(event, None, problem))
    report = await rebuild_views(log.archive, check=True, progress=None)
    rows = [
        (f"task {drift.task_id!r}" if drift.task_id else f"context {drift.context_id!r}")
        + f" is {drift.problem}"
        for drift in report.examples
    ]
    if more := report.drifted - len(rows):
        rows.append(f"{more:,} more rows differ")
    return found + [
        RecordDamagedError(
            f"The projections do not match the events: {row}. Either one was damaged, which "
            "`eventstore rebuild` repairs, or events were removed."
        )
        for row in rows
    ]
