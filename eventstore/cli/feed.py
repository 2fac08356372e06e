"""`feed`."""

from contextlib import aclosing
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import checking_names, with_store
from eventstore.cli.terminal import one_line, show_json
from eventstore.model.events import EventType
from eventstore.model.formatting import event_summary
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def feed(
    cursor: Annotated[str | None, typer.Option(help="Go on after this event's cursor.")] = None,
    consumer: Annotated[
        str | None, typer.Option(help="Go on from this name's place, and keep it up to date.")
    ] = None,
    types: Annotated[
        list[EventType] | None, typer.Option("--type", metavar="TYPE", help="Such as task.status.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Wait for more.")] = False,
    owner: options.OwnerFilter = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
) -> None:
    """Print all events in their global order."""

    async def work(store: EventStore) -> None:
        items = store.feed(cursor, consumer=consumer, owner=owner, types=types, follow=follow)
        async with aclosing(items):
            async for item in items:
                event = item.event
                if as_json:
                    show_json(item.to_json(), indent=None)
                else:
                    place = f"{item.cursor}  {event.context_id}  {event.sequence}  {event.type}"
                    print(one_line(place), one_line(event_summary(event), 80), sep="  ", flush=True)
                if consumer is not None:
                    await store.save_cursor(consumer, item.cursor)

    with_store(checking_names(work, owner), outage_timeout=30)
