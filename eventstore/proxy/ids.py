"""The upstream's ids for the proxy's tasks and contexts. They are read from the record."""

from collections.abc import Sequence

from eventstore.model.document import Document, from_text
from eventstore.proxy.sql import SQL
from eventstore.store import EventStore, open_log


async def task_links(store: EventStore, owner: str, task_ids: Sequence[str]) -> dict[str, Document]:
    if not task_ids:
        return {}
    wanted = {"owner": owner, "agent": store.agent, "task_ids": list(task_ids)}
    rows = await (await open_log(store)).untimed.db.rows(SQL["task_links"], wanted)
    return {task_id: from_text(link) for task_id, link in rows}


async def upstream_context(store: EventStore, owner: str, context_id: str) -> str | None:
    wanted = {"owner": owner, "agent": store.agent, "context_id": context_id}
    rows = await (await open_log(store)).untimed.db.rows(SQL["context_link"], wanted)
    return rows[0][0] if rows else None
