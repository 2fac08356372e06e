"""Lists, reads, branches and the cancel all agree on whether a request is still open."""

import random
from contextlib import suppress

import pytest

from eventstore import Actor, errors
from eventstore.model.events import Draft, EventType, Origin
from eventstore.store import open_log
from tests.support.frames import chunk, message, status, task
from tests.support.postgres import value

PAYLOADS = {
    EventType.REQUEST_RECEIVED: {"request": {"message": message("do it")}},
    EventType.REQUEST_DEQUEUED: {},
    EventType.REQUEST_ANSWERED: {"frame": {"message": message("done", "agent")}},
    EventType.EXECUTION_FAILED: {},
    EventType.EXECUTION_STOPPED: {},
}


async def happen(store, task_id, kind):
    draft = Draft(Origin("", "", Actor("agent")), kind, task_id, task_id, PAYLOADS[kind])
    await (await open_log(store)).commit(draft)


async def test_one_of_two_requests_is_answered_and_the_other_stays_open(store):
    for kind in (*[EventType.REQUEST_RECEIVED] * 2, *[EventType.REQUEST_ANSWERED] * 2):
        await happen(store, "t", kind)
    moments = [await store.time_travel(context_id="t", sequence=n) for n in (1, 2, 3, 4)]
    assert [len(moment.context.branches) for moment in moments] == [1, 1, 1, 0]


@pytest.mark.parametrize("seed", range(2))
async def test_every_reader_agrees_after_any_events(store, sql, seed):
    chance, seen = random.Random(seed), set()
    for name in map(str, range(15)):
        await happen(store, name, EventType.REQUEST_RECEIVED)
        changes = [
            task(name, name),
            chunk("x", name),
            status("working", name),
            status("failed", name),
        ]
        for step in chance.choices([*PAYLOADS, *PAYLOADS, *changes], k=8):
            with suppress(errors.TaskNotFoundError, errors.TaskFinishedError):
                await (store.append(step) if isinstance(step, dict) else happen(store, name, step))
            header = "SELECT {} FROM eventstore.tasks WHERE task_id = %s"
            assert value(
                sql, header.format("eventstore.requested_at(owner, task_id)"), name
            ) == value(sql, header.format("requested_at"), name)
            is_listed = bool((await store.tasks(context_id=name)).items)
            assert bool((await store.branches(name)).branches) == is_listed
            seen.add(is_listed)
    assert seen == {True, False}
