import asyncio
import base64
import json
import random
from contextlib import AsyncExitStack
from hashlib import sha256

import pytest

from eventstore import EventStore, verify_bundle
from eventstore.capacity import bodies, budget
from eventstore.capacity.budget import SHARED_BYTES, Work
from eventstore.capacity.fair_semaphore import Line
from eventstore.log.files import FileStore
from eventstore.model import document
from eventstore.model.limits import MAX_PAYLOAD_BYTES
from eventstore.model.placeholders import MARK
from eventstore_api import responses
from tests.support.api import api_server, problem, sse_events
from tests.support.frames import (
    chunk,
    eventually,
    file_chunk,
    message,
    record,
    status,
    task,
    texts_of,
)
from tests.support.light_client import LightClient, encode
from tests.support.watching import allocations, calls_of

MIB = 2**20
FILE = random.Random(1).randbytes(24 * MIB)
ROW = b'{"id":1,"name":"row","ok":true},'
NULLS = b'{"id":1,"url":null,"text":null,"data":null},'


def with_rows(size, kind="artifactUpdate"):
    artifact = {"artifactId": "a", "parts": [{"data": ["ROWS"]}]}
    update = {"artifactUpdate": {"taskId": "t", "artifact": artifact}}
    row = NULLS if kind == "nulls" else ROW
    frame = task(artifacts=[artifact]) if kind == "task" else update
    return encode(frame).replace(b'"ROWS"', row * (size // len(row)) + b"1")


@pytest.fixture
async def light(api):
    client = LightClient.with_token(api.url, await api.token())
    yield client
    client.close()


@pytest.mark.parametrize("shape", ["artifactUpdate", "task", "array", "nulls"])
async def test_an_event_of_160_mib_is_refused_before_it_is_parsed_or_all_read(
    light, store, monkeypatch, shape
):
    await store.append(task())
    body = with_rows(160 * MIB, shape)
    body = b"[%b,%b]" % (encode(status("working")), body) if shape == "array" else body
    parses, scanned = calls_of(monkeypatch, bodies, "parse_sent"), []
    add = bodies.BodyScan.add
    monkeypatch.setattr(bodies.BodyScan, "add", lambda s, b: scanned.append(len(b)) or add(s, b))
    response = await light.request("POST", "/v1/events", body)
    assert (response.status, response.json()["code"]) == (400, "invalid-input")
    assert f"{MAX_PAYLOAD_BYTES:,}" in response.json()["detail"]
    assert (parses, sum(scanned) < 45 * MIB) == ([], True)
    assert (await store.task("t")).version == 1


async def test_what_is_large_only_as_it_is_sent_is_still_stored(light, store, monkeypatch):
    # Indexing this much takes longer than all the rest.
    monkeypatch.setattr(EventStore, "update_search_index", lambda *_, **__: asyncio.sleep(0))
    text = "é" * (6 * MIB)
    await store.append(task())
    assert len(body := encode(chunk(text))) > MAX_PAYLOAD_BYTES
    assert (await light.request("POST", "/v1/events", body)).status == 200
    frames = [chunk(letter * 17 * MIB, append=True) for letter in "xy"]
    assert (await light.request("POST", "/v1/events", frames)).status == 200
    # Of a snapshot, only the difference is an event.
    snapshot = (await store.task("t")).task.to_json() | {"metadata": {"seen": True}}
    assert (await light.request("PUT", "/v1/tasks/t", snapshot)).json()["version"] == 5
    assert [len(found) // MIB for found in await texts_of(store)] == [6, 17, 17]


async def test_a_server_can_be_given_a_lower_limit(url):
    async with api_server(url, max_json="1MB") as api:
        http = await api.client()
        for shape in ("task", "nulls"):
            refused = await http.post("/v1/events", content=with_rows(2 * MIB, shape))
            assert problem(refused) == (413, "too-large")
        assert (await http.post("/v1/events", json=[task(), file_chunk(FILE[:MIB])])).is_success


async def test_a_file_is_never_in_memory_on_its_way_in_or_out(light, store, key, tmp_path):
    await store.append(task())
    body, digest = encode(file_chunk(FILE)), sha256(FILE).hexdigest()
    paths = [f"/v1/contexts/c/{rest}" for rest in (f"files/{digest}", "branches", "bundle")]
    paths += ["/v1/tasks/t", "/v1/tasks/t/events?format=csv", "/v1/feed", "/v1/tasks/t/stream"]
    with allocations() as memory:
        assert (await light.request("POST", "/v1/events", body)).status == 200
        assert (await light.request("POST", "/v1/tasks/t/cancel")).status == 200
        for path in [*paths, "/console/verification?id=c"]:
            assert (await light.request("GET", path, discard=True)).status == 200
    assert memory.peak < len(FILE) * 2 // 3
    download, *others = [(await light.request("GET", path)).body for path in paths]
    assert download == FILE
    text = base64.b64encode(FILE)
    assert [text in answer for answer in others] == [True] * len(others)
    (tmp_path / "bundle").write_bytes(others[1])
    assert verify_bundle(tmp_path / "bundle", public_key=key.public).authentic


async def test_a_file_is_not_read_where_only_its_name_is_shown(light, store, monkeypatch):
    await record(store, task(ask="find me"), file_chunk(FILE[:MIB]), task("u"))
    reads = calls_of(monkeypatch, FileStore, "pieces")
    pages = ["", "context?id=c", "context?id=c&report=1", "task?id=t", "compare?left=t&right=u"]
    paths = ["/v1/search?q=find", "/v1/contexts/c/files", "/v1/tasks", "/v1/reports/cancellations"]
    assert (await light.request("POST", "/v1/tasks/t/cancel")).status == 200
    for path in [*paths, *(f"/console/{page}" for page in pages)]:
        assert (await light.request("GET", path)).status == 200, path
    assert reads == []


@pytest.mark.parametrize("spelling", ["plain", "escaped", "url-safe", "utf-8-sig", "no file"])
async def test_an_upload_is_stored_as_the_library_would_store_it(http, store, spelling):
    frame = file_chunk(FILE[: MIB + 1])
    part = frame["artifactUpdate"]["artifact"]["parts"][0]
    if spelling == "url-safe":
        part["raw"] = base64.urlsafe_b64encode(FILE[: MIB + 1]).decode().rstrip("=")
    elif spelling == "no file":
        part["data"] = {"raw": part.pop("raw")}
    text = json.dumps(frame).replace("/", "\\/") if spelling == "escaped" else json.dumps(frame)
    await store.append(task())
    sent = text.encode("utf-8-sig" if spelling == "utf-8-sig" else "utf-8")
    first = await http.post("/v1/events", content=sent, headers={"Idempotency-Key": "k"})
    assert first.json()["version"] == 2
    assert (await store.append(frame, idempotency_key="k")).version == 2
    stored = (await store.task("t")).task.to_json()
    assert stored["artifacts"][0]["parts"] == [part]
    assert (await http.get("/v1/tasks/t")).json() == stored
    assert (await http.put("/v1/tasks/t", json=stored)).json()["version"] == 2


async def test_large_json_is_parsed_and_written_off_the_event_loop(http, store, monkeypatch):
    await store.append(task())
    parses = calls_of(monkeypatch, document, "parse_in_steps")
    dumps = calls_of(monkeypatch, responses, "dump_in_steps")
    assert (await http.post("/v1/events", content=with_rows(2 * MIB))).is_success
    for path in ("tasks/t", "contexts/c/branches", "tasks/t/events", "search?q=row"):
        before = len(parses)
        assert (await http.get(f"/v1/{path}")).is_success
        assert len(parses) > before, path
    assert dumps
    assert not any(parses + dumps)


async def test_answers_are_the_same_when_they_are_made_in_steps(http, history, monkeypatch):
    tasks = (await http.get("/v1/tasks")).json()["items"]
    paths = ["/v1/tasks", "/v1/contexts", "/v1/reports/cancellations", "/v1/feed?limit=9"]
    for one in tasks:
        task_id, context_id, owner = one["taskId"], one["contextId"], one["owner"]
        paths += [f"/v1/tasks/{task_id}{rest}?owner={owner}" for rest in ("", "/events", "/tree")]
        paths += [
            f"/v1/contexts/{context_id}/{rest}?owner={owner}" for rest in ("branches", "files")
        ]
    at_one_go = [await http.get(path) for path in paths]
    assert {response.status_code for response in at_one_go} == {200}
    monkeypatch.setattr(budget, "LARGE", 0)
    assert [(await http.get(path)).text for path in paths] == [one.text for one in at_one_go]


async def test_a_large_body_waits_for_room_while_small_requests_and_files_pass(api, store):
    http = await api.client(owner="")
    await store.append(task())
    is_full, may_end = asyncio.Event(), asyncio.Event()

    async def fill():
        with Work("other") as work:
            await work.reserve(2 * SHARED_BYTES)
            is_full.set()
            await may_end.wait()

    filling = asyncio.create_task(fill())
    await is_full.wait()
    large = asyncio.create_task(http.post("/v1/events", json=chunk("x" * 9 * MIB, append=True)))
    await eventually(lambda: budget._budget().oversize._waiting)
    for frame in (chunk("small"), file_chunk(FILE, append=True), chunk("x" * MIB, append=True)):
        assert (await http.post("/v1/events", json=frame)).is_success
    assert not large.done()
    may_end.set()
    assert (await large).json()["version"] == 5
    await filling


async def test_a_large_event_reaches_a_stream_whole_among_its_pings(url, store):
    await record(store, task(), chunk("é" * 3 * MIB), file_chunk(FILE[: 3 * MIB]), status("failed"))
    expected = [event.to_json() async for event in store.task_events("t")]
    async with api_server(url, keep_alive="0.001s") as api:
        http = await api.client()
        async with http.stream("GET", "/v1/tasks/t/stream") as response:
            assert [data async for _, data in sse_events(response)] == expected


async def test_slow_downloads_leave_their_owner_its_other_reads(url, store):
    await record(store, task("big"), file_chunk(FILE[: 8 * MIB], "big"), task())
    async with api_server(url) as api, AsyncExitStack() as unread:
        api.service.reads = Line("reads", 3, 2, 30)
        http = await api.client(owner="")
        for _ in range(4):
            assert (
                await unread.enter_async_context(http.stream("GET", "/v1/tasks/big"))
            ).is_success
        assert (await http.get("/v1/tasks/t")).is_success


async def test_no_page_shows_what_stands_for_a_file(light, store):
    asked = message("", parts=[{"data": {"raw": base64.b64encode(FILE[:300_000]).decode()}}])
    await store.append(task(history=[asked]))
    for page in ("", "context?id=c", "task?id=t", "event?context=c&sequence=1"):
        assert MARK.encode() not in (await light.request("GET", f"/console/{page}")).body, page
