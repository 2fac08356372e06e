"""Spans, metrics, and what the record says of a request."""

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from prometheus_client.parser import text_string_to_metric_families

from eventstore.a2a.tracing import tracer
from tests.support.calls import NEW, on_record, send, start
from tests.support.frames import events_of
from tests.support.scripted import request
from tests.support.sdk import caller


@pytest.fixture
def spans(monkeypatch):
    """A process can set its provider only once, so this gives one to the handler's tracer alone."""
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(tracer, "_real_tracer", provider.get_tracer("test"))
    return exporter.get_finished_spans


async def test_a_request_is_one_trace_whose_id_is_on_every_event(spans, receiver, make, store):
    handler = make(webhooks=receiver.webhooks(store), flush_interval=None)
    await start(handler, "task", "chunk 1", "completed", **receiver.hook()).closed()
    await handler.aclose(drain=30)
    named = {span.name: span for span in spans()}
    call, turn = named["eventstore.SendStreamingMessage"], named["eventstore.turn"]
    appends = [span for span in spans() if span.name == "eventstore.append"]
    assert (turn.parent, turn.attributes["a2a.task.id"]) == (call.context, "t")
    assert [span.parent for span in appends] == [turn.context] * 4
    assert named["eventstore.webhook"].attributes["server.address"] == "127.0.0.1"
    trace_id = trace.format_trace_id(call.context.trace_id)
    assert [event.more["traceId"] for event in await events_of(store)] == [trace_id] * 4


async def test_a_callers_trace_is_continued_and_a_failure_marks_its_spans(spans, make, store):
    traced = caller("")
    traced.state["headers"] = {"traceparent": f"00-{'ab' * 16}-{'cd' * 8}-01"}
    with pytest.raises(RuntimeError):
        await start(handler := make(), "task", "raise private", context=traced).closed()
    await handler.aclose(drain=30)
    assert {trace.format_trace_id(span.context.trace_id) for span in spans()} == {"ab" * 16}
    assert sorted(span.name for span in spans() if not span.status.is_ok) == [
        "eventstore.SendStreamingMessage",
        "eventstore.turn",
    ]
    assert "private" not in "".join(span.to_json() for span in spans())


async def test_each_request_records_the_agent_cards_name_and_version(make, store):
    await start(make(), "reply hi").closed()
    received = await on_record(store, "request.received")
    assert received.more["agentCard"] == {"name": "scripted", "version": "1"}


async def test_the_metrics_endpoint_has_the_stores_figures_and_the_handlers(make, store):
    old, new = make(orphans="leave"), make(orphans="resume", retry_window=60, lease=1)
    await start(old, "task", "hang", name="lost").until("task")
    await old.aclose()
    await on_record(store, "execution.resumed", "lost")
    params = request("task", "hang", **NEW)
    for _ in range(2):
        await send(new, params).until("task")

    async def figures(handler):
        families = text_string_to_metric_families((await handler.metrics(None)).body.decode())
        return {s.name.removeprefix("eventstore_"): s.value for f in families for s in f.samples}

    assert (await figures(old))["executions_lost_total"] == 1
    expected = {"running_turns": 2, "subscribers": 2, "executions_resumed_total": 1}
    expected |= {"requests_retried_total": 1, "database_up": 1, "orphaned_tasks": 0}
    assert expected.items() <= (await figures(new)).items()
