"""The reads that only the console needs. They are no part of the library's API."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime

from eventstore.access.served_store import ServedStore
from eventstore.audit.notes import OwnedNote, latest_notes, notes_around
from eventstore.audit.sql import SQL
from eventstore.audit.time_travel import TimeTravel, context_at, task_at
from eventstore.model.limits import check_name
from eventstore.model.notes import Note
from eventstore.model.pages import Page
from eventstore.projections import lookup
from eventstore.projections.empty_list import ReadList, explain_empty_list
from eventstore.projections.filters import Filters
from eventstore.store import open_log

__all__ = ["ConsoleStore", "OwnedNote"]


class ConsoleStore(ServedStore):
    async def task_at(self, task_id: str, owner: str, at: datetime | None) -> TimeTravel:
        return await task_at((await open_log(self)).reader, owner, task_id, at)

    async def context_at(self, context_id: str, owner: str, at: datetime) -> TimeTravel:
        return await context_at((await open_log(self)).reader, owner, context_id, at)

    async def begun_tasks(self, task_ids: Collection[str], owner: str) -> dict[str, datetime]:
        rows = await (await open_log(self)).db.rows(SQL["begun_tasks"], [list(task_ids), owner])
        return dict(rows)

    async def context_state(
        self, owner: str, *, context_id: str | None = None, task_id: str | None = None
    ) -> str:
        """It changes whenever the page of this context, or of this task's context, would."""
        for name in (context_id, task_id):
            check_name("id", name or "")
        wanted = {"context_id": context_id, "task_id": task_id, "owner": owner}
        [(state,)] = await (await open_log(self)).db.rows(SQL["context_state"], wanted)
        return str(state)

    async def latest_notes(
        self, owner: str | None, limit: int, cursor: str | None
    ) -> Page[OwnedNote]:
        return await latest_notes((await open_log(self)).reader, owner, limit, cursor)

    async def notes_around(self, context_id: str, owner: str, sequence: int) -> list[Note]:
        return await notes_around((await open_log(self)).reader, owner, context_id, sequence)

    async def near_matches(
        self, kinds: Sequence[lookup.Kind], text: str, owner: str | None
    ) -> lookup.NearMatches:
        return await lookup.near_matches((await open_log(self)).db, kinds, text, owner)

    async def owner_choices(self) -> list[str]:
        return await lookup.list_owners((await open_log(self)).db)

    async def agent_choices(self, owner: str | None) -> list[str]:
        return await lookup.list_agents((await open_log(self)).db, owner)

    async def explain_empty_list(
        self,
        read: ReadList,
        owner: str | None,
        filters: Filters,
        label: Callable[[str], str],
        *,
        sealed: bool,
    ) -> str:
        db = (await open_log(self)).db
        return await explain_empty_list(db, read, owner, filters, label, sealed=sealed)
