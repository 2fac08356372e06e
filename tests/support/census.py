"""Real servers, each in its own process, with a route that counts what the process holds."""

import asyncio
import gc
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from psycopg.conninfo import make_conninfo
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from eventstore import EventStore
from eventstore.listening import base_url, listen
from eventstore.log import task_cache
from tests.support.watching import resident_kilobytes


@contextmanager
def counted_server(which, url, log):
    """`which` is "serve" or "a2a", and names its connections. Gives a function for its URL."""
    command = [sys.executable, "-m", "tests.support.census", which]
    named = {"EVENTSTORE_DATABASE_URL": make_conninfo(url, application_name=which)}
    with subprocess.Popen(
        command,
        cwd=Path(__file__).parents[2],
        env=os.environ | named,
        stdout=subprocess.PIPE,
        stderr=log,
        text=True,
    ) as process:
        try:
            yield lambda: re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def _open_files():
    return len(list(Path("/dev/fd").iterdir()))


async def _census(_):
    gc.collect()
    return JSONResponse(
        {
            "kilobytes": resident_kilobytes(),
            "blocks": sys.getallocatedblocks(),
            "coroutines": len(asyncio.all_tasks()),
            "files": _open_files(),
        }
    )


def _serve():
    from eventstore.cli.main import main
    from eventstore_api import app

    def create_app(*arguments, create=app.create_app, **options):
        made = create(*arguments, **options)
        made.add_route("/census", _census)
        return made

    app.create_app = create_app
    sys.argv[1:] = "serve", "--port", "0"
    main()


def _a2a():
    from a2a.server.routes import create_jsonrpc_routes

    from eventstore.a2a import EventSourcedRequestHandler
    from tests.support.scripted import ScriptedAgent, card
    from tests.support.sdk import UserFromHeader

    class Forgetful(ScriptedAgent):
        def _notes(self, context):
            return []

    store = EventStore(os.environ["EVENTSTORE_DATABASE_URL"])
    handler = EventSourcedRequestHandler(agent_executor=Forgetful(), agent_card=card(), store=store)
    routes = [Route("/census", _census), *create_jsonrpc_routes(handler, "/", UserFromHeader())]
    app = Starlette(routes=routes, lifespan=handler.lifespan)
    listener = listen("127.0.0.1", 0)
    print(base_url(listener), flush=True)
    gc.freeze()
    uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False)).run([listener])


if __name__ == "__main__":
    # It remembers the versions of 32,768 finished tasks. Filling it would look like a leak.
    assert task_cache.CACHE_BYTES
    task_cache.CACHE_BYTES = 128 * 1024
    {"serve": _serve, "a2a": _a2a}[sys.argv[1]]()
