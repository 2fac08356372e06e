"""Printing a list: a page as a table or as JSON, or all of it as CSV."""

import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import typer
from rich.text import Text

from eventstore.audit.csv_export import csv_text
from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import one_line, say, show_json, show_rows
from eventstore.model.events import Page, Record, every_page
from eventstore.model.formatting import safe
from eventstore.model.limits import MAX_PAGE_SIZE
from eventstore.projections.lists import TaskPage
from eventstore.store import EventStore

R = TypeVar("R", bound=Record)


class PageOptions(NamedTuple):
    limit: options.Limit = 50
    cursor: options.Cursor = None
    as_json: options.Json = False
    as_csv: options.Csv = False


with_paging = options.shared("paging", PageOptions)


@dataclass(frozen=True)
class Table(Generic[R]):
    kind: type[R]
    noun: str
    headings: tuple[str, ...]
    row: Callable[[R], Sequence[str | Text]]

    def show(
        self,
        read: Callable[..., Awaitable[Page[R]]],
        paging: PageOptions,
        remark: Callable[[EventStore, Page[R]], Awaitable[str]],
    ) -> list[R] | None:
        """Gives the rows, if they were shown for a person to read. Only they get the `remark`."""
        limit, cursor, as_json, as_csv = paging
        check_one_form(as_json, as_csv)

        async def show_every_page(store: EventStore) -> None:
            is_first = True
            async for records in every_page(partial(read, store, limit=MAX_PAGE_SIZE), cursor):
                show_csv(csv_text(self.kind, records, with_heading=is_first))
                is_first = False

        if as_csv:
            with_store(show_every_page)
            return None

        async def work(store: EventStore) -> tuple[Page[R], str]:
            page = await read(store, limit=limit, cursor=cursor)
            if as_json or (cursor and not page.items):
                return page, ""
            return page, await remark(store, page)

        page, remarked = with_store(work)
        if as_json:
            show_json(page.to_json())
            return None
        if not page.items:
            say(one_line(f"No {self.noun}. {remarked}".strip()))
            return []
        show_rows(self.headings, list(map(self.row, page.items)))
        if remarked:
            say(remarked)
        if isinstance(page, TaskPage) and page.previous_cursor:
            say(f"Back: --cursor {page.previous_cursor}")
        if page.next_cursor:
            say(f"More: --cursor {page.next_cursor}")
        return page.items


def check_one_form(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise typer.BadParameter("Give --json or --csv, not both.")


def show_csv(lines: Iterable[str]) -> None:
    for line in lines:
        if sys.stdout.isatty():
            print(safe(line.removeprefix("\ufeff").replace("\r\n", "\n")), end="")
        else:
            sys.stdout.buffer.write(line.encode())
