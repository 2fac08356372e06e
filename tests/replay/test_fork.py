"""Forks and reruns give recorded steps their results, and only at an operator's word."""

import asyncio
import uuid
from functools import partial

import pytest
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError

from eventstore import Actor, EventStore, errors
from eventstore.a2a import current_step, step
from eventstore.a2a.handler import steps as handler_steps
from eventstore.replay import Recording, fork, rerun
from eventstore.replay.live_task import LiveTask
from tests.support.apps import SIGN_IN, runs, serving_app, visitor
from tests.support.calls import on_record, recorded
from tests.support.cli import Cli
from tests.support.delegating import run_step
from tests.support.frames import eventually
from tests.support.stepping import Doing, ask, outcomes, quoting, steps_of


class Shop(Doing):
    """It plans, charges, and ships. For "ask" it pauses before it ships, and "hang" never ends."""

    def __init__(self):
        super().__init__(self.run)
        self.done, self.keys = [], []

    async def run(self, turn):
        if not turn.context.current_task:
            await step("plan", self.do, "plan", turn.text, idempotent=True)
            receipt = await step("charge", self.do, "charge", turn.context.task_id)
            await turn.updater.add_artifact([pb.Part(text=receipt)], "receipt", "receipt")
        if turn.text == "ask":
            await turn.updater.requires_input()
            return False
        await step("ship", self.do, "ship", turn.text)
        return None

    async def do(self, what, detail):
        self.done.append(what)
        self.keys.append(current_step().key)
        if (what, detail) == ("ship", "hang"):
            await asyncio.Event().wait()
        return f"{what} {len(self.done)}"


def saying(text, **fields):
    message = {"message_id": str(uuid.uuid4()), "role": pb.ROLE_USER, "parts": [{"text": text}]}
    return pb.SendMessageRequest(message=message | {"context_id": "c"} | fields)


@pytest.fixture
async def shop(store):
    async with serving_app("shop", Shop(), store=store) as served:

        async def say(text, **fields):
            stream = visitor(served.url).send(saying(text, **fields))
            await stream.closed()
            return stream.frames[0].task.id

        async def forking(at, **options):
            served.agent.done.clear()
            recording = await store.recording(context_id="c")
            return await fork(recording, served.url, at=at, store=store, **options)

        served.say, served.fork, served.done = say, forking, served.agent.done
        yield served


async def sequence_of(store, task_id, kind, times=1):
    return (await on_record(store, kind, task_id, times=times)).sequence


@pytest.mark.parametrize("moment", ["step.started", "step.ended"])
async def test_a_fork_runs_only_the_steps_after_its_moment(shop, store, moment):
    original = await shop.say("book")
    report = await shop.fork(at := await sequence_of(store, original, moment, 2))
    assert (shop.done, report.state, report.given_steps) == (["ship"], "TASK_STATE_COMPLETED", 2)

    [branch] = (await store.branches(report.context_id)).branches
    assert branch.artifacts[0].text == "charge 2"
    assert [(one.name, one.reused) for one in branch.steps] == [
        ("plan", True),
        ("charge", True),
        ("ship", False),
    ]
    assert (branch.rerun_of.task_id, branch.rerun_of.at) == (original, at)
    [link] = (await store.branches("c")).branches[0].forks
    assert (link.task_id, link.context_id, link.at) == (report.task_id, report.context_id, at)

    shop.done.clear()
    its_own = await store.recording(context_id=report.context_id)
    await fork(its_own, shop.url, at=branch.steps[1].sequence, store=store)
    assert shop.done == ["ship"]


async def test_a_changed_message_never_gets_the_result_of_other_arguments(shop, store, monkeypatch):
    monkeypatch.setattr(handler_steps, "MISMATCH_SECONDS", 0.01)
    original = await shop.say("book")
    report = await shop.fork(await sequence_of(store, original, "step.ended"), message="lamp")
    assert (shop.done, report.state) == ([], "TASK_STATE_FAILED")
    assert "with other arguments" in report.error
    report = await shop.fork(1, message="lamp")
    assert (shop.done, report.state) == (["plan", "charge", "ship"], "TASK_STATE_COMPLETED")


@pytest.mark.parametrize(("was_answered", "message"), [(True, None), (True, "new"), (False, "new")])
async def test_a_fork_at_a_pause_sends_the_next_message(shop, store, was_answered, message):
    original = await shop.say("ask")
    if was_answered:
        await shop.say("yes", task_id=original)
    report = await shop.fork(await sequence_of(store, original, "input-required"), message=message)
    assert (shop.done, report.state) == (["ship"], "TASK_STATE_COMPLETED")
    [branch] = (await store.branches(report.context_id)).branches
    assert branch.steps[-1].arguments == {"args": ["ship", message or "yes"]}
    assert (branch.rerun_of.task_id, branch.rerun_of.at) == (original, report.at)


async def test_a_fork_after_an_ending_begins_a_task_or_says_that_nothing_follows(shop, store):
    original = await shop.say("book")
    end = await sequence_of(store, original, "completed")
    with pytest.raises(errors.InvalidInputError, match="no message followed"):
        await shop.fork(end)
    with pytest.raises(errors.NotFoundError, match="no event 999"):
        await shop.fork(999)
    report = await shop.fork(end, message="lamp")
    assert (shop.done, report.original_task_id) == (["plan", "charge", "ship"], original)
    assert len((await store.branches(report.context_id)).branches) == 2


async def test_a_rerun_repeats_only_idempotent_steps_and_under_their_keys(shop, store):
    await shop.say("book")
    again = partial(rerun, await store.recording(context_id="c"), shop.url)
    assert (await again(store=store)).same
    assert shop.done == ["plan", "charge", "ship", "plan"]
    assert shop.agent.keys[3] == shop.agent.keys[0]
    assert not (await again(repeat_steps=True)).same
    assert shop.done[4:] == ["plan", "charge", "ship"]


async def test_a_rerun_does_not_repeat_a_step_that_a_cancel_cut_off(shop, store):
    stream = await visitor(shop.url).send(saying("hang")).until("chunk")
    await on_record(store, "step.started", original := stream.frames[0].task.id, times=3)
    await store.cancel(original)
    assert (await rerun(await store.recording(context_id="c"), shop.url, store=store)).same
    assert shop.done.count("ship") == 1


async def test_a_fork_reads_the_originals_child_and_starts_none(store):
    async with serving_app("worker", store=store) as worker:
        heard = []
        parent = Doing(
            lambda _: run_step(heard, url=worker.url, steps=["task", "chunk a", "completed"])
        )
        async with serving_app("planner", parent, store=store) as planner:
            stream = visitor(planner.url).send(saying("go"))
            await stream.closed()
            at = await sequence_of(store, stream.frames[0].task.id, "step.ended")
            report = await fork(
                await store.recording(context_id="c"), planner.url, at=at, store=store
            )
    assert (runs(worker.agent), heard[3:]) == (1, heard[:3])
    assert not await recorded(store, "delegation.started", report.task_id)


async def test_a_client_cannot_reuse_steps_even_with_a_forks_own_message(shop, store):
    original = await shop.say("book")
    report = await shop.fork(await sequence_of(store, original, "completed") - 1)
    copied = (await visitor(shop.url).get(report.task_id)).history[0]
    copied.ClearField("task_id")
    copied.parts[0].text = "lamp"
    forged = saying("book", metadata={"rerunOf": {"contextId": "c", "reusesSteps": True}})
    for params in (pb.SendMessageRequest(message=copied), forged):
        with pytest.raises(InvalidParamsError, match="none wait for it here"):
            await visitor(shop.url).send(params).closed()
    with pytest.raises(errors.InvalidInputError, match="Only an operator"):
        await shop.fork(3, actor=Actor("client", "x"))
    assert shop.done == []


async def test_an_agent_that_was_not_given_the_steps_runs_nothing(store):
    async with serving_app("shop", Shop(), store=store, middleware=SIGN_IN) as shop:
        await visitor(shop.url, "kim").send(saying("book")).closed()
        recording = await store.recording(context_id="c", owner="kim")
        again = partial(rerun, recording, shop.url, store=store, headers={"user": "ops"})
        with pytest.raises(errors.InvalidInputError, match="did not find the recorded steps"):
            await again()
        assert len(shop.agent.done) == 3
        report = await again(as_owner="ops")
    assert report.same
    await store.redact(subject="kim", owner="kim", reason="Asked to")
    assert (await store.branches(report.context_id, owner="ops")).branches[0].redacted
    assert (await store.verify()).ok


async def test_a_bundle_gives_its_steps_to_an_agent_on_another_store(shop, store, key, server):
    await shop.say("book")
    await store.export("c", key_file=key.file, output=(bundle := key.file.with_name("c.json")))
    with server.emptied_database() as url:
        async with EventStore(url) as other, serving_app("shop", Shop(), store=other) as mended:
            assert (await rerun(Recording.from_bundle(bundle), mended.url, store=other)).same
    assert mended.agent.done == ["plan"]


async def test_a_redaction_of_the_original_reaches_its_forks_and_theirs(shop, store, sql):
    original = await shop.say("sesame")
    first = await shop.fork(await sequence_of(store, original, "step.ended", 2))
    its_own = await store.recording(context_id=first.context_id)
    second = await fork(its_own, shop.url, at=len(its_own.events) - 1, store=store)
    [hold] = await store.add_hold(context_id=second.context_id, reason="A dispute")
    with pytest.raises(errors.OnHoldError):
        await store.redact(task_id=original, reason="A mistake")
    await store.release_hold(hold.id, reason="Settled")
    await store.redact(task_id=original, reason="A mistake")
    left = "SELECT body FROM eventstore.payloads WHERE body ~ 'sesame|charge'"
    assert sql.execute(left).fetchall() == []
    steps = await steps_of(store, first.task_id, first.context_id)
    assert outcomes(steps)[1] == ("charge", "finished")
    assert (await store.verify()).ok


async def test_the_commands_fork_rerun_and_compare(shop, store, url):
    original, cli = await shop.say("book"), partial(asyncio.to_thread, Cli(url))
    at = await sequence_of(store, original, "step.ended", 2)
    done = await cli("fork", "c", "--at", at, "--against", shop.url)
    assert "all its side effects but 2 recorded steps" in done.stderr
    compared = (await cli(*done.stdout.split("eventstore ")[-1].split())).stdout
    assert "charge: not run: in the original, finished" in compared
    assert f"forked after event {at}" in (await cli("branches", "c")).stdout
    await cli("rerun", "c", "--against", shop.url)
    assert shop.done.count("charge") == 1


async def test_a_redaction_of_a_forks_task_takes_the_steps_that_it_was_given(shop, store):
    original = await shop.say("book")
    report = await shop.fork(await sequence_of(store, original, "step.ended", 2))
    await store.redact(task_id=report.task_id, reason="A mistake")
    events = [event async for event in store.context_events(report.context_id)]
    assert [event.payload for event in events if event.type == "step.given"] == [None, None]
    assert (await store.verify()).ok


async def test_a_fork_is_linked_to_its_original_before_it_is_sent(shop, store):
    original = await shop.say("book")
    forking = asyncio.create_task(shop.fork(1, message="hang"))
    await eventually(lambda: "ship" in shop.done[2:] and len(shop.agent.keys) == 6)
    assert await recorded(store, "rerun.started", original)
    forking.cancel()
    await asyncio.wait([forking])


async def test_a_shortened_rerun_does_not_repeat_the_steps_after_its_end(shop, store):
    original = await shop.say("book")
    until = await sequence_of(store, original, "step.ended")
    await rerun(
        (await store.recording(context_id="c")).until(sequence=until), shop.url, store=store
    )
    assert shop.done.count("charge") == 1


@pytest.fixture
async def planning(store):
    """A planner that asks a worker, passes its question on, and ships once the worker is done."""
    shipped = []

    async def plan(turn):
        if turn.text == "hang":
            await ask(hanging.url, '["task", "hang"]', streaming=True)
        elif turn.context.current_task:
            child = turn.context.current_task.artifacts[0].parts[0].text
            await ask(worker.url, turn.text, task_id=child)
        else:
            child = await ask(worker.url, f"book for {turn.context.task_id}")
            await turn.updater.add_artifact([pb.Part(text=child.id)], "child")
            await turn.updater.requires_input()
            return False
        return await step("ship", shipped.append, 1)

    async with (
        serving_app("worker", Doing(quoting), store=store) as worker,
        serving_app("hanging", store=store) as hanging,
        serving_app("planner", Doing(plan), store=store) as planner,
    ):
        planner.shipped, planner.worker = shipped, worker.agent
        yield planner


async def test_a_fork_may_not_write_to_its_originals_child(planning, store):
    stream = visitor(planning.url).send(saying("go"))
    await stream.closed()
    original, recording = stream.frames[0].task.id, await store.recording(context_id="c")
    at = await sequence_of(store, original, "input-required")
    report = await fork(recording, planning.url, at=at, message="what if", store=store)
    assert "may only read it" in report.error
    assert (await visitor(planning.url).send(saying("yes", task_id=original)).closed())[
        -1
    ] == "completed"
    assert (await rerun(await store.recording(context_id="c"), planning.url, store=store)).same
    assert (len(planning.worker.gave), planning.shipped) == (2, [1])


async def test_a_rerun_does_not_reach_the_step_that_a_cancel_had_averted(
    planning, store, monkeypatch
):
    stream = await visitor(planning.url).send(saying("hang")).until("task")
    await on_record(store, "delegation.started", original := stream.frames[0].task.id)
    await store.cancel(original)
    await on_record(store, "execution.stopped", original)
    cancel = LiveTask.cancel

    async def from_afar(live, metadata):
        await asyncio.sleep(0.2)
        await cancel(live, metadata)

    monkeypatch.setattr(LiveTask, "cancel", from_afar)
    assert (await rerun(await store.recording(context_id="c"), planning.url, store=store)).same
    assert planning.shipped == []


async def test_a_proxys_task_is_not_rerun_past_its_agents_steps(shop, store, stage):
    proxy = await stage.proxy(shop.url)
    stream = visitor(proxy.url).send(saying("book"))
    await stream.closed()
    recording = await store.recording(task_id=stream.frames[0].task.id)
    for again in (rerun(recording, proxy.url), fork(recording, proxy.url, at=1)):
        with pytest.raises(errors.InvalidInputError, match="Its steps are on its agent's task"):
            await again
    assert shop.done.count("charge") == 1


async def test_a_step_may_take_the_message_itself(store):
    ran = []
    agent = Doing(lambda turn: step("log", lambda _: ran.append(1), turn.context.message))
    async with serving_app(agent=agent, store=store) as served:
        await visitor(served.url).send(saying("go")).closed()
        assert (await rerun(await store.recording(context_id="c"), served.url, store=store)).same
    assert ran == [1]


async def test_a_redaction_reaches_the_children_of_a_childs_fork(store, sql):
    def passing_on(to):
        return Doing(lambda turn: ask(to.url, turn.text))

    async with (
        serving_app("leaf", Doing(lambda turn: turn.say(turn.text)), store=store) as leaf,
        serving_app("middle", passing_on(leaf), store=store) as middle,
        serving_app("top", passing_on(middle), store=store) as top,
    ):
        await visitor(top.url).send(saying("sesame")).closed()
        [child] = (await store.tasks(agent="middle")).items
        await fork(await store.recording(task_id=child.task_id), middle.url, at=1, store=store)
    assert (await store.redact(context_id="c", reason="A mistake")).tasks == 5
    assert not sql.execute("SELECT FROM eventstore.payloads WHERE body ~ 'sesame'").fetchall()
