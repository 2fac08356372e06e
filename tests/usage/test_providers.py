"""`create_app` gets the spans whenever the process sets its provider, and takes none from it."""

import subprocess
import sys

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.sdk.trace.sampling import TraceIdRatioBased
from opentelemetry.util._once import Once

from eventstore.a2a import create_app
from eventstore.a2a.tracing import tracer as handlers_tracer
from eventstore.a2a.usage import prices
from tests.support.apps import serving_app, visitor
from tests.support.scripted import card, request
from tests.support.usage import Doing, sizes

CHAT = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 10}


@pytest.fixture(autouse=True)
def new_process(monkeypatch):
    """A tracer remembers the first provider that it finds."""
    prices.loading().result()
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", None)
    monkeypatch.setattr(trace, "_TRACER_PROVIDER_SET_ONCE", Once())
    monkeypatch.setattr(handlers_tracer, "_real_tracer", None)


def set_provider(sampler=None):
    # As FastAPI asks, before it sets one from the environment.
    assert type(trace.get_tracer_provider()) is trace.ProxyTracerProvider
    exporter, provider = InMemorySpanExporter(), TracerProvider(sampler, shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    assert trace.get_tracer_provider() is provider
    return lambda: [span for span in exporter.get_finished_spans() if span.name == "chat"]


def calling(get_tracer):
    async def work(updater):
        get_tracer().start_span("chat", attributes=CHAT).end()

    return Doing(work)


async def ask(served):
    client = visitor(served.url)
    async with client.http:
        assert (await client.send(request()).closed())[-1] == "completed"


async def test_a_provider_that_is_set_late_takes_over_the_tracers_in_use(store, sql):
    early = trace.get_tracer("framework")
    async with serving_app(agent=calling(lambda: early), store=store) as served:
        await ask(served)
        assert not early.start_span("outside a turn").is_recording()
        exported = set_provider()
        await ask(served)
    assert (sizes(sql), len(exported())) == ([(10, 0)] * 2, 1)


@pytest.mark.parametrize("is_early", [True, False])
async def test_the_users_provider_is_read_once_by_any_number_of_apps(store, sql, is_early):
    agent, exported = calling(lambda: trace.get_tracer("framework")), is_early and set_provider()
    create_app(agent, card(), store=store)
    async with serving_app(agent=agent, store=store) as served:
        exported = exported or set_provider()
        await ask(served)
    assert (sizes(sql), len(exported())) == ([(10, 0)], 1)


async def test_it_can_be_turned_off(store, sql):
    agent = calling(lambda: trace.get_tracer("framework"))
    async with serving_app(agent=agent, store=store, record_spans=False) as served:
        assert trace._TRACER_PROVIDER is None
        exported = set_provider()
        await ask(served)
    assert (sizes(sql), len(exported())) == ([], 1)


def test_without_the_sdk_nothing_changes_and_no_price_is_loaded():
    program = """
import sys
sys.modules["opentelemetry.sdk"] = None
from opentelemetry import trace
from eventstore.a2a.usage.providers import record_global_spans
record_global_spans()
assert trace._TRACER_PROVIDER is None
assert "genai_prices" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


async def test_a_call_that_the_sampler_drops_is_counted_and_not_exported(store, sql):
    exported = set_provider(TraceIdRatioBased(0))
    tracer = trace.get_tracer("framework")

    async def work(updater):
        tracer.start_span("chat", attributes=CHAT).end()

    async with serving_app(agent=Doing(work), store=store) as served:
        await visitor(served.url).send(request()).closed()
    assert (sizes(sql), exported()) == ([(10, 0)], [])
    assert not tracer.start_span("outside a turn").is_recording()
