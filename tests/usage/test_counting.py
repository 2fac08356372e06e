"""`record_usage`, metadata, and the rule by which they and spans count once."""

import asyncio
import random
from decimal import Decimal

import pytest
from a2a.types import a2a_pb2 as pb
from hypothesis import given, settings
from hypothesis import strategies as st
from opentelemetry.trace import use_span

from eventstore.a2a import record_usage, step
from eventstore.errors import InvalidInputError
from eventstore.model.events import Actor, Draft, EventType, Origin
from eventstore.model.usage import MAX_TOKENS, reports_in
from eventstore.store import open_log
from tests.support.calls import on_record, send, start
from tests.support.docs import run_example
from tests.support.frames import chunk, events_of, message, record, status, task
from tests.support.repeats import repeats
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import ANYONE
from tests.support.stepping import handlers
from tests.support.usage import counted, sizes


def reported(read, written, prefix="adk", **ids):
    usage = {"usage_metadata": {"promptTokenCount": read, "candidatesTokenCount": written}}
    return {f"{prefix}_{key}": value for key, value in (usage | ids).items()}


def model_span(tracer, read, written):
    attributes = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4o"}
    attributes |= {"gen_ai.usage.input_tokens": read, "gen_ai.usage.output_tokens": written}
    tracer.start_span("chat", attributes=attributes).end()


async def test_a_model_without_a_price_has_no_cost(run, sql):
    priced = [
        ({"model": "gpt-4o"}, 2.5),
        ({"model": "openai/gpt-4o", "provider": "gcp.vertex.agent"}, 2.5),
        ({"model": "models/gemini-2.5-flash", "provider": "gcp.gemini"}, 0.3),
        ({"model": "gpt-4o", "cache_read_tokens": 10**6}, 1.25),
        ({"model": "gpt-4o", "cost": Decimal("0.07")}, 0.07),
        ({"model": "gpt-4o", "cost": 0}, 0),
        ({"model": "gpt-4o", "provider": "our-own-cluster"}, None),
        ({"model": "gemini-2.5-flash", "provider": "gcp.gen_ai"}, 0.3),
        ({"model": "ollama/deepseek-r1"}, None),
        ({"model": "homemade"}, None),
        ({}, None),
    ]

    async def work(updater):
        for arguments, _ in priced:
            await record_usage(input_tokens=10**6, **arguments)

    await run(work)
    assert [call.cost for call in counted(sql)] == [cost for _, cost in priced]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"input_tokens": -1}, "input_tokens must be a whole number"),
        ({"output_tokens": None}, "output_tokens must be a whole number"),
        ({"output_tokens": True}, "output_tokens must be a whole number"),
        ({"input_tokens": 5, "cache_read_tokens": 6}, "must include the 6 cached"),
        ({"model": ""}, "model is empty"),
        ({"provider": "a\0"}, "NUL"),
        ({"cost": float("nan")}, "US dollars"),
        ({"cost": Decimal("NaN")}, "US dollars"),
        ({"cost": "1"}, "US dollars"),
        ({"model": "gpt-4o", "input_tokens": 1}, "no task to be recorded on"),
    ],
)
async def test_bad_usage_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        await record_usage(**arguments)


async def test_usage_is_recorded_after_a_cancel_and_outlives_a_redaction(handling, store, sql):
    async def work(updater):
        try:
            await asyncio.Event().wait()
        finally:
            await updater.add_artifact([pb.Part(text="late")], metadata=reported(7, 1, author="a"))
            await record_usage(model="gpt-4o", input_tokens=1200, output_tokens=80)

    await start(handler := handling(work)).until("task")
    await handler.on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    await on_record(store, "execution.stopped")
    await store.redact(task_id="t", reason="asked")
    assert sizes(sql) == [(7, 1), (1200, 80)]


async def test_usage_is_recorded_from_a_steps_thread(run, sql):
    def ask():
        asyncio.run(record_usage(model="gpt-4o", input_tokens=10, output_tokens=1))

    await run(lambda updater: step("ask", ask))
    assert sizes(sql) == [(10, 1)]


async def test_the_pages_example_runs(run, sql):
    await run(lambda updater: run_example("reference/usage.md"))
    assert [(call.input, call.output, call.cost) for call in counted(sql)] == [(1200, 80, 0.0038)]


async def test_a_runs_total_adds_nothing_to_its_spans(run, tracer, sql):
    async def work(updater):
        model_span(tracer, 10, 1)
        model_span(tracer, 20, 2)
        await record_usage(model="gpt-4o", input_tokens=30, output_tokens=3)
        await record_usage(model="other", input_tokens=30, output_tokens=4)

    await run(work)
    assert sizes(sql) == [(10, 1), (20, 2), (30, 4)]


async def test_each_call_counts_once_whichever_sources_tell_of_it(run, tracer, sql):
    for seed in range(12):
        chance = random.Random(seed)
        # Calls of one size are told by the same sources, and are by different agents.
        kinds = [
            (100 + size, chance.sample(["own", "span", "chunks", "end"], chance.randint(1, 4)))
            for size in range(4)
        ]
        calls = [kind for kind in kinds for _ in range(1 if kind[1] == ["end"] else seed % 3 + 1)]
        chance.shuffle(calls)

        async def work(updater, calls=calls):
            for number, (size, sources) in enumerate(calls):
                ids = {"author": f"agent {number}", "invocation_id": "i"}
                for source in sources:
                    if source == "own":
                        await record_usage(input_tokens=size, output_tokens=3)
                    elif source == "span":
                        model_span(tracer, size, 3)
                    elif source == "end":
                        last = reported(size, 3, "kagent", invocation_id="i")
                        await updater.update_status(pb.TASK_STATE_WORKING, metadata=last)
                    for written in (1, 2, 3, 3) if source == "chunks" else ():
                        said = updater.new_agent_message([pb.Part(text="x")])
                        metadata = reported(size, written, **ids)
                        await updater.update_status(pb.TASK_STATE_WORKING, said, metadata=metadata)

        await run(work, str(seed))
        assert sorted(sizes(sql, str(seed))) == sorted((size, 3) for size, _ in calls), seed


async def test_a_lost_attempts_calls_count_beside_those_of_its_resume(handling, tracer, store, sql):
    attempts = []

    async def work(updater):
        attempts.append(invocation := f"run {len(attempts)}")
        metadata = reported(10, 1, author="a", invocation_id=invocation)
        await updater.add_artifact([pb.Part(text="x")], metadata=metadata)
        if len(attempts) == 1:
            # Its span never ends.
            await asyncio.Event().wait()
        model_span(tracer, 10, 1)

    await start(lost := handling(work, orphans="resume")).until("chunk")
    async with handling(work, orphans="resume").lifespan():
        await lost.aclose(drain=0)
        await on_record(store, "completed")
    assert sizes(sql) == [(10, 1), (10, 1)]


async def test_a_stream_counts_by_its_last_chunk_even_if_the_input_changes(store, sql):
    ids = {"author": "a", "invocation_id": "i", "event_id": "e"}
    chunks = [chunk("x", metadata=reported(n + 10, n, **ids)) for n in (1, 2, 3)]
    await record(store, task(), *chunks)
    assert sizes(sql) == [(13, 3)]


async def test_kagents_repeats_on_message_status_and_task_count_once(store, sql):
    def said(read, written):
        metadata = reported(read, written, "kagent", author="a", invocation_id="i")
        return message(f"{read}/{written}", "agent", metadata=metadata)

    history = [said(10, 1), said(20, 1), said(20, 2)]
    # As a fold leaves it: the usage of one update, and the author of a later one.
    merged = reported(20, 2, "kagent", author="b", invocation_id="i")
    await record(store, task(history=history[:1]))
    await record(store, task(name="working", history=history))
    await record(store, task(name="working", history=history, metadata=merged))
    await record(store, status("completed", metadata=reported(20, 2, "kagent", invocation_id="i")))
    assert sizes(sql) == [(10, 1), (20, 2)]
    reports = [event.more["usageReports"] for event in await events_of(store)]
    assert list(map(len, reports)) == [1, 1, 1, 1]


async def test_a_clients_message_adds_no_usage(store, sql):
    await record(store, task(history=[message("hi", metadata=reported(10, 1, author="a"))]))
    assert sizes(sql) == []


async def test_the_same_task_id_of_another_owner_is_not_counted(store, sql):
    for owner, read in (("ann", 10), ("bob", 20)):
        await record(store, task(metadata=reported(read, 1)), owner=owner)
    assert sorted(sizes(sql)) == [(10, 1), (20, 1)]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)
COUNTS = st.sampled_from(["promptTokenCount", "thoughts_token_count", "cachedContentTokenCount"])
IDS = st.sampled_from(["adk_author", "adk_invocation_id", "adk_event_id", "adk_custom_metadata"])


@settings(max_examples=repeats(150))
@given(JSON | st.dictionaries(COUNTS, JSON | st.integers(0, 99)), st.dictionaries(IDS, JSON))
def test_any_metadata_gives_only_counts_and_digests(usage, ids):
    for report in reports_in(
        [{"statusUpdate": {"metadata": {"adk_usage_metadata": usage, **ids}}}]
    ):
        digests = [report.pop(key) for key in ("by", "event") if key in report]
        assert all(len(bytes.fromhex(digest)) == 8 for digest in digests)
        assert all(type(n) is int and 0 <= n <= 3 * MAX_TOKENS for n in report.values())


def test_reading_usage_is_inlined_and_goes_by_its_index(sql):
    sql.execute("SET enable_seqscan = off")
    plan = sql.execute("EXPLAIN SELECT * FROM eventstore.usage_of('', 't')").fetchall()
    assert "events_with_usage on events e" in str(plan)


async def test_a_proxy_and_its_agent_count_once_over_all_owners_and_once_for_each(store):
    for owner, name in (("acme", "t"), ("service", "child")):
        await record(store, task(name, metadata=reported(10, 1)), owner=owner)
    link = {"delegatedTo": {"taskId": "child"}}
    origin = Origin("acme", "", Actor("agent"))
    draft = Draft(origin, EventType.DELEGATION_STARTED, "c", "t", {}, links=link)
    await (await open_log(store)).commit(draft)
    for owner in ("acme", "service", None):
        assert (await store.stats(owner=owner)).total.input_tokens == 10


async def test_the_metadata_of_a_reply_counts(store):
    class Replying(ScriptedAgent):
        async def execute(self, context, event_queue):
            reply = pb.Message(message_id="r", role=pb.ROLE_AGENT, parts=[{"text": "Hello"}])
            reply.metadata.update(reported(10, 1))
            await event_queue.enqueue_event(reply)

    async with handlers(store) as make:
        await start(make(Replying())).closed()
    total = (await store.stats()).total
    assert (total.taskless_requests, total.input_tokens) == (1, 10)


async def test_a_client_cannot_add_to_the_bill_by_claiming_the_agents_role(handling, sql):
    params = request("task", "completed")
    params.message.role = pb.ROLE_AGENT
    params.message.metadata.update(reported(10**9, 10**9))
    await send(handling(ScriptedAgent()), params).closed()
    assert sizes(sql) == []


def test_merged_chunks_of_one_answer_are_one_call_and_unknown_fields_are_none():
    ids = {"author": "a", "invocation_id": "i", "event_id": "e"}
    odd = {"history": None, "artifacts": ["a"]}
    frames = [{"statusUpdate": {"metadata": reported(1000 + n, n, **ids), **odd}} for n in (1, 2)]
    assert [report["inputTokens"] for report in reports_in(frames)] == [1002]


async def test_a_call_that_a_cancel_cut_off_is_unpriced_and_never_free(handling, tracer, store):
    is_calling = asyncio.Event()

    async def work(updater):
        model_span(tracer, 1000, 10)
        attributes = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4o"}
        with tracer.start_as_current_span("chat", attributes=attributes):
            is_calling.set()
            await asyncio.Event().wait()

    await store.set_price("gpt-4o", input=1, output=1)
    start(handling(work))
    await is_calling.wait()
    await on_record(store, "step.observed")
    await store.cancel("t")
    await on_record(store, "step.observed", times=2)
    assert (await store.cancellations()).total.cost_text == "$0.001 + 1 unpriced"


async def test_a_totals_own_cost_is_kept_beside_unpriced_spans(run, tracer, sql):
    async def work(updater):
        for read in (10, 20):
            attributes = {"gen_ai.request.model": "homemade", "gen_ai.usage.input_tokens": read}
            tracer.start_span("chat", attributes=attributes).end()
            await updater.update_status(pb.TASK_STATE_WORKING, metadata=reported(read, 0))
        await record_usage(input_tokens=30, cost=5)

    await run(work)
    assert [(call.input, call.cost) for call in counted(sql)] == [(30, 5)]


async def test_a_worker_that_turns_share_bills_no_turn_for_anothers_call(run, tracer, sql):
    jobs = asyncio.Queue()

    async def worker():
        while True:
            parent, done = await jobs.get()
            with use_span(parent):
                model_span(tracer, 10 + len(served), 1)
            served.extend(
                await asyncio.gather(record_usage(input_tokens=99), return_exceptions=True)
            )
            done.set()

    async def work(updater):
        started[:] = started or [asyncio.create_task(worker())]
        with tracer.start_as_current_span("job") as span:
            jobs.put_nowait((span, done := asyncio.Event()))
            await done.wait()

    started, served = [], []
    await run(work, "ann")
    await run(work, "bob")
    started[0].cancel()
    assert (sizes(sql, "ann"), sizes(sql, "bob")) == ([(10, 1), (99, 0)], [(11, 1)])
    assert isinstance(served[1], InvalidInputError)
