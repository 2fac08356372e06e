"""Printing a list: a page as a table or as JSON, or all of it as CSV."""

import sys
from collections.abc import AsyncIterable, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import typer
from rich.text import Text

from eventstore.audit.csv_export import csv_lines
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import say, show_json, show_rows
from eventstore.model.events import Record
from eventstore.model.formatting import safe
from eventstore.model.limits import MAX_PAGE_SIZE
from eventstore.model.pages import Page, every_page
from eventstore.store import EventStore

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Table(Generic[R]):
    kind: type[R]
    noun: str
    headings: tuple[str, ...]
    row: Callable[[R], Sequence[str | Text]]

    def show(
        self,
        read: Callable[[EventStore, int, str | None], Awaitable[Page[R]]],
        limit: int,
        cursor: str | None,
        *,
        as_json: bool,
        as_csv: bool,
    ) -> None:
        check_one_form(as_json, as_csv)
        if as_csv:
            with_store(
                lambda store: show_csv(
                    csv_lines(
                        self.kind, every_page(lambda at: read(store, MAX_PAGE_SIZE, at), cursor)
                    )
                )
            )
            return
        page = with_store(lambda store: read(store, limit, cursor))
        if as_json:
            show_json(page.to_json())
        elif not page.items:
            say(f"No {self.noun}.")
        else:
            show_rows(self.headings, list(map(self.row, page.items)))
            if page.next_cursor:
                say(f"More: --cursor {page.next_cursor}")


def check_one_form(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise typer.BadParameter("Give --json or --csv, not both.")


async def show_csv(pieces: AsyncIterable[bytes]) -> None:
    async for piece in pieces:
        if sys.stdout.isatty():
            print(safe(piece.decode("utf-8-sig").replace("\r\n", "\n")), end="")
        else:
            sys.stdout.buffer.write(piece)
