import base64
import gzip
import json
import random
import subprocess
import sys
from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore.errors import InvalidInputError
from eventstore.importing import traffic
from tests.importing.captures import (
    asks,
    bring,
    cassette,
    displayed,
    events,
    exchange,
    har,
    lines,
    notebook,
    planned,
    printed,
    rpc,
    said,
    warned,
)
from tests.support.frames import chunk, events_of, message, status, task, texts_of


def as_yaml(value):
    return yaml.dump(value, Dumper=yaml.CSafeDumper)


def zipped(text):
    return gzip.compress(text.encode(), mtime=0)


def in_base64(text):
    return {"text": base64.b64encode(text.encode()).decode(), "encoding": "base64"}


def flat(calls):
    return [frame for request, answers in calls for frame in (request, *answers)]


def over_http(calls):
    return [exchange(request, answers) for request, answers in calls]


def flushed_anywhere(text):
    return [printed(text[at : at + 97]) for at in range(0, len(text), 97)]


WRAPPINGS = {
    "cassette": lambda calls: as_yaml(cassette(over_http(calls))),
    "cassette of httpx": lambda calls: as_yaml(cassette(over_http(calls), "content")),
    "gzipped bodies": lambda calls: as_yaml(cassette(over_http(calls), encode=zipped)),
    "joined cassettes": lambda calls: "".join(
        as_yaml(json.loads(json.dumps(cassette([one])))) for one in over_http(calls)
    ),
    "gzipped cassette": lambda calls: zipped(as_yaml(cassette(over_http(calls)))),
    "JSON cassette": lambda calls: json.dumps(cassette(over_http(calls))),
    "HAR": lambda calls: har(over_http(calls)),
    "HAR in base64": lambda calls: har(over_http(calls), in_base64).encode("utf-8-sig"),
    "printed": lambda calls: notebook(*flushed_anywhere(lines(flat(calls)))),
    "shown": lambda calls: notebook(
        *(displayed({"application/json": f, "text/plain": repr(f)}) for f in flat(calls))
    ),
    "shown as HTML": lambda calls: notebook(
        displayed({"text/html": f"<pre>\n{lines(flat(calls))}</pre>", "text/plain": "<IPython.x>"})
    ),
    "a string's repr": lambda calls: notebook(displayed({"text/plain": repr(lines(flat(calls)))})),
    "objects": lambda calls: lines({"event": "x", "data": f} for f in flat(calls)),
    "strings": lambda calls: lines({"time": 1, "body": json.dumps(f)} for f in flat(calls)),
    "strings in strings": lambda calls: lines(
        {"log": json.dumps({"method": "POST", "a": [{"b": json.dumps(json.dumps(f))}]})}
        for f in flat(calls)
    ),
    "a list": lambda calls: lines([{"run": {"frames": flat(calls)}}]),
    "both in a record": lambda calls: lines(
        {"answer": events(answers), "request": request} for request, answers in calls
    ),
}


def random_calls(seed):
    chance = random.Random(seed)

    def text():
        return "".join(chance.choices(['"', "\\", "\n", "é😀", "{", "data: ", "a", " "], k=8))

    calls = []
    for task_id in map(str, range(chance.randint(1, 3))):
        answers = [task(task_id, history=[]), status("working", task_id, says=text())]
        answers = answers[chance.randint(0, 1) :]
        answers += [chunk(text(), task_id), *[chunk(text(), task_id, append=True)] * 2]
        # A frame in a frame's own content is content.
        inner = {"kept": status("failed", "other", contextId="c")}
        answers.append(status(chance.choice(["completed", "canceled"]), task_id, metadata=inner))
        request = asks(task_id + text())
        is_rest = chance.random() < 0.5
        calls.append((request["params"], answers) if is_rest else (request, [*map(rpc, answers)]))
    return calls


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_the_same_traffic_in_every_wrapping_gives_the_same_steps(wrapping):
    def steps_of(content):
        report, steps = planned(content)
        assert not report.warnings
        return [(step.task_id, step.key, step.frame, step.turns) for step in steps]

    for calls in map(random_calls, range(8)):
        assert steps_of(WRAPPINGS[wrapping](calls)) == steps_of(flat(calls))


async def test_a_recording_is_stored_once_and_without_its_headers(store):
    calls = [(asks("go"), [rpc(status("working")), rpc(chunk("x")), rpc(status("completed"))])]
    await bring(store, WRAPPINGS["gzipped bodies"](calls))
    assert (await said(store), await texts_of(store)) == (["go"], ["x"])
    assert "hunter2" not in str(await events_of(store))
    assert (await bring(store, WRAPPINGS["HAR"](calls))).events == 0


async def test_a_request_gets_its_own_answer_and_no_other(store):
    def sent(text):
        return {"message": message(text)}

    recorded = [
        exchange(sent("lost"), "", "/message:send"),
        exchange("", task("polled", history=[]), "/tasks/polled"),
        exchange(asks("failed"), "Bad Gateway", status=502),
        exchange({"jsonrpc": "2.0", "id": 1, "method": "GetTask"}, rpc(task("u", history=[]))),
        exchange(sent("first"), task(name="input-required", history=[]), "/message:send"),
        exchange(sent("first"), task(name="input-required", history=[]), "/message:send"),
        exchange(sent("second"), [status("completed")], "/message:stream"),
    ]
    report = await bring(store, har(recorded))
    assert [await said(store, t) for t in ("polled", "u", "t")] == [[], [], ["first", "second"]]
    assert warned(report) == {
        "answer that was recorded without a body": ["entry 1, response"],
        "error frame": ["entry 3, response (HTTP 502)"],
        "request that no answer ties to a task": [
            "entry 1, request, line 1",
            "entry 3, request, line 1",
        ],
    }


async def test_a_batch_is_paired_by_its_ids(store):
    answers = [rpc(task("u", history=[]), 2), rpc(task("t", history=[]), 1)]
    batch = exchange(json.dumps([asks("one", 1), asks("two", 2)]), json.dumps(answers))
    await bring(store, har([batch]))
    assert (await said(store, "t"), await said(store, "u")) == (["one"], ["two"])


async def test_a_poll_that_only_adds_ids_to_the_request_is_no_late_write(store):
    polled = task(name="completed", history=[message("go", taskId="t", contextId="c")])
    report = await bring(store, [asks("go"), rpc(status("completed", contextId="c")), rpc(polled)])
    assert (report.refused, report.already_here) == (0, 1)


@pytest.mark.parametrize("body", [b"\x1b\x80\x00\x8c\x94n\xde", zipped(lines([task("u")]))[:-12]])
def test_a_body_that_cannot_be_decoded_is_named(body):
    recorded = [exchange("", task()), exchange(asks("go", taskId="t"), body), exchange("", body)]
    report, _ = planned(as_yaml(cassette(recorded)))
    [place] = warned(report)["body that cannot be decoded"]
    assert place.startswith("interaction 2 at line ")


@pytest.mark.parametrize("key", ["_eventSourceMessages", "_webSocketMessages"])
def test_messages_that_a_browser_keeps_apart_from_the_body_are_read(key):
    recorded = json.loads(har([exchange("", "")]))
    recorded["log"]["entries"][0][key] = [{"data": json.dumps(rpc(status("working")))}]
    _, [step] = planned(json.dumps(recorded))
    assert step.frame == status("working")


def test_other_traffic_in_a_recording_is_passed_over():
    others = ['{"task": {"name": "build"}}', '{"id": 1, "status": {"state": "open"}}', '{"id": oo']
    report, steps = planned(har([exchange("", body) for body in [*others, task()]]))
    assert (len(steps), report.warnings) == (1, [])


def test_a_notebooks_source_is_never_read():
    source = json.dumps(task("typed"))
    raised = {"output_type": "error", "evalue": "", "traceback": [source]}
    coloured = printed(lines([task()]).replace('"id"', '\x1b[1;34m"id"\x1b[0m'))
    shown = displayed({"text/plain": [repr(task("u"))]})
    report, steps = planned(notebook(coloured, raised, shown, source=source))
    assert [step.task_id for step in steps] == ["t"]
    assert warned(report) == {"frame printed as Python's repr": ["cell 1, output 3, line 1"]}


BOMB = "interactions:\n- &a0 [x, x]\n" + "".join(
    f"- &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)
)
SLEEPING = [exchange(asks("go"), [rpc(task()), rpc(status("sleeping"))])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (BOMB, r"line \d+: .*aliases"),
        ("interactions:\n- &a [*a]\n", "line 2: .*inside its own"),
        ("interactions: " + "[" * 100_000, "line 1: .*nest"),
        ("interactions:\n- request:\n    body: 'cut", "line 3: .*YAML cannot be read"),
        ("interactions:\n- request: \x00\n", "line 2: .*YAML cannot be read"),
        ("interactions:\n- recorded_at: 2025-13-45\n", "YAML cannot be read"),
        (har(SLEEPING), "entry 1, response, line 3: Unknown task state"),
        (har(SLEEPING)[:-30], r"line \d+: broken JSON"),
    ],
    ids=range(8),
)
def test_a_bad_recording_says_where_and_why(content, cause):
    with pytest.raises(InvalidInputError, match=f"^capture.*{cause}"):
        planned(content)


def test_a_python_tag_in_a_cassette_builds_nothing(tmp_path):
    content = as_yaml(cassette([exchange("", task())]))
    call = f"!!python/object/apply:os.mkdir [{tmp_path / 'made'}]"
    assert len(planned(content.replace("Bearer hunter2", call))[1]) == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("wrapping", ["gzipped cassette", "JSON cassette", "HAR", "printed"])
def test_a_format_that_is_read_whole_has_a_limit(wrapping, monkeypatch):
    monkeypatch.setattr(traffic, "MAX_YAML_CHARACTERS", 500)
    monkeypatch.setattr(traffic, "MAX_FRAME_CHARACTERS", 500)
    with pytest.raises(InvalidInputError, match=r"read whole.*limit of 500"):
        planned(WRAPPINGS[wrapping](random_calls(0)))


@settings(max_examples=200)
@given(st.sampled_from(["cassette", "HAR", "shown", "strings", "a list"]), st.data())
def test_no_damage_to_a_recording_crashes_the_parser(wrapping, data):
    content = WRAPPINGS[wrapping](random_calls(1))
    at = data.draw(st.integers(0, len(content)))
    damage = data.draw(st.text('"\\{}[]:,&*!- \n1', max_size=3))
    with suppress(InvalidInputError):
        planned(content[:at] + damage + content[at + data.draw(st.integers(0, 9)) :])


def test_the_importer_loads_yaml_only_for_a_cassette():
    check = "import sys, eventstore.importing.read; sys.exit('yaml' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
