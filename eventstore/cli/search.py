"""`search`."""

from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from eventstore.cli import options
from eventstore.cli.filters import why_empty, with_filters
from eventstore.cli.tables import PageOptions, Table, with_paging
from eventstore.cli.terminal import complain, one_line, progress_bar, state_text
from eventstore.model.events import Page
from eventstore.model.formatting import count
from eventstore.projections.filters import Filters
from eventstore.search.words import parse_query
from eventstore.store import EventStore
from eventstore.store.search import Hit, SearchPage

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
@with_paging
@with_filters
def search(
    text: Annotated[list[str], typer.Argument(help='Words, "a phrase", or a prefix*.')],
    filters: Filters,
    paging: PageOptions,
    metadata: Annotated[bool, typer.Option("--metadata", help="Look in metadata too.")] = False,
    owner: options.OwnerFilter = None,
) -> None:
    """Find the tasks whose messages and artifacts have all these words."""
    parse_query(query := " ".join(text))

    async def read(store: EventStore, limit: int, cursor: str | None) -> SearchPage:
        with progress_bar("Indexing") as progress:
            await store.update_search_index(progress=progress)
        page = await store.search(
            query, owner=owner, limit=limit, cursor=cursor, metadata=metadata, **filters
        )
        if page.unindexed and cursor == paging.cursor:
            complain(f"The last {count(page.unindexed, 'event')} could not be searched yet.")
        return page

    async def remark(store: EventStore, page: Page[Hit]) -> str:
        again = partial(store.search, query, update_index=False)
        if page.items:
            return ""
        if not metadata and (await again(owner=owner, limit=1, metadata=True, **filters)).items:
            return "There are some with --metadata."
        return await why_empty(store, partial(again, metadata=metadata), owner, filters)

    hits = Table(Hit, "matches", ("TASK", "STATE", "CONTEXT", "OWNER", "MATCH"), _hit_row)
    hits.show(read, paging, remark)
