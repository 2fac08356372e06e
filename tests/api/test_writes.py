import asyncio
import json

import pytest

from tests.support.api import problem, segment
from tests.support.frames import (
    chunk,
    events_of,
    file_chunk,
    message,
    record,
    status,
    task,
    texts_of,
    types_of,
)
from tests.support.postgres import value


def post(http, frames, **headers):
    named = {name.replace("_", "-"): given for name, given in headers.items()}
    return http.post("/v1/events", json=frames, headers=named)


def stored(sql):
    return value(sql, "SELECT count(*) FROM eventstore.events WHERE type <> 'token.created'")


async def test_what_was_sent_is_what_is_read_for_any_id(http):
    data = {"big": 9007199254740993, "one": 1, "half": 0.5, "\0": "nul \0 😀 \u2028"}
    artifacts = [{"artifactId": "a", "parts": [{"data": data}, {}, {"text": ""}], "new": [1]}]
    for name in ["x" * 39, "a/b:c%2F d?#", "任务" * 127 + "x", "x/events", "..", "line\n"]:
        sent = task(name, name, artifacts=artifacts)
        assert (await post(http, sent)).json() == {"version": 1, "stored": True}
        response = await http.get(f"/v1/tasks/{segment(name)}")
        assert json.dumps(response.json(), sort_keys=True) == json.dumps(
            sent["task"], sort_keys=True
        )
        assert response.headers["etag"] == '"1"'
        assert (await http.post(f"/v1/tasks/{segment(name)}/cancel")).status_code == 200
        branches = (await http.get(f"/v1/contexts/{segment(name)}/branches")).json()["branches"]
        assert [branch["taskId"] for branch in branches] == [name]


async def test_an_array_spans_tasks_contexts_and_files(http, store):
    frames = [task(), task("u", "b"), chunk("one"), {"message": message("hi", contextId="c")}]
    frames += [chunk("two", append=True), file_chunk(b"x" * 70_000, "u"), status("completed")]
    response = await post(http, frames)
    assert [item["version"] for item in response.json()["items"]] == [1, 1, 2, None, 3, 2, 4]
    assert await texts_of(store) == ["one", "two"]
    assert (await store.verify()).files == 1


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (chunk("x", artifact="never begun", append=True), (400, "invalid-input")),
        (chunk("x", "unknown"), (404, "task-not-found")),
        ({"statusUpdate": {"taskId": "t", "status": {"state": "DONE"}}}, (400, "invalid-input")),
        (chunk("after the end", "u"), (409, "task-finished")),
        (status("working", contextId="other"), (400, "invalid-input")),
    ],
)
async def test_an_array_with_a_bad_frame_stores_nothing(http, store, sql, last, expected):
    await post(http, task())
    response = await post(http, [chunk("one"), task("u", "d"), status("completed", "u"), last])
    assert problem(response) == expected
    assert "frame 4" in response.json()["detail"]
    assert stored(sql) == 1
    assert (await post(http, [chunk("fresh")])).json()["items"][0]["version"] == 2
    assert await texts_of(store) == ["fresh"]


async def test_a_late_array_is_on_record_as_refused(http, store):
    await post(http, task())
    await store.cancel("t")
    assert problem(await post(http, [chunk("late"), status("completed")])) == (409, "task-finished")
    assert await types_of(store) == ["task.created", "task.status", "write.refused"]
    assert (await post(http, [status("canceled")])).json()["items"] == [
        {"version": 2, "stored": False}
    ]


async def test_arrays_that_race_with_another_replica_each_stay_in_one_piece(http, store):
    await record(store, task(), chunk("start"))
    pairs = [[chunk(f"{n}{half}", append=True) for half in "ab"] for n in range(15)]
    await asyncio.gather(
        *(post(http, pair) for pair in pairs),
        *(store.append(chunk("-", append=True)) for _ in range(15)),
    )
    texts = await texts_of(store)
    assert len(texts) == 46
    assert all(texts[texts.index(f"{n}a") + 1] == f"{n}b" for n in range(15))


async def test_a_retry_with_its_key_gets_the_first_result_on_every_write(http, sql):
    snapshot = task("u", name="working")["task"]
    writes = [
        ("POST", "/v1/events", task()),
        ("POST", "/v1/events", [chunk("one"), task("v"), task("v"), chunk("one", append=True)]),
        ("PUT", "/v1/tasks/u", snapshot),
        ("POST", "/v1/tasks/u/cancel", {"reason": "why"}),
        ("POST", "/v1/tasks/u/notes", {"text": "seen"}),
        ("POST", "/v1/contexts/c/notes", {"text": "seen"}),
    ]

    async def send_all():
        return [
            (await http.request(verb, path, json=body, headers={"Idempotency-Key": str(n)})).json()
            for n, (verb, path, body) in enumerate(writes)
        ]

    first = await send_all()
    before = stored(sql)
    assert (await send_all(), stored(sql)) == (first, before)
    assert not any("code" in answer for answer in first)
    for n in range(len(writes)):
        for other in (chunk("other"), [chunk("other")]):
            reused = await post(http, other, Idempotency_Key=str(n))
            assert problem(reused) == (409, "idempotency-key-reused")


async def test_a_redaction_is_retried_with_its_key_and_the_key_cannot_spare_another(http, store):
    for name in ("one", "two"):
        await record(store, task(name), status("completed", name), subject=name)

    def erase(subject):
        target = {"subject": subject, "reason": "Request 7"}
        return http.post("/v1/redactions", json=target, headers={"Idempotency-Key": "k"})

    first = (await erase("one")).json()
    assert (first["payloads"], first["names"]) == (2, 1)
    counts = {key: first[key] for key in first.keys() - {"kept", "outOfReach"}}
    assert (await erase("one")).json() == counts | {"examples": []}
    assert problem(await erase("two")) == (409, "idempotency-key-reused")
    misspelled = {"taskId": "two", "reason": "why", "dryrun": True}
    assert problem(await http.post("/v1/redactions", json=misspelled)) == (400, "invalid-input")
    assert (await store.task("two")).task.history


async def test_if_match_holds_on_every_write(http, store, sql):
    await record(store, task(), chunk("kept"))
    writes = [
        ("POST", "/v1/events", status("working")),
        ("POST", "/v1/events", [status("input-required")]),
        ("PUT", "/v1/tasks/t", task(name="working")["task"]),
        ("POST", "/v1/tasks/t/cancel", None),
        ("POST", "/v1/tasks/t/notes", {"text": "seen"}),
        ("POST", "/v1/redactions", {"taskId": "t", "reason": "why"}),
    ]
    for verb, path, body in writes:
        before = stored(sql)
        for wrong in ('"1"', '"99"', '"0"'):
            response = await http.request(verb, path, json=body, headers={"If-Match": wrong})
            assert (problem(response), stored(sql)) == ((412, "stale-version"), before), path
        etag = (await http.get("/v1/tasks/t")).headers["etag"]
        assert (await http.request(verb, path, json=body, headers={"If-Match": etag})).is_success
    assert problem(await post(http, task("u"), If_Match="nonsense")) == (400, "invalid-input")


async def test_a_snapshot_is_stored_as_its_difference_and_cannot_undo_a_cancel(http, store):
    def put(body, **headers):
        return http.put("/v1/tasks/t", json=body, headers=headers)

    snapshot = task(name="working")["task"]
    assert (await put(snapshot, **{"If-Match": "*"})).status_code == 412
    assert (await put(snapshot, **{"If-None-Match": "*"})).headers["etag"] == '"1"'
    assert (await put(snapshot, **{"If-None-Match": "*"})).status_code == 412
    assert (await put(snapshot)).json() == {"version": 1, "stored": False}
    await put({**snapshot, "artifacts": [{"artifactId": "a", "parts": [{"text": "partial"}]}]})
    for is_new in (True, False):
        assert (await http.post("/v1/tasks/t/cancel")).json() == {"version": 3, "stored": is_new}
    assert problem(await put(task(name="completed")["task"])) == (409, "task-finished")
    assert problem(await put(task("u")["task"])) == (400, "invalid-input")
    assert await texts_of(store) == ["partial"]
    assert [event.type for event in await events_of(store)][1::2] == [
        "task.artifact",
        "write.refused",
    ]


async def test_bad_bodies_are_refused_with_their_cause(http, sql):
    def with_metadata(text):
        return json.dumps(task(metadata={"k": "HERE"})).replace('"HERE"', text).encode()

    causes = {
        b"": "required",
        b"{": "not JSON",
        b"null": "exactly one of",
        b"7": "exactly one of",
        b"[]": "number of frames",
        b"[" * 100_000: "nested",
        b"\xff\xfe\xfd": "not JSON",
        with_metadata("NaN"): "not JSON",
        with_metadata("1e999"): "infinity",
        with_metadata("9" * 5000): "not JSON",
        with_metadata('"\\ud800"'): "not JSON",
        with_metadata("[" * 150 + "]" * 150): "nested",
        json.dumps(task("a\0b")).encode(): "NUL",
        json.dumps(task("x" * 256)).encode(): "the limit is 255",
        json.dumps([task()] * 1001).encode(): "1 to 1000",
        json.dumps([task(str(n), str(n)) for n in range(65)]).encode(): "1 to 64",
    }
    for body, cause in causes.items():
        response = await http.post("/v1/events", content=body)
        assert problem(response) == (400, "invalid-input")
        assert cause in response.json()["detail"], body[:80]
    assert stored(sql) == 0


async def test_a_body_is_json_in_utf8_whatever_its_content_type(http):
    async def post(name, encoding):
        body = json.dumps(task(name, ask="é"), ensure_ascii=False).encode(encoding)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return await http.post("/v1/events", content=body, headers=form)

    for encoding in ("utf-8", "utf-8-sig"):
        assert (await post(encoding, encoding)).status_code == 200
    for encoding in ("utf-16", "utf-16-le", "cp1252"):
        assert problem(refused := await post(encoding, encoding)) == (400, "invalid-input")
        assert "UTF-8" in refused.json()["detail"]


async def test_a_body_past_the_limit_is_refused_before_it_is_sent_or_as_it_comes(api, http):
    reader, writer = await asyncio.open_connection("127.0.0.1", http.base_url.port)
    head = f"Authorization: {http.headers['authorization']}\r\nContent-Length: {2**40}"
    writer.write(f"POST /v1/events HTTP/1.1\r\nHost: x\r\n{head}\r\n\r\n".encode())
    assert b" 413 " in await reader.readline()
    writer.close()

    async def chunked():
        for _ in range(17):
            yield b" " * 65536

    assert problem(await http.post("/v1/tasks/t/notes", content=chunked())) == (413, "too-large")


@pytest.mark.parametrize("shape", [lambda frame: frame, lambda frame: [frame]])
async def test_the_retry_of_a_write_that_changed_nothing_undoes_nothing(http, store, shape):
    await post(http, task())
    first = (await post(http, shape(task()), Idempotency_Key="k")).json()
    assert first.get("items", [first]) == [{"version": 1, "stored": False}]
    await post(http, chunk("kept"))
    assert (await post(http, shape(task()), Idempotency_Key="k")).json() == first
    assert (await post(http, shape(chunk("other")), Idempotency_Key="k")).status_code == 409
    await post(http, chunk("too", append=True))
    assert await texts_of(store) == ["kept", "too"]
    assert (await store.verify()).ok


async def test_a_canceled_snapshot_still_has_to_be_new_or_to_exist_if_it_says_so(http, store):
    canceled = task(name="canceled")["task"]
    assert (
        await http.put("/v1/tasks/t", json=canceled, headers={"If-Match": "5"})
    ).status_code == 412
    await store.append(task())
    new = {"If-None-Match": "*"}
    assert (await http.put("/v1/tasks/t", json=canceled, headers=new)).status_code == 412
    assert (await http.post("/v1/events", json=task(), headers=new)).status_code == 400
    await http.post("/v1/tasks/t/cancel", json={"ticket": 7})
    assert (await events_of(store))[-1].payload["metadata"] == {"ticket": 7}


@pytest.mark.parametrize("header", ["If-Match", "Idempotency-Key"])
async def test_a_header_with_two_values_is_refused(http, store, header):
    refused = await http.post("/v1/events", json=task(), headers=[(header, "0"), (header, "1")])
    assert problem(refused) == (400, "invalid-input")
    assert (await store.tasks()).items == []
