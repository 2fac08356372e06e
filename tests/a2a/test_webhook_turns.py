"""One owner's webhooks, beside another's."""

import asyncio
import socket
import threading
from contextlib import AsyncExitStack

import httpx
import httpx2
import pytest
from a2a.types import a2a_pb2 as pb

from eventstore.a2a import Webhooks
from eventstore.a2a.webhooks import delivery, dispatcher, request
from eventstore.a2a.webhooks.claims import due_webhooks
from eventstore.store import open_log
from tests.support.apps import visitor
from tests.support.calls import start
from tests.support.capped import agent_server, capped
from tests.support.frames import eventually
from tests.support.sdk import caller

# Copies of every webhook, each for another URL and, if they are `spread`, at another site.
COPIED = """
    WITH copies AS (
        SELECT *, id || n AS new_id FROM eventstore.webhooks, generate_series(1, %(times)s) n
    ), hooks AS (
        INSERT INTO eventstore.webhooks
        SELECT (jsonb_populate_record(NULL::eventstore.webhooks, to_jsonb(c) || jsonb_build_object(
            'id', new_id, 'endpoint', endpoint + n,
            'site', site || CASE WHEN %(spread)s THEN n::text ELSE '' END
        ))).* FROM copies c
    )
    INSERT INTO eventstore.webhook_secrets (task_id, owner, id, settings)
    SELECT task_id, owner, new_id, settings
    FROM copies JOIN eventstore.webhook_secrets USING (task_id, owner, id)
"""


@pytest.fixture
async def hanging():
    """Gives a function that starts a receiver which never answers, and the calls that they hold."""
    held = []

    async def listen():
        server = await asyncio.start_server(lambda _, writer: held.append(writer), "127.0.0.1", 0)
        stack.callback(server.close)
        return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    async with AsyncExitStack() as stack:
        stack.callback(lambda: [writer.transport.abort() for writer in held])
        yield listen, held


async def test_hundreds_that_hang_keep_no_other_owners_waiting(url, store, sql, receiver, hanging):
    listen, held = hanging
    # So that none of them gives its connection up while the test runs.
    forever = {f"{request.__name__}:_LONGEST_SECONDS": 600, f"{request.__name__}:_OWN_TIMEOUT": 600}
    async with capped(agent_server, url=url, constants=forever) as server:
        greedy = visitor(server.url, "greedy")
        task_id = await greedy.begin()
        for number in range(20):
            hook = pb.TaskPushNotificationConfig(task_id=task_id, id=f"{number}-")
            hook.url = await listen()
            await greedy.client.create_task_push_notification_config(hook)
        sql.execute(COPIED, {"times": 24, "spread": False})
        await greedy.cancel(task_id)
        await eventually(lambda: len(held) >= 64)
        modest = visitor(server.url, "modest")
        task_id = await modest.begin("completed", until="completed", **receiver.hook())
        assert await receiver.until("completed", task_id) == ["task submitted", "completed"]
        assert await store.failing_webhooks() == []


async def test_a_receiver_that_owners_share_keeps_room_for_each(make, store, sql, receiver):
    receiver.client.timeout = None
    handler = make(webhooks=receiver.webhooks(store))
    for number in range(40):
        hook = receiver.hook(f"slow?{number}")
        await start(handler, "task", "failed", name=f"t{number}", **hook).closed()
    claimed = "SELECT count(claim) >= 24 FROM eventstore.webhooks"
    await eventually(lambda: sql.execute(claimed).fetchone()[0])
    start(handler, "task", "completed", context=caller("modest"), **receiver.hook())
    await asyncio.wait_for(receiver.until("completed"), 20)
    assert not receiver.told("t0")
    receiver.may_answer.set()


async def owe(make, store, receiver, owner, *steps):
    """Leaves a webhook that is owed all of a task's versions, and no handler to call it."""
    receiver.answer = lambda call: 503
    handler = make(webhooks=receiver.webhooks(store))
    await start(handler, *steps, context=caller(owner), **receiver.hook(owner)).closed()
    await handler.aclose()


async def test_a_backlog_at_many_sites_hides_no_other_owners_webhook(make, store, sql, receiver):
    await owe(make, store, receiver, "greedy", "task", "completed")
    sql.execute("UPDATE eventstore.webhooks SET due_at = 'infinity'")
    sql.execute(COPIED, {"times": 2100, "spread": True})
    await owe(make, store, receiver, "modest", "task", "completed")
    sql.execute("UPDATE eventstore.webhooks SET due_at = least(created_at, now())")
    due = await due_webhooks((await open_log(store)).db, "scripted", ["scripted"])
    assert {webhook.owner for webhook in due[:2]} == {"greedy", "modest"}


@pytest.mark.parametrize(("library", "waits"), [(httpx, 2), (httpx2, 1)])
async def test_to_wait_for_a_connection_is_no_failure(
    make, store, receiver, monkeypatch, library, waits
):
    async def note(sent):
        tries.append(sent)

    monkeypatch.setattr(request, "_LONGEST_SECONDS", 2)
    tries, timeout = [], library.Timeout(None, pool=0.01)
    options = {"limits": library.Limits(max_connections=1), "event_hooks": {"request": [note]}}
    async with library.AsyncClient(
        trust_env=False, verify=False, timeout=timeout, **options
    ) as client:
        handler = make(webhooks=Webhooks(store, client, private_hosts=["127.0.0.1"]))
        busy = asyncio.create_task(client.post(f"{receiver.url}/slow", json={"task": {"id": "x"}}))
        await start(handler, "task", "completed", **receiver.hook()).closed()
        # Two waits take as long as a call may.
        await eventually(lambda: len(tries) > waits + 1)
        assert await store.failing_webhooks() == []
        receiver.may_answer.set()
        await busy
        assert (await receiver.until("completed"))[0] == "task submitted"
        await handler.aclose()


async def test_a_webhook_makes_way_after_its_turn(make, store, sql, receiver, monkeypatch):
    for owner in ("ann", "bob"):
        await owe(make, store, receiver, owner, "task", *["working"] * 5, "completed")
    sql.execute("UPDATE eventstore.webhooks SET due_at = now()")
    monkeypatch.setattr(dispatcher, "_IN_ALL", (1, 1))
    monkeypatch.setattr(delivery, "_TURN_SECONDS", 0)
    order = []
    receiver.answer = lambda call: order.append(call.path) or 200
    make(webhooks=receiver.webhooks(store))
    for owner in ("ann", "bob"):
        await receiver.until("completed", path=owner)
    assert (set(order[:2]), len(order)) == ({"ann", "bob"}, 14)


async def test_names_that_do_not_resolve_keep_no_other_owner_waiting(
    make, store, receiver, monkeypatch
):
    look_up, may_end, asked = socket.getaddrinfo, threading.Event(), []

    def getaddrinfo(host, *rest, **options):
        if host == "silent.test":
            asked.append(host)
            may_end.wait(60)
            raise socket.gaierror
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    handler = make(webhooks=receiver.webhooks(store))
    await start(handler, "task", "input-required", name="waits").closed()
    hook = pb.TaskPushNotificationConfig(task_id="waits", url="http://silent.test/")
    setting = [handler.on_create_task_push_notification_config(hook, caller("")) for _ in range(40)]
    waiting = asyncio.gather(*setting, return_exceptions=True)
    try:
        await eventually(lambda: len(asked) == 40)
        start(handler, "task", "completed", context=caller("modest"), **receiver.hook())
        await receiver.until("completed")
    finally:
        may_end.set()
        await waiting
