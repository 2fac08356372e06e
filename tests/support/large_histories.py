"""Histories of any size, in each shape that an erasure walks in a way of its own.

Each gives the arguments with which `redact` erases it.
"""

import asyncio

from tests.support.customers import asking_for, copy_for, finished, names_child, only_replies, said
from tests.support.frames import chunk, message, status, task


async def write_chat(store, exchanges):
    for number in range(exchanges):
        await store.append(said(f"ALICE {number}", context_id="alice"), subject="alice")
        await store.append_all([said("ALICE reply", "agent", "alice")] * 2)
    return {"subject": "alice"}


async def write_anonymous_chat(store, exchanges):
    await store.append_all([said("ALICE", role, "alice") for role in ("user", "agent")] * exchanges)
    return {"context_id": "alice"}


async def write_tasks(store, tasks):
    frames = [task(f"alice {n}", "alice", "completed", ask="ALICE") for n in range(tasks)]
    await store.append_all(frames, subject="alice")
    return {"subject": "alice"}


async def write_long_task(store, chunks):
    frames = (
        task("alice", "alice"),
        *[chunk("ALICE", "alice")] * chunks,
        status("completed", "alice"),
    )
    await store.append_all(frames, subject="alice")
    return {"subject": "alice"}


async def write_children(store, children):
    await finished(store, "alice", "alice", "ALICE", subject="alice")
    ids = [f"alice {n}" for n in range(children // 2)]
    await store.append_all([copy_for(n, "alice", "ALICE", "alice") for n in ids], owner="gateway")
    await asyncio.gather(*(names_child(store, "alice", "alice", owner="", taskId=n) for n in ids))
    return {"subject": "alice"}


async def write_questions(store, questions):
    """Her task asks a worker, who makes no task of it."""
    await finished(store, "alice", "alice", "ALICE", subject="alice")
    chat = "worker for alice"
    exchange = [asking_for("alice", "ALICE", chat), said("ALICE reply", "agent", chat)]
    await store.append_all(exchange * questions, subject="service")
    return {"subject": "alice"}


async def write_notifications(store, size):
    await store.append(said("ALICE subscribes", context_id="alice"), subject="alice")
    for _ in range(2):
        await store.append_all([said("ALICE news", "agent", "alice")] * 2 * size)
    return {"subject": "alice"}


async def write_follow_ups(store, messages):
    """Her task writes to one child again and again."""
    child, ids = "alice's child", [f"alice {n}" for n in range(messages)]
    await store.append(task("alice", "alice"), subject="alice")
    await store.append(copy_for(child, "alice", "ALICE", child, "working"))
    link = {"owner": "", "kind": "delegation.requested", "taskId": child}
    await asyncio.gather(*(names_child(store, "alice", "alice", **link, messageId=n) for n in ids))
    asked = [{"message": message("ALICE", taskId=child, messageId=n)} for n in ids]
    await store.append_all([*asked, status("completed", child), status("completed", "alice")])
    return {"subject": "alice"}


async def write_requests(store, size):
    """Her task's worker only replies."""
    ids = [f"alice {n}" for n in range(size // 2)]
    await store.append(task("alice", "alice"), subject="alice")
    await asyncio.gather(
        *(only_replies(store, n, message("ALICE", messageId=n), subject="alice") for n in ids)
    )
    await asyncio.gather(
        *(names_child(store, "alice", "alice", owner="", messageId=n) for n in ids)
    )
    await store.append(status("completed", "alice"))
    return {"subject": "alice"}


async def write_contexts_beside_a_held_one(store, size):
    await store.append_all([said("OTHER", context_id="held alice")] * 2 * size, subject="bob")
    await store.add_hold(context_id="held alice", reason="Case 2")
    frames = [task(f"alice {n}", f"alice {n}", "completed") for n in range(size // 10)]
    await store.append_all(frames, subject="alice")
    return {"subject": "alice"}
