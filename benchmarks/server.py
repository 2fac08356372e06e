"""The A2A server that requests are sent to."""

import asyncio
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import uvicorn
from a2a.server.routes import create_jsonrpc_routes
from starlette.applications import Starlette
from uvicorn.loops.auto import auto_loop_factory

from benchmarks.handlers import IN_MEMORY, ON_POSTGRES, open_handler, options_of
from benchmarks.talker import Talker
from eventstore import EventStore
from eventstore.a2a import create_app
from eventstore.listening import base_url, listen
from tests.support.scripted import card

UNLEASED = "Without leases"


@asynccontextmanager
async def serving(which: str, url: str) -> AsyncIterator[str]:
    """Run it in a process of its own, and give its address."""
    command = sys.executable, "-m", "benchmarks.server", which, url
    server = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    try:
        yield (await server.stdout.readline()).decode().strip()
    finally:
        server.kill()
        await server.wait()


def _switch_leases_off() -> None:
    """No heartbeat, no lease and no fence. The handler has no option for that."""
    from eventstore.a2a.handler.supervisor import Supervisor
    from eventstore.log import append_codec

    Supervisor._run = lambda _: asyncio.Event().wait()
    append_codec._terms = lambda _: None


async def _serve(which: str, url: str) -> None:
    if which == UNLEASED:
        _switch_leases_off()
    async with AsyncExitStack() as stack:
        if which in (IN_MEMORY, ON_POSTGRES):
            handler = await stack.enter_async_context(open_handler(which, url))
            app = Starlette(routes=create_jsonrpc_routes(handler, "/"))
        else:
            store = await stack.enter_async_context(EventStore(url))
            app = create_app(Talker(), card(), store=store, **options_of(which))
        listener = listen("127.0.0.1", 0)
        print(base_url(listener), flush=True)
        config = uvicorn.Config(app, log_level="error", timeout_keep_alive=600)
        await uvicorn.Server(config).serve([listener])


if __name__ == "__main__":
    # All get the event loop and the HTTP parser that `uvicorn.run` would choose.
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(_serve(*sys.argv[1:]))
