import asyncio
import itertools
import time

import pytest

from eventstore.access.rules import Role
from eventstore.access.tokens import create_token
from tests.support.census import counted_server
from tests.support.light_client import LightClient
from tests.support.mixed_requests import VISITS, Visitor
from tests.support.postgres import is_distributed, value

OWNERS = ("ann", "ben", "cho", "dev")
# A pool opens its last connections late, and the allocator keeps some of what large bodies took.
MAY_GROW = {"coroutines": 0, "other files": 0, "connections": 6, "kilobytes": 16_000}
CONNECTIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = %s
"""


async def send(count, at_once, urls, tokens):
    kinds = itertools.cycle(VISITS)
    owners = itertools.islice(itertools.cycle(tokens.items()), at_once)
    visitors = [Visitor(*urls.values(), *owner, seed) for seed, owner in enumerate(owners)]

    async def keep_visiting(visitor):
        while sum(one.requests for one in visitors) < count:
            async with asyncio.timeout(120):
                await visitor.visit(next(kinds))
        visitor.close()

    async with asyncio.TaskGroup() as group:
        for visitor in visitors:
            group.create_task(keep_visiting(visitor))


async def census(name, url, sql):
    response = await LightClient(url, {"Connection": "close"}).request("GET", "/census")
    found, connections = response.json(), value(sql, CONNECTIONS, name)
    found["other files"] = found.pop("files") - connections
    return found | {"connections": connections}


async def once_quiet(name, url, sql, samples=4):
    """The lowest of some samples, since a background job may be at work during any one."""
    found = []
    for _ in range(samples):
        await asyncio.sleep(0.15)
        found.append(await census(name, url, sql))
    return {what: min(one[what] for one in found) for what in found[0]}


async def growth(warm, allowed, name, url, sql):
    """What stays too high, from and to. Waiting cannot hide a leak."""
    deadline = time.monotonic() + 30
    while True:
        now = await once_quiet(name, url, sql)
        over = [what for what in now if now[what] > warm[what] + allowed[what]]
        if not over or time.monotonic() > deadline:
            said = {what: f"{name}: {what} {warm[what]:,} to {now[what]:,}" for what in now}
            print("", *said.values(), sep="\n")
            return [said[what] for what in over]


@pytest.mark.timeout(2400)
async def test_mixed_requests_leave_memory_coroutines_and_connections_flat(
    url, store, sql, tmp_path, request
):
    is_long = request.config.getoption("--long")
    warm_up, soak = (3_000, 100_000) if is_long else (300, 400)
    # Python's blocks show a leak long before the resident memory does. The caches of timestamps
    # and of the last minute's visits take some.
    allowed = MAY_GROW | {"blocks": 60_000 if is_long else 5_000}
    # A worker's pool is made on its first use, and has five.
    allowed["coroutines"] += 2 * 5 if is_distributed(sql) else 0
    tokens = {name: await create_token(store, Role.OPERATOR, name, name) for name in OWNERS}
    with (
        (tmp_path / "log").open("w") as log,
        counted_server("serve", url, log) as api_url,
        counted_server("a2a", url, log) as a2a_url,
    ):
        urls = {"serve": api_url(), "a2a": a2a_url()}
        # More at once than later, so that the pools have opened their connections.
        await send(warm_up, len(VISITS), urls, tokens)
        warm = await asyncio.gather(*(once_quiet(*server, sql) for server in urls.items()))
        await send(soak, 12, urls, tokens)
        grown = await asyncio.gather(
            *(growth(w, allowed, *s, sql) for w, s in zip(warm, urls.items(), strict=True))
        )
    assert grown == [[], []]
    lines = (tmp_path / "log").read_text().splitlines()
    assert [line for line in lines if '"level": "error"' in line][:3] == []
