"""While a snapshot is open, as in pg_dump, Postgres keeps every old row. Appends read none."""

import json
import statistics

import psycopg
import pytest

from eventstore import Actor, EventStore
from eventstore.log.append_codec import encode
from eventstore.model import drafts
from eventstore.model.events import Origin
from tests.support.frames import chunk, task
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
