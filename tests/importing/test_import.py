# ruff: noqa: E501
import gzip
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore.errors import InvalidInputError
from eventstore.importing import scan
from eventstore.importing.read import read_plan
from eventstore.importing.report import Report
from eventstore.importing.scratch import scratch_for
from tests.importing.captures import asks, bring, lines, rpc, said
from tests.support import strategies
from tests.support.cli import Cli
from tests.support.frames import chunk, events_of, message, status, task, texts_of, types_of
from tests.support.repeats import repeats

ASKED = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": 'né {"braces"} 😀'}]}
PARTS = [
    {"raw": "AAEC", "filename": "f", "mediaType": "a/b"},
    {"url": "https://example.com/f"},
    {"data": {"n": 9007199254740993, "snake_case": 1}},
]
IDS = {"taskId": "t", "contextId": "c"}
REFERENCE = [
    {"task": {"id": "t", "contextId": "c", "status": {"state": "TASK_STATE_WORKING"}, "history": [ASKED]}},
    {"artifactUpdate": {**IDS, "artifact": {"artifactId": "artifact-0", "parts": PARTS}}},
    {"artifactUpdate": {**IDS, "artifact": {"artifactId": "artifact-0", "parts": [{"text": "x"}]}, "append": True}},
    {"statusUpdate": {**IDS, "status": {"state": "TASK_STATE_CANCELED", "timestamp": "2025-01-02T03:04:05.5Z"}}},
]  # fmt: skip
EXPECTED = {
    **REFERENCE[0]["task"],
    "status": REFERENCE[3]["statusUpdate"]["status"],
    "artifacts": [{"artifactId": "artifact-0", "parts": [*PARTS, {"text": "x"}]}],
}


def tagged(tag):
    return [
        {tag: "file", "file": {"bytes": "AAEC", "name": "f", "mimeType": "a/b"}},
        {tag: "file", "file": {"uri": "https://example.com/f", "name": None}},
        {tag: "data", "data": PARTS[2]["data"]},
    ]


def snake_case():
    text = lines(REFERENCE)
    for key in (
        "taskId",
        "contextId",
        "messageId",
        "artifactId",
        "mediaType",
        "statusUpdate",
        "artifactUpdate",
    ):
        text = text.replace(key, "".join(f"_{c.lower()}" if c.isupper() else c for c in key))
    return text


TEXT, AT = ASKED["parts"][0]["text"], "2025-01-02T03:04:05.5"
VERSIONS = {
    "1.0": REFERENCE,
    "1.0 in snake case": snake_case(),
    "1.0 in envelopes": [rpc(frame) for frame in REFERENCE],
    "1.0 as a page of tasks": [rpc({"tasks": [EXPECTED], "nextPageToken": ""})],
    "1.0 as a bare task": [{**EXPECTED, "metadata": None}],
    "0.3": [
        rpc({"kind": "task", "id": "t", "contextId": "c", "status": {"state": "working"}, "history": [{"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": TEXT}]}]}),
        rpc({"kind": "artifact-update", **IDS, "artifact": {"artifactId": "artifact-0", "parts": tagged("kind")}}),
        rpc({"kind": "artifact-update", **IDS, "append": True, "artifact": {"artifactId": "artifact-0", "parts": [{"kind": "text", "text": "x"}]}}),
        rpc({"kind": "status-update", **IDS, "final": True, "status": {"state": "Cancelled", "timestamp": AT + "Z"}}),
    ],
    "0.3 REST": [
        {"task": {"id": "t", "contextId": "c", "status": {"state": "TASK_STATE_WORKING"}, "history": [{"messageId": "m", "role": "ROLE_USER", "content": [{"text": TEXT}]}]}},
        {"artifactUpdate": {**IDS, "artifact": {"artifactId": "artifact-0", "parts": [{"file": {"fileWithBytes": "AAEC", "name": "f", "mimeType": "a/b"}}, {"file": {"fileWithUri": "https://example.com/f"}}, {"data": {"data": PARTS[2]["data"]}}]}}},
        REFERENCE[2],
        {"statusUpdate": {**IDS, "final": True, "status": {"state": "TASK_STATE_CANCELLED", "timestamp": AT + "Z"}}},
    ],
    "0.1": [
        {"jsonrpc": "2.0", "id": 1, "method": "tasks/sendSubscribe", "params": {"id": "t", "sessionId": "c", "message": {"messageId": "m", "role": "user", "parts": [{"type": "text", "text": TEXT}]}}},
        rpc({"id": "t", "artifact": {"index": 0, "parts": tagged("type")}}),
        rpc({"id": "t", "artifact": {"index": 0, "append": True, "parts": [{"type": "text", "text": "x"}]}}),
        rpc({"id": "t", "final": True, "status": {"state": "canceled", "timestamp": AT}}),
    ],
}  # fmt: skip


def sse(separator="\n", indent=None):
    text = ": connected\n\n"
    for number, frame in enumerate(REFERENCE):
        data = "".join(f"data: {line}\n" for line in json.dumps(frame, indent=indent).split("\n"))
        text += f"id: {number}\nevent: message\n{data}\n"
    return text.replace("\n", separator)


FORMS = {
    "SSE": sse(),
    "SSE with CRLF": sse("\r\n"),
    "SSE with multi-line data": sse(indent=2),
    "an array": json.dumps(REFERENCE),
    "a pretty array": json.dumps(REFERENCE, indent=4),
    "pretty objects in a row": "".join(json.dumps(frame, indent=2) for frame in REFERENCE),
    "a log": "".join(f"[INFO] {{main}} {{'a': 1}}\n09:00 [x] got {line} (2 ms)\n" for line in lines(REFERENCE).splitlines()),
    "a stray byte in a log line": b"caf\xe9\n" + lines(REFERENCE).encode(),
    "a BOM": lines(REFERENCE).encode("utf-8-sig"),
    "UTF-16": sse("\r\n").encode("utf-16"),
    "gzip": gzip.compress(lines(REFERENCE).encode(), mtime=0),
}  # fmt: skip


@pytest.mark.parametrize("form", [*VERSIONS, *FORMS])
async def test_every_version_and_form_gives_the_same_task_and_never_doubles(store, form):
    content = {**VERSIONS, **FORMS}[form]
    await bring(store, content)
    found = (await store.task("t")).task.to_json()
    assert [{**m, "taskId": "", "contextId": ""} for m in found.pop("history")] == [
        {**ASKED, "taskId": "", "contextId": ""}
    ]
    assert found == {key: value for key, value in EXPECTED.items() if key != "history"}
    events = await events_of(store)
    assert {event.actor.kind for event in events} == {"import"}
    assert events[-1].source_at.year == 2025 != events[-1].recorded_at.year
    assert (await bring(store, content)).events == 0
    assert await events_of(store) == events


@pytest.mark.parametrize("form", FORMS)
def test_frames_are_found_wherever_a_read_happens_to_end(form, monkeypatch):
    content = FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form]
    for size in range(8, 70):
        monkeypatch.setattr(scan, "_PIECE", size)
        with scan.open_text(io.BytesIO(content), "f") as text:
            found = [one for _, one in scan.scan(text, "f") if not isinstance(one, scan.Other)]
        assert found == REFERENCE


async def test_turns_that_are_only_in_requests_join_the_history(store):
    def answer(name, says, call=1):
        body = {
            "id": "t",
            "contextId": "c",
            "status": status(name, says=says)["statusUpdate"]["status"],
        }
        return rpc({"task": body}, call)

    await bring(
        store,
        [
            asks("first"),
            asks("other task", 2),
            rpc(status("working", "u", contextId="c"), 2),
            answer("input-required", "which?"),
            asks("yes", taskId="t"),
            answer("input-required", "sure?"),
            asks("yes", taskId="t"),
            answer("completed", "done"),
        ],
    )
    assert await said(store) == ["first", "which?", "yes", "sure?", "yes"]
    assert await said(store, "u") == ["other task"]


async def test_a_message_only_exchange_stands_in_its_context(store):
    frames = [asks("hi"), rpc({"message": message("hello", "agent", contextId="c")})]
    for _ in range(2):
        await bring(store, frames)
    assert [m.message.parts[0].text for m in (await store.branches("c")).messages] == [
        "hi",
        "hello",
    ]


async def test_other_things_are_skipped_and_counted(store):
    others = [
        {"name": "agent", "skills": [], "capabilities": {}},
        {"jsonrpc": "2.0", "id": 1, "error": {"code": -32001, "message": "not found"}},
        {"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "t"}},
        {"level": "info", "message": "started"},
    ]
    report = await bring(store, "HTTP/1.1 200 OK\n\n" + lines([*others, task()]) + "data: [DONE]\n")
    assert report.skipped == {
        "agent card": 1,
        "error frame": 1,
        "request without a message": 1,
        "other JSON object": 1,
        "other line": 2,
    }


@pytest.mark.parametrize(
    ("written", "instant"),
    [
        ("2025-01-02T03:04:05Z", "2025-01-02T03:04:05Z"),
        ("2025-01-02T03:04:05.123456789+0230", "2025-01-02T00:34:05.123456Z"),
        ("2025-01-02 03:04:05.1", "2025-01-02T03:04:05.100000Z"),
    ],
)
async def test_timestamps_are_kept_as_instants(store, written, instant):
    report = await bring(store, [task(), status("working", at=written)])
    assert (await events_of(store))[-1].to_json()["statusAt"] == instant
    assert bool(report.assumed) == (" " in written)


async def test_what_is_missing_is_assumed_and_named(store):
    spoken = status("working", says="hm")
    del spoken["statusUpdate"]["status"]["message"]["role"]
    report = await bring(store, [spoken, chunk("x", append=True)])
    assert len(report.assumed) == 4
    for word in ("opening frame", "context id", "role", "never begun"):
        assert any(word in assumption for assumption in report.assumed)
    assert await texts_of(store) == ["x"]


async def test_polled_snapshots_become_events(store):
    def polled(name, *texts):
        artifacts = [{"artifactId": "a", "parts": [{"text": t} for t in texts]}] if texts else []
        return task(name=name, artifacts=artifacts)

    frames = [polled("working"), polled("working"), polled("working", "1"), polled("working")]
    frames += [polled("working", "1", "2")]
    for _ in range(2):
        await bring(store, frames)
    await bring(store, [*frames, polled("completed", "1", "2")])
    assert [kind.split(".")[1] for kind in await types_of(store)] == [
        *("created", "artifact", "unchanged", "artifact", "status")
    ]
    assert await texts_of(store) == ["1", "2"]


async def test_an_ending_that_is_not_final_waits_for_its_artifact(store):
    frames = [task(), status("completed", final=False), chunk("belongs"), status("working")]
    assert (await bring(store, frames)).refused == 1
    assert await texts_of(store) == ["belongs"]
    assert (await types_of(store))[-2:] == ["task.status", "write.refused"]
    await bring(store, frames)
    assert len(await types_of(store)) == 4


async def test_a_longer_capture_adds_only_its_end_and_equal_chunks_stay_two(store):
    frames = [asks("go"), rpc(task(ask="go")), chunk("a"), *[chunk("same", append=True)] * 3]
    await bring(store, frames[:4])
    assert (await bring(store, frames)).events == 2
    assert await texts_of(store) == ["a", "same", "same", "same"]
    assert await said(store) == ["go"]


async def test_a_final_snapshot_after_the_stream_is_no_late_write(store):
    report = await bring(store, [*REFERENCE, rpc(EXPECTED)])
    assert (report.refused, len(await events_of(store))) == (0, 4)


async def test_a_redacted_task_is_not_brought_back(store):
    await bring(store, REFERENCE)
    await store.redact(task_id="t", reason="why")
    assert (await bring(store, REFERENCE)).skipped == {"redacted or hidden task": 1}
    assert (await types_of(store))[-1] == "redaction"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('data: {"statusUpdate": {"taskId": "t", "sta\n', "line 2: broken JSON"),
        ('{\n  "message": {"role": "agent", "parts": []},\n  oops\n}\n', "line 4: broken JSON"),
        (lines([status("sleeping")]), "line 2: Unknown task state"),
        (lines([status("working", at="noon")]), "line 2: .*RFC 3339"),
        (lines([chunk("x", "y" * 256)]), "line 2: .*limit is 255"),
        (lines([status("working", contextId="other")]), "line 2: .*earlier in the file"),
        ('{"task": {"id": "u", "status": {"state": "working"}, "n": NaN}}\n', "line 2: .*NaN"),
        ('{"task": ' + "[" * 100_000 + "\n", "line 2: .*nested"),
    ],
    ids=range(8),
)
async def test_a_bad_frame_stops_the_file_unless_skipped(store, bad, cause):
    content = lines([task()]) + bad + lines([status("completed")])
    with pytest.raises(InvalidInputError, match=f"capture, {cause}"):
        await bring(store, content)
    assert (await store.contexts()).items == []
    report = await bring(store, content, skip_invalid=True)
    assert (report.skipped["invalid frame"], report.events) == (1, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "nothing in it"),
        (b"just words\n", "nothing in it"),
        (FORMS["gzip"][:-20], "gzip data is damaged"),
        (lines([task(ask="é")]).encode("latin-1"), "line 1: the frame is not UTF-8"),
    ],
    ids=range(4),
)
async def test_a_file_that_cannot_be_read_says_why(store, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        await bring(store, content)


KEYS = st.sampled_from(
    [
        "id",
        "taskId",
        "contextId",
        "sessionId",
        "status",
        "state",
        "message",
        "parts",
        "content",
        "artifact",
        "artifacts",
        "history",
        "kind",
        "role",
        "result",
        "task",
        "tasks",
        "statusUpdate",
        "file",
        "data",
        "text",
        "index",
        "append",
        "final",
        "method",
        "params",
        "timestamp",
        "metadata",
        "referenceTaskIds",
        "messageId",
        "artifactId",
    ]
)
SHAPES = st.recursive(
    strategies.values | st.sampled_from(["working", "task", "user", "t"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)


@st.composite
def bent_captures(draw):
    frames = json.loads(
        json.dumps(draw(st.sampled_from([VERSIONS["0.1"], VERSIONS["0.3"], REFERENCE])))
    )
    holders = [frames]
    for holder in holders:
        inside = holder.values() if isinstance(holder, dict) else holder
        holders += [item for item in inside if isinstance(item, dict | list)]
    draw(st.sampled_from([h for h in holders if isinstance(h, dict)]))[draw(KEYS)] = draw(SHAPES)
    content = lines(frames).encode()
    at = draw(st.integers(0, len(content)))
    return content[:at] + draw(st.just(b"") | st.binary(max_size=3)) + content[at:]


@settings(max_examples=repeats(600))
@given(bent_captures() | st.binary() | SHAPES.map(lambda s: json.dumps(s).encode()), st.booleans())
def test_no_input_crashes_the_parser(content, skip_invalid):
    with suppress(InvalidInputError), scratch_for("f") as scratch:
        _, plan = read_plan(io.BytesIO(content), Report("f", skip_invalid), scratch, print)
        assert {json.loads(line)[1] for line in plan.steps} <= {None, *plan.tasks}


async def test_the_command_takes_files_and_standard_input(store, url, tmp_path):
    cli, good, bad = Cli(url), tmp_path / "my capture.sse", tmp_path / "bad.json"
    good.write_text(sse())
    bad.write_text('{"task": {')
    done = cli("import", bad, good, tmp_path / "absent", "--owner", "acme", status=1)
    assert "4 new events for 1 task" in done.stdout
    assert "eventstore branches c --owner acme" in done.stdout
    assert "bad.json, line 1: broken JSON" in done.stderr
    assert "No such file" in done.stderr
    [summary] = cli.json("import", "-", stdin=sse())["files"]
    assert (summary["events"], summary["contexts"]) == (4, ["c"])
