"""Search. The index finds candidates; each is confirmed, and quoted, from its own content."""

import hashlib
from typing import Unpack

from eventstore.log.read_payloads import TaskRef, map_payloads
from eventstore.model.events import Instant, Page, Record
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_PAGE_SIZE, check_range
from eventstore.projections.cursor import Position, cursor_parameters
from eventstore.projections.filters import Filters, filter_parameters, narrowing
from eventstore.projections.rebuild import Progress
from eventstore.search import index as search_index
from eventstore.search.matches import Match, matches_in
from eventstore.search.passages import passages
from eventstore.search.sql import SQL
from eventstore.search.words import parse_query
from eventstore.store.connection import Connected


class Hit(Record):
    task_id: str | None
    """None for what stands in a context without a task."""
    context_id: str
    owner: str
    state: TaskState | None
    created_at: Instant
    matches: list[Match]


class SearchPage(Page[Hit]):
    unindexed: int
    """The number of recent events that this search could not see yet."""


class Searching(Connected):
    async def search(
        self,
        text: str,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        update_index: bool = True,
        metadata: bool = False,
        **filters: Unpack[Filters],
    ) -> SearchPage:
        """The tasks that have all these words, newest first. `owner=None` searches all.

        With `metadata`, the keys and values of metadata count too.
        """
        log = await self._open()
        if update_index:
            await self.update_search_index()
        terms = parse_query(text)
        check_range("page size", limit, 1, MAX_PAGE_SIZE)
        at_once = min(limit, search_index.TASKS_AT_ONCE) + 1
        wanted = filter_parameters(owner, filters) | {
            "query": search_index.tsquery(terms),
            "is_narrowed": bool(narrowing(filters)),
            "limit": at_once,
        }
        unindexed = await search_index.unindexed(log.db, owner)
        hits: list[Hit] = []
        after_last_hit = None
        while True:
            rows = await log.db.rows(SQL["search"], wanted | cursor_parameters("search", cursor))
            refs = [TaskRef(*row[:3]) for row in rows]
            confirmed = await map_payloads(
                log.archive,
                refs,
                lambda _, stored: matches_in(passages(stored, metadata=metadata), terms),
            )
            for row, matches in zip(rows, confirmed, strict=True):
                digest, context_id, task_id, began_at, name, state = row
                key = digest + hashlib.sha256(context_id.encode()).digest()
                cursor = Position(began_at, task_id, key.hex()).cursor("search")
                if not matches:
                    continue
                if len(hits) == limit:
                    return SearchPage(items=hits, next_cursor=after_last_hit, unindexed=unindexed)
                after_last_hit = cursor
                hits.append(
                    Hit(
                        task_id=task_id if state else None,
                        context_id=context_id,
                        owner=name,
                        state=state,
                        created_at=began_at,
                        matches=matches,
                    )
                )
            if len(rows) < at_once:
                return SearchPage(items=hits, next_cursor=None, unindexed=unindexed)

    async def update_search_index(
        self, *, seconds: float | None = None, progress: Progress | None = None
    ) -> bool:
        """Index what is new, if this database role may. False if `seconds` were not enough."""
        return await search_index.catch_up(await self._open(), seconds=seconds, progress=progress)
