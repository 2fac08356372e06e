"""Owners whose subjects' content lies in every place that it can."""

from eventstore import Actor
from tests.support.frames import chunk, file_chunk, message, record, status, task

OF_ALICE = ["canceled-by-her", "chat", "hers", "shared"]


def said(text, role="user", context_id="chat"):
    return {"message": message(text, role, contextId=context_id)}


async def finished(store, task_id, context_id, text, **whose):
    frames = task(task_id, context_id, ask=text), chunk(f"{text} answered", task_id)
    await record(store, *frames, status("completed", task_id), **whose)


async def write_customers(store):
    """What is alice's under acme says ALICE. BOB's task goes with her, and OTHER stays."""
    alice, bob = ({"owner": "acme", "subject": name} for name in ("alice", "bob"))
    await record(store, task("a1", "hers", ask="ALICE asks"), **alice)
    await record(store, file_chunk(b"ALICE" * 14_000, "a1"), status("completed", "a1"), **alice)
    await finished(store, "b1", "shared", "OTHER bob", **bob)
    await finished(store, "a2", "shared", "ALICE again", **alice)
    await store.note("OTHER remark", context_id="shared", owner="acme")
    await store.append(task("b2", "canceled-by-her", ask="BOB asks, and she cancels"), **bob)
    await store.cancel("b2", owner="acme", reason="ALICE says", actor=Actor("client", "alice"))
    for frame, whose in [
        (said("OTHER greeting", "agent"), {}),
        (said("ALICE hello"), alice),
        (said("ALICE reply", "agent"), {}),
        (said("OTHER hello"), bob),
        (said("OTHER reply", "agent"), {}),
        (said("ALICE more"), alice),
        (said("ALICE reply 2", "agent"), {}),
        (said("ALICE reply 3", "agent"), {}),
        (said("OTHER stranger"), {}),
        (said("OTHER reply 4", "agent"), {}),
    ]:
        await store.append(frame, **{"owner": "acme", **whose})
    await finished(store, "b3", "his", "OTHER alone", **bob)
    await finished(store, "g1", "hers", "OTHER namesake", owner="globex", subject="alice")
    return store


def payloads_left(sql):
    rows = sql.execute("SELECT body FROM eventstore.payloads WHERE body <> '{}' ORDER BY body")
    return " ".join(body for (body,) in rows)
