"""Checking what an event's envelope points to in a database: its names, payload and files."""

import json
from collections.abc import Awaitable, Callable

from eventstore.capacity.offload import offload
from eventstore.errors import RecordBusyError, RecordDamagedError
from eventstore.ledger import checks
from eventstore.ledger.checks import BadEventError, Name
from eventstore.ledger.leftovers import how_to_finish, leftovers_among
from eventstore.ledger.report import RedactionSeen, redaction_seen
from eventstore.ledger.sql import SQL
from eventstore.log.archive.archive import ContextKey, coverage_of
from eventstore.log.log import Log
from eventstore.log.read_ledger import Entry
from eventstore.model.chain import Envelope
from eventstore.model.coverage import Coverage, RedactionClaim
from eventstore.model.events import EventType

RedactionKey = tuple[bytes, str, RedactionClaim]

_ROUNDS = 10


class ContentVerifier:
    def __init__(self, log: Log, checkpoint_size: int | None) -> None:
        self._log = log
        self._db = log.db
        self._checkpoint_size = checkpoint_size
        self._names: dict[bytes, Name] = {}
        self._wrong_names: set[bytes] = set()
        self._scopes: dict[bytes, bytes] = {}
        self.reported_names: set[bytes] = set()
        self._bad_redactions: set[RedactionKey] = set()
        self._coverage: dict[ContextKey, Coverage] = {}
        self._relied_on: dict[RedactionKey, Envelope] = {}
        self._unerased_names: dict[bytes, Envelope] = {}
        self._redacted_files: dict[bytes, Envelope] = {}
        self.files: set[tuple[str, str]] = set()
        self.redactions: dict[RedactionKey, RedactionSeen] = {}

    def owner_in(self, error: Exception) -> str | None:
        found = isinstance(error, BadEventError) and self._names.get(error.envelope.owner)
        return found.name if found else None

    async def check(self, entry: Entry) -> None:
        """`load` must have been given its page."""
        problem = await self._content_problem(entry)
        if entry.envelope.type == EventType.REDACTION and problem:
            self._bad_redactions.add(_key_of(entry.envelope))
        elif entry.envelope.type == EventType.REDACTION:
            self._note_redaction(entry)
        if problem:
            raise BadEventError(entry.envelope, entry.position, problem)

    async def check_late_redactions(
        self, read_on: Callable[[], Awaitable[list[Entry]]], report: Callable[[BadEventError], None]
    ) -> None:
        """After the last page: the redactions that were relied on, and came after it was read.

        `read_on` gives all the events that have come since, with their chain checked. The other
        ones' contents are left alone, since those could need yet more redactions, without end.
        """
        late: dict[RedactionKey, Entry] = {}
        rounds = 0
        # It takes another round only if a name on one of these redactions was itself just erased.
        while awaited := [
            place
            for place in self._relied_on
            if place not in self.redactions and place not in self._bad_redactions
        ]:
            if (rounds := rounds + 1) > _ROUNDS:
                raise RecordBusyError(
                    "The verification could not finish: names kept being erased while it ran. "
                    "That is no sign of tampering. Run it again."
                )
            for entry in await read_on():
                if entry.envelope.type == EventType.REDACTION:
                    late[_key_of(entry.envelope)] = entry
            await self.load([late[place] for place in awaited if place in late])
            for place in awaited:
                try:
                    if place not in late:
                        self._bad_redactions.add(place)
                        problem = "part of it is gone, by a redaction that is not in the log"
                        raise BadEventError(self._relied_on[place], None, problem)
                    await self.check(late[place])
                except BadEventError as error:
                    report(error)

    async def leftovers(self) -> list[BadEventError]:
        """After the last page: names and files that were redacted, and are in the database."""
        names, files = self._unerased_names, self._redacted_files
        found = await leftovers_among(self._db, names, files)
        await self._load_names([event for _, _, event in found])
        return [
            BadEventError(event, None, how_to_finish(kind, key, event, self._name_of))
            for kind, key, event in found
        ]

    async def load(self, page: list[Entry]) -> None:
        """Names first: a redaction that has erased one of them is then sure to be seen."""
        events = [entry.envelope for entry in page]
        await self._load_names(events)
        self._coverage = {}
        await self._load_redactions({(event.owner, event.context_id) for event in events})

    async def _load_redactions(self, contexts: set[ContextKey]) -> None:
        self._coverage |= await coverage_of(self._db, contexts)

    async def _load_names(self, events: list[Envelope]) -> None:
        digests = {digest for event in events for _, digest in checks.names_in(event)}
        rows = await self._db.rows(SQL["names"], [list(digests)])
        self._names = {digest: Name(salt, name) for digest, salt, name, _ in rows}
        self._wrong_names = digests - self._names.keys()
        self._wrong_names |= {
            d for d, salt, name, _ in rows if not checks.is_true_name(d, Name(salt, name))
        }
        self._scopes = {digest: scope for digest, _, _, scope in rows}

    async def _content_problem(self, entry: Entry) -> str | None:
        event = entry.envelope
        if problem := checks.order_problem(event, entry.previous_time, entry.state_before):
            return problem
        for what, digest in checks.names_in(event):
            # A name is reported where it is first used, and not again at each later event.
            if digest not in self.reported_names and (
                problem := self._name_problem(event, what, digest)
            ):
                self.reported_names.add(digest)
                return f"the name of its {what} {problem}"
        if entry.body is None:
            for file_id in json.loads(event.files or "[]"):
                self._redacted_files.setdefault(bytes.fromhex(file_id), event)
            return None if self._is_covered(event, None) else checks.PAYLOAD_MISSING
        # It is looked for again, since it may have been redacted after its page was read.
        if (claim := self._claim_on(event, None)) and await self._has_payload(event):
            return checks.payload_restored(claim)
        if entry.payload_version != event.version:
            return "its payload is filed under another version"
        if [file.hex() for file in entry.payload_files or ()] != json.loads(event.files or "[]"):
            return "its payload is filed with other files"
        if problem := checks.payload_problem(event, entry.salt, entry.body):
            return problem
        return (
            await self._file_problem(entry)
            if event.files and event.owner not in self.reported_names
            else None
        )

    def _name_problem(self, event: Envelope, what: str, digest: bytes) -> str | None:
        if digest in self._wrong_names:
            return "is missing or was changed"
        if self._scopes[digest] != checks.scope_for(event, what, digest):
            return "is filed in another scope, where exports and erasures would not find it"
        salt, name = self._names[digest]
        if salt is None and not self._is_covered(event, digest):
            return "was erased, and no redaction says so"
        # The empty owner is nobody's name, and is never erased.
        if salt is not None and name and self._claim_on(event, digest):
            self._unerased_names.setdefault(digest, event)
        return None

    def _name_of(self, digest: bytes | None) -> str:
        return self._names[digest].name if digest in self._names else ""

    async def _file_problem(self, entry: Entry) -> str | None:
        event = entry.envelope
        for file in await offload(
            self._db.work, lambda: checks.files_in(event, entry.body), event.payload_size
        ):
            if (file["id"], file["sha256"]) in self.files:
                continue
            try:
                async for _ in self._log.files.pieces(self._names[event.owner].name, file):
                    pass
            except RecordDamagedError as error:
                # Unless it was redacted since this page was read.
                if await self._has_payload(event):
                    return str(error).replace("File", "its file", 1).rstrip(".")
                await self._load_redactions({(event.owner, event.context_id)})
                # The file does not count as checked: another event may still need it.
                return None if self._is_covered(event, None) else checks.PAYLOAD_MISSING
            self.files.add((file["id"], file["sha256"]))
        return None

    async def _has_payload(self, event: Envelope) -> bool:
        key = event.task_id, event.context_id, event.owner, event.sequence
        return bool(await self._db.rows(SQL["has_payload"], key))

    def _claim_on(self, event: Envelope, name: bytes | None) -> RedactionClaim | None:
        """The redaction that covers this name of the event or, given none, its payload."""
        if coverage := self._coverage.get((event.owner, event.context_id)):
            return coverage.of_name(event, name) if name else coverage.of_payload(event)
        return None

    def _is_covered(self, event: Envelope, name: bytes | None) -> bool:
        """The redaction that this relies on must itself turn up in the ledger, and pass."""
        if claim := self._claim_on(event, name):
            self._relied_on.setdefault((event.owner, event.context_id, claim), event)
        return claim is not None

    def _note_redaction(self, entry: Entry) -> None:
        event = entry.envelope
        is_later = None
        if self._checkpoint_size is not None:
            is_later = entry.position is None or entry.position >= self._checkpoint_size
        owner, actor = self._name_of(event.owner), self._name_of(event.actor)
        self.redactions[_key_of(event)] = redaction_seen(event, entry.body, owner, actor, is_later)


def _key_of(redaction: Envelope) -> RedactionKey:
    claim = RedactionClaim(redaction.sequence, redaction.task_id, redaction.links)
    return redaction.owner, redaction.context_id, claim
