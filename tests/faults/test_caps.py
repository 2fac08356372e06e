"""What a caller could add to a task's record without end, sent to a server with capped memory."""

import asyncio

import pytest

from eventstore import errors
from eventstore.model.events import Actor, Draft, EventType, Origin
from eventstore.model.limits import MAX_PER_TASK
from eventstore.store import open_log
from tests.support.calls import leave, on_record, recorded
from tests.support.delegating import delegate
from tests.support.deployment import deployment
from tests.support.frames import eventually
from tests.support.postgres import value
from tests.support.scripted import Stream, request


@pytest.fixture
async def servers(url, tmp_path):
    async with deployment(url, tmp_path) as made:
        yield made


async def fill(store, kind, count):
    """Quicker than the requests that would leave these."""
    head = await store.task("t")
    draft = Draft(Origin("", head.agent, Actor("client")), kind, head.task.context_id, "t", {})
    log = await open_log(store)
    return await asyncio.gather(*(log.commit(draft) for _ in range(count)), return_exceptions=True)


def test_python_and_postgres_agree_on_the_caps(sql):
    caps = {
        kind: value(sql, "SELECT eventstore.most_per_task(%s)", str(kind)) for kind in EventType
    }
    assert {kind: most for kind, most in caps.items() if most} == MAX_PER_TASK


async def test_past_their_caps_a_retry_is_answered_and_a_disconnect_still_cancels(
    servers, store, sql
):
    server = await servers.start("a", is_capped=True, cancel_on_disconnect=0.2)
    params = request("task", "working", "hang", metadata={"id": "t"})
    first = await Stream(server.client.send_message(params)).until("working")
    for kind in (EventType.REQUEST_RETRIED, EventType.CLIENT_DISCONNECTED):
        await fill(store, kind, 98)
    for _ in range(4):
        await leave(await Stream(server.client.send_message(params)).until("working"))
    await on_record(store, "client.disconnected", times=100)
    await eventually(lambda: not value(sql, "SELECT count(*) FROM eventstore.absences"))
    await leave(first)

    assert (await on_record(store, "canceled")).more["cancelCode"] == "disconnect"
    assert len(servers.runs()) == 1
    for kind in ("request.retried", "client.disconnected"):
        assert len(await recorded(store, kind)) == 100
    assert "ERROR" not in servers.log()


async def test_a_delegation_past_the_cap_is_refused_and_not_sent(servers, store):
    server = await servers.start("a", is_capped=True)

    def send(*steps, **options):
        return Stream(server.client.send_message(request(*steps, **options)))

    await send("task", "input-required", metadata={"id": "t"}).closed()
    await fill(store, EventType.DELEGATION_REQUESTED, 999)
    send("working", *[delegate(server.url, "task", "completed")] * 2, task_id="t")
    error = (await on_record(store, "execution.failed")).payload["error"]
    assert "limit of 1,000 delegation.requested events" in error["message"]
    # The two turns of the parent, and one child.
    assert len(servers.runs()) == 3
    assert len(await recorded(store, "delegation.requested")) == 1000
    [late] = await fill(store, EventType.DELEGATION_REQUESTED, 1)
    assert isinstance(late, errors.TaskFinishedError)
