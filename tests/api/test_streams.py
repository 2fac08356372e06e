import asyncio

from tests.support.api import api_server, problem, sse_events
from tests.support.frames import chunk, eventually, record, status, task


async def some(http, path, last_id, most):
    """Read a few events and hang up, as a client on a bad line does."""
    events = []
    headers = {"Last-Event-ID": last_id} if last_id else {}
    async with http.stream("GET", path, headers=headers) as response:
        if response.status_code == 204:
            return None
        async for event in sse_events(response):
            events.append(event)
            if len(events) == most:
                break
    return events


async def test_a_tasks_stream_resumes_with_no_gap_or_repeat_and_closes_at_its_end(http, store):
    await record(store, task(), task("other"), chunk("0"))

    async def write():
        for n in range(1, 40):
            await record(store, chunk(str(n), append=True), chunk("noise", "other"))
        await store.cancel("t")
        await store.note("afterwards", task_id="t")

    writing, seen = asyncio.create_task(write()), []
    while events := await some(http, "/v1/tasks/t/stream", seen[-1][0] if seen else None, 5):
        seen += events
    await writing
    assert events is None
    assert [event["version"] for _, event in seen] == list(range(1, 43))
    assert (await some(http, "/v1/tasks/t/stream", None, None))[-1] == seen[-1]


async def test_the_feed_resumes_with_no_gap_or_repeat(http, store):
    async def write(name):
        await record(store, task(name, name), *(chunk(str(n), name) for n in range(9)), owner=name)

    writing, seen = asyncio.gather(*map(write, "abc")), []
    # With the token's making, they are 31.
    while len(seen) < 31:
        seen += await some(
            http, "/v1/feed/stream", seen[-1][0] if seen else None, min(6, 31 - len(seen))
        )
    await writing
    assert [item["position"] for _, item in seen] == list(range(31))
    page = (await http.get("/v1/feed?owner=b&type=task.created")).json()
    assert [item["event"]["taskId"] for item in page["items"]] == ["b"]
    again = (await http.get("/v1/feed", params={"cursor": seen[-1][0]})).json()
    assert again == {"items": [], "nextCursor": seen[-1][0]}


async def test_a_wrong_last_event_id_is_an_error_and_not_a_gap(http, store):
    await record(store, task(), task("other"))
    for path in ("/v1/tasks/t/stream", "/v1/feed/stream"):
        for last in ("2", "99", "x"):
            assert problem(await http.get(path, headers={"Last-Event-ID": last}))[0] == 400


async def test_streams_are_kept_alive_limited_and_given_back(url, store):
    await store.append(task())
    async with api_server(url, keep_alive="0.05s", max_streams=1) as api:
        http = await api.client()
        async with http.stream("GET", "/v1/tasks/t/stream") as response:
            lines = response.aiter_lines()
            while not (await anext(lines)).startswith(":"):
                pass
            assert problem(await http.get("/v1/feed/stream")) == (429, "too-many-streams")
            assert "eventstore_subscribers 1.0" in (await http.get("/metrics")).text
        await eventually(lambda: not api.service.streams)
        await store.append(status("completed"))
        assert len(await some(http, "/v1/tasks/t/stream", None, None)) == 2
