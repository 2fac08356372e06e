"""A planner's replicas, a worker, a proxy and `serve`: real processes on one database and bucket.

All that they print is in one log, and all have one TMPDIR.
"""

import asyncio
import logging
import os
import sys
from contextlib import ExitStack, contextmanager, suppress

import httpx
import uvicorn

from eventstore import EventStore
from eventstore.a2a import Webhooks, create_app
from eventstore.a2a.callers import user_id
from eventstore.settings import Settings
from tests.support.cli import Cli
from tests.support.forks import Forked
from tests.support.frames import eventually
from tests.support.programs import free_ports
from tests.support.scripted import ScriptedAgent, card
from tests.support.sdk import UserFromHeader


class Estate:
    def __init__(self, url, folder, stack, environment):
        self.tmpdir, self.log_file = folder / "tmp", folder / "log"
        self.tmpdir.mkdir()
        self.cli = Cli(url, TMPDIR=str(self.tmpdir), **environment)
        self._stack, self._log = stack, stack.enter_context(self.log_file.open("a"))
        self._processes = {}
        self.urls = {}

    async def agent(self, name, port=None):
        """One that is started again has the same address."""
        port = port or free_ports(1)[0]
        streams = {"stdout": self._log, "stderr": self._log}
        self._keep(name, Forked(_serve, name, port, env=self.cli.environment, **streams))
        await self._wait_for(name, port)

    async def command(self, name, *arguments):
        [port] = free_ports(1)
        streams = {"stdout": self._log, "stderr": self._log}
        self._keep(name, self.cli.start(name, "--port", port, *arguments, **streams))
        await self._wait_for(name, port)

    async def crash(self, name):
        self._processes[name].kill()
        await asyncio.to_thread(self._processes[name].wait)
        await self.agent(name, httpx.URL(self.urls[name]).port)

    async def stop(self):
        for process in self._processes.values():
            process.terminate()
        await eventually(lambda: None not in [one.poll() for one in self._processes.values()])

    def _keep(self, name, process):
        self._processes[name] = self._stack.enter_context(process)
        self._stack.callback(process.kill)

    async def _wait_for(self, name, port):
        self.urls[name] = f"http://127.0.0.1:{port}"

        async def is_ready():
            assert self._processes[name].poll() is None, self.log_file.read_text()
            with suppress(httpx.TransportError):
                return (await http.get(f"{self.urls[name]}/readyz")).is_success

        async with httpx.AsyncClient(trust_env=False, verify=False) as http:
            await eventually(is_ready)


@contextmanager
def estate(url, folder, environment):
    with ExitStack() as stack:
        yield Estate(url, folder, stack, environment)


def _serve():
    """A user `acme/ann` is the subject ann of the owner acme, and `ann` is her own owner."""
    name, port = sys.argv[1], int(sys.argv[2])
    logging.basicConfig(format=f"{name} %(levelname)s %(name)s: %(message)s", level=logging.INFO)
    logging.getLogger("eventstore").setLevel(logging.DEBUG)
    agent_card = card(("JSONRPC", f"http://127.0.0.1:{port}"))
    agent_card.name = name.rstrip("0123456789")
    store = EventStore(os.environ["EVENTSTORE_DATABASE_URL"], files_url=Settings().files_url)
    app = create_app(
        ScriptedAgent(),
        agent_card,
        store=store,
        context_builder=UserFromHeader(),
        owner_resolver=lambda context: user_id(context).split("/")[0],
        subject_resolver=lambda context: user_id(context).split("/")[-1],
        webhooks=Webhooks(store, private_hosts=["127.0.0.1"]),
        orphans="resume",
        lease=1,
        drain=1,
    )
    uvicorn.run(app, host="127.0.0.1", port=port, log_config=None)
