import asyncio
import json
import random
import re
import subprocess
from collections import defaultdict
from contextlib import aclosing

import psycopg
import pytest

from eventstore import Actor, EventStore
from eventstore.errors import InvalidInputError
from eventstore.log.append_codec import encode
from eventstore.model.events import Draft, EventType, Origin
from eventstore.postgres.binaries import installations
from tests.support.frames import chunk, eventually, file_chunk, message, record, status, task
from tests.support.postgres import is_distributed, migrate_now, private_postgres, value
from tests.support.release import ROOT


async def read(store, cursor=None, **options):
    return [item async for item in store.feed(cursor, follow=False, **options)]


def follow(store, cursor=None, **options):
    seen = []

    async def collect():
        async with aclosing(store.feed(cursor, **options)) as items:
            async for item in items:
                seen.append(item)

    following = asyncio.create_task(collect())
    following.seen = seen
    return following


def say(context_id, text="hi"):
    return {"message": message(text, contextId=context_id)}


def append_unsealed(connection, context_id):
    """As a writer does that dies before it seals."""
    draft = Draft(Origin("", "", Actor("agent")), EventType.CONTEXT_MESSAGE, context_id, None, {})
    text = encode(draft, json.dumps({"frame": say(context_id)})).decode()
    connection.execute("SELECT eventstore.append(%s, true)", [f"[{text}]"])


def assert_whole(items, sql):
    assert [item.position for item in items] == list(range(len(items)))
    sequences = defaultdict(list)
    for item in items:
        sequences[item.event.context_id].append(item.event.sequence)
    counts = sql.execute("SELECT context_id, count(*) FROM eventstore.events GROUP BY 1")
    assert sequences == {context_id: list(range(1, count + 1)) for context_id, count in counts}


async def write_at_random(stores, seed, count):
    seeded = random.Random(seed)

    async def write(store):
        for _ in range(count):
            await store.append(say(f"c{seeded.randrange(12)}"))

    await asyncio.gather(*map(write, stores * 4))


async def test_the_feed_catches_up_and_then_follows(store, replica):
    await record(store, task(), chunk("old"))
    following = follow(replica)
    await eventually(lambda: len(following.seen) == 2)
    await store.cancel("t")
    await eventually(lambda: len(following.seen) == 3)
    following.cancel()
    assert [item.event for item in following.seen] == [e async for e in store.context_events("c")]
    assert await read(store, following.seen[0].cursor) == following.seen[1:]


async def test_the_feed_filters_by_owner_and_type(store):
    await record(store, task(), status("working"), owner="a")
    await asyncio.gather(*(store.append(say(f"c{n % 50}"), owner="b") for n in range(1100)))
    await store.cancel("t", owner="a")
    assert await read(store) == []
    assert len(await read(store, owner=None)) == 1103
    assert [i.position for i in await read(store, owner="a")] == [0, 1, 1102]
    assert [i.position for i in await read(store, owner=None, types=["task.status"])] == [1, 1102]


async def test_a_consumer_goes_on_where_it_left_off_and_never_backwards(store, replica):
    await record(store, *(say("c", str(n)) for n in range(4)))
    items = await read(store, consumer="billing")
    for item in (items[2], items[0]):
        await store.save_cursor("billing", item.cursor)
    assert await read(replica, consumer="billing") == items[3:]
    assert await read(replica, consumer="other") == items
    await store.save_cursor("billing", None)
    assert await read(replica, consumer="billing") == items


async def test_a_slow_transaction_is_not_skipped(store, url, sql):
    following = follow(store)
    with psycopg.connect(url) as slow:
        await store.append(say("fast"))
        append_unsealed(slow, "slow")
        await store.append(say("fast"))
        await eventually(lambda: len(following.seen) == 2)
    await eventually(lambda: len(following.seen) == 3)
    following.cancel()
    assert following.seen[-1].event.context_id == "slow"
    assert_whole(following.seen, sql)


async def test_sealers_killed_halfway_lose_and_double_nothing(store, replica, url, sql):
    following = follow(replica)
    writing = asyncio.create_task(write_at_random([store, replica], 1, 120))
    killed = 0
    while not writing.done():
        doomed = await psycopg.AsyncConnection.connect(url)
        sealed = await (await doomed.execute("SELECT eventstore.seal(1000, true)")).fetchone()
        await asyncio.sleep(0.03)
        sql.execute("SELECT pg_terminate_backend(%s::integer)", [doomed.info.backend_pid])
        await doomed.close()
        killed += sealed[0] > 0
        await asyncio.sleep(0.05)
    await writing
    await eventually(lambda: len(following.seen) >= 960)
    following.cancel()
    assert killed
    assert_whole(following.seen, sql)
    assert (await store.verify()).ok


async def test_a_writer_seals_unasked_and_drains_when_it_closes(url, sql):
    def sealed():
        return value(sql, "SELECT count(*) FROM eventstore.ledger")

    async with EventStore(url) as store:
        append_unsealed(sql, "left behind")
        await store.append(say("c"))
        await eventually(lambda: sealed() == 2)
        await store.append(say("c"))
    assert sealed() == 3


async def test_a_cursor_holds_across_a_dump_into_a_new_cluster(store, replica, url, sql, key):
    found = [
        folder for folder, major in installations() if major >= sql.info.server_version // 10000
    ]
    if not found:
        pytest.skip("needs Postgres programs as new as the server")
    following = follow(replica)
    writing = asyncio.create_task(write_at_random([store, replica], 2, 150))
    await eventually(lambda: len(following.seen) > 300)
    following.cancel()
    before, kept = list(following.seen), await store.checkpoint(key.file)
    dump = await asyncio.to_thread(
        subprocess.check_output,
        [found[0] / "pg_dump", "-O", "-n", "eventstore", "-d", url],
    )
    await writing
    await store.append(say("after the dump"))
    too_late = (await read(store))[-1].cursor

    with private_postgres() as postgres:
        restore = [found[0] / "psql", "-q", "-v", "ON_ERROR_STOP=1", "--dbname", postgres.start()]
        [grant] = re.findall(r"GRANT SET ON [^;]*", (ROOT / "docs/how-to/citus.md").read_text())
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as admin:
            if is_distributed(sql):
                admin.execute(grant)
        await asyncio.to_thread(subprocess.check_output, restore, input=dump)
        migrate_now(postgres.url())
        async with EventStore(postgres.url()) as restored:
            await write_at_random([restored], 3, 300)
            with psycopg.connect(postgres.url()) as there:
                assert_whole(before + await read(restored, before[-1].cursor), there)
            assert (await restored.verify(checkpoints=[kept], public_key=key.public)).authentic
            with pytest.raises(InvalidInputError, match="restored from a backup"):
                await read(restored, too_late)


async def test_activity_and_the_feed_after_it_tell_each_event_once(store, replica):
    async def live(name):
        await record(store, task(name, f"c{len(name)}"), *[chunk("x", name)] * 60)

    await record(store, task("over"), status("failed", "over"))
    writing = asyncio.gather(*(live("t" * n) for n in range(1, 5)), live("u"))
    snapshots = []
    while not writing.done():
        snapshots.append(await replica.activity())
    await writing
    assert len({snapshot.cursor for snapshot in snapshots}) > 3
    for snapshot in snapshots:
        versions = {header.task_id: header.version for header in snapshot.tasks}
        for item in await read(replica, snapshot.cursor):
            assert item.event.version == versions.get(item.event.task_id, 0) + 1
            versions[item.event.task_id] = item.event.version
        assert list(versions.values()) == [61] * 5


@pytest.mark.parametrize("cursor", ["junk", "é" * 20, "A" * 20, "_" * 20])
async def test_a_garbled_cursor_is_a_clear_error(store, cursor):
    for call in (read(store, cursor), store.save_cursor("name", cursor)):
        with pytest.raises(InvalidInputError, match="garbled"):
            await call


async def test_an_event_that_is_redacted_under_a_reader_comes_as_redacted(store):
    await record(store, task(), file_chunk(b"x" * 70_000), status("failed"))
    items = store.feed(follow=False)
    await anext(items)
    await store.redact(task_id="t", reason="why")
    assert (await anext(items)).event.payload is None
    assert [item.event.type async for item in items] == ["task.status", "redaction"]


async def test_an_owners_reader_learns_of_the_owners_erasure(store):
    for owner in ("acme", "other"):
        await record(store, task(), status("failed"), owner=owner)
    cursors = (
        (await read(store, owner="acme"))[-1].cursor,
        (await store.activity(owner="acme")).cursor,
    )
    for owner in ("acme", "other"):
        await store.redact(whole_owner=True, owner=owner, reason=owner[:2])
    for cursor in cursors:
        assert [i.event.payload for i in await read(store, cursor, owner="acme")] == [
            {"reason": "ac"}
        ] * 2


async def test_a_writer_that_closes_while_it_seals_still_wakes_the_feed(url, sql, replica):
    waiting = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
        "AND wait_event_type = 'Lock'"
    )
    listening = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
        "AND query LIKE 'LISTEN%' AND state = 'idle'"
    )
    async with aclosing(replica.feed()) as feed:
        following = asyncio.ensure_future(anext(feed))
        await eventually(lambda: value(sql, listening))
        writer = EventStore(url)
        with psycopg.connect(url) as blocker:
            blocker.execute("LOCK eventstore.ledger IN SHARE MODE")
            await writer.append(task())
            await eventually(lambda: value(sql, waiting) == 1)
            closing = asyncio.create_task(writer.close())
            # Its last seal now waits behind the one that it has stopped waiting for.
            await eventually(lambda: value(sql, waiting) == 2)
        await closing
        assert (await asyncio.wait_for(following, 30)).event.task_id == "t"
