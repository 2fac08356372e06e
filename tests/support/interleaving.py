"""Making something happen between two of a store's reads. The queries run as ever."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count

import pytest

from eventstore.ledger.sql import SQL as LEDGER
from eventstore.log.sql import SQL as LOG
from eventstore.postgres.database import Database
from eventstore.projections.sql import SQL as PROJECTIONS
from eventstore.store import open_log

# `verify` and the cascades' poll send these beside the others, so they have no fixed place.
_UNORDERED = {LEDGER["strays"], LOG["due_children"], *PROJECTIONS.values()}


@asynccontextmanager
async def before_each_read(store, act):
    """`act` is awaited with the read's number and its query."""
    pool, numbers, turn = (await open_log(store)).db.pool, count(), asyncio.Lock()

    def preceded(read):
        async def reading(db, query, *arguments, **options):
            if db.pool is pool and query not in _UNORDERED:
                async with turn:
                    await act(next(numbers), query)
            return await read(db, query, *arguments, **options)

        return reading

    with pytest.MonkeyPatch.context() as patch:
        for kind in (Database, *Database.__subclasses__()):
            for name in {"rows", "records"} & vars(kind).keys():
                patch.setattr(kind, name, preceded(getattr(kind, name)))
        yield


async def interrupt(store, work, number, act):
    """Whether `work` got as far as the read of that number, before which `act` is awaited."""
    reached = []

    async def at_its_turn(current, _):
        if current == number:
            reached.append(await act())

    async with before_each_read(store, at_its_turn):
        await work()
    return bool(reached)
