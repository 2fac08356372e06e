"""Checking what an event's envelope points to in a database: its names, payload and files."""

import json

from cachetools import LRUCache

from eventstore.errors import RecordDamagedError
from eventstore.ledger import checks
from eventstore.ledger.checks import BadEventError, Claim, Coverage, Name
from eventstore.ledger.entries import Entry
from eventstore.ledger.report import RedactionSeen, redaction_seen
from eventstore.ledger.sql import SQL
from eventstore.log.log import Log
from eventstore.model.chain import Envelope
from eventstore.model.events import EventType

Place = tuple[bytes, str, Claim]


class Contents:
    def __init__(self, log: Log, checkpoint_size: int | None) -> None:
        self._log = log
        self._pool = log.pool
        self._checkpoint_size = checkpoint_size
        self._names: dict[bytes, Name] = {}
        self._wrong_names: set[bytes] = set()
        self._owners: set[bytes] = set()
        self._coverage: LRUCache[tuple[bytes, str], Coverage] = LRUCache(1024)
        self._relied_on: dict[Place, Envelope] = {}
        self.files: set[tuple[str, str]] = set()
        self.redactions: dict[Place, RedactionSeen] = {}

    def owner_in(self, error: Exception) -> str | None:
        found = isinstance(error, BadEventError) and self._names.get(error.envelope.owner)
        return found.name if found else None

    async def check(self, entry: Entry) -> None:
        """The names of its page must be loaded."""
        if problem := await self._content_problem(entry):
            raise BadEventError(entry.envelope, entry.position, problem)
        if entry.envelope.type == EventType.REDACTION:
            self._note_redaction(entry)

    def unaccounted(self) -> BadEventError | None:
        """An event that lacks something by a redaction which has not been checked itself."""
        for place in self._relied_on.keys() - self.redactions.keys():
            problem = "part of it is gone, by a redaction that is not in the log"
            return BadEventError(self._relied_on[place], None, problem)
        return None

    async def load_names(self, page: list[Entry]) -> None:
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
        if self._checkpoint_size is not None:
            is_later = entry.position is None or entry.position >= self._checkpoint_size
        actor = self._names[event.actor].name if event.actor else ""
        owner = self._names[event.owner].name
        place = event.owner, event.context_id, Claim(event.sequence, event.task_id, event.links)
        self.redactions[place] = redaction_seen(event, entry.body, owner, actor, is_later)
