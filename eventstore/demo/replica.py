"""Another replica of the demo's agent, in a process that can be stopped or killed."""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import uvicorn

from eventstore.demo.agent import ResearchAgent
from eventstore.demo.server import demo_app
from eventstore.errors import EventStoreError
from eventstore.listening import base_url, listen
from eventstore.store import EventStore


@dataclass(frozen=True)
class DemoProcess:
    name: str
    process: asyncio.subprocess.Process

    async def url(self) -> str:
        """It waits for the replica to have started."""
        assert self.process.stdout is not None
        if url := (await self.process.stdout.readline()).decode().strip():
            return url
        raise EventStoreError(f"The demo's replica {self.name} did not start.")


@asynccontextmanager
async def replica(
    database_url: str, agent_name: str, name: str, shop_url: str
) -> AsyncIterator[DemoProcess]:
    process = await asyncio.create_subprocess_exec(
        *[sys.executable, "-m", __name__, agent_name, name, shop_url],
        env={**os.environ, "EVENTSTORE_DATABASE_URL": database_url, "EVENTSTORE_METRICS_PORT": ""},
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        yield DemoProcess(name, process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def _end_with_the_demo() -> None:
    sys.stdin.read()
    os._exit(0)


def _serve(agent_name: str, name: str, shop_url: str) -> None:
    threading.Thread(target=_end_with_the_demo, daemon=True).start()
    listener = listen("127.0.0.1", 0)
    store = EventStore(os.environ["EVENTSTORE_DATABASE_URL"], agent=agent_name, replica=name)
    app = demo_app(store, base_url(listener), ResearchAgent(base_url(listener), shop_url))
    print(base_url(listener), flush=True)
    uvicorn.Server(uvicorn.Config(app, log_config=None)).run([listener])


if __name__ == "__main__":
    _serve(*sys.argv[1:])
