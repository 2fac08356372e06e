import asyncio
import gc
import json
import threading
from contextlib import contextmanager, suppress

import pytest
from a2a.types import a2a_pb2 as pb
from opentelemetry.trace import set_span_in_context

from eventstore.a2a import SpanRecorder
from eventstore.a2a.handler import executing
from eventstore.a2a.usage import conventions, spans
from tests.support.calls import kinds_of, on_record, recorded, start
from tests.support.frames import eventually
from tests.support.sdk import ANYONE
from tests.support.usage import counted, sizes


def chat(read=None, written=None, **more):
    counts = {"gen_ai.usage.input_tokens": read, "gen_ai.usage.output_tokens": written}
    named = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4o"}
    return named | {key: count for key, count in counts.items() if count is not None} | more


def tool(name="charge", **content):
    named = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
    return named | {f"gen_ai.tool.call.{key}": value for key, value in content.items()}


@pytest.fixture
def span(tracer):
    """As many frameworks do, it sets the attributes only at the end."""

    @contextmanager
    def span(attributes, by=tracer):
        with by.start_as_current_span("span") as current:
            try:
                yield current
            finally:
                current.set_attributes(attributes)

    return span


@pytest.fixture
def observe(run, span, store):
    """Runs trees of spans, each given as `(attributes, *children)`, and gives the steps."""

    def nest(attributes, *children):
        with span(attributes):
            for child in children:
                nest(*child)

    async def observe(*trees):
        async def work(updater):
            for tree in trees:
                nest(*tree)

        await run(work)
        return await recorded(store, "step.observed")

    return observe


async def test_a_tools_content_is_in_the_payload_and_only_its_name_in_the_envelope(observe):
    [step] = await observe([tool(arguments='{"card": "4242"}', result="paid")])
    assert step.payload == {"step": "charge", "arguments": {"card": "4242"}, "result": "paid"}
    assert {"step": "charge", "kind": "tool", "outcome": "finished"}.items() <= step.more.items()
    assert step.more.keys() - {"replica"} == {"step", "kind", "outcome", "ms", "request"}


async def test_a_step_is_on_record_between_what_was_sent_before_and_after_it(run, span, store):
    async def work(updater):
        for name in "ab":
            with span(tool(name)):
                await updater.add_artifact([pb.Part(text=name)])

    await run(work)
    assert (await kinds_of(store))[2:] == [*["task.artifact", "step.observed"] * 2, "completed"]


async def test_the_conventions_earlier_names_are_read(observe):
    old = {"gen_ai.system": "anthropic", "gen_ai.request.model": "claude-sonnet-4-5"}
    counts = {"prompt_tokens": 10, "completion_tokens": 5, "cache_read_input_tokens": 900}
    counts["cache_creation_input_tokens"] = 90
    [step] = await observe([old | {f"gen_ai.usage.{key}": n for key, n in counts.items()}])
    assert step.more["usage"] == {
        "model": "claude-sonnet-4-5",
        "provider": "anthropic",
        "inputTokens": 1000,
        "outputTokens": 5,
        "cacheReadTokens": 900,
        "cacheWriteTokens": 90,
        "cost": pytest.approx((10 * 3 + 900 * 0.3 + 90 * 3.75 + 5 * 15) / 1e6),
    }


AGENT = chat(30, 3) | {"gen_ai.operation.name": "invoke_agent"}


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ([chat(10, 1), [{}, [chat(10, 1), [chat(10, 1)]]]], [(10, 1)]),
        ([chat(90, 1), [chat(10, 1)]], [(10, 1)]),
        ([chat(10, 1), [chat()]], [(10, 1)]),
        ([chat(30, 3), [chat(10, 1)], [chat(20, 2)]], [(10, 1), (20, 2)]),
        ([AGENT, [chat(10, 1)], [chat(20, 2)]], [(10, 1), (20, 2)]),
        ([{}, [chat(10, 1)], [chat(10, 1)]], [(10, 1), (10, 1)]),
        ([chat(10, 1), [tool(), [chat(10, 1)]]], [(10, 1), (10, 1)]),
        ([chat(90, 9), [chat(10, 1)]], [(10, 1), (90, 9)]),
    ],
    ids=["layers", "cached", "bare", "retried", "agent", "again", "in-a-tool", "guardrail"],
)
async def test_nested_spans_count_each_call_once(observe, sql, tree, expected):
    await observe(tree)
    assert sizes(sql) == expected


async def test_calls_at_once_that_two_libraries_see_count_once_each(run, provider, sql):
    async def work(updater):
        tracers = [provider.get_tracer(name) for name in ("one", "other", "other", "one")]
        for span in [tracer.start_span("chat", attributes=chat(10, 1)) for tracer in tracers]:
            span.end()

    await run(work)
    assert sizes(sql) == [(10, 1)] * 2


async def test_a_second_recorder_records_nothing_more(observe, provider):
    provider.add_span_processor(SpanRecorder())
    assert len(await observe([tool()], [tool("(merged tools)")], [tool("a"), [tool("a")]])) == 2


async def test_odd_attributes_are_bounded_and_stored(observe, store, sql):
    odd = [
        "\0\ud800",
        "NaN",
        "1e999",
        "[" * 500 + "]" * 500,
        '"\\ud800"',
        "x" * 10**6,
        (1, 2),
        b"x",
    ]
    counts = [float("nan"), -1, 10**30, True, "many", (1,), 1.5]
    steps = await observe(
        *([tool(value, arguments=value)] for value in odd),
        *([chat(count, count)] for count in counts),
        [chat(5, "7", **{"gen_ai.response.model": "\0'\ud800" * 999})],
    )
    assert len(steps) == len(odd) + len(counts) + 1
    assert max(step.payload_size for step in steps) < conventions.MAX_CHARACTERS + 500
    assert max(len(json.dumps(step.more)) for step in steps) < 1500
    uncounted = [(0, 0, None)] * len(counts)
    assert [(c.input, c.output, c.cost) for c in counted(sql)] == [*uncounted, (5, 7, None)]


async def test_a_failure_is_recorded_with_its_error(run, span, store):
    async def work(updater):
        with suppress(ValueError), span(tool()):
            raise ValueError("declined")

    await run(work)
    step = await on_record(store, "step.observed")
    assert step.more["outcome"] == "failed"
    assert step.payload["error"] == {"type": "ValueError", "message": "declined"}


async def test_spans_that_a_cancel_cuts_off_or_outlive_it_are_kept(handling, span, store, sql):
    began, may_end = asyncio.Event(), threading.Event()

    def in_thread():
        with span(chat(20, 2)):
            loop.call_soon_threadsafe(began.set)
            may_end.wait(30)

    async def work(updater):
        try:
            with span(tool("slow")):
                await asyncio.to_thread(in_thread)
        finally:
            with span(tool("clean up")):
                pass

    loop = asyncio.get_running_loop()
    stream = start(handler := handling(work))
    await began.wait()
    await stream.until("task")
    await handler.on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    await on_record(store, "execution.stopped")
    may_end.set()
    await on_record(store, "step.observed", times=3)
    outcomes = {e.more["step"]: e.more["outcome"] for e in await recorded(store, "step.observed")}
    assert outcomes == {"slow": "interrupted", "clean up": "finished", "gpt-4o": "finished"}
    assert sizes(sql) == [(20, 2)]


async def test_a_thread_without_the_context_is_known_by_its_spans_parent(run, span, tracer, sql):
    def call(above):
        tracer.start_span("chat", above, attributes=chat(10 if above else 99, 1)).end()

    async def work(updater):
        with span({}) as current:
            for above in (set_span_in_context(current), None):
                await asyncio.get_running_loop().run_in_executor(None, call, above)

    await run(work)
    assert sizes(sql) == [(10, 1)]


async def test_a_worker_that_a_turn_left_behind_adds_nothing_to_its_task(handling, span, store):
    jobs, workers, turns = asyncio.Queue(), [], []

    async def worker():
        with span(tool(arguments=await jobs.get())):
            pass

    async def work(updater):
        turns.append(executing.get())
        workers.append(asyncio.create_task(worker()))

    await start(handler := handling(work)).closed()
    await eventually(lambda: turns[0].is_over)
    jobs.put_nowait("another owner's")
    await workers[0]
    await handler.aclose(drain=30)
    assert await recorded(store, "step.observed") == []


async def test_nothing_is_kept_of_a_span_that_is_gone(run, tracer):
    async def work(updater):
        never_ended = tracer.start_span("chat")
        assert spans._key(never_ended.context) in spans._watched
        keys.append(spans._key(never_ended.context))

    keys = []
    await run(work)
    gc.collect()
    assert keys[0] not in spans._watched
