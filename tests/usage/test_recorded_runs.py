"""Each recording has two model calls and one tool call, and the framework's own sum of tokens."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from starlette.applications import Starlette

from eventstore.a2a import EventSourcedEventStream, EventSourcedTaskStore
from tests.support.calls import recorded, seen_by_client
from tests.support.cli import Cli
from tests.support.proxying import ids_of, say
from tests.support.scripted import card, request
from tests.support.usage import RECORDINGS, Recording, counted, totals

OF_ADK = [name for name in RECORDINGS if name.startswith("adk")]


async def test_spans_give_each_frameworks_own_totals(run, provider, store, sql):
    assert {name.split("-")[0] for name in RECORDINGS} == {"adk", "langgraph", "pydantic"}
    for name in RECORDINGS:
        await run(agent := Recording(name, provider, has_metadata=False), name)
        steps = await recorded(store, "step.observed", name)
        assert totals(sql, name) == agent.totals, name
        assert sorted(step.more["kind"] for step in steps) == ["model", "model", "tool"], name
        assert "find_order" in [step.more["step"] for step in steps], name
        assert all(call.cost > 0 for call in counted(sql, name)), name
        assert "Where is" not in str([(step.more, step.payload) for step in steps]), name


async def test_the_cost_is_what_pydantic_ai_itself_had_worked_out(run, provider, sql):
    await run(Recording("pydantic-ai", provider))
    assert [call.cost for call in counted(sql)] == [0.0038, 0.002]


@pytest.mark.parametrize("flush_interval", [None, 10])
@pytest.mark.parametrize("has_spans", [False, True])
async def test_adks_metadata_gives_them_too_and_adds_nothing_to_its_spans(
    run, provider, sql, has_spans, flush_interval
):
    for name in OF_ADK:
        agent = Recording(name, provider if has_spans else None)
        await run(agent, name, flush_interval=flush_interval)
        assert totals(sql, name) == agent.totals, name
        model = "gemini-2.5-flash" if has_spans else None
        assert [call.model for call in counted(sql, name)] == [model] * 2, name


async def test_adks_metadata_counts_with_the_sdks_own_handler(store, sql):
    for name in OF_ADK:
        agent, tasks = Recording(name), EventSourcedTaskStore(store)
        stream = EventSourcedEventStream(store)
        handler = DefaultRequestHandler(agent, tasks, card(), event_stream=stream)
        before = totals(sql)
        assert (await seen_by_client(handler, "stream", request()))[-1] == "completed"
        await handler.aclose()
        assert {key: n - before[key] for key, n in totals(sql).items()} == agent.totals, name


async def behind_proxy(stage, make_handler, *, streaming=True):
    def make_app(url):
        its_card = card(("JSONRPC", url))
        its_card.capabilities.streaming = streaming
        routes = create_jsonrpc_routes(make_handler(its_card), "/")
        return Starlette(routes=[*create_agent_card_routes(its_card), *routes])

    proxy = await stage.proxy((await stage.app(make_app)).url)
    stream = say(await stage.client(proxy.url, streaming=streaming))
    assert (await stream.closed())[-1].endswith("completed")
    return ids_of(stream)[0]


@pytest.mark.parametrize(
    ("name", "streaming"),
    [("adk-streamed", True), ("adk-parent-streamed", True), ("adk-artifacts-streamed", False)],
)
async def test_the_proxy_counts_adks_metadata(stage, sql, name, streaming):
    agent, made = Recording(name), []

    def make_handler(its_card):
        made.append(DefaultRequestHandler(agent, InMemoryTaskStore(), its_card))
        return made[0]

    task_id = await behind_proxy(stage, make_handler, streaming=streaming)
    await made[0].aclose()
    assert totals(sql, task_id) == agent.totals


async def test_a_proxy_before_a_handler_on_the_same_store_adds_nothing(
    stage, handling, provider, sql
):
    agent = Recording("adk-streamed", provider)
    task_id = await behind_proxy(stage, lambda _: handling(agent))
    assert sql.execute("SELECT count(*) FROM eventstore.tasks").fetchone() == (2,)
    assert (totals(sql), counted(sql, task_id)) == (agent.totals, [])


async def test_an_import_counts_adks_metadata(url, sql, tmp_path):
    agent, file = Recording("adk-streamed"), tmp_path / "traffic.jsonl"
    file.write_text("".join(json.dumps(frame) + "\n" for frame in agent.frames))
    await asyncio.to_thread(Cli(url), "import", str(file))
    assert totals(sql) == agent.totals


def test_the_frameworks_page_shows_the_examples_own_code():
    root = Path(__file__).parents[2]
    examples = "".join(file.read_text() for file in (root / "examples/frameworks").glob("*.py"))
    page = (root / "docs/how-to/frameworks.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert blocks
    assert [block for block in blocks if block not in examples] == []
