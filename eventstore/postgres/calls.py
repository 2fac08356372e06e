"""The statement that a writer sends all day, sent through libpq alone.

For one short statement, psycopg's cursors and adapters cost as much as the rest of an append.
"""

import asyncio
from collections.abc import Callable
from typing import Any

import psycopg
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGconn, PGresult


class Connection(psycopg.AsyncConnection[tuple[Any, ...]]):
    is_direct = False
    """Whether it is to Postgres itself. Through a pooler, no statement stays prepared."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._statements: dict[bytes, bytes] = {}

    async def call(self, query: bytes, *parameters: bytes) -> bytes:
        """The one value of a query with the parameters $1, $2 and so on, all as text."""
        pgconn = self.pgconn
        if not self.is_direct:
            pgconn.send_query_params(query, parameters)
        else:
            if (name := self._statements.get(query)) is None:
                name = b"eventstore_%d" % len(self._statements)
                pgconn.send_prepare(name, query)
                await _result(pgconn)
                self._statements[query] = name
            pgconn.send_query_prepared(name, parameters)
        return (await _result(pgconn)).get_value(0, 0) or b""


async def _result(pgconn: PGconn) -> PGresult:
    loop = asyncio.get_running_loop()
    while pgconn.flush():
        await _ready(loop, pgconn.socket, loop.add_writer, loop.remove_writer)
        pgconn.consume_input()
    results: list[PGresult] = []
    # Up to the end, not just the row: the commit may still fail after that.
    while True:
        while pgconn.is_busy():
            await _ready(loop, pgconn.socket, loop.add_reader, loop.remove_reader)
            pgconn.consume_input()
        if (result := pgconn.get_result()) is None:
            break
        results.append(result)
    for result in results:
        if result.status == ExecStatus.FATAL_ERROR:
            error = psycopg.errors.error_from_result(result)
            raise error if error.sqlstate else psycopg.OperationalError(str(error))
    return results[0]


async def _ready(
    loop: asyncio.AbstractEventLoop,
    socket: int,
    add: Callable[..., None],
    remove: Callable[[int], object],
) -> None:
    ready = loop.create_future()
    add(socket, _resolve, ready)
    try:
        await ready
    finally:
        remove(socket)


def _resolve(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)
