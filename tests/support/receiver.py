"""A webhook receiver on a loopback port."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager, nullcontext
from typing import NamedTuple

import httpx
import uvicorn
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import Parse
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.routing import Route

from eventstore.a2a import Webhooks
from eventstore.listening import base_url, listen
from tests.support.frames import eventually
from tests.support.scripted import words


class Call(NamedTuple):
    path: str
    headers: dict
    frame: pb.StreamResponse
    status: int


async def on_loopback(url):
    return httpx.URL(url).host == "127.0.0.1"


class Receiver:
    def __init__(self):
        self.calls = defaultdict(list)
        """By task id."""
        self.answer = lambda call: 200
        self.may_answer = asyncio.Event()
        """What is sent to /slow waits for this."""

    @asynccontextmanager
    async def serving(self):
        app = Starlette(routes=[Route("/{path:path}", self._receive, methods=["POST"])])
        config = uvicorn.Config(app, log_config=None, access_log=False, lifespan="off")
        server = uvicorn.Server(config)
        server.capture_signals = nullcontext
        with listen("127.0.0.1", 0) as listener:
            self.url = base_url(listener)
            serving = asyncio.create_task(server.serve([listener]))
            try:
                async with httpx.AsyncClient(trust_env=False, verify=False) as self.client:
                    yield self
            finally:
                self.may_answer.set()
                server.should_exit = True
                await serving

    def webhooks(self, store, **options):
        return Webhooks(store, self.client, **{"url_validator": on_loopback, **options})

    def hook(self, path="hook", **fields):
        """A request's options, for a webhook that comes here."""
        return {"task_push_notification_config": {"url": f"{self.url}/{path}", **fields}}

    def told(self, name="t", path=None):
        taken = [call for call in self.calls[name] if call.status == 200]
        return [words(call.frame) for call in taken if path in (None, call.path)]

    async def until(self, word, name="t", path=None):
        await eventually(lambda: word in self.told(name, path))
        return self.told(name, path)

    async def _receive(self, request):
        try:
            frame = Parse(await request.body(), pb.StreamResponse())
        except ClientDisconnect:
            return Response(status_code=400)
        event = getattr(frame, frame.WhichOneof("payload"))
        call = Call(request.path_params["path"], dict(request.headers), frame, 0)
        if call.path == "slow":
            await self.may_answer.wait()
        call = call._replace(status=self.answer(call))
        self.calls[event.id if isinstance(event, pb.Task) else event.task_id].append(call)
        return Response(status_code=call.status, headers={"location": f"{self.url}/{call.path}/"})
