"""Verifying a whole database, a page at a time. Every hash is computed here, not by Postgres."""

import json
from collections.abc import Sequence

from cachetools import LRUCache

from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.ledger import checks, entries, merkle, walk
from eventstore.ledger.checks import BadEventError, Claim, Coverage, Name
from eventstore.ledger.entries import TILE_LEVEL, Entry
from eventstore.ledger.notes import Checkpoint, VerifierKey, as_written
from eventstore.ledger.report import RedactionSeen, Verification, problem_of, redaction_seen
from eventstore.ledger.sql import SQL
from eventstore.log.log import Log
from eventstore.model.chain import Envelope
from eventstore.model.events import EventType
from eventstore.projections.rebuild import Progress, rebuild

Place = tuple[bytes, str, Claim]


async def verify(
    log: Log, notes: Sequence[str | bytes], public_key: str | None, progress: Progress | None
) -> Verification:
    key = VerifierKey.parse(public_key) if public_key is not None else None
    if key is not None and not notes:
        raise InvalidInputError("A public key verifies a checkpoint. Give one with it.")
    signed = [_parse(note) for note in notes]
    audit = _Audit(log, [checkpoint for checkpoint, _ in signed])
    problem = None
    try:
        for checkpoint, note in signed:
            if key is not None and not checkpoint.is_from(key, note):
                raise RecordDamagedError(
                    f"The checkpoint of {checkpoint.size:,} events is not signed by that key."
                )
        await audit.run(progress or (lambda *_: None))
    except RecordDamagedError as error:
        problem = problem_of(error, audit.owner_in(error))
    return Verification(
        ok=problem is None,
        problem=problem,
        authentic=problem is None and key is not None,
        events=audit.events,
        files=len(audit.files),
        checkpoint_size=audit.latest,
        redactions=list(audit.redactions.values()),
    )


def _parse(saved: str | bytes) -> tuple[Checkpoint, str]:
    try:
        note = as_written(saved.encode(errors="replace") if isinstance(saved, str) else saved)
        return Checkpoint.parse(note), note
    except InvalidInputError as error:
        raise InvalidInputError(f"The checkpoint cannot be read: {error}.") from None


class _Audit:
    def __init__(self, log: Log, checkpoints: list[Checkpoint]) -> None:
        self._log = log
        self._pool = log.pool
        self._log_id = log.id
        self._due = sorted(checkpoints, key=lambda checkpoint: checkpoint.size, reverse=True)
        self._tree = merkle.Frontier()
        self._names: dict[bytes, Name] = {}
        self._wrong_names: set[bytes] = set()
        self._owners: set[bytes] = set()
        self._coverage: LRUCache[tuple[bytes, str], Coverage] = LRUCache(1024)
        self.latest = self._due[0].size if self._due else None
        self._unsealed = 0
        self._relied_on: dict[Place, Envelope] = {}
        self.files: set[tuple[str, str]] = set()
        self.redactions: dict[Place, RedactionSeen] = {}

    @property
    def events(self) -> int:
        return self._tree.size + self._unsealed

    def owner_in(self, error: Exception) -> str | None:
        found = isinstance(error, BadEventError) and self._names.get(error.envelope.owner)
        return found.name if found else None

    async def run(self, progress: Progress) -> None:
        await self._log.sealer.drain()
        [(self._log_id,)] = await self._pool.rows(SQL["log_id"])
        self._check_checkpoints()
        # Writers add events meanwhile. A second lap leaves few enough to take in one piece.
        for _ in range(2):
            size = await entries.ledger_size(self._pool)
            pages = entries.pages_by_position(self._pool, self._tree.size, size, payloads=True)
            async for page in pages:
                await self._check_page(page)
                progress(self.events, size)
        # A redaction that is made just now may have been relied on before its turn came.
        for _ in range(3):
            self._unsealed = 0
            await self._check_page(await entries.the_rest(self._pool, self._tree.size))
            if self._relied_on.keys() <= self.redactions.keys():
                break
        for place in self._relied_on.keys() - self.redactions.keys():
            problem = "part of it is gone, by a redaction that is not in the log"
            raise BadEventError(self._relied_on[place], None, problem)
        progress(self.events, self.events)
        if self._due:
            raise RecordDamagedError(
                f"The log has {self._tree.size:,} events, and the checkpoint is of "
                f"{self._due[-1].size:,}: events were removed, or it is another log's."
            )
        await self._check_for_strays()
        await self._check_views()

    async def _check_page(self, page: list[Entry]) -> None:
        await self._load_names(page)
        start, computed = self._tree.size, {}
        for entry in page:
            if entry.position is None:
                walk.check_link(entry, self._log_id)
                self._unsealed += 1
            else:
                completed = walk.add_leaf(self._tree, entry, self._log_id)
                for level in range(TILE_LEVEL, len(completed)):
                    computed[level, entry.position >> level] = completed[level]
            if problem := await self._content_problem(entry):
                raise BadEventError(entry.envelope, entry.position, problem)
            if entry.envelope.type == EventType.REDACTION:
                self._note_redaction(entry)
            self._check_checkpoints()
        stored = await self._pool.rows(SQL["nodes"], {"start": start, "end": self._tree.size})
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

    async def _load_names(self, page: list[Entry]) -> None:
        digests = {digest for entry in page for _, digest in checks.names_in(entry.envelope)}
        rows = await self._pool.rows(SQL["names"], [list(digests)])
        self._names = {digest: Name(salt, name) for digest, salt, name, _ in rows}
        self._wrong_names = digests - self._names.keys()
        self._wrong_names |= {
            d for d, salt, name, _ in rows if not checks.is_true_name(d, Name(salt, name))
        }
        self._owners = {digest for digest, _, _, scope in rows if not scope}

    async def _content_problem(self, entry: Entry) -> str | None:
        event = entry.envelope
        if problem := checks.order_problem(event, entry.previous_time, entry.state_before):
            return problem
        for what, digest in checks.names_in(event):
            if digest in self._wrong_names or event.owner not in self._owners:
                return f"the name of its {what} is missing or was changed"
            if self._names[digest].salt is None and not await self._is_covered(event, digest):
                return f"the name of its {what} was erased, and no redaction says so"
        if entry.body is None:
            if await self._is_covered(event, None):
                return None
            return "its payload is missing, and no redaction says so"
        if entry.payload_version != event.version:
            return "its payload is filed under another version"
        if [file.hex() for file in entry.payload_files or ()] != json.loads(event.files or "[]"):
            return "its payload is filed with other files"
        if problem := checks.payload_problem(event, entry.salt, entry.body):
            return problem
        return await self._file_problem(entry) if event.files else None

    async def _file_problem(self, entry: Entry) -> str | None:
        event = entry.envelope
        for file in checks.files_in(event, entry.body):
            if (file["id"], file["sha256"]) in self.files:
                continue
            try:
                await self._log.files.read(file)
            except RecordDamagedError as error:
                # Unless it was redacted since this page was read.
                place = event.task_id, event.context_id, event.owner, event.sequence
                if await self._pool.rows(SQL["has_payload"], place):
                    return str(error).replace("File", "its file", 1).rstrip(".")
                if not await self._is_covered(event, None):
                    return "its payload is missing, and no redaction says so"
            self.files.add((file["id"], file["sha256"]))
        return None

    async def _is_covered(self, event: Envelope, name: bytes | None) -> bool:
        """The redaction that this relies on must itself turn up in the walk, and pass."""

        def find(coverage: Coverage) -> Claim | None:
            return coverage.of_name(event, name) if name else coverage.of_payload(event)

        key = event.owner, event.context_id
        claim = find(self._coverage[key]) if key in self._coverage else None
        if claim is None:
            rows = await self._pool.rows(SQL["redactions"], key)
            self._coverage[key] = Coverage(map(Claim._make, rows))
            claim = find(self._coverage[key])
        if claim is not None:
            self._relied_on.setdefault((*key, claim), event)
        return claim is not None

    def _note_redaction(self, entry: Entry) -> None:
        event = entry.envelope
        is_later = None
        if self.latest is not None:
            is_later = entry.position is None or entry.position >= self.latest
        actor = self._names[event.actor].name if event.actor else ""
        owner = self._names[event.owner].name
        place = event.owner, event.context_id, Claim(event.sequence, event.task_id, event.links)
        self.redactions[place] = redaction_seen(event, entry.body, owner, actor, is_later)

    async def _check_for_strays(self) -> None:
        for problem, owner, context_id, sequence, task_id in await self._pool.rows(SQL["strays"]):
            place = {"owner": owner, "context_id": context_id, "sequence": sequence}
            event = Envelope._make([None] * len(Envelope._fields))._replace(
                task_id=task_id, **place
            )
            raise BadEventError(event, None, problem)

    async def _check_views(self) -> None:
        report = await rebuild(self._pool, check=True, progress=None)
        for drift in report.examples:
            row = f"task {drift.task_id!r}" if drift.task_id else f"context {drift.context_id!r}"
            raise RecordDamagedError(
                f"The views do not match the events: {row} is {drift.problem}. Either a view was "
                "damaged, which `eventstore rebuild` repairs, or events were removed."
            )
