"""Every task reaches one ending, whatever happens to its servers, its database and its client.

Each pays for three orders on its way, and none is charged twice.
"""

import asyncio
import itertools
import random
import signal
from collections import Counter, defaultdict
from contextlib import aclosing, suppress

import httpx
import psycopg
import pytest
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import A2AError, UnsupportedOperationError

from eventstore import EventStore
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.steps import StepHistory
from tests.support.deployment import deployment
from tests.support.frames import eventually, state
from tests.support.payments import Payments
from tests.support.postgres import value
from tests.support.scripted import request, words

SEED = 20260101
LEASE = 1.5
OPTIONS = {"lease": LEASE, "retry_window": 3600, "cancel_on_disconnect": 1, "time_limit": 6}
FAULTS = ["kill"] * 3 + ["term"] * 3 + ["freeze"] * 3 + ["postgres"]
AT_REST = "completed", "failed", "canceled", "input-required"


class Fleet:
    """Three servers, and what is done to them."""

    def __init__(self, servers, primary):
        self._servers, self._primary = servers, primary
        self._random = random.Random(SEED)
        self._numbers = itertools.count()
        self.serving = []

    async def add(self):
        orphans = self._random.choice(["resume", "resume", "fail"])
        name = f"s{next(self._numbers)}"
        self.serving.append(await self._servers.start(name, orphans=orphans, drain=0.5, **OPTIONS))

    async def suffer(self, count):
        faults = FAULTS * (count // len(FAULTS))
        self._random.shuffle(faults)
        for fault in faults:
            await asyncio.sleep(self._random.uniform(0.2, 1))
            victim, frozen_for = self._random.randrange(3), self._random.uniform(0.2, 3 * LEASE)
            if fault == "postgres":
                await asyncio.to_thread(self._primary.crash)
                await asyncio.to_thread(self._primary.start)
            elif fault == "freeze":
                self.serving[victim].signal(signal.SIGSTOP)
                wake = self.serving[victim].signal, signal.SIGCONT
                asyncio.get_running_loop().call_later(frozen_for, *wake)
            else:
                self.serving.pop(victim).signal(getattr(signal, f"SIG{fault.upper()}"))
                await self.add()


class Client:
    """It sends a message again, to any server, until it has an answer. Or else it walks away."""

    def __init__(self, number, fleet, receiver, payments):
        self._random = random.Random(SEED + number)
        self._fleet, self._receiver, self._payments = fleet, receiver, payments
        self._orders = (f"{number}-{order}" for order in itertools.count())
        self.sent, self.endings = [], {}

    async def work(self, is_over):
        while not is_over.is_set():
            pause = f"sleep {self._random.uniform(0, 1.5):.2f}"
            last = self._random.choice(
                ["completed"] * 4 + ["input-required"] * 2 + ["raise boom", "hang"]
            )
            orders, once = itertools.islice(self._orders, 3), self._random.random() < 0.3
            pay = self._payments.pay(*orders, once=once, seconds=self._random.uniform(0, 0.2))
            steps = "task", "working", "chunk 1", pay, pause, "chunk 2", last
            params = request(*steps, **self._receiver.hook())
            task_id, answer = await self._send(params, leaves=last == "hang")
            if answer == "input-required":
                _, answer = await self._send(
                    request("working", pause, "completed", task_id=task_id)
                )
            if answer is not None:
                self.endings[task_id] = state(answer)

    async def _send(self, params, *, leaves=False):
        self.sent.append(params.message.message_id)
        task_id = params.message.task_id
        cancels = not task_id and self._random.random() < 0.2
        while True:
            client = self._random.choice(self._fleet.serving).client
            with suppress(A2AError, httpx.HTTPError, TimeoutError):
                patience = asyncio.timeout(self._random.uniform(0.3, 4))
                async with patience, aclosing(client.send_message(params)) as frames:
                    try:
                        async for frame in frames:
                            task_id = task_id or frame.task.id
                            assert frame.task.id in ("", task_id)
                            if (said := words(frame).removeprefix("task ")) in AT_REST:
                                return task_id, said
                            if cancels:
                                cancels = False
                                await asyncio.sleep(self._random.uniform(0, 0.3))
                                anywhere = self._random.choice(self._fleet.serving).client
                                await anywhere.cancel_task(pb.CancelTaskRequest(id=task_id))
                            if leaves:
                                return task_id, None
                    except UnsupportedOperationError:
                        self.sent.pop()
                        return task_id, None
            await asyncio.sleep(0.1)


async def until_nothing_is_owed(primary):
    owed = "SELECT (SELECT count(*) FROM eventstore.leases) + count(*) FROM eventstore.webhooks"
    with psycopg.connect(primary.url(), autocommit=True) as sql:
        async with asyncio.timeout(120):
            while value(sql, owed):  # noqa: ASYNC110
                await asyncio.sleep(0.2)


@pytest.mark.timeout(3600)
async def test_every_task_ends_once_through_kills_deploys_freezes_restarts_and_retries(
    primary, receiver, tmp_path, rounds
):
    faults = 20 if rounds == 1 else 1000
    async with Payments().serving() as payments, deployment(primary.url(), tmp_path) as servers:
        fleet, is_over = Fleet(servers, primary), asyncio.Event()
        for _ in range(3):
            await fleet.add()
        clients = [Client(number, fleet, receiver, payments) for number in range(8)]
        async with asyncio.timeout(faults * 3 + 120), asyncio.TaskGroup() as group:
            for client in clients:
                group.create_task(client.work(is_over))
            await fleet.suffer(faults)
            is_over.set()
        await until_nothing_is_owed(primary)
        # One that was told to stop a moment ago may still be closing.
        await eventually(lambda: servers.alive() == fleet.serving)

    tasks = defaultdict(list)
    async with EventStore(primary.url()) as store:
        async for item in store.feed(follow=False):
            tasks[item.event.task_id].append(item.event)
        assert (await store.verify()).ok

    endings, allowed_runs = {}, []
    for task_id, events in tasks.items():
        versions = [event for event in events if event.version]
        assert [event for event in versions if event.state in TERMINAL] == versions[-1:] != []
        endings[task_id] = versions[-1].state
        allowed_runs += runs_on_record(events)
        check_webhook(receiver.calls[task_id], versions)
    sent = {message_id for client in clients for message_id in client.sent}
    assert len(allowed_runs) == len(set(allowed_runs))
    assert sent <= {message_id for message_id, _ in allowed_runs}
    assert not Counter(servers.runs()) - Counter(allowed_runs)
    for client in clients:
        assert client.endings.items() <= endings.items()

    errors = [line for line in servers.log().splitlines() if " ERROR eventstore:" in line]
    assert [line for line in errors if "The executor of task" not in line] == []
    counts = Counter(event.type for events in tasks.values() for event in events)
    for kind in ("execution.lost", "execution.resumed", "request.retried", "client.disconnected"):
        assert counts[kind], f"The run met no {kind}."
    print(f"\n{faults:,} faults, {len(tasks):,} tasks, {len(servers.runs()):,} runs: {counts}")
    print(check_charges(payments, tasks.values()))


def check_charges(payments, tasks):
    charged = {charge.key: charge for charge in payments.charges}
    assert len({charge.order for charge in payments.charges}) == len(payments.charges)
    outcomes, accounted = Counter(), set()
    for events in tasks:
        history, ending = StepHistory(), next(e for e in events if e.state in TERMINAL)
        for event in events:
            history.add(event)
        for step in (run.recorded() for run in history.runs):
            outcomes[str(step.outcome)] += 1
            if step.outcome == "prevented":
                continue
            assert step.sequence < ending.sequence
            if step.outcome == "finished":
                assert payments.charges[step.result] == charged[step.key]
            if charge := charged.get(step.key):
                assert step.arguments == {"args": [charge.order]}
                accounted.add(step.key)
                # Only a step that was under way can reach the server after its task's ending.
                is_late = charge.at > ending.recorded_at.timestamp()
                assert not is_late or step.outcome != "finished" or step.outlasted_task
                outcomes["reached the server after the ending"] += is_late
    assert accounted == charged.keys()
    for outcome in ("finished", "interrupted", "prevented"):
        assert outcomes[outcome], f"The run met no step that was {outcome}."
    return f"{len(charged):,} charges, {payments.repeats:,} repeats by key, steps: {outcomes}"


def runs_on_record(events):
    messages = {
        event.more["request"]: event.payload["request"]["message"]["messageId"]
        for event in events
        if event.type == "request.received"
    }
    return [
        (messages[event.more["request"]], event.more.get("attempt", 1))
        for event in events
        if event.type in ("request.received", "execution.resumed")
    ]


def check_webhook(calls, versions):
    """Leaving repeats aside, it was told of each change in order, and last of the ending."""
    told = {int(call.headers["eventstore-task-version"]): call.frame for call in calls}
    assert list(told) == [e.version for e in versions if e.type != "task.message"]
    assert state(words(told[versions[-1].version]).removeprefix("task ")) == versions[-1].state
