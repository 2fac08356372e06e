"""The handlers that are compared, each with the same agent."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from a2a.server.agent_execution import AgentExecutor
from a2a.server.cluster import DatabaseTaskEventStream, VersionedDatabaseTaskStore
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore

from benchmarks.talker import Talker
from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.capacity.garbage import freeze_what_is_loaded
from tests.support.scripted import card
from tests.support.sdk import sdk_engine

IN_MEMORY, ON_POSTGRES = "The SDK in memory", "The SDK on Postgres"
OURS, UNMERGED = "This store", "With `flush_interval=None`"
ALL = IN_MEMORY, ON_POSTGRES, OURS, UNMERGED


def options_of(which: str) -> dict[str, None]:
    return {"flush_interval": None} if which == UNMERGED else {}


@asynccontextmanager
async def open_handler(
    which: str, url: str, agent: AgentExecutor | None = None
) -> AsyncIterator[DefaultRequestHandler]:
    agent = agent or Talker()
    async with AsyncExitStack() as stack:
        if which == IN_MEMORY:
            handler = DefaultRequestHandler(agent, InMemoryTaskStore(), card())
        elif which == ON_POSTGRES:
            engine = await stack.enter_async_context(sdk_engine(url, pool_size=16))
            tasks = VersionedDatabaseTaskStore(engine)
            await tasks.initialize()
            stream = DatabaseTaskEventStream(engine)
            handler = DefaultRequestHandler(agent, tasks, card(), event_stream=stream)
        else:
            store = await stack.enter_async_context(EventStore(url))
            handler = EventSourcedRequestHandler(agent, store, card(), **options_of(which))
            await stack.enter_async_context(handler.lifespan(drain=0))
        # The SDK gets what this store's lifespan does for its process.
        freeze_what_is_loaded()
        stack.push_async_callback(handler.aclose)
        yield handler
