"""Histories of any size, in each shape that an erasure walks in a way of its own.

Each gives the arguments with which `redact` erases it.
"""

import asyncio

from tests.support.customers import asking_for, copy_for, finished, names_child, only_replies, said
from tests.support.frames import chunk, message, status, task


async def write_chat(store, exchanges, name="alice"):
    for number in range(exchanges):
        await store.append(said(f"ALICE {number}", context_id=name), subject=name)
        await store.append_all([said("ALICE reply", "agent", name)] * 2)
    return {"subject": name}


async def write_anonymous_chat(store, exchanges, name="alice"):
    await store.append_all([said("ALICE", role, name) for role in ("user", "agent")] * exchanges)
    return {"context_id": name}


async def write_tasks(store, tasks, name="alice"):
    frames = [task(f"{name} {n}", name, "completed", ask="ALICE") for n in range(tasks)]
    await store.append_all(frames, subject=name)
    return {"subject": name}


async def write_long_task(store, chunks, name="alice"):
    frames = task(name, name), *[chunk("ALICE", name)] * chunks, status("completed", name)
    await store.append_all(frames, subject=name)
    return {"subject": name}


async def write_children(store, children, name="alice"):
    await finished(store, name, name, "ALICE", subject=name)
    ids = [f"{name} {n}" for n in range(children // 2)]
    await store.append_all([copy_for(n, name, "ALICE", name) for n in ids], owner="gateway")
    await asyncio.gather(*(names_child(store, name, name, owner="", taskId=n) for n in ids))
    return {"subject": name}


async def write_questions(store, questions, name="alice"):
    """Her task asks a worker, who makes no task of it."""
    await finished(store, name, name, "ALICE", subject=name)
    chat = f"worker for {name}"
    exchange = [asking_for(name, "ALICE", chat), said("ALICE reply", "agent", chat)]
    await store.append_all(exchange * questions, subject="service")
    return {"subject": name}


async def write_notifications(store, size, name="alice"):
    await store.append(said("ALICE subscribes", context_id=name), subject=name)
    for _ in range(2):
        await store.append_all([said("ALICE news", "agent", name)] * 2 * size)
    return {"subject": name}


async def write_follow_ups(store, messages, name="alice"):
    """Her task writes to one child again and again."""
    child, ids = f"{name}'s child", [f"{name} {n}" for n in range(messages)]
    await store.append(task(name, name), subject=name)
    await store.append(copy_for(child, name, "ALICE", child, "working"))
    link = {"owner": "", "kind": "delegation.requested", "taskId": child}
    await asyncio.gather(*(names_child(store, name, name, **link, messageId=n) for n in ids))
    asked = [{"message": message("ALICE", taskId=child, messageId=n)} for n in ids]
    await store.append_all([*asked, status("completed", child), status("completed", name)])
    return {"subject": name}


async def write_requests(store, size, name="alice"):
    """Her task's worker only replies."""
    ids = [f"{name} {n}" for n in range(size // 2)]
    await store.append(task(name, name), subject=name)
    await asyncio.gather(
        *(only_replies(store, n, message("ALICE", messageId=n), subject=name) for n in ids)
    )
    await asyncio.gather(*(names_child(store, name, name, owner="", messageId=n) for n in ids))
    await store.append(status("completed", name))
    return {"subject": name}


async def write_contexts_beside_a_held_one(store, size, name="alice"):
    await store.append_all([said("OTHER", context_id=f"held {name}")] * 2 * size, subject="bob")
    await store.add_hold(context_id=f"held {name}", reason="Case 2")
    frames = [task(f"{name} {n}", f"{name} {n}", "completed") for n in range(size // 10)]
    await store.append_all(frames, subject=name)
    return {"subject": name}
