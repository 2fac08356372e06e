"""Owners whose subjects' content lies in every place that it can."""

import json
import re

from eventstore import Actor
from eventstore.model.events import Draft, EventType, Origin
from eventstore.store import open_log
from tests.support.frames import chunk, file_chunk, message, record, status, task
from tests.support.postgres import value

OF_ALICE = ["canceled-by-her", "chat", "hers", "shared"]


def said(text, role="user", context_id="chat"):
    return {"message": message(text, role, contextId=context_id)}


def asking_for(parent, text, context_id="chat"):
    frame = said(text, context_id=context_id)
    frame["message"]["metadata"] = {"delegatedFrom": {"taskId": parent}}
    return frame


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


def holds_on(sql, context_id, *pieces, owner=""):
    """What Postgres says of redactions that each take these of a context's messages."""
    scopes = [json.dumps({"through": max(piece), "only": piece}) for piece in pieces]
    query = """
        SELECT eventstore.holds_on(digest, %s, %s::text[], %s::text[]::json[])
        FROM eventstore.owners WHERE name = %s
    """
    return value(sql, query, context_id, [None] * len(scopes), scopes, owner)


def text_in(folder):
    """Without hashes and signatures, which spell a short word now and then."""
    return re.sub(r"[A-Za-z0-9+/]{43,}", "", " ".join(f.read_text() for f in folder.iterdir()))


async def names_child(store, parent, context_id, *, owner, kind="delegation.started", **link):
    """What a handler records of a child in the parent's task."""
    origin, links = Origin(owner, "", Actor("agent")), {"delegatedTo": {"agent": "worker", **link}}
    draft = Draft(origin, EventType(kind), context_id, parent, {}, links=links)
    await (await open_log(store)).commit(draft)


async def only_replies(store, request_id, asked, **whose):
    """What a worker's handler records of a request that it answers with no task."""
    origin, log = Origin("", "worker", Actor("agent"), **whose), await open_log(store)
    for kind in (EventType.REQUEST_RECEIVED, EventType.REQUEST_ANSWERED):
        await log.commit(Draft(origin, kind, "w", request_id, {"request": {"message": asked}}))


def copy_for(task_id, parent, text, context_id=None, name="completed", **link):
    """A worker's task, with what its parent asked of it."""
    frame = task(task_id, context_id or f"of-{task_id}", name, ask=text)
    frame["task"]["history"][0]["metadata"] = {"delegatedFrom": {"taskId": parent, **link}}
    return frame


async def write_delegations(store):
    """alice's plan has work at any depth, under three owners. Each copy says ALICE.

    The gateway keeps one context for her and for bob.
    """
    alice, bob = ({"owner": "acme", "subject": name} for name in ("alice", "bob"))
    await finished(store, "plan", "hers", "ALICE asks", **alice)
    await finished(store, "his-plan", "his", "OTHER asks", **bob)
    await store.append(copy_for("research", "plan", "ALICE copy"), owner="acme", subject="service")
    await store.note("ALICE remark", context_id="of-research", owner="acme")
    for child, parent, context_id, text in [
        ("relayed", "research", "of-research", "ALICE relayed"),
        ("his-relayed", "his-plan", "his", "OTHER relayed"),
    ]:
        await store.append(copy_for(child, parent, text, "shared"), owner="gateway")
        await names_child(store, parent, context_id, owner="acme", taskId=child)
    await store.append(copy_for("crawl", "relayed", "ALICE deepest"), owner="crawler")
    await names_child(store, "relayed", "shared", owner="gateway", taskId="crawl")
    await names_child(store, "crawl", "of-crawl", owner="crawler", taskId="abroad")
    return store
