"""All events in their one order."""

from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing

from eventstore.ledger import feed
from eventstore.ledger.feed import Activity, FeedItem, FeedPage
from eventstore.store.connection import Connected


class Following(Connected):
    async def feed(
        self,
        cursor: str | None = None,
        *,
        consumer: str | None = None,
        owner: str | None = "",
        types: Collection[str] | None = None,
        follow: bool = True,
    ) -> AsyncGenerator[FeedItem, None]:
        """All events in one order: from the cursor, or else the consumer's, or else the start.

        `owner=None` reads every owner's. Unless `follow` is off, it waits for more.
        """
        log = await self._open()
        items = feed.read_feed(
            log, cursor=cursor, consumer=consumer, owner=owner, types=types, follow=follow
        )
        async with aclosing(items):
            async for item in items:
                yield item

    async def feed_page(
        self,
        cursor: str | None = None,
        *,
        owner: str | None = "",
        types: Collection[str] | None = None,
        limit: int = 200,
    ) -> FeedPage:
        """The feed's next events, and the cursor to ask with next time."""
        log = await self._open()
        return await feed.read_feed_page(log, cursor=cursor, owner=owner, types=types, limit=limit)

    async def check_cursor(self, cursor: str) -> None:
        """Raise `InvalidInputError` unless the feed can go on from this cursor."""
        await feed.check_cursor(await self._open(), cursor)

    async def save_cursor(self, consumer: str, cursor: str | None) -> None:
        """Keep a consumer's place in the feed. It only moves forward; None forgets it."""
        await feed.save_cursor(await self._open(), consumer, cursor)

    async def activity(self, *, owner: str | None = "") -> Activity:
        """The open tasks, and the cursor from which the feed tells what happens to them next."""
        return await feed.read_activity(await self._open(), owner)
