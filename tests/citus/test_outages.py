import asyncio
from functools import partial
from string import ascii_letters
from unittest.mock import Mock
from uuid import uuid4

import pytest
from a2a.server.cluster import TaskVersion
from a2a.types.a2a_pb2 import TASK_STATE_CANCELED

from eventstore import Actor, EventStore, errors
from eventstore.a2a import EventSourcedEventStream
from eventstore.capacity.fair_semaphore import Line
from eventstore.executions.sql import SQL as EXECUTIONS
from eventstore.postgres.queries import Query
from eventstore.store import open_log
from tests.support.api import api_server
from tests.support.citus import shard_of, two_shards_on
from tests.support.citus_nodes import down, frozen
from tests.support.frames import (
    child,
    chunk,
    events_of,
    eventually,
    note,
    record,
    status,
    task,
    texts_of,
)
from tests.support.postgres import value


@pytest.mark.parametrize("is_frozen", [False, True], ids=["crashed", "frozen"])
async def test_a_node_that_is_down_is_an_outage_for_its_owners_alone(
    server, url, owners, is_frozen
):
    well, unlucky = owners
    async with EventStore(url, outage_timeout=60, pool_size=2) as store:
        for owner in owners:
            await record(store, task(name="working"), chunk("before"), owner=owner)
        with frozen(server.members[2]) if is_frozen else down(server, server.members[2]):
            # They are more than the lanes and the connections.
            writes = [store.append(task(f"t{n}", f"c{n}"), owner=unlucky) for n in range(20)]
            reads = [store.task("t", owner=unlucky) for _ in range(10)]
            writes += [store.append_all([task(f"all{n}")], owner=unlucky) for n in range(5)]
            reads += [store.tasks(owner=None) for _ in range(5)]
            waiting = asyncio.gather(*writes, *reads)
            await asyncio.sleep(0.3)

            async with asyncio.timeout(20):
                await record(store, task(str(uuid4()), "new"), child("helper", "t"), owner=well)
                await store.append_all([chunk("during", append=True)], owner=well)
                await store.cancel("t", owner=well, reason="enough")
                assert await texts_of(store, owner=well) == ["before", "during"]
                assert len(await events_of(store, owner=well)) == 4
                assert len((await store.branches("c", owner=well)).branches) == 1
                assert len((await store.tasks(owner=well)).items) == 3
                assert len((await store.contexts(owner=well)).items) == 3
                assert (await store.cancellations(owner=well)).total.tasks == 2

                async def has_cascaded():
                    return (await store.task("helper", owner=well)).version == 2

                await eventually(has_cascaded)
                await store.ping()
            assert not waiting.done()
        await waiting
        assert (await store.verify()).ok


@pytest.mark.parametrize("is_frozen", [False, True], ids=["crashed", "frozen"])
async def test_a_stream_that_polls_hears_of_a_cancel_while_another_node_is_down(
    server, store, url, proxy, owners, is_frozen
):
    proxy.go_down()
    async with EventStore(url, listen_url=proxy.url, poll_interval=0.05) as deaf:
        streams = []
        for owner in owners:
            await record(store, task(name="working"), chunk("one"), owner=owner)
            stream = EventSourcedEventStream(deaf, owner_resolver=lambda _, owner=owner: owner)
            streams.append(stream.subscribe("t", after=TaskVersion(1)))
            await anext(streams[-1])
        well, unlucky = (asyncio.create_task(anext(stream)) for stream in streams)
        await asyncio.sleep(0.2)
        with frozen(server.members[2]) if is_frozen else down(server, server.members[2]):
            await asyncio.sleep(0.2)
            await store.cancel("t", owner=owners[0])
            await asyncio.wait_for(well, 20)
        await store.cancel("t", owner=owners[1])
        for ending in await asyncio.gather(well, unlucky):
            assert ending.event.status.state == TASK_STATE_CANCELED
        for stream in streams:
            assert await anext(stream, None) is None


@pytest.mark.parametrize("is_frozen", [False, True], ids=["crashed", "frozen"])
async def test_new_names_wait_for_a_node_that_is_down_and_hold_up_nobody(
    server, url, sql, is_frozen
):
    # Citus takes the lock on the names at the worker whose address comes first.
    gone, well = sorted(server.members[1:], key=lambda member: member.address)
    growing, steady = two_shards_on(well, sql)
    known = {"subject": "known", "actor": Actor("client", "caller")}
    helper = Actor("agent", "helper")
    async with EventStore(url) as earlier:
        for owner in (growing, steady):
            await earlier.append(task(name="working"), owner=owner, **known)
        await earlier.append(chunk("before"), owner=growing, actor=helper)
    newcomers = [
        {"subject": "new"},
        {"actor": Actor("client", "new")},
        {"agent": "new"},
        # That one is an agent's.
        {"actor": Actor("client", "helper")},
    ]
    async with EventStore(url, outage_timeout=60, pool_size=2) as store:
        # Over a connection that is open already, an append waits for long while the worker hangs.
        early = [f"early{n}" for n in range(40)]
        await asyncio.gather(*(store.append(task(n, n), owner=growing, subject=n) for n in early))
        with frozen(gone) if is_frozen else down(server, gone):
            waiting = []
            for n, names in enumerate(newcomers * 2):
                one = store.append(task(f"one{n}", f"one{n}"), owner=growing, **names)
                several = store.append_all([task(f"all{n}", f"all{n}")], owner=growing, **names)
                waiting += map(asyncio.create_task, (one, several))
                async with asyncio.timeout(20):
                    await store.append(chunk(str(n)), owner=steady, actor=helper)
                    await store.append_all([chunk(str(n))], owner=growing, **known)
            # This store has not seen these names of theirs yet.
            await asyncio.wait_for(store.append(status("canceled"), owner=steady, **known), 20)
            assert not any(one.done() for one in waiting)
        await asyncio.gather(*waiting)
        assert (await store.verify()).ok


async def test_a_new_name_that_gives_up_takes_no_append_behind_it_along(server, url, owners):
    async with EventStore(url, outage_timeout=1) as store:
        append = partial(store.append, owner=owners[0])
        await append(note("c"))
        with down(server, server.members[2]):
            writes = append(note("c"), subject="new"), append(note("c"))
            new, known = await asyncio.gather(*writes, return_exceptions=True)
    assert isinstance(new, errors.DatabaseUnavailableError)
    assert known.stored


async def test_a_new_name_whose_caller_has_left_holds_up_no_append_behind_it(server, url, owners):
    async with EventStore(url, outage_timeout=60) as store:
        append = partial(store.append, owner=owners[0])
        # Over a connection that is open already, an append waits for long while the worker hangs.
        await asyncio.gather(*(append(note(name), subject=name) for name in map(str, range(40))))
        with frozen(server.members[2]):
            waiting = asyncio.gather(*(append(note(name), subject=name) for name in ascii_letters))
            await asyncio.sleep(0.5)
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(append(note("left"), subject="new"), 0.3)
            assert (await asyncio.wait_for(append(note("left")), 20)).stored
        await waiting


async def test_a_read_gives_up_on_a_worker_that_hangs(server, url, owners):
    async with EventStore(url, outage_timeout=1) as store:
        await store.append(task(), owner=owners[1])
        reads = partial(store.task, "t", owner=owners[1]), partial(store.tasks, owner=None)
        # Citus has a time limit only for a new connection.
        for read in reads:
            await read()
        with frozen(server.members[2]):
            ended = asyncio.gather(*(read() for read in reads), return_exceptions=True)
            for error in await asyncio.wait_for(ended, 40):
                assert isinstance(error, errors.DatabaseUnavailableError)


@pytest.mark.parametrize(
    ("node", "is_frozen", "patience"),
    [(2, True, 1), (2, True, 6), (0, True, 1), (0, False, 1)],
    ids=["in their batches", "while retried", "frozen coordinator", "crashed coordinator"],
)
async def test_a_line_of_appends_gives_up_together_on_a_node_that_is_down(
    server, url, owners, node, is_frozen, patience
):
    async with EventStore(url, outage_timeout=patience) as store:
        with frozen(server.members[node]) if is_frozen else down(server, server.members[node]):
            writes = (
                store.append(task(name, name), owner=owners[0], subject=name)
                for name in map(str, range(1000))
            )
            ended = asyncio.gather(*writes, return_exceptions=True)
            for error in await asyncio.wait_for(ended, 40):
                assert isinstance(error, errors.DatabaseUnavailableError)


async def test_an_append_costs_no_more_for_all_that_waits_for_another_worker(
    server, url, owners, monkeypatch
):
    well, unlucky = owners
    async with EventStore(url, outage_timeout=60) as store:
        for owner in owners:
            await record(store, task(), chunk("before"), owner=owner)
        homes = (await open_log(store)).db.pools.homes
        with frozen(server.members[2]):
            names = map(str, range(1000))
            waiting = asyncio.gather(*(store.append(task(n, n), owner=unlucky) for n in names))
            await asyncio.sleep(0.3)
            monkeypatch.setattr(homes, "node_with", routed := Mock(wraps=homes.node_with))
            await record(store, *(chunk(str(n)) for n in range(20)), owner=well)
            assert 20 <= routed.call_count < 1000
        await waiting


async def test_a_slow_read_is_not_cut_for_another_worker_that_has_crashed(server, url, owners):
    async with EventStore(url, outage_timeout=0.2) as store:
        db = (await open_log(store)).db
        with down(server, server.members[2]):
            assert await db.rows(Query(b"SELECT 1 FROM pg_sleep(3)")) == [(1,)]


async def move_one_of_two_owners(store, server, sql):
    """Gives the one who has moved, the one who stays, and the worker where the store saw both."""
    well, old = server.members[1:]
    moves, stays = two_shards_on(old, sql)
    # Over a connection that is open already, a call waits for long while the worker hangs.
    for owner in (moves, stays):
        await store.append(task(), owner=owner)
        await store.task("t", owner=owner)
    await asyncio.gather(*(store.append(task(n, n), owner=stays) for n in map(str, range(40))))
    with server.on(server.members[0], sql.info.dbname) as admin:
        admin.execute(
            "SELECT citus_move_shard_placement(%s, %s, %s, %s, %s, 'block_writes')",
            [shard_of(sql, moves), old.host, old.port, well.host, well.port],
        )
    return moves, stays, old


async def test_an_owner_who_has_moved_is_not_held_up_by_the_worker_that_they_left(
    server, url, sql, owners, monkeypatch
):
    monkeypatch.setattr("eventstore.postgres.homes._SHARD_SECONDS", 0)
    async with EventStore(url, pool_size=1) as store:
        moves, stays, old = await move_one_of_two_owners(store, server, sql)
        with frozen(old):
            waiting = asyncio.create_task(store.task("t", owner=stays))
            await asyncio.sleep(0.3)
            assert await asyncio.wait_for(store.task("t", owner=moves), 20)
            assert not waiting.done()
        await waiting


async def test_an_append_that_waits_for_a_worker_that_hangs_follows_its_owner_to_another(
    server, url, sql, owners, monkeypatch
):
    monkeypatch.setattr("eventstore.postgres.homes._SHARD_SECONDS", 3600)
    async with EventStore(url, pool_size=1) as store:
        moves, stays, old = await move_one_of_two_owners(store, server, sql)
        with frozen(old):
            waiting = [asyncio.create_task(store.task("t", owner=stays))]
            for name in "ab":
                waiting.append(asyncio.create_task(store.append(task(name, name), owner=stays)))
                await asyncio.sleep(0.2)
            appending = asyncio.create_task(store.append(chunk("moved"), owner=moves))
            await asyncio.sleep(0.2)
            # Only now is the move found out.
            monkeypatch.setattr((await open_log(store)).db.pools.homes, "_nodes_due_at", 0)
            assert await asyncio.wait_for(appending, 20)
            assert await asyncio.wait_for(store.task("t", owner=moves), 20)
            assert not any(one.done() for one in waiting)
        await asyncio.gather(*waiting)


async def test_serve_has_places_for_others_while_a_worker_hangs(server, url, owners):
    async with api_server(url) as api:
        api.service.queries = Line("reports", 2, 2, 60)
        api.service.reads = Line("reads", 2, 2, 60)
        well, *others = [await api.client(owner=owner) for owner in (*owners, None)]
        for http in others:
            await http.get("/v1/stats")
        with frozen(server.members[2]):
            waiting = [asyncio.create_task(http.get("/v1/stats")) for http in others]
            await asyncio.sleep(0.3)
            for path in ("/v1/stats", "/v1/contexts"):
                assert (await well.get(path)).status_code == 200
            assert not any(one.done() for one in waiting)
        await asyncio.gather(*waiting)


async def test_an_outage_of_a_node_ends_in_an_error_that_names_it(server, url, owners):
    async with EventStore(url, outage_timeout=0.2) as store:
        await store.append(task(), owner=owners[1])
        with down(server, server.members[2]):
            for work in (
                store.append(chunk("lost"), owner=owners[1]),
                store.task("t", owner=owners[1]),
                store.tasks(owner=None),
                store.append(task(), owner="a new name, which every node must have"),
            ):
                with pytest.raises(errors.DatabaseUnavailableError, match=server.members[2].host):
                    await work


async def test_heartbeats_go_on_while_a_node_is_down(server, store, sql):
    db, beat = (await open_log(store)).db, (uuid4(), "agent", "10 s", "2 s")
    [(first, *_)] = await db.write(EXECUTIONS["beat"], beat)
    with down(server, server.members[1]):
        for _ in range(2):
            await db.write(EXECUTIONS["beat"], beat)
        assert value(sql, "SELECT beat_at FROM eventstore.replicas") > first


async def test_a_lookup_does_not_wait_for_a_coordinator_that_hangs(server, store, owners):
    homes = (await open_log(store)).db.pools.homes
    await homes.find(owners[:1])
    with frozen(server.members[0]):
        await homes.find(owners[1:])
    # It was left to itself, and not cut off as a connection that hangs.
    await eventually(lambda: homes.node_of(owners[1]))
