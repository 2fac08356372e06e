"""Making and importing captures, with few words."""

import io
import json
from contextlib import nullcontext

from eventstore.importing import apply
from eventstore.importing.plan import PlannedWrite
from eventstore.importing.read import read_plan
from eventstore.importing.report import Report
from eventstore.importing.scratch import scratch_for
from tests.support.frames import message


def lines(frames):
    return "".join(json.dumps(frame, ensure_ascii=False) + "\n" for frame in frames)


def rpc(result, call=1):
    return {"jsonrpc": "2.0", "id": call, "result": result, "error": None}


async def bring(
    store, content, *, skip_invalid=False, phase=lambda _: nullcontext(lambda *_: None)
):
    content = lines(content) if isinstance(content, list) else content
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return await apply.import_file(
        store, file, "capture", owner="", skip_invalid=skip_invalid, phase=phase
    )


async def said(store, task_id="t"):
    return [m.parts[0].text for m in (await store.task(task_id)).task.history]


def asks(text, call=1, **fields):
    params = {"message": message(text, **fields)}
    return {"jsonrpc": "2.0", "id": call, "method": "SendMessage", "params": params}


def warned(report):
    return {omission.what: omission.places for omission in report.warnings}


def planned(content, *, skip_invalid=False):
    """The report and the steps, without a database."""
    content = lines(content) if isinstance(content, list) else content
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    with scratch_for("capture") as scratch:
        report, plan = read_plan(file, Report("capture", skip_invalid), scratch, lambda *_: None)
        return report, list(map(PlannedWrite.parse, plan.steps))


def events(frames):
    return "".join(f"data: {json.dumps(frame, ensure_ascii=False)}\r\n\r\n" for frame in frames)


def exchange(request, response, path="/", status=200):
    def body(given):
        return json.dumps(given) if isinstance(given, dict) else given

    answer = events(response) if isinstance(response, list) else body(response)
    return f"http://agent.test{path}", body(request), status, answer


def cassette(exchanges, key="string", encode=lambda text: text):
    def response(status, text):
        if key == "content":
            return {"content": encode(text), "status_code": status}
        return {"body": {key: encode(text)}, "status": {"code": status}}

    headers = {"authorization": ["Bearer hunter2"]}
    recorded = [
        {
            "request": {"method": "POST", "uri": url, "body": sent, "headers": headers},
            "response": {**response(status, answer), "headers": headers},
        }
        for url, sent, status, answer in exchanges
    ]
    return {"interactions": recorded, "version": 1}


def har(exchanges, content=lambda text: {"text": text}):
    headers = [{"name": "Authorization", "value": "Bearer hunter2"}]
    entries = [
        {
            "request": {
                "method": "POST",
                "url": url,
                "headers": headers,
                "postData": {"text": sent},
            },
            "response": {"status": status, "content": content(answer)},
        }
        for url, sent, status, answer in exchanges
    ]
    return json.dumps({"log": {"version": "1.2", "creator": {}, "entries": entries}}, indent=1)


def notebook(*outputs, source=""):
    cell = {"cell_type": "code", "source": [source], "outputs": outputs}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1)


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text.splitlines(keepends=True)}


def displayed(data):
    return {"output_type": "execute_result", "data": data}
