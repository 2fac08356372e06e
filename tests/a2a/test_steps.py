"""A side effect runs once for its request."""

import asyncio
import threading
import uuid
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import partial

import pytest
from pydantic import BaseModel

from eventstore import errors
from eventstore.a2a import current_step, step
from eventstore.a2a.handler import steps as handler_steps
from eventstore.model import drafts
from eventstore.model.events import Actor, Origin
from eventstore.store import open_log
from tests.support.calls import follow_up, kinds_of, on_record, recorded, start
from tests.support.frames import eventually
from tests.support.stepping import Doing, outcomes, steps_of, through_a_deploy


class Receipt(BaseModel):
    order: str
    day: date


class DeclinedError(Exception):
    def __init__(self, order, code):
        super().__init__(f"{order} was declined")
        self.code = code


@pytest.fixture
def deployed(make, store):
    return partial(through_a_deploy, make, store)


async def test_a_resume_gets_the_recorded_results_of_every_kind_of_function(deployed, store):
    ran, first = [], []

    async def charge(order, *, cents):
        ran.append(order)
        return {"order": order, "cents": cents, "big": 2**70, "odd": "\0😀"}

    def receipt(order):
        ran.append(threading.current_thread() is not threading.main_thread())
        return Receipt(order=order, day=date(2027, 1, 1))

    async def receipts() -> list[Receipt]:
        return [receipt("b")]

    async def body(turn):
        results = [
            await step("charge", charge, "a", cents=5),
            await step("receipt", receipt, "a"),
            await step("receipts", receipts),
            await step("charge", lambda: charge("c", cents=6)),
            await step("nothing", ran.append, "none"),
        ]
        first.append(results)
        await turn.stick()
        return results

    assert await deployed(body) == first[0]
    assert first[0][1:3] == [receipt("a"), [receipt("b")]]
    assert ran[:5] == ["a", True, False, "c", "none"]
    assert len(ran) == 7
    assert len(await recorded(store, "step.started")) == 5


async def test_a_failure_is_raised_again_as_what_it_was(deployed):
    ran = []

    def charge():
        ran.append(1)
        raise DeclinedError("a", 51)

    async def body(turn):
        with pytest.raises(DeclinedError, match="a was declined") as raised:
            await step("charge", charge)
        await turn.stick()
        return raised.value.code

    assert (await deployed(body), ran) == (51, [1])


@pytest.mark.parametrize("idempotent", [False, True])
async def test_a_step_that_was_cut_off_runs_again_only_if_it_is_idempotent(
    deployed, store, idempotent
):
    keys = []

    async def body(turn):
        async def charge():
            keys.append(current_step().key)
            await turn.stick()
            return "paid"

        try:
            return await step("charge", charge, idempotent=idempotent)
        except errors.StepInterruptedError as error:
            return error.key

    assert await deployed(body) == ("paid" if idempotent else keys[0])
    assert keys == [str(uuid.UUID(keys[0]))] * (1 + idempotent)
    again = [("charge", "finished")] * idempotent
    assert outcomes(await steps_of(store)) == [("charge", "interrupted"), *again]


@pytest.mark.parametrize("is_plain", [False, True])
async def test_a_step_that_had_timed_out_times_out_again(deployed, store, is_plain):
    began, release = [], threading.Event()

    def slow():
        began.append(1)
        return release.wait(30) if is_plain else asyncio.Event().wait()

    async def body(turn):
        calling = asyncio.ensure_future(step("slow", slow))
        await eventually(lambda: began)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(calling, 0.1)
        release.set()
        await on_record(store, "step.ended")
        await turn.stick()

    await deployed(body)
    assert began == [1]


async def test_other_arguments_are_an_error_and_nothing_runs(deployed, monkeypatch):
    monkeypatch.setattr(handler_steps, "MISMATCH_SECONDS", 0.01)
    ran = []

    async def body(turn):
        await step("charge", ran.append, 100 * turn.attempt)
        await turn.stick()

    assert isinstance(await deployed(body, ends="failed"), errors.StepMismatchError)
    assert ran == [100]


async def test_steps_side_by_side_find_their_records_in_any_order(deployed):
    ran = []

    async def charge(order):
        ran.append(order)
        return order.upper()

    async def body(turn):
        async def pay(order, pause):
            await (turn.stick() if order == "c" else asyncio.sleep(pause))
            return await step("charge", charge, order)

        async def paid():
            await eventually(lambda: len(ran) == 2)
            await asyncio.sleep(0.05)

        pauses = (0, 0.02) if turn.attempt == 1 else (0.04, 0.02)
        both = asyncio.gather(*map(pay, "ab", pauses))
        if turn.attempt == 1:
            await paid()
        return [await pay("c", 0), *await both]

    assert await deployed(body) == ["C", "A", "B"]
    assert ran == ["a", "b", "c"]


async def test_a_step_within_a_step_is_not_taken_for_a_later_one(deployed):
    ran = []

    async def body(turn):
        await step("order", lambda: step("mail", ran.append, "hello"))
        await turn.stick()
        await step("mail", ran.append, "hello")

    await deployed(body)
    assert ran == ["hello", "hello"]


async def test_each_request_of_a_task_has_its_own_steps(make):
    ran = []

    async def body(turn):
        await step("charge", ran.append, "a")
        await turn.updater.requires_input()
        return False

    handler = make(agent=Doing(body))
    await start(handler, "go").closed()
    await follow_up(handler, "again").closed()
    assert ran == ["a", "a"]


async def test_a_result_that_cannot_be_stored_is_an_error_and_does_not_run_again(deployed, store):
    ran = []

    async def body(turn):
        with pytest.raises(errors.StepResultError, match="has run, but its result, of type obj"):
            await step("charge", lambda: ran.append(1) or object())
        await turn.stick()

    await deployed(body)
    assert ran == [1]
    assert outcomes(await steps_of(store)) == [("charge", "finished")]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (("", print), "name of a step is empty"),
        (("x", "print"), "needs a function, and not a str"),
        (("x", print, threading.Lock()), "lock is not data. Bind it"),
        (("x", print, iter([1])), "would use it up"),
        (("x", print, float("nan")), "cannot be recorded, so it has not run"),
    ],
)
async def test_what_cannot_be_recorded_is_refused_before_it_runs(make, store, call, words):
    agent = Doing(lambda _: step(*call))
    start(make(agent=agent), "go")
    await on_record(store, "failed")
    assert isinstance(agent.gave[0], errors.InvalidInputError)
    assert words in str(agent.gave[0])
    assert not await recorded(store, "step.started")


async def test_there_are_no_steps_outside_a_turn():
    with pytest.raises(errors.InvalidInputError, match="no task to be recorded on"):
        await step("charge", print)
    with pytest.raises(errors.InvalidInputError, match="only for a function"):
        current_step()


async def test_a_step_can_be_taken_from_another_threads_loop_and_not_after_the_turn(make):
    later = asyncio.Event()

    async def afterwards():
        await later.wait()
        await step("late", print)

    async def body(turn):
        taken = await asyncio.to_thread(lambda: asyncio.run(step("tool", str, 7)))
        return taken, asyncio.create_task(afterwards())

    handler = make(agent=(agent := Doing(body)))
    await start(handler, "go").closed()
    await handler.aclose(drain=5)
    later.set()
    assert agent.gave[0][0] == "7"
    with pytest.raises(errors.InvalidInputError, match="before `execute` returns"):
        await agent.gave[0][1]


async def test_a_hook_that_hangs_fails_the_task(deployed, store):
    hang = {"resume_credentials": lambda _: asyncio.Event().wait(), "lease": 0.5}
    await deployed(lambda turn: turn.stick(), ends="failed", **hang)
    assert "could not be resumed" in (await store.task("t")).task.status.message.parts[0].text


async def test_a_start_is_durable_before_its_function_and_shares_a_commit(make, store, sql):
    seen = []

    async def look():
        seen.append(len(await recorded(store, "step.started")))

    async def body(turn):
        await turn.say("first")
        await step("one", look)
        await step("two", look)
        await turn.say("between")
        await step("three", look)

    await start(make(agent=Doing(body)), "go").closed()
    assert seen == [1, 2, 3]
    one = ["step.started", "step.ended"]
    assert (await kinds_of(store))[2:] == ["working", *one * 2, "working", *one, "completed"]
    commits = "SELECT xmin::text FROM eventstore.events WHERE type LIKE 'step.%' ORDER BY sequence"
    _, first_end, second_start, *_ = sql.execute(commits).fetchall()
    assert first_end == second_start


async def test_a_step_waits_out_an_outage_and_runs_once(make, store, distant, proxy):
    ran = []

    async def body(turn):
        await step("one", lambda: ran.append(1))
        proxy.go_down()
        asyncio.get_running_loop().call_later(0.4, setattr, proxy, "is_down", False)
        await step("two", lambda: ran.append(2))

    start(make(agent=Doing(body), on=distant), "go")
    await on_record(store, "completed")
    assert ran == [1, 2]
    assert outcomes(await steps_of(store)) == [("one", "finished"), ("two", "finished")]


async def test_an_agent_that_takes_steps_is_not_idle(make, store):
    async def body(turn):
        await asyncio.sleep(0.3)
        await step("crawl", turn.stick)

    start(make(agent=Doing(body)), "go")
    created, started = [await on_record(store, kind) for kind in ("task.created", "step.started")]
    assert (await store.tasks()).items[0].active_at == started.recorded_at
    log, long_ago = await open_log(store), datetime.now(UTC) - created.recorded_at
    draft = drafts.cancel(Origin("", "scripted", Actor("reaper")), "t", "c", drafts.Cause())
    assert (await log.committer.commit(replace(draft, idle_for=long_ago))).verdict == "active"


@pytest.mark.parametrize("is_async", [False, True])
async def test_a_hook_gives_a_resumed_request_its_headers(deployed, is_async):
    def credentials(caller):
        return {"Authorization": f"Bearer {caller.context.state['eventstore']['attempt']}"}

    async def later(caller):
        return credentials(caller)

    async def body(turn):
        await turn.stick()
        return turn.context.call_context.state["headers"]

    hook = later if is_async else credentials
    assert await deployed(body, resume_credentials=hook) == {"authorization": "Bearer 2"}
