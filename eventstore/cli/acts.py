"""`acts`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from eventstore.cli import options
from eventstore.cli.tables import Table
from eventstore.ledger.administration import Act
from eventstore.model.formatting import actor_text, when
from eventstore.model.pages import Page
from eventstore.projections.lookup import misspelled
from eventstore.store import EventStore, open_log

commands = typer.Typer()


def _row(act: Act) -> tuple[str, ...]:
    owner = "" if act.owner is None else repr(act.owner)
    return when(act.at), act.type, actor_text(act.actor, act.database_role), owner, act.details


_ACTS = Table(Act, "acts", ("WHEN", "WHAT", "BY", "OWNER", "DETAILS"), _row)


@commands.command()
def acts(
    topic: Annotated[
        Literal["token", "hold", "retention", "key", "export"] | None,
        typer.Option(help="Only these."),
    ] = None,
    owner: Annotated[str | None, typer.Option(help="Only those that concern this owner.")] = None,
    after: Annotated[datetime | None, options.time(help="Done then or later.")] = None,
    limit: options.Limit = 50,
    cursor: options.Cursor = None,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """List who made tokens, placed holds, set rules, changed keys and took copies."""

    async def remark(store: EventStore, page: Page[Act]) -> str:
        db = (await open_log(store)).db
        return "" if page.items else " ".join(await misspelled(db, owner, None))

    _ACTS.show(
        lambda store, size, at: store.acts(
            owner=owner, topic=topic, after=after, limit=size, cursor=at
        ),
        limit,
        cursor,
        as_json=as_json,
        as_csv=as_csv,
        remark=remark,
    )
