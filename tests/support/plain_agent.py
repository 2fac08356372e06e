"""An agent in plain JSON, which can send what no SDK would. It does what its message says."""

import asyncio
import copy
import json
import uuid
from collections import defaultdict
from types import SimpleNamespace

from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from tests.support.frames import state
from tests.support.plain_dialects import DIALECTS, METHODS, read_message, written_frame

ENDINGS = {state(name) for name in ("completed", "failed", "canceled", "rejected")}
PAUSES = {state("input-required"), state("auth-required")}
_ERRORS = {
    -32001: (404, "NOT_FOUND", "TASK_NOT_FOUND"),
    -32002: (400, "FAILED_PRECONDITION", "TASK_NOT_CANCELABLE"),
    -32004: (400, "FAILED_PRECONDITION", "UNSUPPORTED_OPERATION"),
    -32005: (400, "INVALID_ARGUMENT", "CONTENT_TYPE_NOT_SUPPORTED"),
    -32603: (500, "INTERNAL", "INTERNAL_ERROR"),
}


class CutError(Exception):
    """Breaks off an answer."""


class PlainAgent:
    """It speaks every dialect, whichever its card offers. A task's messages run one at a time."""

    def __init__(self, dialects=DIALECTS[:1], *, streaming=True, **card):
        self.dialects, self.streaming, self.card = dialects, streaming, card
        self.tasks, self.calls, self.gates = {}, [], defaultdict(asyncio.Event)
        self.answer_headers = {}
        self.streams_tasks = False
        """Whether a status is sent as a Task that has nothing else."""
        self.instead = {}
        """By a call's name: what is given the call first, and may give the response."""
        self._taps, self._turns = defaultdict(list), defaultdict(asyncio.Lock)
        self._runs, self._refused = defaultdict(list), set()

    def called(self, *names):
        return [call for call in self.calls if call.name in names]

    def app(self, url):
        interfaces = [
            {"url": url, "protocolBinding": binding, "protocolVersion": version}
            for version, binding in self.dialects
        ]
        card = {"name": "plain", "description": "plain", "version": "1", "skills": []}
        card |= {"supportedInterfaces": interfaces, "capabilities": {"streaming": self.streaming}}
        card |= {"defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"]}
        routes = [
            Route("/.well-known/agent-card.json", JSONResponse(card | self.card)),
            Route("/", self._rpc, methods=["POST"]),
        ]
        for name, (*_, verb, path) in sorted(METHODS.items(), key=lambda one: one[0] == "get"):
            for version, start in (("1.0", ""), ("0.3", "/v1")):
                routes.append(Route(start + path, self._rest(name, version), methods=[verb]))
        return Starlette(routes=routes)

    async def aclose(self):
        for run in sum(self._runs.values(), []):  # noqa: RUF017
            run.cancel()

    async def _rpc(self, request):
        body = await request.json()
        [(name, version)] = [
            (name, version)
            for name, names in METHODS.items()
            for version, method in zip(("1.0", "0.3"), names, strict=False)
            if method == body["method"]
        ]
        return await self._call(request, name, (version, "JSONRPC"), body["params"], body["id"])

    def _rest(self, name, version):
        async def route(request):
            params = json.loads(await request.body() or "{}") | request.path_params
            return await self._call(request, name, (version, "HTTP+JSON"), params, None)

        return route

    async def _call(self, request, name, dialect, params, call_id):
        call = SimpleNamespace(name=name, dialect=dialect, params=params, id=call_id)
        call.headers = dict(request.headers)
        self.calls.append(call)
        is_probe = call.name == "get" and params["id"] not in self.tasks
        instead = None if is_probe else self.instead.get(name)
        response = (instead and await instead(call)) or await self.answer(call)
        response.headers.update(self.answer_headers)
        return response

    async def answer(self, call):
        if call.name in ("send", "stream"):
            return await self._message(call, read_message(call.params["message"], call.dialect))
        if call.name == "list":
            return JSONResponse(_wrapped(call, {"tasks": list(self.tasks.values())}))
        if (task := self.tasks.get(call.params["id"])) is None:
            return _error(call, -32001)
        if call.name == "cancel":
            if task["status"]["state"] in ENDINGS:
                return _error(call, -32002)
            for run in self._runs[task["id"]]:
                run.cancel()
            self._status(task, "canceled")
        return _single(call, {"task": task}, is_bare=True)

    async def _message(self, call, message):
        steps = json.loads(message["parts"][0]["text"])
        verb, *details = steps[0]
        if verb == "refuse" and (message["messageId"], message.get("taskId")) not in self._refused:
            self._refused.add((message["messageId"], message.get("taskId")))
            if details[0] < 0:
                return _error(call, details[0])
            return Response("Not now", details[0], {"Retry-After": "7"}, "text/plain")
        context_id = message.get("contextId") or str(uuid.uuid4())
        if verb == "reply":
            reply = {"messageId": "r", "role": "ROLE_AGENT", "parts": details}
            frame = {"message": {**reply, "contextId": context_id}}
            return _single(call, frame) if call.name == "send" else _stream(call, _of([frame]))
        task = self.tasks.get(message.get("taskId"))
        if task is not None and task["status"]["state"] in ENDINGS:
            return _error(call, -32004)
        if task is None:
            task = {"id": str(uuid.uuid4()), "contextId": context_id, "history": []}
            self.tasks[task["id"]] = task | {"status": {"state": state("submitted")}}
            task = self.tasks[task["id"]]
        tap, configuration = asyncio.Queue(), call.params.get("configuration", {})
        self._runs[task["id"]].append(asyncio.create_task(self._run(task, message, steps, tap)))
        if call.name == "stream":
            return _stream(call, _drained(tap))
        first = await tap.get()
        if configuration.get("returnImmediately") or configuration.get("blocking") is False:
            return _single(call, first)
        async for frame in _drained(tap):
            if isinstance(frame, int):
                return _error(call, frame)
            if isinstance(frame, dict) and _state_of(frame) in ENDINGS | PAUSES:
                break
        return _single(call, {"task": task})

    async def _run(self, task, message, steps, tap):
        async with self._turns[task["id"]]:
            self._taps[task["id"]] = [tap]
            if said := task["status"].pop("message", None):
                task["history"].append(said)
            task["history"].append(message | {"taskId": task["id"], "contextId": task["contextId"]})
            if len(task["history"]) > 1:
                task["status"] = {"state": state("working")}
            tap.put_nowait({"task": copy.deepcopy(task)})
            try:
                for verb, *details in steps:
                    await self._step(task, tap, verb, *details)
            finally:
                tap.put_nowait(None)

    async def _step(self, task, tap, verb, *details):
        if verb in ("chunk", "keep"):
            self._chunk(task, *details, is_streamed=verb == "chunk")
        elif verb == "sleep":
            await asyncio.sleep(*details)
        elif verb == "wait":
            await self.gates[details[0]].wait()
        elif verb in ("close", "cut", "raw", "error"):
            tap.put_nowait({"close": None, "cut": CutError()}.get(verb, *details or [None]))
        elif verb != "refuse":
            self._status(task, verb, *details)

    def _chunk(self, task, part, artifact_id="a", *, is_streamed):
        artifacts = task.setdefault("artifacts", [])
        known = next((one for one in artifacts if one["artifactId"] == artifact_id), None)
        update = {"artifact": {"artifactId": artifact_id, "parts": [part]}}
        if known is None:
            artifacts.append({"artifactId": artifact_id, "parts": [part]})
        else:
            known["parts"].append(part)
            update["append"] = True
        if is_streamed:
            self._tell(task, "artifactUpdate", update)

    def _status(self, task, name, text=None):
        if said := task["status"].get("message"):
            task["history"].append(said)
        task["status"] = {"state": state(name)}
        if text:
            said = {"messageId": f"m-{text}", "role": "ROLE_AGENT", "parts": [{"text": text}]}
            task["status"]["message"] = said | {"taskId": task["id"]}
        self._tell(task, "statusUpdate", {"status": copy.deepcopy(task["status"])})

    def _tell(self, task, kind, body):
        kind, key = ("task", "id") if self.streams_tasks and "status" in body else (kind, "taskId")
        for tap in self._taps[task["id"]]:
            tap.put_nowait({kind: {key: task["id"], "contextId": task["contextId"], **body}})


def _state_of(frame):
    return frame.get("statusUpdate", {}).get("status", {}).get("state")


async def _of(frames):
    for frame in frames:
        yield frame


async def _drained(tap):
    while (frame := await tap.get()) is not None:
        if isinstance(frame, CutError):
            await asyncio.sleep(0.02)
            raise frame
        yield frame


def _wrapped(call, result):
    is_rpc = call.dialect[1] == "JSONRPC"
    return {"jsonrpc": "2.0", "id": call.id, "result": result} if is_rpc else result


def _single(call, frame, **options):
    return JSONResponse(_wrapped(call, written_frame(frame, call.dialect, **options)))


def _error_body(call, code):
    if call.dialect[1] == "JSONRPC":
        return {"jsonrpc": "2.0", "id": call.id, "error": {"code": code, "message": "No"}}
    status, name, reason = _ERRORS[code]
    return {
        "error": {"code": status, "status": name, "message": "No", "details": [{"reason": reason}]}
    }


def _error(call, code):
    status = 200 if call.dialect[1] == "JSONRPC" else _ERRORS[code][0]
    return JSONResponse(_error_body(call, code), status)


def _stream(call, frames):
    async def events():
        async for frame in frames:
            if isinstance(frame, str):
                yield frame
            elif isinstance(frame, int):
                yield f"event: error\ndata: {json.dumps(_error_body(call, frame))}\n\n"
                return
            else:
                is_final = _state_of(frame) in ENDINGS | PAUSES
                result = written_frame(frame, call.dialect, is_final=is_final)
                yield f"data: {json.dumps(_wrapped(call, result))}\n\n"

    return StreamingResponse(events(), media_type="text/event-stream")
