"""A greedy owner beside a modest one."""

import asyncio
import cProfile
import pstats
from collections import Counter

import jinja2
import pytest

from eventstore import EventStore
from eventstore.access.serving import ServerReads
from eventstore.capacity.fair_semaphore import Line
from eventstore.listening import allow_open_files
from eventstore.log.sql import SQL
from eventstore.postgres import pool
from eventstore.store import search as query
from eventstore_api import service
from eventstore_api.console import graph, rendering
from tests.support.api import api_server, problem
from tests.support.frames import chunk, eventually, record, status, task
from tests.support.light_client import LightClient
from tests.support.watching import blocked_queries, calls_of, slow_reads_of, slowed

PHRASE = "/v1/search?q=%22night+shift%22"


async def light_client(api, owner):
    return LightClient.with_token(api.url, await api.token(owner=owner))


@pytest.fixture
async def read_by_searches(store, monkeypatch):
    """The context of each task that a search reads. The greedy owner's have no phrase."""
    words = " ".join(f"night {n} shift {n}" for n in range(2000))
    for n in range(12):
        await record(store, task(f"t{n}", "greedy"), chunk(words, f"t{n}"), owner="greedy")
    await store.append(task("t", "modest", ask="night shift"), owner="modest")
    await store.update_search_index()
    passages, read = query.passages, []

    def noting(stored, **options):
        read.append(stored[0].payload["frame"]["task"]["contextId"])
        return passages(stored, **options)

    monkeypatch.setattr(query, "passages", noting)
    return read


async def test_a_search_goes_before_another_owners_forty(api, read_by_searches):
    greedy, modest = await light_client(api, "greedy"), await light_client(api, "modest")
    forty = [asyncio.create_task(greedy.request("GET", PHRASE)) for _ in range(40)]
    await eventually(lambda: read_by_searches)
    assert len((await modest.request("GET", PHRASE)).json()["items"]) == 1
    assert sum(search.done() for search in forty) < 20
    assert {found.status for found in await asyncio.gather(*forty)} == {200}
    greedy.close()
    modest.close()


@pytest.mark.parametrize("large_content_comes", ["before", "meanwhile", "never"])
async def test_a_search_waits_for_the_index_but_not_for_anothers_large_content(
    url, store, monkeypatch, large_content_comes
):
    may_index, looks = asyncio.Event(), []
    index, look = EventStore.update_search_index, ServerReads.unindexed_bytes

    async def held_up(*given, **options):
        await may_index.wait()
        return await index(*given, **options)

    async def noted(*given):
        looks.append(await look(*given))
        return looks[-1]

    monkeypatch.setattr(EventStore, "update_search_index", held_up)
    monkeypatch.setattr(ServerReads, "unindexed_bytes", noted)
    monkeypatch.setattr(service, "_USUAL_WAIT", 3600)
    large = task(ask="word " * 200_000)
    await store.append(task(ask="night shift"), owner="modest")
    if large_content_comes == "before":
        await store.append(large, owner="greedy")
    async with api_server(url) as api:
        modest = await light_client(api, "modest")
        searching = asyncio.create_task(modest.request("GET", PHRASE))
        await eventually(lambda: looks)
        if large_content_comes == "meanwhile":
            await store.append(large, owner="greedy")
        elif large_content_comes == "never":
            await eventually(lambda: len(looks) > 2)
            may_index.set()
        found = (await asyncio.wait_for(searching, 30)).json()
        modest.close()
    expected = (1, 0) if large_content_comes == "never" else (0, 1)
    assert (len(found["items"]), found["unindexed"]) == expected


async def test_searches_stop_when_their_clients_leave(api, url, sql, read_by_searches):
    greedy = await light_client(api, "greedy")
    with slow_reads_of(url, "search"):
        forty = [asyncio.create_task(greedy.request("GET", PHRASE)) for _ in range(40)]
        await eventually(lambda: blocked_queries(sql) >= 2)
        for search in forty:
            search.cancel()
        await eventually(lambda: not blocked_queries(sql))
    # This one has its turn after any that are left.
    assert (await greedy.request("GET", PHRASE)).status == 200
    assert len(read_by_searches) == 12
    greedy.close()


async def test_streams_opened_a_hundred_at_a_time_wait_and_leave_room_for_others(url, store):
    allow_open_files(4096)
    for owner in ("greedy", "modest"):
        await store.append(task(), owner=owner)
    async with api_server(url, max_streams=400) as api:
        greedy, modest = await light_client(api, "greedy"), await light_client(api, "modest")
        opened = []
        for client, count in [*[(greedy, 100)] * 5, (modest, 11)]:
            asking = (client.open("GET", "/v1/tasks/t/stream") for _ in range(count))
            opened += await asyncio.gather(*asking)
        for response in opened:
            response.close()
        assert Counter(one.status for one in opened[:500]) == {200: 400, 429: 100}
        assert Counter(one.status for one in opened[500:]) == {200: 10, 429: 1}
        assert all("retry-after" in one.headers for one in opened if one.status == 429)
        await eventually(lambda: not len(api.service.streams))


async def test_a_busy_pool_is_waited_for_and_is_no_outage(api, url, sql, store):
    await store.append(task())
    http = await api.client()
    with slow_reads_of(url, "payloads"):
        reads = asyncio.gather(*(http.get("/v1/tasks/t") for _ in range(30)))
        await eventually(lambda: blocked_queries(sql) >= 7)
        await asyncio.sleep(2.5)
    assert {response.status_code for response in await reads} == {200}


@pytest.mark.parametrize("full", ["line", "pool"])
async def test_overload_has_its_own_error(api, url, sql, monkeypatch, full):
    if full == "line":
        api.service.queries = Line("searches", 4, 4, 0.1)
    else:
        api.service.queries = Line("searches", 8, 8, 30)
        monkeypatch.setattr(pool, "WAIT_SECONDS", 0.1)
    token = await api.token(owner="greedy")
    http = await api.client(None)
    http.headers.update({"Authorization": f"Bearer {token}", "Cookie": f"eventstore_token={token}"})
    with slow_reads_of(url, "search"):
        slow = asyncio.gather(*(http.get("/v1/search?q=x") for _ in range(4)))
        await eventually(lambda: blocked_queries(sql) >= 4)
        refused, page = await http.get("/v1/search?q=x"), await http.get("/console/search?q=x")
    assert (problem(refused), page.status_code) == ((503, "overloaded"), 503)
    assert int(refused.headers["retry-after"]) == int(page.headers["retry-after"]) > 0
    assert {response.status_code for response in await slow} == {200}


async def test_a_cancel_and_a_new_task_pass_while_reads_have_every_connection(api, url, sql, store):
    readers = [await api.client(owner=owner) for owner in "abc"]
    await store.append(task(), owner="a")
    with slowed(url, SQL, "read_after"):
        reads = asyncio.gather(*(http.get("/v1/tasks/t") for http in readers * 10))
        await eventually(lambda: blocked_queries(sql) >= 8)
        assert (await readers[0].post("/v1/tasks/t/cancel")).json()["version"] == 2
        assert (await readers[0].post("/v1/events", json=[task("u"), task("v")])).is_success
        assert not reads.done()
    await reads


async def test_a_report_is_linear_and_is_made_off_the_event_loop(api, store, monkeypatch):
    client, calls = await light_client(api, ""), []
    drawn = calls_of(monkeypatch, graph, "draw")
    escaped = calls_of(monkeypatch, rendering, "naming_files")
    generate = jinja2.Template.generate

    def counted(*arguments):
        with cProfile.Profile() as profile:
            pieces = list(generate(*arguments))
        calls.append(pstats.Stats(profile).total_calls)
        yield from pieces

    monkeypatch.setattr(jinja2.Template, "generate", counted)
    for count in (1, 30, 300):
        frames = [task(f"{count}-{n}", str(count)) for n in range(count)]
        await store.append_all(frames + [status("failed", f"{count}-{n}") for n in range(count)])
        report = await client.request("GET", f"/console/context?id={count}&report=1")
        assert f"{count}-{count - 1}".encode() in report.body
    client.close()
    assert calls[2] < 11 * calls[1]
    assert drawn
    assert not any(drawn + escaped)
