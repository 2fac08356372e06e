"""`stats`."""

from typing import Annotated

import typer

from eventstore.audit.csv_export import stats_csv
from eventstore.audit.stats import DIMENSIONS, Stats, parse_dimensions
from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.filters import why_empty, with_filters
from eventstore.cli.prices import say_unpriced
from eventstore.cli.tables import check_one_form, show_csv
from eventstore.cli.terminal import one_line, say, show_json, show_rows
from eventstore.projections.filters import Filters
from eventstore.store import EventStore

commands = typer.Typer()

By = Annotated[
    list[str] | None,
    typer.Option(
        parser=options.as_parser(lambda text: ",".join(parse_dimensions(text))),
        metavar="FIELDS",
        help=f"A row for each value of any of {', '.join(DIMENSIONS)}, with commas between them.",
    ),
]


@commands.command()
@with_filters
def stats(
    filters: Filters,
    by: By = None,
    owner: options.OwnerFilter = None,
    as_json: options.Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, without the total.")] = False,
) -> None:
    """Count tasks, with their failure and cancel rates, times, tokens and cost."""
    check_one_form(as_json, as_csv)

    async def read(store: EventStore) -> tuple[Stats, str]:
        found = await store.stats(by=by or (), owner=owner, **filters)
        if found.items or as_json or as_csv:
            return found, ""
        return found, await why_empty(store, store.tasks, owner, filters)

    found, why = with_store(read)
    if as_json:
        show_json(found.to_json())
    elif as_csv:
        show_csv(stats_csv(found))
    elif found.items:
        _show(found)
    else:
        say(one_line(f"No tasks. {why}".strip()))


def _show(found: Stats) -> None:
    rows = [[*map(row.label, found.by), *row.figures.values()] for row in found.items]
    if found.by:
        rows.append(["total", *[""] * (len(found.by) - 1), *found.total.figures.values()])
    show_rows([heading.upper() for heading in (*found.by, *found.total.figures)], rows)
    if found.total.taskless_requests:
        say("NO TASK counts the requests that made none. Their tokens and cost are included.")
    if sum(row.tasks for row in found.items) > found.total.tasks:
        say("A task that used several models is in the row of each, and once in the total.")
    say_unpriced(found.total)
