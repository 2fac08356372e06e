import html
import json
from pprint import pformat
from textwrap import indent

import pytest
import yaml
from a2a.compat.v0_3 import types as v03
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import ParseDict

from eventstore.errors import InvalidInputError
from tests.importing.captures import asks, bring, lines, planned, rpc, warned
from tests.support.cli import Cli
from tests.support.frames import chunk, message, status, task

LOST = task("u", ask='see {"id": 1, and so on')
MODEL = v03.Task(id="u", context_id="c", status=v03.TaskStatus(state="working"))
PYTHON, PROTOBUF = "frame printed as Python's repr", "frame printed as protobuf text"
MISFIT, CUT = "object with A2A's keys that fits no frame", "cut or damaged frame"
OTHER = "frame that is not printed as JSON"


def deep(value):
    for _ in range(60):
        value = {"a": value}
    return value


UNREAD = [
    (PYTHON, f"INFO got {rpc(LOST)}"),
    (PYTHON, pformat(rpc(LOST), width=30)),
    (PYTHON, pformat(chunk("x"), width=30)),
    (PYTHON, repr(message("hi"))),
    (PYTHON, repr(MODEL)),
    (PYTHON, str(MODEL)),
    (PYTHON, pformat(MODEL.model_dump())),
    (PYTHON, f"event: {MODEL!r}"),
    (PYTHON, json.dumps({"msg": f"got {MODEL!r}"})),
    (PYTHON, indent(pformat(chunk("x"), width=30), "agent-1  | ")),
    (PYTHON, repr({"id": "u", "status": {"state": "working"}})),
    (PYTHON, repr({"role": "agent", "parts": [{"type": "text", "text": "hi"}]})),
    (PROTOBUF, indent(str(ParseDict(LOST, pb.StreamResponse())), "2026-03-01T09:00:00.5Z ")),
    (OTHER, "&{ContextID:c Final:false Status:{Message:<nil> State:working} TaskID:u}"),
    (OTHER, "TaskStatusUpdateEvent[taskId=u, status=TaskStatus[state=WORKING], contextId=c]"),
    (OTHER, json.dumps(status("working")).replace('"', "”")),
    ("frame in escaped JSON", html.escape(json.dumps(status("working")))),
    (MISFIT, json.dumps({"TaskId": "u", "Status": {"State": "Working"}})),
    (MISFIT, json.dumps({"got": message("hi", role="assistant", contextId="c")})),
    (PROTOBUF, str(ParseDict(LOST, pb.StreamResponse()))),
    (PROTOBUF, str(ParseDict(chunk("x"), pb.StreamResponse()))),
    (PROTOBUF, str(ParseDict(message("hi"), pb.Message()))),
    (OTHER, "{ kind: 'status-update', taskId: 'u' }"),
    (OTHER, yaml.safe_dump(status("working"))),
    ("frame in escaped JSON", f"level=info body={json.dumps(json.dumps(status('working')))}"),
    ("frame on a line that SSE ignores", f"event: {json.dumps(status('working'))}"),
    (CUT, json.dumps({"body": json.dumps(rpc(LOST))[:70]})),
    (CUT, json.dumps(status("working", contextId="c"))[-30:]),
    (MISFIT, json.dumps(status("working"))[40:]),
    (CUT, json.dumps(status("working")).replace('"', '\x1b[1m"')),
    (MISFIT, json.dumps({"status": status("working", says="hm")["statusUpdate"]["status"]})),
    (MISFIT, json.dumps({"contextId": "c", "history": [message("hi", taskId="t")]})),
    (MISFIT, json.dumps(chunk("x")["artifactUpdate"]["artifact"])),
    (MISFIT, json.dumps({"job": {"id": "u", "status": {"state": "completed"}}})),
    (MISFIT, json.dumps({"jsonrpc": "2.0", "method": "message/send", "params": {"text": "hi"}})),
    ("frame quoted in a chat with a model", json.dumps({"role": "tool", "content": lines([LOST])})),
    ("value that is nested too deeply to search", json.dumps(deep(LOST))),
    ("error frame", json.dumps({"jsonrpc": "2.0", "id": 1, "error": {"code": -32001}})),
    ("request that no answer ties to a task", json.dumps(asks("anyone?"))),
]


@pytest.mark.parametrize(("what", "text"), UNREAD, ids=range(len(UNREAD)))
def test_what_looks_like_traffic_and_is_not_imported_is_named(what, text):
    report, steps = planned(f"{lines([task()])}{text}\n{lines([status('completed')])}")
    assert [step.task_id for step in steps] == ["t", "t"]
    [omission] = report.warnings
    [place] = omission.places
    assert (omission.what, place.split(" (")[0]) == (what, "line 2")
    with pytest.raises(InvalidInputError, match=f"nothing in it.*{what} .1., at line 1"):
        planned(text)


def test_ordinary_log_lines_get_no_warning():
    log = """INFO Task t: state=TASK_STATE_WORKING task_id=t context_id=c
info: status: ok
info: state: ready for taskId: t
DEBUG {'event': 'saved', 'task_id': 't', 'context_id': 'c', 'status': 'ok'}
DEBUG ChatMessage(role='user', parts=[Part(text='hi')])
web-1  | Status: 200 State: ready
[worker] Job[id=7, status=done]
INFO "POST /message:send HTTP/1.1" 200 OK
event: status-update
"""
    assert planned(log + lines([task()]))[0].warnings == []


def test_a_request_that_a_history_has_is_not_called_lost():
    requests = [{"message": message(text)} for text in ("one", "two")]
    assert planned([*requests, task("t", ask="one"), task("u", ask="two")])[0].warnings == []


async def test_a_late_frame_is_named(store):
    report = await bring(store, [task(), status("completed"), chunk("late")])
    assert warned(report) == {"frame that came after its task's end": ["line 3"]}


def test_the_command_warns_within_bounds_and_without_the_content(url, tmp_path):
    cli, mixed, alone = Cli(url), tmp_path / "mixed.log", tmp_path / "alone.log"
    alone.write_text(f"debug: {task(ask='a secret')}\n" * 30)
    mixed.write_text(alone.read_text() + lines([task()]))
    done = cli("import", mixed, alone, status=1)
    for text in (done.stdout, done.stderr):
        assert f"{PYTHON} (30), at line 1; line 2;" in text
        assert "line 20 and 10 more. Print JSON instead: json.dumps" in text
        assert "secret" not in text
    [warning] = cli.json("import", mixed)["files"][0]["warnings"]
    assert (warning["what"], warning["count"], len(warning["places"])) == (PYTHON, 30, 20)


def test_backslashes_that_pythons_bytes_may_have_doubled_are_pointed_out():
    frames = [lines([chunk(text)]).encode() for text in ("one line", "two\nlines")]
    report, steps = planned("".join(f"DEBUG received {frame!r}\n" for frame in frames))
    [(assumption, times)] = report.assumed.items()
    assert (len(steps), times, "Python's bytes" in assumption) == (2, 1, True)
