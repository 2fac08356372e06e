"""A client from httpx2 serves as one from httpx does."""

import logging

import httpx2
import pytest
from starlette.responses import Response

from eventstore.a2a import Webhooks
from eventstore.listening import base_url, listen
from tests.support.calls import on_record, start
from tests.support.delegating import delegate
from tests.support.frames import eventually

WORK = ("task", "working", "hang")


async def hangs_up(scope, receive, send):
    await send({"type": "http.response.start", "status": 200, "headers": []})
    await send({"type": "http.response.body", "body": b"{", "more_body": True})


@pytest.mark.parametrize("fault", [Response(status_code=503), hangs_up], ids=["503", "hangs up"])
async def test_a_childs_cancel_is_sent_again(make, stage, store, fault):
    faults = []

    def flaky(app):
        async def answer(scope, receive, send):
            await (faults.pop() if faults else app)(scope, receive, send)

        return answer

    agent = await stage.agent(wrap=flaky)
    step = delegate(agent.url, *WORK, streaming=False, wait=False, library="httpx2")
    start(make(), "task", step, "hang")
    await on_record(store, "delegation.started")
    faults.append(fault)
    await store.cancel("t")
    assert ((await on_record(store, "delegation.ended")).more["outcome"], faults) == (
        "canceled",
        [],
    )


async def test_a_message_that_never_connected_leaves_no_child(make, store):
    with listen("127.0.0.1", 0) as closed:
        url = base_url(closed)
    start(boss := make(cancel_grace=60), "task", delegate(url, *WORK, library="httpx2"))
    await on_record(store, "execution.failed")
    await boss.aclose()
    assert (await store.delegation_tree(task_id="t")).nodes[1:] == []


async def test_a_webhook_is_called_and_its_url_reaches_no_log(make, store, receiver, caplog):
    caplog.set_level(logging.DEBUG)
    async with httpx2.AsyncClient(trust_env=False, verify=False) as client:
        handler = make(webhooks=Webhooks(store, client, private_hosts=["127.0.0.1"]))
        start(handler, "task", "completed", **receiver.hook("s3cret?key=s3cret"))
        await receiver.until("completed")
        await eventually(lambda: caplog.text.count("HTTP Request: POST") == 2)
        await handler.aclose()
    logged = [line.getMessage() for line in caplog.records if line.name != "uvicorn.access"]
    assert "s3cret" not in "".join(logged)
