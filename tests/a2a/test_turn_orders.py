"""Real turns on Postgres, met by a cancel, a loss, a drain, a time limit and a failed write."""

import asyncio
import itertools
import random
from contextlib import suppress

import pytest

from eventstore import errors
from eventstore.executions.leases import record_loss, task_leases
from eventstore.model.executions import Holder
from eventstore.model.lifecycle import TERMINAL, state_label
from eventstore.store import open_log
from tests.support.calls import start
from tests.support.frames import events_of, eventually
from tests.support.postgres import is_distributed, value
from tests.support.scripted import ScriptedAgent

REFUSE = """
    CREATE TABLE refusing (task_id text PRIMARY KEY);
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        ASSERT NOT EXISTS (SELECT FROM public.refusing WHERE task_id = NEW.task_id), 'refused';
        RETURN NEW;
    END $$;
    CREATE TRIGGER refuse BEFORE INSERT ON eventstore.events FOR EACH ROW
    WHEN (NEW.actor_kind = 'agent') EXECUTE FUNCTION refuse()
"""
HAPPENINGS = "cancel", "loss", "drain", "time limit", "failed write"
LIMIT = 0.5
# A task whose ending Postgres refused stays open until its lease runs out.
LEASE = 3


@pytest.mark.parametrize("flush_interval", [None, 0.01])
async def test_in_any_order_the_task_ends_once_and_its_stream_and_executor_stop(
    make, store, sql, flush_interval
):
    sql.execute(REFUSE)
    if is_distributed(sql):
        sql.execute("SELECT create_reference_table('refusing')")
    log, chance = await open_log(store), random.Random(1)
    await start(make(lease=LEASE), "task", "completed", name="a survivor is up").closed()

    async def happen(what, name, handler):
        if what == "cancel":
            with suppress(errors.TaskFinishedError):
                await store.cancel(name)
        elif what == "loss":
            asked = "SELECT holder::text FROM eventstore.leases WHERE task_id = %s"
            for (holder,) in sql.execute(asked, [name]).fetchall():
                for lease in await task_leases(log, "", name):
                    await record_loss(log, lease, "expired", Holder(holder, "witness", 1))
        elif what == "drain":
            await handler.aclose()
        elif what == "time limit":
            await asyncio.sleep(LIMIT)
        else:
            sql.execute("INSERT INTO refusing VALUES (%s)", [name])
            await asyncio.sleep(0.05)
            sql.execute("DELETE FROM refusing WHERE task_id = %s", [name])

    async def live(name, order, pauses):
        agent = ScriptedAgent()
        options = {"time_limit": LIMIT, "lease": LEASE, "cancel_grace": 0}
        handler = make(agent=agent, flush_interval=flush_interval, **options)
        stream = await start(handler, "task", "working", "tick", name=name).until("task")
        for what, pause in zip(order, pauses, strict=True):
            await happen(what, name, handler)
            await asyncio.sleep(pause)
        await asyncio.wait([stream.reading], timeout=30)
        assert stream.reading.done(), order

        async def has_ended():
            return (await store.task(name)).task.status.state in TERMINAL

        await eventually(has_ended)
        await handler.aclose()
        events = await events_of(store, name)
        [ending] = [state_label(event.state) for event in events if event.state in TERMINAL]
        assert stream.reading.exception() or stream.words[-1] == ending, order
        assert not any(event.type == "task.artifact" for event in events[lost_at(events) :]), order
        assert agent.happened[f"/{name}"].count("started") == 1
        return ending

    orders = chance.sample(list(itertools.permutations(HAPPENINGS, 3)), 24)
    pauses = [chance.choices([0, 0, 0.02], k=3) for _ in orders]
    endings = []
    for first in range(0, len(orders), 6):
        some = range(first, first + 6)
        endings += await asyncio.gather(*(live(f"t{n}", orders[n], pauses[n]) for n in some))
    assert set(endings) == {"canceled", "failed"}
    assert value(sql, "SELECT count(*) FROM eventstore.leases") == 0
    assert not [task for task in asyncio.all_tasks() if "ScriptedAgent.execute" in repr(task)]


def lost_at(events):
    return next((n for n, e in enumerate(events) if e.type == "execution.lost"), len(events))
