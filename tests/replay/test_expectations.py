"""An incident as a test: `expect`, `compare`, JUnit, and the mark that a rerun leaves."""

import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from junitparser import JUnitXml

from eventstore import Actor, errors
from eventstore.a2a import EventSourcedRequestHandler, EventSourcedTaskStore
from eventstore.hosting import hosting
from eventstore.listening import base_url, listen
from eventstore.replay import replay_server, rerun
from eventstore.replay.conversation import Conversation
from eventstore.replay.expectations import expected_states
from eventstore.replay.junit import junit_xml
from tests.support.calls import follow_up, on_record, start
from tests.support.frames import chunk, message, record, state, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, card


class Mendable(ScriptedAgent):
    change = "", ""

    async def execute(self, context, event_queue):
        part = context.message.parts[0]
        part.text = part.text.replace(*self.change)
        await super().execute(context, event_queue)


@asynccontextmanager
async def serving(make_handler):
    """Gives `rerun` against the scripted agent, with one change to its script."""
    with listen("127.0.0.1", 0) as listener:
        agent, about = Mendable(), card(("JSONRPC", url := base_url(listener)))
        handler = make_handler(agent, about)

        async def run(recording, old="", new="", **options):
            agent.change = old, new
            return await rerun(recording, url, **options)

        routes = [*create_agent_card_routes(about), *create_jsonrpc_routes(handler, "/")]
        async with hosting(listener, routes):
            yield run
            await handler.aclose()


@pytest.fixture
async def live(store):
    async with serving(lambda agent, about: EventSourcedRequestHandler(agent, store, about)) as run:
        yield run


@pytest.fixture
async def recorder(store):
    ids = ChosenIds()
    handler = EventSourcedRequestHandler(
        ScriptedAgent(), store, card(), request_context_builder=ids
    )
    yield handler
    await handler.aclose()


async def reap(store, stream):
    assert await store.reap(timedelta(microseconds=1))
    await stream.closed()


@pytest.fixture
async def hang(recorder, store):
    """Task t hangs after some output and is reaped. Task u, which refers to it, then works."""
    await reap(store, await start(recorder, "task", "working", "chunk so", "hang").until("chunk"))
    await start(recorder, "task", "chunk again", "completed", name="u", references=["t"]).closed()
    return await store.recording(context_id="c")


def whats(report):
    return [found.what for found in report.differences]


def cases(recording, outcome):
    [suite] = JUnitXml.fromstring(junit_xml(Conversation(recording), outcome).encode())
    return {case.name: case.result for case in suite}


async def test_a_hang_passes_by_default_and_the_report_says_that_this_shows_nothing(hang, live):
    report = await live(hang)
    [found] = report.inconclusive
    assert (report.same, found.task_id, found.expect) == (True, "t", "t=completed")
    assert "only sent that cancel again" in found.why
    results = cases(hang, report)
    assert ("--expect t=completed" in results["task t"][0].message, results["task u"]) == (True, [])
    canceled = await live(hang, expect="cancelled")
    assert (canceled.same, canceled.inconclusive) == (True, [])


async def test_an_agent_that_still_hangs_fails_at_the_time_limit(hang, live, store):
    report = await live(hang, expect="completed", time_limit=1.5)
    assert (report.same, report.timed_out) == (False, True)
    hung, retry = whats(report)
    assert hung.startswith("completed is expected, but it still hangs")
    assert retry.endswith("the time was up before its message was sent")
    assert "still hangs" in cases(hang, report)["task t"][0].message
    assert not (await store.activity()).tasks


async def test_a_mended_agent_is_not_canceled_and_the_retry_follows_it(hang, live, store):
    report = await live(hang, '"hang"', '"sleep 0.2", "chunk on", "completed"', expect="completed")
    assert (whats(report), report.same, report.inconclusive) == ([], True, [])
    assert report.expected == {"t": state("completed")}
    events = (await store.recording(context_id=report.context_id)).events
    ended = next(e for e in events if e.state == state("completed"))
    retry = next(e for e in events if e.task_id == report.tasks["u"])
    assert (ended.task_id, ended.sequence < retry.sequence) == (report.tasks["t"], True)
    assert retry.links["references"] == [report.tasks["t"]]


async def test_the_tasks_own_stop_and_its_output_before_the_hang_are_judged(hang, live):
    async def judged(new, **options):
        return whats(await live(hang, '"chunk so", "hang"', new, **options))

    assert await judged('"failed"', expect="completed") == [
        "completed is expected, and the agent gave failed"
    ]
    assert await judged('"failed"', expect={"t": "failed"}) == []
    assert await judged('"input-required"', expect=["t=input-required"]) == []
    assert await judged('"chunk no", "completed"', expect="completed") == [
        "it completed, but its output does not begin with what was recorded"
    ]
    assert await judged('"completed"', expect="completed", compare="states") == []


async def test_a_draft_from_before_the_hang_may_be_replaced(store):
    await record(store, task(), chunk("draft"))
    await record(store, task("u", "d"), chunk("draft", "u"), chunk("final", "u"))
    await record(store, status("completed", "u"))
    async with replay_server(await store.recording(task_id="u")) as url:
        report = await rerun(await store.recording(task_id="t"), url, expect="completed")
    assert (whats(report), report.unfinished) == ([], [])


@pytest.mark.parametrize("is_reaped", [True, False])
async def test_a_hang_after_a_pause_is_judged_by_its_last_turn(recorder, store, live, is_reaped):
    await start(recorder, "task", "chunk which?", "input-required").closed()
    answer = follow_up(recorder, "hang")
    await on_record(store, "request.received", times=2)
    if is_reaped:
        await store.cancel("t", actor=Actor("reaper"))
    recording = await store.recording(task_id="t")
    await store.cancel("t")
    await answer.closed()
    assert len((await live(recording)).inconclusive) == 1
    assert (await live(recording, "hang", "completed", expect="completed")).same
    assert whats(await live(recording, "hang", "failed", expect="input-required")) == [
        "input-required is expected, and the agent gave failed"
    ]
    assert whats(await live(recording, "input-required", "completed", expect="completed")) == [
        "the recording has input-required, and the agent gave completed"
    ]


@pytest.mark.parametrize("steps", [("task", "chunk oops", "raise down"), ("raise down",)])
async def test_a_failure_that_is_only_reproduced_is_said_to_be(recorder, store, live, steps):
    await asyncio.wait([start(recorder, *steps).reading])
    recording = await store.recording(task_id="t")
    report = await live(recording)
    assert (report.same, "failed again" in report.inconclusive[0].why) == (True, True)
    assert not (await live(recording, expect="completed")).same
    old = '", "'.join(steps)
    assert (await live(recording, old, 'task", "chunk fine", "completed', expect="completed")).same


async def test_a_bare_state_is_for_the_tasks_that_went_wrong(store):
    courses = {"done": "completed", "failed": "failed", "open": "working", "asks": "input-required"}
    courses |= {"hung": "working", "left": "working", "abandoned": "input-required"}
    for name, last in courses.items():
        await record(store, task(name), status(last, name))
    for name, kind in (("hung", "reaper"), ("abandoned", "reaper"), ("left", "client")):
        await store.cancel(name, actor=Actor(kind))
    context = Conversation(await store.recording(context_id="c"))
    assert expected_states(context, ["completed", "open=rejected"]) == {
        "failed": state("completed"),
        "hung": state("completed"),
        "open": state("rejected"),
    }
    alone = Conversation(await store.recording(task_id="left"))
    assert expected_states(alone, "failed") == {"left": state("failed")}


async def test_what_cannot_be_expected_is_refused_before_anything_is_sent(store, live):
    await record(store, task(), status("completed"), task("u"), status("rejected", "u"))
    recording = await store.recording(context_id="c")
    for options, refusal in (
        ({"expect": "completed"}, r"TASK=STATE. Its tasks are: t \(completed\), u \(rejected\)"),
        ({"expect": "v=completed"}, "no task 'v'. Its tasks are: t"),
        ({"expect": "t=working"}, "does not stop at working"),
        ({"expect": "done"}, "Unknown task state"),
        ({"expect": ["t=failed", "t=completed"]}, "Both failed and completed"),
        ({"compare": "words"}, "'output' or 'states'"),
    ):
        with pytest.raises(errors.InvalidInputError, match=refusal):
            await live(recording, **options)
    assert len((await store.contexts()).items) == 1


async def test_comparing_states_does_not_wait_for_as_much_text(recorder, store, live):
    await start(recorder, "task", "chunk a long question", "input-required").closed()
    answer = await follow_up(recorder, "working", "chunk a long answer", "hang").until("chunk")
    await store.cancel("t", actor=Actor("client"))
    await answer.closed()
    recording = await store.recording(task_id="t")
    for change in (("a long ", ""), ('"chunk a long answer", "hang"', '"sleep 20", "completed"')):
        report = await live(recording, *change, compare="states")
        assert (whats(report), report.same, report.inconclusive) == ([], True, [])
    assert not (await live(recording, "input-required", "rejected", compare="states")).same


async def test_junit_keeps_any_text_as_text(store):
    nasty = "</failure>&]]>\x00\x1b\uffff"
    for context_id, said in (("c", nasty), ("d", "other")):
        name = f"<{context_id}>"
        await record(store, task(name, context_id), chunk(said, name), status("completed", name))
        for text, role in (("hi", "user"), ("hello", "agent"), ("bye", "user"), (said, "agent")):
            await store.append(
                {"message": message(text, role, contextId=context_id, messageId="m")}
            )
    recording = await store.recording(context_id="c")
    async with replay_server(await store.recording(context_id="d")) as url:
        results = cases(recording, await rerun(recording, url))
    assert list(results) == ["task <c>", "exchange at event 4", "exchange at event 6"]
    assert [len(found) for found in results.values()] == [1, 0, 1]
    assert r"- </failure>&]]>\u0000\u001b\uffff" + "\n+ other" in results["task <c>"][0].text


async def originals(store, report):
    recording = await store.recording(context_id=report.context_id)
    links = {e.task_id: e.links["rerunOf"] for e in recording.events if "rerunOf" in e.links}
    return recording, list(links.values())


async def test_a_rerun_links_to_what_it_reran(recorder, store, live):
    await start(recorder, "task", "input-required").closed()
    await follow_up(recorder, "completed").closed()
    await start(recorder, "reply hello", name="u").closed()
    first = await live(await store.recording(context_id="c"))
    recording, links = await originals(store, first)
    assert links == [{"contextId": "c", "taskId": "t"}, {"contextId": "c"}]
    assert all("rerunOf" in e.links for e in recording.events if e.type == "request.received")
    second = await live(recording)
    assert (first.same, second.same) == (True, True)
    assert (await originals(store, second))[1] == [
        {"contextId": first.context_id, "taskId": first.tasks["t"]},
        {"contextId": first.context_id},
    ]


@pytest.mark.filterwarnings("ignore:A VersionedTaskStore")
async def test_the_link_is_recorded_with_the_sdks_handler_too(recorder, store):
    await start(recorder, "task", "chunk a", "completed").closed()
    tasks = EventSourcedTaskStore(store)
    async with serving(lambda agent, about: DefaultRequestHandler(agent, tasks, about)) as live:
        report = await live(await store.recording(task_id="t"))
    assert report.same
    assert (await originals(store, report))[1] == [{"contextId": "c", "taskId": "t"}]
