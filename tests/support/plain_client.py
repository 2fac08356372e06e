"""A client in plain JSON, which shows an answer as it came."""

import json
import uuid
from contextlib import asynccontextmanager
from typing import NamedTuple

import httpx

from tests.support.plain_dialects import DIALECTS, METHODS, written


def asking(*steps, parts=(), **fields):
    """A message for the plain agent. A step is a verb, or a list that begins with one."""
    script = json.dumps([[step] if isinstance(step, str) else step for step in steps])
    message = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", **fields}
    return {**message, "parts": [{"text": script}, *parts]}


def text(content):
    return ["chunk", {"text": content}]


class Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    frames: list
    """Each result or error. Text where it is no JSON."""

    @property
    def bodies(self):
        """Without the wrapper that names a frame's kind."""
        kinds = ("task", "message", "statusUpdate", "artifactUpdate")
        return [
            next(iter(one.values())) if len(one) == 1 and next(iter(one)) in kinds else one
            for one in self.frames
            if isinstance(one, dict)
        ]

    @property
    def last(self):
        return self.bodies[-1]

    @property
    def task_id(self):
        return self.bodies[0].get("id") or self.bodies[0].get("taskId")

    @property
    def state(self):
        name = self.last["status"]["state"].removeprefix("TASK_STATE_").lower()
        return name.replace("_", "-").replace("cancelled", "canceled")

    @property
    def parts(self):
        """Of the task's artifacts, or of the stream's chunks."""
        artifacts = self.last.get("artifacts") or [
            b["artifact"] for b in self.bodies if "artifact" in b
        ]
        return [part for artifact in artifacts for part in artifact["parts"]]

    @property
    def texts(self):
        return [part["text"] for part in self.parts]


class PlainClient(NamedTuple):
    http: httpx.AsyncClient
    url: str
    dialect: tuple = DIALECTS[0]

    async def send(self, message, *, immediately=False, **more):
        configuration = {"returnImmediately": immediately}
        if self.dialect[0] == "0.3":
            configuration = {"blocking": not immediately}
        return await self.call("send", self.params(message, configuration, **more))

    async def stream(self, message, **more):
        return await self.call("stream", self.params(message, **more))

    async def get(self, task_id):
        return await self.call("get", {"id": task_id})

    def params(self, message, own=(), configuration=(), **more):
        configuration = {**dict(own), **dict(configuration)}
        given = {"configuration": configuration} if configuration else {}
        return {"message": written(message, self.dialect), **given, **more}

    async def call(self, name, params):
        async with self.calling(name, params) as (response, frames):
            return Answer(response.status_code, response.headers, [one async for one in frames])

    @asynccontextmanager
    async def calling(self, name, params):
        """Gives the response, and its frames as they come."""
        (version, binding), (*names, verb, path) = self.dialect, METHODS[name]
        url = self.url + ("/v1" if version == "0.3" else "") + path.format(id=params.get("id"))
        if binding == "JSONRPC":
            verb, url = "POST", self.url
            params = {
                "jsonrpc": "2.0",
                "id": 7,
                "method": names[version == "0.3"],
                "params": params,
            }
        headers = {"a2a-version": "1.0"} if version == "1.0" else {}
        headers |= dict(self.http.headers)
        body = params if verb == "POST" else None
        async with self.http.stream(verb, url, json=body, headers=headers) as response:
            yield response, _frames(response)


async def _frames(response):
    if not response.headers.get("content-type", "").startswith("text/event-stream"):
        yield _result((await response.aread()).decode())
        return
    async for line in response.aiter_lines():
        if line.startswith("data:"):
            yield _result(line[5:].strip())


def _result(data):
    try:
        found = json.loads(data)
    except ValueError:
        return data
    if isinstance(found, dict) and "jsonrpc" in found:
        return found["result"] if "result" in found else {"error": found["error"]}
    return found
