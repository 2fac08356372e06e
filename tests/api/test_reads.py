import base64
import csv
import hashlib
import io

from eventstore import verify_bundle
from eventstore.ledger import merkle
from eventstore.ledger.signed_notes import Checkpoint, Proof, VerifierKey
from tests.support.api import api_server, problem
from tests.support.frames import (
    chunk,
    events_of,
    eventually,
    file_chunk,
    record,
    status,
    task,
)


async def every_item(http, path, **params):
    items, cursor = [], {}
    while True:
        page = (await http.get(path, params={**params, **cursor, "limit": 2})).json()
        items += page["items"]
        if page["nextCursor"] is None:
            return items
        cursor = {"cursor": page["nextCursor"]}


async def test_every_list_pages_and_gives_the_same_as_csv(http, store):
    for n in range(5):
        await record(store, task(f"t{n}", f"c{n % 3}", ask="needle"), chunk("x", f"t{n}"))
    await store.cancel("t0")
    lists = {"/v1/tasks": 5, "/v1/contexts": 3, "/v1/contexts/c0/events": 5, "/v1/search": 5}
    for path, number in {**lists, "/v1/tasks/t0/events": 3}.items():
        params = {"q": "needle"} if "search" in path else {}
        items = await every_item(http, path, **params)
        assert len(items) == len({str(item) for item in items}) == number
        response = await http.get(path, params={**params, "format": "csv", "limit": 1})
        rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
        assert [row["contextId"] for row in rows] == [item["contextId"] for item in items]
        assert rows[0].keys() == items[0].keys()
        garbled = await http.get(path, params={**params, "cursor": "garbled"})
        assert problem(garbled) == (400, "invalid-input")


async def test_csv_cells_are_never_formulas(http, store):
    names = ["=1+1", "+x", "-x", "@x", " =x", "\t=x"]
    for name in names:
        await store.append(task(name, 'a;"b"\n,任'))
    await store.cancel("=1+1", reason="=cmd|x")
    response = await http.get("/v1/tasks", headers={"Accept": "text/csv"})
    rows = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))
    assert [row[:2] for row in rows[:0:-1]] == [[f"'{name}", 'a;"b"\n,任'] for name in names]
    assert (
        '"reason","\'=cmd|x","1"' in (await http.get("/v1/reports/cancellations?format=csv")).text
    )


async def test_filters_reach_the_lists_and_a_misspelled_one_is_refused(http, store):
    await record(store, task("a"), status("completed", "a"), task("b"), task("z", "other"))
    await store.cancel("b")
    began = (await store.tasks()).items[0].created_at.isoformat()
    found = {
        "state=canceled&canceledBy=operator": ["b"],
        "mixed=true": ["b", "a"],
        "idle=0s": ["z"],
        f"createdAfter={began}": ["z"],
        f"activeAfter={began}&contextId=c": ["b"],
    }
    for query, expected in found.items():
        page = (await http.get(f"/v1/tasks?{query}")).json()
        assert [item["taskId"] for item in page["items"]] == expected, query
    for query in (
        "stat=canceled",
        "state=done",
        "idle=40",
        "createdAfter=someday",
        "limit=1001",
        "agent=a&agent=b",
    ):
        assert problem(await http.get(f"/v1/tasks?{query}")) == (400, "invalid-input")


async def test_a_task_as_of_a_version_or_a_time(http, store):
    await record(store, task(), chunk("one"), chunk("two", append=True))
    second = (await events_of(store))[1].recorded_at.isoformat()
    for params in ({"version": 2}, {"at": second}):
        response = await http.get("/v1/tasks/t", params=params)
        assert response.json()["artifacts"][0]["parts"] == [{"text": "one"}]
        assert response.headers["etag"] == '"2"'
    assert problem(await http.get("/v1/tasks/t?version=4")) == (404, "not-found")
    assert problem(await http.get("/v1/tasks/t?at=0001-01-01T00:00%2B01:00"))[0] == 400


async def test_errors_are_problem_documents(http):
    expected = {
        "/v1/contexts/c/branches": (404, "context-not-found"),
        "/v1/contexts/a%00b/branches": (400, "invalid-input"),
        "/v1/contexts/%ff/branches": (400, "invalid-input"),
        f"/v1/contexts/{'x' * 256}/branches": (400, "invalid-input"),
        "/v1/nothing": (404, "not-found"),
        "/v1/events": (405, "method-not-allowed"),
    }
    assert {path: problem(await http.get(path)) for path in expected} == expected


async def test_files_download_and_never_render(http, store):
    small, large = b"<script>alert(1)</script>", b"large" * 20_000
    page = file_chunk(small, artifact="page")
    part = page["artifactUpdate"]["artifact"]["parts"][0]
    part |= {"filename": '../é"\r\nX: 1.html', "mediaType": "text/html"}
    part["metadata"] = {"parts": [{"raw": "AAAA"}]}
    await record(store, task(), page, file_chunk(large))
    snapshot = (await store.task("t")).task.to_json()
    snapshot["artifacts"][1]["parts"][0]["raw"] = base64.b64encode(large[1:]).decode()
    await store.append({"task": snapshot})
    listed = (await http.get("/v1/contexts/c/files")).json()["items"]
    for file, content in zip(listed, (small, large, large[1:]), strict=True):
        assert (file["sha256"], file["size"]) == (hashlib.sha256(content).hexdigest(), len(content))
        assert file["filename"]
        response = await http.get(f"/v1/contexts/c/files/{file['sha256']}")
        assert response.content == content
        assert response.headers["content-type"] == "application/octet-stream"
        assert response.headers["content-disposition"].startswith("attachment; ")
        assert "/" not in response.headers["content-disposition"]
    await store.cancel("t")
    await store.redact(task_id="t", reason="why")
    assert (await http.get(f"/v1/contexts/c/files/{listed[1]['sha256']}")).status_code == 404


async def test_bundles_checkpoints_and_proofs_verify_with_the_public_key(
    http, store, key, tmp_path
):
    await record(store, task(), chunk("one"))
    await store.checkpoint(key.file)
    old = Checkpoint.parse((await http.get("/v1/checkpoint")).text)
    await store.cancel("t")
    proof = Proof.parse((await http.get("/v1/contexts/c/events/3/proof")).text)
    new = Checkpoint.parse(proof.checkpoint)
    assert new.is_from(VerifierKey.parse(key.public), proof.checkpoint)
    leaf = merkle.leaf_hash(bytes.fromhex((await events_of(store))[2].hash))
    assert merkle.is_included(leaf, proof.index, new.size, proof.path, new.root)
    # The token's making is the log's first event.
    hashes = (await http.get("/v1/consistency?oldSize=3&newSize=4")).json()["hashes"]
    assert merkle.is_consistent(3, 4, old.root, new.root, [base64.b64decode(h) for h in hashes])
    (tmp_path / "bundle").write_bytes((await http.get("/v1/contexts/c/bundle")).content)
    assert verify_bundle(tmp_path / "bundle", public_key=key.public).authentic


async def test_checkpoints_are_signed_on_a_timer_and_only_with_a_key(url, store, key):
    async with api_server(url, key_file=key.file, checkpoint_every="0.05s") as api:
        http = await api.client()
        await http.get("/v1/checkpoint")
        await store.append(task())

        async def has_it():
            return Checkpoint.parse((await http.get("/v1/checkpoint")).text).size == 2

        await eventually(has_it)
    async with api_server(url) as api:
        response = await (await api.client()).get("/v1/contexts/c/bundle")
        assert "--key" in response.json()["detail"]
