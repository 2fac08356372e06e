"""One process at a time writes to the archive: an archiver, or an erasure that rewrites a file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import psycopg

from eventstore.archiving.sql import SQL
from eventstore.errors import BucketError, RecordBusyError
from eventstore.ledger.administration import act_json
from eventstore.log.archive.segment import KINDS, Segment
from eventstore.log.log import Log
from eventstore.model.document import Document
from eventstore.model.events import Actor, EventType
from eventstore.postgres.connection import Connection, connect_without_timeouts


class Turn(NamedTuple):
    log: Log
    actor: Actor
    connection: Connection

    async def confirm(self) -> None:
        """Before an upload: the turn goes with its connection."""
        await self.connection.execute(SQL["has_turn"])

    async def record(self, kind: EventType, facts: Document) -> None:
        act = act_json(kind, self.actor, facts)
        if await self.log.bulk.db.write(SQL["file_segment"], [act]) != [(True,)]:
            raise lost_turn()
        await self.log.sealer.drain()

    async def clear_abandoned(self) -> None:
        """What an archiver left that was stopped while it wrote a segment."""
        archive = self.log.bulk.archive
        abandoned = list(map(Segment._make, await archive.db.write(SQL["abandon_segments"])))
        for segment in abandoned:
            try:
                for kind in KINDS:
                    await archive.places[segment.location].delete(segment.file(kind))
            except BucketError as error:
                raise BucketError(
                    f"{error} A run that failed may have left files there. If that place is gone "
                    "for good, make an empty one of the same name."
                ) from error
        await archive.db.write(SQL["forget_segments"], [[one.name for one in abandoned]])


@asynccontextmanager
async def archive_turn(log: Log, actor: Actor) -> AsyncIterator[Turn]:
    address = log.db.pool.address
    try:
        connection = await connect_without_timeouts(address)
        try:
            await connection.execute(SQL["take_turn"])
            yield Turn(log, actor, connection)
        finally:
            await connection.close()
    except psycopg.errors.LockNotAvailable:
        raise RecordBusyError(
            "Another process has been writing to the archive for ten minutes. If it hangs, stop "
            "it. Then run this again."
        ) from None
    except psycopg.Error as error:
        raise address.explain(error) from error


def lost_turn() -> RecordBusyError:
    return RecordBusyError(
        "This process lost its connection, and another has taken over the archive. Nothing is "
        "lost. Run this again."
    )
