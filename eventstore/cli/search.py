"""`search`."""

from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from eventstore.cli import options
from eventstore.cli.filters import why_empty, with_filters
from eventstore.cli.tables import Table
from eventstore.cli.terminal import (
    complain,
    one_line,
    progress_bar,
    state_text,
)
from eventstore.model.formatting import count
from eventstore.model.pages import Page
from eventstore.projections.filters import Filters
from eventstore.search.query import Hit, SearchPage
from eventstore.search.words import parse_query
from eventstore.store import EventStore

commands = typer.Typer()


def _hit_row(hit: Hit) -> tuple[str | Text, ...]:
    match = hit.matches[0]
    quote = Text.assemble(
        (one_line(f"{match.name or match.kind}: ", 40), "dim"),
        one_line(match.before),
        (one_line(match.text), "bold underline"),
        one_line(match.after),
    )
    state = state_text(hit.state) if hit.state else ""
    return hit.task_id or "", state, hit.context_id, hit.owner, quote


@commands.command()
@with_filters
def search(
    text: Annotated[list[str], typer.Argument(help='Words, "a phrase", or a prefix*.')],
    filters: Filters,
    metadata: Annotated[bool, typer.Option("--metadata", help="Look in metadata too.")] = False,
    owner: options.OwnerFilter = None,
    limit: options.Limit = 50,
    cursor: options.Cursor = None,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Find the tasks whose messages and artifacts have all these words."""
    parse_query(query := " ".join(text))

    async def read(store: EventStore, size: int, at: str | None) -> SearchPage:
        with progress_bar("Indexing") as progress:
            await store.update_search_index(progress=progress)
        page = await store.search(
            query, owner=owner, limit=size, cursor=at, metadata=metadata, **filters
        )
        if page.unindexed and at == cursor:
            complain(f"The last {count(page.unindexed, 'event')} could not be searched yet.")
        return page

    async def remark(store: EventStore, page: Page[Hit]) -> str:
        again = partial(store.search, query, update_index=False)
        if page.items or cursor:
            return ""
        if not metadata and (await again(owner=owner, limit=1, metadata=True, **filters)).items:
            return "There are some with --metadata."
        return await why_empty(store, partial(again, metadata=metadata), owner, filters)

    hits = Table(Hit, "matches", ("TASK", "STATE", "CONTEXT", "OWNER", "MATCH"), _hit_row)
    hits.show(read, limit, cursor, as_json=as_json, as_csv=as_csv, remark=remark)
