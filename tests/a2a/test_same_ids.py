"""Two owners whose task, context, message and webhook have the very same ids."""

import copy

import pytest
from a2a.types import a2a_pb2 as pb

from tests.support.calls import NEW, leave, recorded, send
from tests.support.frames import eventually
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import caller

WHOLE = ["task submitted", "working", "completed"]


@pytest.mark.parametrize(("fate", "ending"), [("lost", "failed"), ("left", "canceled")])
async def test_what_befalls_one_owners_task_leaves_the_others_alone(
    make, receiver, store, replica, fate, ending
):
    agent = ScriptedAgent()
    options = {"agent": agent, "orphans": "fail", "retry_window": 60, "cancel_on_disconnect": 0.3}
    one, other = (make(on=on, webhooks=receiver.webhooks(on), **options) for on in (replica, store))
    message = request("task", "working", "wait go", "completed", **NEW)

    def send_as(owner, handler):
        params = copy.deepcopy(message)
        hook = params.configuration.task_push_notification_config
        hook.id, hook.url, hook.token = "same", f"{receiver.url}/{owner}", owner
        return send(handler, params, caller(owner))

    async def ends_while_the_other_polls():
        await other.on_get_task(pb.GetTaskRequest(id="t"), caller("globex"))
        return await recorded(store, ending, owner="acme")

    doomed = await send_as("acme", one).until("working")
    spared = await send_as("globex", other).until("working")
    await (one.aclose() if fate == "lost" else leave(doomed))
    await eventually(ends_while_the_other_polls)
    agent.gates["go"].set()

    assert await spared.closed() == await send_as("globex", other).closed() == WHOLE
    assert await receiver.until("completed", path="globex") == WHOLE
    assert await receiver.until(ending, path="acme") == [*WHOLE[:2], ending]
    assert (await send_as("acme", other).closed())[-1] == ending
    assert agent.happened["globex/t"] == ["started"]
    assert all(c.headers["x-a2a-notification-token"] == c.path for c in receiver.calls["t"])
