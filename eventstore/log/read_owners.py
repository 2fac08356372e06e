"""Finding owners."""

from eventstore.log.reader import Reader
from eventstore.log.sql import SQL
from eventstore.model.limits import check_name
from eventstore.postgres.database import Database


async def owners_of(
    reader: Reader, task_id: str | None, context_id: str | None, *, only: str | None = None
) -> list[str]:
    wanted = {"task_id": task_id, "context_id": context_id, "only": only}
    return [name for (name,) in await reader.db.rows(SQL["owners_of"], wanted)]


async def owner_digest(db: Database, owner: str) -> bytes | None:
    rows = await db.rows(SQL["owner"], [check_name("owner", owner)])
    return bytes(rows[0][0]) if rows else None
