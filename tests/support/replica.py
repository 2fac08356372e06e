"""A real A2A server in a process of its own, on all three transports."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import grpc
import httpx
import uvicorn
from a2a.client import ClientConfig, create_client
from a2a.server.request_handlers import GrpcHandler
from a2a.server.routes import (
    create_jsonrpc_routes,
    create_rest_routes,
)
from a2a.server.tasks import BasePushNotificationSender, DatabasePushNotificationConfigStore
from a2a.types import a2a_pb2_grpc
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.forks import Forked
from tests.support.scripted import ChosenIds, ScriptedAgent, card
from tests.support.sdk import UserFromHeader, sdk_engine


class Replica:
    def __init__(self, process):
        self.process = process
        port, grpc_port = json.loads(process.stdout.readline())
        self.url = f"http://127.0.0.1:{port}"
        self._urls = {
            "JSONRPC": self.url,
            "HTTP+JSON": f"{self.url}/rest",
            "GRPC": f"127.0.0.1:{grpc_port}",
        }

    @asynccontextmanager
    async def client(self, binding="JSONRPC", *, streaming=True, **headers):
        async with httpx.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
            config = ClientConfig(
                streaming=streaming,
                httpx_client=http,
                supported_protocol_bindings=[binding],
                grpc_channel_factory=lambda url: grpc.aio.insecure_channel(
                    url, options=[("grpc.enable_http_proxy", 0)]
                ),
            )
            async with await create_client(card((binding, self._urls[binding])), config) as client:
                yield client

    def _get(self, path):
        return httpx.get(f"{self.url}/test/{path}", trust_env=False, verify=False).json()

    def happened(self, task_id, owner=""):
        return self._get("happened").get(f"{owner}/{task_id}", [])

    def pushed(self):
        return self._get("pushed")

    def open_gate(self, name):
        self._get(f"open/{name}")


@contextmanager
def replica(url, name):
    with Forked(main, url, name, stdout=subprocess.PIPE) as process:
        try:
            yield Replica(process)
        finally:
            process.kill()


async def serve(url, name):
    agent, pushed = ScriptedAgent(), []

    async def webhook(request):
        pushed.append({"by": request.headers["replica"], "frame": await request.json()})
        return JSONResponse(None)

    async def open_gate(request):
        return JSONResponse(agent.gates[request.path_params["name"]].set())

    async with (
        # It never polls in time: whatever these tests see was woken by a notification.
        EventStore(url, replica=name, poll_interval=3600) as store,
        sdk_engine(url) as engine,
        httpx.AsyncClient(headers={"replica": name}, trust_env=False) as http,
    ):
        configs = DatabasePushNotificationConfigStore(engine)
        await configs.initialize()
        handler = EventSourcedRequestHandler(
            agent_executor=agent,
            agent_card=card(),
            store=store,
            request_context_builder=ChosenIds(),
            push_config_store=configs,
            push_sender=BasePushNotificationSender(http, configs),
            cancel_grace=0.2,
        )
        routes = [
            Route("/test/happened", lambda _: JSONResponse(agent.happened)),
            Route("/test/pushed", lambda _: JSONResponse(pushed)),
            Route("/test/open/{name}", open_gate),
            Route("/webhook", webhook, methods=["POST"]),
            *create_jsonrpc_routes(handler, "/", UserFromHeader()),
            *create_rest_routes(handler, UserFromHeader(), path_prefix="/rest"),
        ]
        grpc_server = grpc.aio.server()
        a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(handler), grpc_server)
        grpc_port = grpc_server.add_insecure_port("127.0.0.1:0")
        await grpc_server.start()
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(json.dumps([listener.getsockname()[1], grpc_port]), flush=True)
        config = uvicorn.Config(Starlette(routes=routes), log_level="error", timeout_keep_alive=600)
        await uvicorn.Server(config).serve([listener])


def main():
    asyncio.run(serve(*sys.argv[1:]))
