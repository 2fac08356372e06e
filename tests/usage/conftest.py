import pytest
from opentelemetry.sdk.trace import TracerProvider

from eventstore.a2a import EventSourcedRequestHandler, SpanRecorder
from eventstore.a2a.usage import prices
from tests.support.calls import start
from tests.support.scripted import ChosenIds, card
from tests.support.usage import Doing


@pytest.fixture
def provider():
    prices.loading().result()
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SpanRecorder())
    return provider


@pytest.fixture
def tracer(provider):
    return provider.get_tracer("framework")


@pytest.fixture
async def handling(store):
    made = []

    def handling(agent, **options):
        agent = Doing(agent) if callable(agent) else agent
        options["request_context_builder"] = ChosenIds()
        made.append(EventSourcedRequestHandler(agent, store, card(), **options))
        return made[-1]

    yield handling
    for handler in made:
        await handler.aclose()


@pytest.fixture
def run(handling):
    """One turn of an executor, or of a function for `Doing`."""

    async def run(agent, name="t", **options):
        words = await start(handling(agent, **options), name=name).closed()
        assert words[-1] == "completed"

    return run
