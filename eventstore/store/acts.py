"""The record of what administrators did."""

from datetime import datetime, timedelta
from typing import Any, Literal, get_args

from eventstore.errors import InvalidInputError
from eventstore.ledger.sql import SQL
from eventstore.model.document import Document, to_text
from eventstore.model.events import Actor, Instant, Page, Record
from eventstore.model.limits import check_name
from eventstore.model.times import format_duration, in_utc
from eventstore.projections.cursor import Position
from eventstore.projections.filters import actor_parameters
from eventstore.projections.lists import paging
from eventstore.store.connection import Connected

ActTopic = Literal["token", "hold", "retention", "key", "export", "erasure", "archive"]


class Act(Record):
    at: Instant
    type: str
    actor: Actor
    database_role: str
    owner: str | None
    """Whose data it concerns. None for the whole store's."""
    subject: str | None
    facts: Document
    """The rest, which depends on the type."""

    @property
    def details(self) -> str:
        """For display."""
        facts = {"subject": self.subject} if self.subject else {}
        return ", ".join(
            f"{name.removesuffix('Seconds')} {format_duration(timedelta(seconds=value))}"
            if name.endswith("Seconds") and isinstance(value, int | float)
            else f"{name} {to_text(value)}"
            for name, value in (facts | self.facts).items()
        )


class Auditing(Connected):
    async def acts(
        self,
        *,
        owner: str | None = "",
        topic: str | None = None,
        after: datetime | None = None,
        before: datetime | None = None,
        by: str | None = None,
        limit: int = 50,
        cursor: str | None = None,
    ) -> Page[Act]:
        """What administrators did about an owner, newest first. `owner=None` gives all they did.

        The topics are token, hold, retention, key, export, erasure and archive. `by` is an actor's
        name, or a kind of actor.
        """
        if topic not in (None, *get_args(ActTopic)):
            raise InvalidInputError(f"The topic must be one of {', '.join(get_args(ActTopic))}.")
        wanted: dict[str, Any] = {
            "owner": owner and check_name("owner", owner),
            "after": after and in_utc(after),
        }
        wanted |= {"until": before and in_utc(before), **actor_parameters(by)}
        db = (await self._open()).db
        rows = await db.records(
            SQL["acts"], wanted | {"topic": topic} | paging("acts", limit, cursor)
        )
        items = [
            Act.model_validate(row | {"actor": Actor(row["actor_kind"], row["actor"] or "")})
            for row in rows[:limit]
        ]
        last = rows[limit - 1] if len(rows) > limit else None
        position = last and Position(last["at"], last["context_id"], last["place"].hex())
        return Page(items=items, next_cursor=position.cursor("acts") if position else None)
