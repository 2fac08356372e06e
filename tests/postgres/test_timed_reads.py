"""`query_timeout`, behind poolers."""

import asyncio

import pytest

from eventstore import EventStore, errors
from eventstore.postgres.address import Address
from eventstore.postgres.connection import connect
from eventstore.postgres.queries import Query
from eventstore.postgres.snapshot import snapshot_of
from eventstore.postgres.timed_read import read_within
from eventstore.store import open_log
from tests.support.cluster import node
from tests.support.frames import eventually, task
from tests.support.postgres import value
from tests.support.proxy import Proxy

WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"  # noqa: E501
SEALERS = "SELECT pid FROM pg_stat_activity WHERE query ~ 'eventstore.seal'"
SYNC = b"S\0\0\0\x04"
LIMIT = Query(b"SELECT current_setting('statement_timeout')")


async def test_postgres_stops_a_read_although_requests_to_cancel_it_are_dropped():
    with node() as server, server.bouncer() as pooled, server.admin() as sql:
        for url in (server.url(), pooled):
            async with Proxy(url) as proxy, EventStore(proxy.url, query_timeout=0.5) as store:
                proxy.drops_cancels = True
                await store.append(task())
                log = await open_log(store)

                async def from_a_snapshot(log=log):
                    async with snapshot_of(log.db) as db:
                        await db.rows(Query(b"SELECT FROM eventstore.events"))

                with sql.transaction():
                    sql.execute("LOCK eventstore.events")
                    reads = store.task("t"), store.branches("c"), from_a_snapshot()
                    for error in await asyncio.gather(*reads, return_exceptions=True):
                        assert isinstance(error, errors.QueryTimeoutError)
                    assert value(sql, f"{WAITING} AND pid NOT IN ({SEALERS})") == 0
            async with EventStore(url, query_timeout=30) as patient:
                log = await open_log(patient)
                assert (await patient.task("t")).version == 1
                assert await log.db.rows(LIMIT) == [("30s",)]
                # No limit is left on a connection that other work gets next.
                assert [await log.bulk.db.rows(LIMIT) for _ in range(8)] == [[("0",)]] * 8


async def test_the_limit_shares_its_reads_round_trip_and_nothing_is_sent_after_it(proxy):
    """This fails if psycopg changes the insides that `timed_read.py` uses."""
    slow = b"SELECT current_setting('statement_timeout') FROM pg_sleep(0.05)"
    async with await connect(Address.parse(proxy.url)) as connection:
        cursor, proxy.sent = connection.cursor(), bytearray()
        await read_within(30, connection, lambda: cursor.execute(slow))
        assert await cursor.fetchall() == [("30s",)]
        assert (proxy.sent.count(SYNC), proxy.sent[-5:]) == (1, SYNC)


@pytest.mark.parametrize(("own", "used"), [("20s", "20s"), ("1h", "30s")])
async def test_a_shorter_limit_of_the_databases_own_stays(url, sql, own, used):
    sql.execute(f"ALTER DATABASE {sql.info.dbname} SET statement_timeout = '{own}'")
    async with EventStore(url, query_timeout=30) as store:
        assert await (await open_log(store)).db.rows(LIMIT) == [(used,)]


async def test_a_timed_read_whose_caller_leaves_is_stopped(url, sql, caplog):
    async with EventStore(url, query_timeout=600, pool_size=1) as store:
        db = (await open_log(store)).db
        with sql.transaction():
            sql.execute("LOCK eventstore.checkpoints")
            reading = asyncio.create_task(
                db.rows(Query(b"TABLE eventstore.checkpoints"), prepare=True)
            )
            await eventually(lambda: value(sql, WAITING))
            reading.cancel()
            await eventually(lambda: not value(sql, WAITING))
        assert await db.rows(Query(b"TABLE eventstore.checkpoints"), prepare=True) == []
    assert caplog.records == []
