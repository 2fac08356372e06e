from contextlib import AsyncExitStack

import pytest
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.apps import serving_app
from tests.support.scripted import ChosenIds, ScriptedAgent, card


@pytest.fixture
async def distant(proxy):
    """A store behind the proxy. To the others, a replica that is cut off is as good as dead."""
    options = {"replica": "distant", "outage_timeout": 0.2, "poll_interval": 0.1}
    async with EventStore(proxy.url, **options) as store:
        yield store


@pytest.fixture
async def make(store):
    made = []

    def make(kind="ours", agent=None, agent_card=None, on=store, **options):
        where = on if kind == "ours" else InMemoryTaskStore()
        handler_type = EventSourcedRequestHandler if kind == "ours" else DefaultRequestHandler
        options["request_context_builder"] = ChosenIds()
        made.append(handler_type(agent or ScriptedAgent(), where, agent_card or card(), **options))
        return made[-1]

    yield make
    for handler in made:
        await handler.aclose()


@pytest.fixture
async def serve(url, monkeypatch):
    """Starts `create_app`, which finds the test's database in the environment."""
    monkeypatch.setenv("EVENTSTORE_DATABASE_URL", url)
    async with AsyncExitStack() as stack:
        yield lambda *given, **options: stack.enter_async_context(serving_app(*given, **options))
