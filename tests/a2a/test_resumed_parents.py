"""A resumed parent finds its children again, and starts no new ones."""

import asyncio
from functools import partial

import httpx
import pytest
from a2a.client import ClientConfig, ClientFactory

from eventstore import errors
from eventstore.a2a import Delegation
from tests.support.apps import named_card, runs
from tests.support.calls import on_record, recorded, start
from tests.support.delegating import run_step, serving
from tests.support.frames import eventually
from tests.support.scripted import ScriptedAgent, request
from tests.support.stepping import Doing, ask, quoting, through_a_deploy


@pytest.fixture(params=["here", "elsewhere"])
async def worker(request, make, serve):
    agent = ScriptedAgent()
    if request.param == "here":
        agent.url, agent.is_here = (await serve("scripted", agent)).url, True
        yield agent
        return
    async with serving(lambda card: make("sdk", agent, card)) as url:
        agent.url, agent.is_here = url, False
        yield agent


@pytest.fixture
def planner(make):
    """Makes handlers of another agent than the worker."""

    def planner(**options):
        return make(agent_card=named_card("planner"), **options)

    return planner


def asking(worker, *steps, stuck_when, **options):
    async def body(turn):
        heard = []
        sending = asyncio.ensure_future(run_step(heard, url=worker.url, steps=steps, **options))
        try:
            if turn.attempt == 1:
                await eventually(stuck_when)
                await turn.stick()
            worker.gates["go"].set()
            await sending
        finally:
            sending.cancel()
        return [words.removeprefix("heard: ") for words in heard]

    return body


@pytest.mark.parametrize("streaming", [True, False])
async def test_it_hears_all_of_a_child_that_is_still_working(planner, store, worker, streaming):
    steps = "task", "chunk a", "wait go", "completed"
    answered = partial(recorded, store, "delegation.started")
    body = asking(worker, *steps, stuck_when=answered, streaming=streaming)
    heard = await through_a_deploy(planner, store, body)
    streamed = ["task submitted", "chunk a", "completed"]
    assert [one for one in heard if one != "submitted"] == (
        streamed if streaming else ["task completed"]
    )
    assert runs(worker) == 1
    assert len((await store.delegation_tree(task_id="t")).nodes) == 2


async def test_a_resumed_stream_closes_each_artifact(planner, store, serve):
    url = (await serve("worker")).url

    async def body(turn):
        async with httpx.AsyncClient(trust_env=False, verify=False) as http:
            factory = ClientFactory(ClientConfig(httpx_client=http))
            client = factory.create(named_card("worker", url), [Delegation()])
            sent = client.send_message(request("task", "chunk a", "chunk b", "completed"))
            updates = [frame.artifact_update async for frame in sent]
        await turn.stick()
        return [(len(one.artifact.parts), one.last_chunk) for one in updates if one.task_id]

    assert await through_a_deploy(planner, store, body) == [(2, True)]


async def test_it_gets_a_childs_reply_again(planner, store, worker):
    body = asking(worker, "reply done", stuck_when=lambda: recorded(store, "step.ended"))
    assert await through_a_deploy(planner, store, body) == ["reply done"]
    assert runs(worker) == 1


async def test_a_child_that_had_not_answered_is_found_here_and_is_in_doubt_elsewhere(
    planner, store, worker
):
    body = asking(worker, "wait go", "task", "completed", stuck_when=lambda: runs(worker))
    ending = "completed" if worker.is_here else "failed"
    heard = await through_a_deploy(planner, store, body, ends=ending)
    assert (
        heard[-1] == "completed" if worker.is_here else type(heard) is errors.StepInterruptedError
    )
    assert runs(worker) == 1


async def test_an_idempotent_message_in_doubt_is_sent_again_under_its_id(planner, store, make):
    ids, worker = [], ScriptedAgent()
    execute = worker.execute
    worker.execute = lambda context, queue: (
        ids.append(context.message.message_id) or execute(context, queue)
    )
    async with serving(lambda card: make("sdk", worker, card)) as worker.url:
        body = asking(worker, "wait go", "reply done", stuck_when=lambda: ids, idempotent=True)
        assert await through_a_deploy(planner, store, body) == ["reply done"]
    assert ids == [ids[0]] * 2


async def test_the_new_replica_cancels_the_child_with_its_parent(planner, store, worker):
    agent = Doing(lambda _: run_step([], url=worker.url, steps=["task", "hang"]))
    first = planner(agent=agent, orphans="resume")
    start(first, "go")
    await on_record(store, "delegation.started")
    await first.aclose()
    planner(agent=agent, orphans="resume")
    await on_record(store, "delegation.started", times=2)
    await store.cancel("t")
    await eventually(lambda: any("stopped" in notes for notes in worker.happened.values()))
    assert runs(worker) == 1


@pytest.mark.parametrize("streaming", [True, False])
async def test_each_call_gets_the_child_as_that_call_had_left_it(planner, store, serve, streaming):
    worker, seen = await serve("worker", Doing(quoting)), []

    async def body(turn):
        first = await ask(worker.url, "book", streaming=streaming)
        seen.append(
            [
                first.seen,
                (await ask(worker.url, "paid", task_id=first.id, streaming=streaming)).seen,
            ]
        )
        await turn.stick()

    await through_a_deploy(planner, store, body)
    assert seen == [[("input-required", ["book"]), ("completed", ["book", "paid"])]] * 2
    assert len(worker.agent.gave) == 2


class Slow(Doing):
    """It is silent about a message with the text "slow", until it is told to go on."""

    def __init__(self, body):
        super().__init__(body)
        self.has_it, self.go_on = asyncio.Event(), asyncio.Event()

    async def execute(self, context, event_queue):
        if context.get_user_input() == "slow":
            self.has_it.set()
            await self.go_on.wait()
        await super().execute(context, event_queue)


async def unanswered(turn, slow, calling):
    calling = asyncio.ensure_future(calling)
    try:
        await slow.has_it.wait()
        await turn.stick()
        asyncio.get_running_loop().call_later(0.2, slow.go_on.set)
        return (await calling).seen
    finally:
        calling.cancel()


@pytest.mark.parametrize("kind", ["ours", "sdk"])
async def test_a_follow_up_on_its_way_is_not_answered_by_the_old_question(
    planner, store, make, kind
):
    slow = Slow(quoting)
    async with serving(lambda card: make(kind, slow, card)) as url:

        async def body(turn):
            first = await ask(url, "book")
            return await unanswered(turn, slow, ask(url, "slow", task_id=first.id))

        heard = await through_a_deploy(
            planner, store, body, ends="completed" if kind == "ours" else "failed"
        )
        slow.go_on.set()
    in_doubt = type(heard) is errors.StepInterruptedError
    assert heard == ("completed", ["book", "slow"]) if kind == "ours" else in_doubt


async def test_two_messages_with_one_id_find_their_own_children(planner, store, serve):
    slow = Slow(quoting)
    url = (await serve("worker", slow)).url

    async def body(turn):
        await ask(url, "flight", message_id="m")
        return await unanswered(turn, slow, ask(url, "slow", message_id="m"))

    assert await through_a_deploy(planner, store, body) == ("input-required", ["slow"])
    assert len(await recorded(store, "step.ended")) == 2


async def test_a_reply_that_came_while_the_parent_was_away_is_found(planner, store, serve):
    worker = ScriptedAgent()
    worker.url = (await serve("worker", worker)).url
    body = asking(worker, "wait go", "reply done", stuck_when=lambda: runs(worker))
    assert await through_a_deploy(planner, store, body) == ["reply done"]
    assert runs(worker) == 1


@pytest.mark.parametrize("streaming", [True, False])
async def test_a_call_that_had_timed_out_times_out_again(planner, store, serve, streaming):
    worker = ScriptedAgent()
    url = (await serve("worker", worker)).url

    async def body(turn):
        calling = asyncio.ensure_future(
            ask(url, '["task", "wait go", "completed"]', streaming=streaming)
        )
        await on_record(store, "delegation.started")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(calling, 0.3)
        worker.gates["go"].set()
        await turn.stick()

    await through_a_deploy(planner, store, body)
    assert runs(worker) == 1


async def test_a_message_can_be_sent_from_a_threads_own_loop(planner, store, serve):
    url = (await serve("worker", Doing(quoting))).url

    async def body(turn):
        seen = [
            await asyncio.to_thread(lambda: asyncio.run(ask(url, "book")).seen) for _ in range(3)
        ]
        await turn.stick()
        return seen

    assert await through_a_deploy(planner, store, body) == [("input-required", ["book"])] * 3
    assert len(await recorded(store, "step.ended")) == 3
