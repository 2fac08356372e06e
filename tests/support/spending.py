"""Requests and model calls, put on record as a handler does."""

from eventstore import Actor
from eventstore.model.events import Draft, EventType, Origin
from eventstore.store import open_log
from tests.support.frames import message, status, task


def call(model="m", read=100, written=10, cost=None, **more):
    usage = {"model": model, "inputTokens": read, "outputTokens": written, "cost": cost, **more}
    return {name: value for name, value in usage.items() if value is not None}


async def note(
    store, kind, task_id, payload, *, owner="", agent="a", context_id=None, links=(), **more
):
    origin = Origin(owner, agent, Actor("agent", agent), more=more)
    draft = Draft(origin, kind, context_id or f"of-{task_id}", task_id, payload, links=dict(links))
    assert (await (await open_log(store)).commit(draft)).is_accepted


async def spend(store, task_id, *calls, **whose):
    for usage in calls:
        await note(store, EventType.USAGE_RECORDED, task_id, {}, usage=usage, **whose)


async def work(store, task_id, ending="completed", *calls, version="1", owner="", agent="a"):
    """With the ending None, a Message answers the request."""
    whose, card = {"owner": owner, "agent": agent}, {"name": agent, "version": version}
    asked = {"request": {"message": message("do it")}}
    await note(store, EventType.REQUEST_RECEIVED, task_id, asked, agentCard=card, **whose)
    await spend(store, task_id, *calls, **whose)
    if ending is None:
        answer = {"frame": {"message": message("done", "agent")}}
        await note(store, EventType.REQUEST_ANSWERED, task_id, answer, **whose)
    else:
        await store.append_all([task(task_id, f"of-{task_id}"), status(ending, task_id)], **whose)
