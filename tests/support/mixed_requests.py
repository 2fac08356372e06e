"""One owner's visits to `serve` and to an A2A server. Each visit finishes the tasks it starts."""

import json
import random
from hashlib import sha256
from uuid import uuid4

from tests.support.frames import chunk, file_chunk, message, state, status, task
from tests.support.light_client import LightClient


class Visitor:
    def __init__(self, api_url, a2a_url, owner, token, seed):
        self.requests = 0
        self._api = LightClient.with_token(api_url, token)
        self._a2a = LightClient(a2a_url, {"user": owner, "A2A-Version": "1.0"})
        self._random = random.Random(seed)

    def close(self):
        self._api.close()
        self._a2a.close()

    async def _ask(self, expected, method, path, body=b"", headers=None):
        self.requests += 1
        response = await self._api.request(method, path, body, headers)
        assert response.status == expected, (method, path, response.body[:500])
        return response

    async def _get(self, *paths):
        for path in paths:
            await self._ask(200, "GET", path)

    async def _append(self, frames):
        await self._ask(200, "POST", "/v1/events", frames)

    async def _open(self, client, method, path, body=b""):
        self.requests += 1
        response = await client.open(method, path, body)
        assert response.status == 200, path
        return response

    async def _abandon(self, client, method, path, body=b"", share=1.0):
        self.requests += 1
        await client.abandon(method, path, body, share=share, after=self._random.uniform(0, 0.02))

    async def _call(self, method, **params):
        self.requests += 1
        response = await self._a2a.request("POST", "/", _rpc(method, **params))
        assert response.status == 200, (method, response.body)
        return response.json()

    async def _expect_state(self, name, method, **params):
        answer = await self._call(method, **params)
        assert "result" in answer, (method, answer)
        found = answer["result"].get("task", answer["result"])
        assert found["status"]["state"] == state(name), (method, answer)
        return found["id"]

    async def appends_and_reads(self, name):
        await self._append(task(name, name, ask=f"find {name}"))
        await self._append([status("working", name), chunk("one", name)])
        await self._ask(200, "POST", "/v1/events", chunk("two", name), {"Idempotency-Key": name})
        await self._append(status("completed", name))
        await self._get(f"/v1/tasks/{name}", f"/v1/tasks/{name}?version=2", "/v1/tasks?limit=5")
        await self._get(f"/v1/contexts/{name}/branches", f"/v1/tasks/{name}/events", "/healthz")

    async def snapshots_and_a_cancel(self, name):
        path = f"/v1/tasks/{name}"
        for each in ("submitted", "working"):
            await self._ask(200, "PUT", path, task(name, name, each)["task"])
        await self._ask(200, "POST", f"{path}/cancel", {"reason": "Too slow"})
        await self._ask(201, "POST", f"{path}/notes", {"text": "Seen"})
        await self._get(path, "/v1/contexts?limit=5", "/readyz")

    async def audits(self, name):
        await self._append([task(name, name, ask=f"find {name}"), status("failed", name)])
        await self._get(f"/v1/search?q={name}", f"/console/context?id={name}")
        await self._get(f"/console/task?id={name}", f"/v1/contexts/{name}/events?format=csv")
        await self._get(self._random.choice(["/console/", "/v1/feed?limit=5"]))

    async def medium_bodies(self, name):
        content = self._random.randbytes(200_000)
        await self._append([task(name, name), chunk("word " * 20_000, name)])
        await self._append([file_chunk(content, name, artifact="f"), status("completed", name)])
        await self._get(f"/v1/contexts/{name}/files/{sha256(content).hexdigest()}")
        await self._get(f"/v1/tasks/{name}")

    async def mistakes(self, name):
        await self._append(task(name, name, "completed"))
        await self._ask(409, "POST", "/v1/events", chunk("late", name))
        await self._ask(400, "POST", "/v1/events", b'{"task": ')
        await self._ask(400, "POST", "/v1/events", {"task": {"id": 1}})
        await self._ask(400, "GET", f"/v1/tasks?{name}=1")
        await self._ask(404, "GET", f"/v1/tasks/no-{name}")
        await self._ask(404, "GET", f"/{name}")
        await self._ask(401, "GET", "/v1/tasks", headers={"Authorization": f"Bearer {name}"})
        assert "error" in await self._call("GetTask", id=f"no-{name}")
        assert "error" in await self._call("SendMessage", message={"messageId": name})

    async def streams(self, name):
        await self._append(task(name, name))
        staying = await self._open(self._api, "GET", f"/v1/tasks/{name}/stream")
        leaving = await self._open(self._api, "GET", f"/v1/tasks/{name}/stream")
        await _first_event(leaving)
        leaving.close()
        await self._append(status("completed", name))
        assert b"TASK_STATE_COMPLETED" in await _rest(staying)
        (await self._open(self._api, "GET", "/v1/feed/stream?type=task.status")).close()

    async def abandoned_requests(self, name):
        await self._append(task(name, name))
        await self._abandon(self._api, "POST", "/v1/events", chunk("x" * 20_000, name), 0.5)
        await self._abandon(self._api, "POST", "/v1/events", chunk("whole", name))
        await self._abandon(self._api, "GET", f"/v1/contexts/{name}/branches")
        await self._abandon(self._api, "GET", f"/v1/tasks/{name}/stream")
        await self._abandon(self._a2a, "POST", "/", _rpc("GetTask", id=name))
        await self._ask(200, "POST", f"/v1/tasks/{name}/cancel")

    async def a2a_send(self, name):
        asked = _script(name, "task", "chunk one", "completed")
        task_id = await self._expect_state("completed", "SendMessage", message=asked)
        for length in (0, 1):
            await self._expect_state("completed", "GetTask", id=task_id, historyLength=length)
        assert "error" in await self._call("CancelTask", id=task_id)

    async def _a2a_stream(self, name, *steps):
        body = _rpc("SendStreamingMessage", message=_script(name, "task", *steps))
        response = await self._open(self._a2a, "POST", "/", body)
        return response, (await _first_event(response))["result"]["task"]["id"]

    async def a2a_stream(self, name):
        response, task_id = await self._a2a_stream(name, "working", "chunks 2", "completed")
        assert b"TASK_STATE_COMPLETED" in await _rest(response)
        await self._expect_state("completed", "GetTask", id=task_id)

    async def a2a_leave_and_cancel(self, name):
        response, task_id = await self._a2a_stream(name, "hang")
        response.close()
        subscriber = await self._open(self._a2a, "POST", "/", _rpc("SubscribeToTask", id=task_id))
        await _first_event(subscriber)
        await self._expect_state("canceled", "CancelTask", id=task_id)
        assert b"TASK_STATE_CANCELED" in await _rest(subscriber)
        await self._expect_state("canceled", "GetTask", id=task_id)

    async def visit(self, kind):
        await kind(self, uuid4().hex)


VISITS = [
    *[Visitor.appends_and_reads, Visitor.snapshots_and_a_cancel, Visitor.mistakes] * 3,
    *[Visitor.a2a_send, Visitor.a2a_stream, Visitor.a2a_leave_and_cancel] * 3,
    *[Visitor.streams, Visitor.abandoned_requests] * 2,
    Visitor.audits,
    Visitor.medium_bodies,
]


def _rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def _script(name, *steps):
    return message(json.dumps(steps), messageId=name)


async def _first_event(response):
    """Each event comes as a chunk of its own."""
    reader = response.reader
    while size := int(await reader.readline(), 16):
        for line in (await reader.readexactly(size + 2)).splitlines():
            if line.startswith(b"data: "):
                return json.loads(line[6:])
    raise AssertionError("The stream ended with no event")


async def _rest(response):
    try:
        return b"".join([piece async for piece in response.pieces()])
    finally:
        response.close()
