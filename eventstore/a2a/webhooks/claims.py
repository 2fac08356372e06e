"""Finding the webhooks that are owed something, and holding one while it is called."""

import uuid
from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from eventstore.a2a.webhooks.sql import SQL
from eventstore.postgres.database import Database


class DueWebhook(NamedTuple):
    owner_digest: bytes
    owner: str
    task_id: str
    id: str
    site: str
    endpoint: int
    agent: str


class Delivered(NamedTuple):
    """So many versions, and so many frames of the next one."""

    version: int
    frames: int
    extra_frames: int
    """How many more frames than versions the former have."""


class Owed(NamedTuple):
    after: Delivered
    latest: int
    is_over: bool
    failures: int
    settings: str


async def due_webhooks(
    db: Database, agent: str, seen: list[str], task_ids: Collection[str] | None = None
) -> list[DueWebhook]:
    """`seen` has the names whose tasks the agent's server sees."""
    only = None if task_ids is None else list(task_ids)
    wanted = {"agent": agent, "seen": seen, "task_ids": only}
    return [DueWebhook(*row) for row in await db.rows(SQL["due"], wanted)]


class Claim:
    """It lapses after `duration` unless it is renewed, so no transaction stays open for it."""

    def __init__(self, db: Database, webhook: DueWebhook, duration: float) -> None:
        self._db = db
        self._agent = webhook.agent
        self._key = webhook.owner_digest, webhook.task_id, webhook.id, str(uuid.uuid4())
        self._duration = timedelta(seconds=duration)

    async def take(self) -> Owed | None:
        return await self._claim(None)

    async def renew(self, delivered: Delivered) -> Owed | None:
        """None if the webhook was deleted, or someone else has it now."""
        return await self._claim(delivered)

    async def release(
        self, delivered: Delivered, error: str | None = None, pause: float = 0, patience: float = 0
    ) -> bool:
        """True if the webhook is given up, having failed for `patience` seconds."""
        waits = timedelta(seconds=pause), timedelta(seconds=patience)
        [(is_given_up,)] = await self._db.write(
            SQL["release"], [*self._key, *delivered, error, *waits]
        )
        return bool(is_given_up)

    async def _claim(self, delivered: Delivered | None) -> Owed | None:
        rows = await self._db.write(
            SQL["claim"], [self._agent, *self._key, self._duration, *(delivered or [None] * 3)]
        )
        return Owed(Delivered(*rows[0][:3]), *rows[0][3:]) if rows else None
