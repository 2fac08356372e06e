"""A2A servers as they are deployed: each a process, under uvicorn, with `handler.lifespan`."""

import asyncio
import json
import logging
import multiprocessing
import os
import resource
import subprocess
import threading
import time
from contextlib import asynccontextmanager
from functools import partial

import httpx
import uvicorn
from a2a.client import ClientConfig, create_client
from a2a.server.routes import create_jsonrpc_routes
from starlette.applications import Starlette
from starlette.routing import Route

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler, Webhooks
from eventstore.listening import base_url, listen
from tests.support.cluster import SELF_SIGNED
from tests.support.forks import FORKS
from tests.support.frames import eventually
from tests.support.receiver import on_loopback
from tests.support.scripted import ChosenIds, ScriptedAgent, attempt_of, card

_MEMORY_CAP = 768 * 2**20


class Server:
    def __init__(self, process, client, url):
        self.process, self.client, self.url = process, client, url

    def signal(self, number):
        if self.process.is_alive():
            os.kill(self.process.pid, number)

    async def exited(self):
        await eventually(lambda: not self.process.is_alive())
        return self.process.exitcode


class Deployment:
    def __init__(self, url, folder, http):
        self._url, self._folder, self._http = url, folder, http
        self.servers = []

    async def start(self, name, *, drain=25, tls=False, uvicorns=None, **options):
        uvicorns = (uvicorns or {}) | (self._certificate() if tls else {})
        with listen("127.0.0.1", 0) as listener:
            arguments = listener, self._url, name, self._folder, drain, uvicorns, options
            process = FORKS.Process(target=_serve, args=arguments, daemon=True)
            await asyncio.to_thread(process.start)
            url = base_url(listener).replace("http", "https" if tls else "http")
        config = ClientConfig(httpx_client=self._http)
        server = Server(process, await create_client(card(("JSONRPC", url)), config), url)
        self.servers = [*self.alive(), server]
        (await self._http.get(f"{url}/metrics")).raise_for_status()
        return server

    def _certificate(self):
        key, certificate = self._folder / "key", self._folder / "certificate"
        command = [*SELF_SIGNED, "-keyout", key, "-out", certificate]
        subprocess.run(command, check=True, capture_output=True)
        return {"ssl_keyfile": key, "ssl_certfile": certificate}

    def alive(self):
        return [server for server in self.servers if server.process.is_alive()]

    def log(self):
        return (self._folder / "log").read_text()

    def runs(self):
        """The message id and the attempt of each call of `execute`, on any server."""
        lines = (self._folder / "runs").read_text().splitlines()
        return [tuple(json.loads(line)) for line in lines]

    def stops(self):
        """When each task's `execute` was stopped."""
        return dict(map(json.loads, (self._folder / "stops").read_text().splitlines()))


@asynccontextmanager
async def deployment(url, folder):
    async with httpx.AsyncClient(timeout=60, trust_env=False, verify=False) as http:
        made = Deployment(url, folder, http)
        try:
            yield made
        finally:
            for server in made.servers:
                server.process.kill()
                server.process.join()


class _CountedAgent(ScriptedAgent):
    def __init__(self, folder):
        super().__init__()
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        self._runs, self._stops = (os.open(folder / name, flags) for name in ("runs", "stops"))

    async def execute(self, context, event_queue):
        run = [context.message.message_id, attempt_of(context)]
        os.write(self._runs, f"{json.dumps(run)}\n".encode())
        try:
            await super().execute(context, event_queue)
        except asyncio.CancelledError:
            os.write(self._stops, f"{json.dumps([context.task_id, time.time()])}\n".encode())
            raise


def _end_with_the_test():
    multiprocessing.parent_process().join()
    os._exit(1)


def _serve(listener, url, name, folder, drain, uvicorns, options):
    threading.Thread(target=_end_with_the_test, daemon=True).start()
    if options.pop("is_capped", False):
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_CAP, _MEMORY_CAP))
    line = f"%(asctime)s {name} %(levelname)s %(name)s: %(message)s"
    logging.basicConfig(filename=folder / "log", format=line)
    store = EventStore(url, replica=name, agent=options.pop("agent", ""))
    http = httpx.AsyncClient(trust_env=False, verify=False)
    handler = EventSourcedRequestHandler(
        agent_executor=_CountedAgent(folder),
        agent_card=card(),
        store=store,
        request_context_builder=ChosenIds(),
        webhooks=Webhooks(store, http, url_validator=on_loopback),
        **options,
    )
    routes = [Route("/metrics", handler.metrics), *create_jsonrpc_routes(handler, "/")]
    app = Starlette(routes=routes, lifespan=partial(handler.lifespan, drain=drain))
    config = uvicorn.Config(app, log_config=None, access_log=False, **uvicorns)
    uvicorn.Server(config).run([listener])
