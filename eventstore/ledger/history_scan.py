"""Finding all of an owner's or a subject's contexts, in one pass that hashes the whole log.

Nothing is taken on the database's word. Every envelope is hashed up to the signed root, and every
name that could be the wanted one is checked against its digest. The `scope` of a name is not
hashed, so it is not used.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator

from cachetools import LRUCache

from eventstore.errors import RecordDamagedError
from eventstore.ledger import entries, merkle
from eventstore.ledger.bundle import Selection
from eventstore.ledger.checks import Name, is_true_name
from eventstore.ledger.signed_notes import Checkpoint
from eventstore.ledger.sql import SQL
from eventstore.ledger.write_bundle import Head
from eventstore.log import read_ledger
from eventstore.log.log import Log
from eventstore.log.read_ledger import Entry
from eventstore.model.chain import Envelope
from eventstore.model.coverage import scope_in
from eventstore.model.events import EventType
from eventstore.projections.rebuild import Progress

_CACHED_NAMES = 50_000
_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE heads (
        owner, context_id, sequence, position, hash, is_theirs, is_delegated,
        PRIMARY KEY (owner, context_id)
    ) WITHOUT ROWID;
    CREATE TABLE erased (owner, digest, PRIMARY KEY (owner, digest)) WITHOUT ROWID;
    CREATE TABLE erasures (owner, digest, PRIMARY KEY (owner, digest)) WITHOUT ROWID;
"""
_MOVE_HEAD = """
    INSERT INTO heads VALUES (?, ?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE
    SET sequence = excluded.sequence, position = excluded.position, hash = excluded.hash,
        is_theirs = is_theirs OR excluded.is_theirs
"""
_UNACCOUNTED = """
    SELECT digest FROM erased WHERE NOT EXISTS (
        SELECT 1 FROM erasures e
        WHERE e.owner = erased.owner AND e.digest IN (erased.digest, e.owner)
    ) LIMIT 1
"""
_CHOSEN = "FROM heads WHERE is_theirs OR is_delegated"
_MARK_DELEGATED = "UPDATE heads SET is_delegated = 1 WHERE owner = ? AND context_id = ?"

Delegated = dict[tuple[bytes, str], tuple[str, ...]]
"""By owner and context, the tasks that worked for those of a history."""


class HistoryScan:
    def __init__(
        self,
        log: Log,
        owner: str | None,
        subject: str | None,
        delegated: Delegated,
        scratch: sqlite3.Connection,
    ) -> None:
        """What grows with the log is kept in `scratch`."""
        self._log = log
        self._owner = owner
        self._subject = subject
        self._scratch = scratch
        self._wanted = {place: set(tasks) for place, tasks in delegated.items()}
        self._delegated: dict[tuple[bytes, str], set[str]] = defaultdict(set)
        """Those whose link to a parent is in the signed tree."""
        self.owner_names: dict[bytes, str] = {}
        """Of all whose contexts are in the history, also for delegated work alone."""
        self._names: LRUCache[bytes, Name] = LRUCache(_CACHED_NAMES)
        self.owners: dict[str, bytes] = {}
        self.digests: dict[bytes, bytes] = {}
        """For each owner's digest, the subject's. It is the same for a whole owner."""
        scratch.executescript(_TABLES)

    async def run(self, checkpoint: Checkpoint, progress: Progress) -> None:
        tree = merkle.Frontier()
        pages = read_ledger.pages_by_position(self._log.archive, 0, checkpoint.size, payloads=False)
        async for page in pages:
            for entry in page:
                entries.add_leaf(tree, entry, self._log.id)
            await self._take_in(page)
            progress(tree.size, checkpoint.size)
        if (tree.size, tree.root()) != (checkpoint.size, checkpoint.root):
            raise _refusal("the log does not match the checkpoint")
        for (digest,) in self._scratch.execute(_UNACCOUNTED):
            raise _refusal(f"the name {digest.hex()} was erased, and no redaction says so")
        # A subject who is their own owner goes as that owner, with contexts that came earlier too.
        whole = [(owner,) for owner, person in self.digests.items() if owner == person]
        self._scratch.executemany("UPDATE heads SET is_theirs = 1 WHERE owner = ?", whole)
        self._scratch.executemany(_MARK_DELEGATED, self._delegated)

    def count(self) -> int:
        return int(self._scratch.execute(f"SELECT count(*) {_CHOSEN}").fetchone()[0])

    def heads(self) -> Iterator[tuple[Head, Selection | None]]:
        """By the bytes of their owners and ids, each with what is shown of it."""
        fields = "owner, context_id, sequence, position, hash, is_theirs"
        for *place, is_theirs in self._scratch.execute(f"SELECT {fields} {_CHOSEN} ORDER BY 1, 2"):
            head = Head._make(place)
            person = self.digests[head.owner] if is_theirs else None
            delegated = tuple(self._delegated.get((head.owner, head.context_id), ()))
            yield head, None if person == head.owner else Selection(person, delegated)

    async def _take_in(self, page: list[Entry]) -> None:
        owners = await self._resolve({(e.envelope.owner, e.envelope.owner) for e in page})
        ours = [e for e in page if self._owner in (None, owners[e.envelope.owner])]
        people = {(e.envelope.owner, person) for e in ours for person in self._people(e.envelope)}
        names = await self._resolve(people)
        for owner in {entry.envelope.owner for entry in ours} if self._owner is not None else ():
            self._choose_owner(owner, owners[owner])
        for owner, person in people:
            if self._subject in (None, names[person]):
                self._choose_owner(owner, owners[owner])
                if self.digests.setdefault(owner, person) != person:
                    raise _refusal(f"the name {self._subject!r} has two digests under one owner")
        heads: dict[tuple[bytes, str], tuple[object, ...]] = {}
        for entry in page:
            event = entry.envelope
            key = event.owner, event.context_id
            if key in self._wanted:
                self.owner_names[event.owner] = owners[event.owner]
                if event.task_id in self._wanted[key] and "delegatedFrom" in (event.links or ""):
                    self._delegated[key].add(event.task_id or "")
            elif self._owner not in (None, owners[event.owner]):
                continue
            is_theirs = self.digests.get(event.owner) in self._people(event)
            is_theirs = is_theirs or (key in heads and bool(heads[key][-1]))
            heads[key] = *key, event.sequence, entry.position, entry.hash, is_theirs
        self._scratch.executemany(_MOVE_HEAD, heads.values())
        self._scratch.executemany("INSERT OR IGNORE INTO erasures VALUES (?, ?)", _erasures(page))

    def _people(self, event: Envelope) -> list[bytes]:
        """The digests in it that may be the wanted one."""
        if self._subject is None:
            return [event.owner]
        client = event.actor if event.actor_kind == "client" else None
        return [person for person in (event.subject, client) if person is not None]

    def _choose_owner(self, digest: bytes, name: str) -> None:
        if self.owners.setdefault(name, digest) != digest:
            raise _refusal(f"the owner {name!r} has two digests")
        self.owner_names[digest] = name

    async def _resolve(self, used: set[tuple[bytes, bytes]]) -> dict[bytes, str]:
        """The names behind digests, each given with the owner that it was used under."""
        found = {digest: self._names[digest] for _, digest in used if digest in self._names}
        if unknown := {digest for _, digest in used} - found.keys():
            rows = await self._log.db.rows(SQL["names"], [list(unknown)])
            read = {digest: Name(salt, name) for digest, salt, name, _ in rows}
            for digest in unknown:
                if not is_true_name(digest, read.get(digest)):
                    raise _refusal(f"the name {digest.hex()} is missing or was changed")
                found[digest] = self._names[digest] = read[digest]
        erased = [pair for pair in used if found[pair[1]].salt is None]
        self._scratch.executemany("INSERT OR IGNORE INTO erased VALUES (?, ?)", erased)
        return {digest: name.name for digest, name in found.items()}


def _erasures(page: list[Entry]) -> Iterator[tuple[bytes, bytes]]:
    for entry in page:
        event = entry.envelope
        if event.type == EventType.REDACTION and (erases := scope_in(event.links).get("erases")):
            yield event.owner, bytes.fromhex(erases)


def _refusal(cause: str) -> RecordDamagedError:
    return RecordDamagedError(f"No history was written: {cause}. Run `eventstore verify`.")
