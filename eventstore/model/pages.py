"""Lists that come a page at a time."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Generic, TypeVar

from eventstore.model.events import Record

T = TypeVar("T")


class Page(Record, Generic[T]):
    items: list[T]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. None on the last."""


async def every_page(
    read: Callable[[str | None], Awaitable[Page[T]]], cursor: str | None = None
) -> AsyncGenerator[list[T], None]:
    while True:
        page = await read(cursor)
        yield page.items
        if (cursor := page.next_cursor) is None:
            return
