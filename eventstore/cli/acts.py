"""`acts`."""

from datetime import datetime
from functools import partial
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.tables import PageOptions, Table, with_paging
from eventstore.model.events import Page
from eventstore.model.formatting import actor_text, when
from eventstore.model.periods import check_order
from eventstore.projections.lookup import misspelled
from eventstore.store import EventStore, open_log
from eventstore.store.acts import Act, ActTopic

commands = typer.Typer()


def _row(act: Act) -> tuple[str, ...]:
    owner = "" if act.owner is None else repr(act.owner)
    return when(act.at), act.type, actor_text(act.actor, act.database_role), owner, act.details


_ACTS = Table(Act, "acts", ("WHEN", "WHAT", "BY", "OWNER", "DETAILS"), _row)


@commands.command()
@with_paging
def acts(
    paging: PageOptions,
    topic: Annotated[ActTopic | None, typer.Option(help="Only these.")] = None,
    owner: Annotated[str | None, typer.Option(help="Only those that concern this owner.")] = None,
    after: Annotated[datetime | None, options.time(help="Done then or later.")] = None,
    before: Annotated[datetime | None, options.time(help="Done before then.")] = None,
    by: Annotated[
        str | None, typer.Option(help="An actor's name, or a kind such as token.")
    ] = None,
) -> None:
    """List who made tokens, placed holds, set rules, changed keys, took copies and erased."""

    async def remark(store: EventStore, page: Page[Act]) -> str:
        db = (await open_log(store)).db
        return "" if page.items else " ".join(await misspelled(db, owner, None))

    with options.as_usage_error():
        check_order(after, before, ("--after", "--before"))
    read = partial(EventStore.acts, owner=owner, topic=topic, after=after, before=before, by=by)
    _ACTS.show(read, paging, remark)
