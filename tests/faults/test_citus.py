"""Writers for many owners go on while a cluster's nodes are killed, and its shards are moved."""

import asyncio
import random
from contextlib import suppress

import psutil
import pytest

from tests.support.citus import citus_server
from tests.support.citus_nodes import frozen, new_worker, own
from tests.support.load import under_load
from tests.support.postgres import value


@pytest.fixture(scope="module")
def server():
    with citus_server(is_durable=True) as running:
        yield running


def kill(member):
    """The postmaster and all that it started, with no warning."""
    with frozen(member) as processes:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.mark.parametrize("which", [2, 0], ids=["a worker", "the coordinator"])
async def test_a_node_is_killed_and_comes_back(server, url, rounds, which):
    node, chance = own(server.members[which]), random.Random(which)
    async with under_load(url, owners=40, outage_timeout=60) as load:
        for _ in range(2 * rounds):
            await asyncio.sleep(chance.random() / 2)
            kill(server.members[which])
            await asyncio.sleep(chance.random())
            await asyncio.to_thread(node.start)
            server.reconnect()
            await load.goes_on(100 * rounds)


async def test_a_node_is_added_and_the_shards_are_moved(server, url, sql, rounds):
    name = sql.info.dbname
    shards = (
        "SELECT count(*) FROM citus_shards WHERE nodename = %s AND table_name = "
        "'eventstore.events'::regclass"
    )
    with new_worker(server, name) as added, server.on(server.members[0], name) as admin:

        async def run(statement, *parameters):
            await asyncio.to_thread(admin.execute, statement, parameters or None)
            await load.goes_on()

        async with under_load(url, owners=40) as load:
            await run("SELECT citus_add_node(%s, %s::integer)", added.host, added.port)
            for _ in range((rounds + 2) // 3):
                await run(
                    "SELECT citus_set_node_property(%s, %s::integer, 'shouldhaveshards', true)",
                    *added.address,
                )
                await run("SELECT rebalance_table_shards(rebalance_strategy => 'by_shard_count')")
                assert value(admin, shards, added.host) > 0
                await run("SELECT citus_drain_node(%s, %s::integer)", added.host, added.port)
                assert value(admin, shards, added.host) == 0
        admin.execute("SELECT citus_remove_node(%s, %s::integer)", added.address)
