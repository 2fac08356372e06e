"""The A2A server that requests are sent to. It also runs on the first release's code."""

import asyncio
import sys
from dataclasses import replace

import uvicorn
from a2a.server.cluster import DatabaseTaskEventStream, VersionedDatabaseTaskStore
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from starlette.applications import Starlette

from benchmarks.work import Talker
from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.listening import base_url, listen
from tests.support.scripted import card
from tests.support.sdk import sdk_engine

SDK, OURS = "The SDK's handler and store", "This handler and store"
UNLEASED = "Without leases"


def _switch_leases_off() -> None:
    """No heartbeat, no lease and no fence. The handler has no option for that."""
    from eventstore.a2a.handler.supervisor import Supervisor
    from eventstore.model.executions import Execution

    Supervisor._run = lambda _: asyncio.Event().wait()
    Execution.fenced = lambda _, origin, **more: replace(origin, execution=None) if more else origin


async def _serve(which: str, url: str) -> None:
    if which == UNLEASED:
        _switch_leases_off()
    async with EventStore(url) as store, sdk_engine(url, pool_size=16) as engine:
        if which != SDK:
            handler = EventSourcedRequestHandler(Talker(), store, card())
        else:
            tasks = VersionedDatabaseTaskStore(engine)
            await tasks.initialize()
            stream = DatabaseTaskEventStream(engine)
            handler = DefaultRequestHandler(Talker(), tasks, card(), event_stream=stream)
        listener = listen("127.0.0.1", 0)
        print(base_url(listener), flush=True)
        app = Starlette(routes=create_jsonrpc_routes(handler, "/"))
        config = uvicorn.Config(app, log_level="error", timeout_keep_alive=600)
        await uvicorn.Server(config).serve([listener])


if __name__ == "__main__":
    asyncio.run(_serve(*sys.argv[1:]))
