"""All that the HTTP server needs of a store beyond the library's public methods."""

from collections.abc import AsyncGenerator, Callable, Collection, Hashable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from eventstore.access.sql import SQL
from eventstore.audit.csv_export import csv_text, report_csv, stats_csv
from eventstore.audit.files import FilePart, find_file
from eventstore.audit.sql import SQL as AUDIT_SQL
from eventstore.audit.time_travel import TimeTravel, task_at, travel
from eventstore.audit.timeline import event_at
from eventstore.errors import NotFoundError
from eventstore.ledger.bundle import Bundle
from eventstore.ledger.signer import sign_checkpoint
from eventstore.log.read_events import read_events
from eventstore.model.events import Note, Page
from eventstore.model.limits import check_name
from eventstore.model.placeholders import Placeholder
from eventstore.postgres.homes import Node
from eventstore.projections import lookup
from eventstore.projections.cursor import Position, cursor_parameters
from eventstore.projections.empty_list import ReadList, explain_empty_list
from eventstore.projections.filters import Filters
from eventstore.projections.lookup import NearMatches, near_what_is_missing
from eventstore.search.index import unindexed_bytes
from eventstore.store import EventStore, doing, open_log, with_placeholders

__all__ = [
    "Bundle",
    "ServerReads",
    "csv_text",
    "doing",
    "report_csv",
    "stats_csv",
    "with_placeholders",
]


class OwnedNote(Note):
    owner: str


class ServerReads:
    def __init__(self, store: EventStore) -> None:
        self._open = partial(open_log, store)

    async def node_for(self, caller: Hashable) -> Node:
        """Where an owner's requests go. Any other caller's may go anywhere."""
        homes = (await self._open()).db.pools.homes
        return await homes.node_for([caller] if isinstance(caller, str) else None)

    async def file_text(self, file: Placeholder) -> AsyncGenerator[str, None]:
        """The base64 that a placeholder stands for."""
        return (await self._open()).files.base64(file.owner, file.entry)

    async def open_file(
        self, context_id: str, sha256: str, owner: str
    ) -> tuple[FilePart, AsyncGenerator[bytes, None]]:
        """`read_file`, with the bytes in pieces."""
        log = await self._open()
        file, source = await find_file(log.reader, owner, context_id, sha256)

        async def small(content: bytes) -> AsyncGenerator[bytes, None]:
            yield content

        return file, small(source) if isinstance(source, bytes) else log.files.pieces(owner, source)

    async def near_what_is_missing(self, error: NotFoundError) -> NearMatches:
        return await near_what_is_missing((await self._open()).db, error)

    async def sign(self, key_file: Path) -> None:
        """`checkpoint`, for one that nobody is given yet."""
        await sign_checkpoint(await self._open(), key_file, None)

    async def largest_task(self, owner: str) -> int:
        """The stored bytes of the owner's largest task that is open, or ended within a day."""
        [(size,)] = await (await self._open()).db.rows(SQL["largest_task"], [owner])
        return int(size)

    async def unindexed_bytes(self, owner: str | None) -> tuple[int, int]:
        return await unindexed_bytes((await self._open()).db, owner)

    async def task_at(self, task_id: str, owner: str, at: datetime | None) -> TimeTravel:
        return await task_at((await self._open()).reader, owner, task_id, at)

    async def context_at(self, context_id: str, owner: str, at: datetime) -> TimeTravel:
        return await travel((await self._open()).reader, owner, None, context_id, at)

    async def begun_tasks(self, task_ids: Collection[str], owner: str) -> dict[str, datetime]:
        rows = await (await self._open()).db.rows(AUDIT_SQL["begun_tasks"], [list(task_ids), owner])
        return dict(rows)

    async def lost_replica(self, task_id: str, owner: str) -> str | None:
        wanted = {"task_id": task_id, "owner": owner}
        rows = await (await self._open()).db.rows(AUDIT_SQL["lost_replica"], wanted)
        return str(rows[0][0]) if rows else None

    async def context_state(
        self, owner: str, *, context_id: str | None = None, task_id: str | None = None
    ) -> str:
        """It changes whenever the page of this context, or of this task's context, would."""
        for name in (context_id, task_id):
            check_name("id", name or "")
        wanted = {"context_id": context_id, "task_id": task_id, "owner": owner}
        [(state,)] = await (await self._open()).db.rows(AUDIT_SQL["context_state"], wanted)
        return str(state)

    async def latest_notes(
        self, owner: str | None, limit: int, cursor: str | None
    ) -> Page[OwnedNote]:
        reader = (await self._open()).reader
        wanted = {"owner": owner and check_name("owner", owner), "limit": limit + 1}
        rows = await reader.db.rows(
            AUDIT_SQL["latest_notes"], wanted | cursor_parameters("notes", cursor)
        )
        notes, last = [], None
        for name, context_id, sequence, recorded_at, key in rows[:limit]:
            last = Position(recorded_at, "", key)
            if event := await event_at(reader, name, context_id, sequence):
                notes.append(OwnedNote(**vars(Note.of(event)), owner=name))
        return Page(
            items=notes, next_cursor=last.cursor("notes") if last and rows[limit:] else None
        )

    async def notes_around(self, context_id: str, owner: str, sequence: int) -> list[Note]:
        """The notes on an event, the event itself if it is one, and all replies to those."""
        reader = (await self._open()).reader
        found: dict[int | None, Note] = {}
        async for event in read_events(
            reader._replace(only="notes", with_archive=False), owner, context_id
        ):
            note = Note.of(event)
            if sequence in (note.sequence, note.about) or note.reply_to in found:
                found[note.sequence] = note
        return list(found.values())

    async def near_matches(
        self, kinds: Sequence[lookup.Kind], text: str, owner: str | None
    ) -> lookup.NearMatches:
        return await lookup.near_matches((await self._open()).db, kinds, text, owner)

    async def owner_choices(self) -> list[str]:
        return await lookup.list_owners((await self._open()).db)

    async def agent_choices(self, owner: str | None) -> list[str]:
        return await lookup.list_agents((await self._open()).db, owner)

    async def explain_empty_list(
        self,
        read: ReadList,
        owner: str | None,
        filters: Filters,
        label: Callable[[str], str],
        *,
        sealed: bool,
    ) -> str:
        db = (await self._open()).db
        return await explain_empty_list(db, read, owner, filters, label, sealed=sealed)
