"""Deliveries that fail, for an operator to see and to retry."""

from eventstore.model.events import Instant, Record
from eventstore.model.limits import MAX_PAGE_SIZE, check_name, check_range
from eventstore.postgres.database import Database
from eventstore.webhooks.sql import SQL


class FailingWebhook(Record):
    owner: str
    agent: str
    task_id: str
    id: str
    site: str
    """The URL's scheme, host and port. The rest of it may be a secret."""
    delivered_version: int
    task_version: int
    failures: int
    failing_since: Instant
    last_error: str | None
    next_attempt_at: Instant | None
    given_up_at: Instant | None


async def failing_webhooks(
    db: Database, owner: str | None, agent: str | None, task_id: str | None, limit: int
) -> list[FailingWebhook]:
    check_range("number of webhooks", limit, 1, MAX_PAGE_SIZE)
    rows = await db.records(SQL["failing"], {**_wanted(owner, agent, task_id), "limit": limit})
    return [FailingWebhook.model_validate(row) for row in rows]


async def retry_webhooks(
    db: Database, owner: str | None, agent: str | None, task_id: str | None
) -> int:
    [(count,)] = await db.write(SQL["retry"], _wanted(owner, agent, task_id))
    return int(count)


def _wanted(owner: str | None, agent: str | None, task_id: str | None) -> dict[str, str | None]:
    wanted = {"owner": owner, "agent": agent, "task_id": task_id}
    for what, name in wanted.items():
        check_name(what.replace("_", " "), name or "")
    return wanted
