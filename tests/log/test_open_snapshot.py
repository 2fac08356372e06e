"""While a snapshot is open, as in pg_dump, Postgres keeps every old row. Appends read none."""

import itertools
import json
import statistics
from datetime import UTC, datetime

import psycopg
import pytest

from eventstore import Actor, EventStore
from eventstore.log.append_codec import encode
from eventstore.model import drafts
from eventstore.model.events import Origin
from eventstore.projections.server_lists import ServerFilters, list_for_server
from eventstore.store.connection import open_log
from tests.support.frames import chunk, record, status, task
from tests.support.postgres import value

ORIGIN = Origin("", "", Actor("agent"))
APPEND = "SELECT eventstore.append(%s, true)"
SEAL = "SELECT eventstore.seal(2000, true)"


@pytest.fixture
def own(server):
    """A database that no other test has used, a connection to it, and one with an old snapshot."""
    with (
        server.database() as url,
        psycopg.connect(url, autocommit=True) as sql,
        psycopg.connect(url) as dump,
    ):
        dump.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        dump.execute("SELECT count(*) FROM eventstore.events")
        yield url, sql


def batch(*changes):
    made = [
        drafts.change(ORIGIN, *ids, {"frame": frame}, {"state": "TASK_STATE_SUBMITTED"}, None)
        for *ids, frame in changes
    ]
    return encoded(made)


def encoded(made):
    return f"[{','.join(encode(one, json.dumps(one.payload)).decode() for one in made)}]"


def new_tasks(sql, names):
    for at in range(0, len(names), 50):
        sql.execute(APPEND, [batch(*((n, n, task(n, n)) for n in names[at : at + 50]))])


def pages_read(sql, query, *parameters):
    [found] = value(sql, f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {query}", *parameters)
    return found["Plan"]["Shared Hit Blocks"] + found["Plan"]["Shared Read Blocks"]


async def test_an_append_to_a_long_task_reads_no_more_as_its_old_headers_pile_up(own):
    url, sql = own
    token = "t", "c", chunk("x", append=True)

    def usual_cost():
        return statistics.median(pages_read(sql, APPEND, batch(token)) for _ in range(9))

    sql.execute(APPEND, [batch(("t", "c", task()), ("t", "c", chunk("x")), *[token] * 1000)])
    early = usual_cost()
    for _ in range(2000):
        sql.execute(APPEND, [batch(token)])
    assert usual_cost() < early + 10
    # Long and short contexts share a batch.
    sql.execute(APPEND, [batch(("a", "b", task("a", "b")), token, ("u", "c", task("u")))])
    async with EventStore(url) as store:
        assert (await store.rebuild(check=True)).drifted == 0
        sql.execute("TRUNCATE eventstore.tasks, eventstore.contexts")
        sql.execute(APPEND, [batch(token)])
        assert {header.task_id for header in (await store.tasks()).items} == {"t", "u"}


async def test_nor_does_a_status_with_a_later_timestamp(own):
    _, sql = own
    seconds = itertools.count()

    def statuses(count):
        times = (datetime.fromtimestamp(next(seconds), UTC).isoformat() for _ in range(count))
        working = ({"state": "TASK_STATE_WORKING", "timestamp": time} for time in times)
        frame = {"frame": status("working")}
        return encoded([drafts.change(ORIGIN, "t", "c", frame, one, None) for one in working])

    def usual_cost():
        return statistics.median(pages_read(sql, APPEND, statuses(1)) for _ in range(9))

    sql.execute(APPEND, [batch(("t", "c", task()))])
    sql.execute(APPEND, [statuses(1000)])
    early = usual_cost()
    for _ in range(1000):
        sql.execute(APPEND, [statuses(1)])
    assert usual_cost() < early + 10


@pytest.mark.parametrize("agent", ["", "planner"])
async def test_a_long_working_task_keeps_its_place_in_list_tasks(url, agent):
    async def listed(since=None, *, to=agent):
        filters, found, cursor = ServerFilters("", to, True, None, None, since), [], None
        while True:
            page = await list_for_server((await open_log(store)).db, filters, 1, cursor, None)
            found += page.positions
            if not found or not (cursor := page.cursor_after(found[-1])):
                assert page.total == len(found)
                return found

    async with EventStore(url, agent=agent) as store:
        for name, year in (("early", 2001), ("t", 2002), ("late", 2003)):
            await record(store, task(name), status("working", name, at=f"{year}-01-01T00:00:00Z"))
        await store.append_all([chunk("x", append=n > 0) for n in range(1000)])
        assert await listed() == ["late", "t", "early"]
        assert await listed(datetime(2002, 1, 1, tzinfo=UTC)) == ["late", "t"]
        assert await listed(datetime(2002, 1, 2, tzinfo=UTC)) == ["late"]
        assert await listed(to="another") == ([] if agent else ["late", "t", "early"])
        await store.append(status("working", at="2004-01-01T00:00:00Z"))
        assert await listed() == ["t", "late", "early"]
        assert (await store.rebuild(check=True)).drifted == 0
        await store.append(status("completed", at="2000-01-01T00:00:00Z"))
        assert await listed() == ["late", "early", "t"]


async def test_the_sealer_reads_no_rows_that_it_has_long_deleted_and_skips_no_slow_writer(own):
    url, sql = own

    def write_and_seal(prefix):
        new_tasks(sql, [f"{prefix}{number}" for number in range(1050)])
        sql.execute(SEAL)

    new_tasks(sql, ["first"])
    with psycopg.connect(url) as slow:
        new_tasks(slow, ["slow"])
        write_and_seal("a")
        write_and_seal("b")
    sql.execute(SEAL)
    assert value(sql, "SELECT count(*) FROM eventstore.unsealed") == 0
    whole = pages_read(sql, SEAL)
    # The mark waits for transactions in any database of the server, such as other tests'.
    for prefix in "cdefghijklmnopqrstuvwxyz":
        write_and_seal(prefix)
        if value(sql, "SELECT id > next_id - 1100 AND id > 0 FROM eventstore.sealer_mark"):
            break
    assert pages_read(sql, SEAL) < whole
    events, sealed = (
        value(sql, f"SELECT count(*) FROM eventstore.{t}") for t in ("events", "ledger")
    )
    assert events == sealed
