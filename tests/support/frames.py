"""A2A frames as JSON, with few words."""

import asyncio
import base64
import inspect


def state(name):
    return f"TASK_STATE_{name.upper().replace('-', '_')}"


def message(text, role="user", **fields):
    return {
        "messageId": f"m-{text[:20]}",
        "role": f"ROLE_{role.upper()}",
        "parts": [{"text": text}],
        **fields,
    }


def task(task_id="t", context_id="c", name="submitted", *, ask="do it", references=(), **fields):
    asked = message(ask, **({"referenceTaskIds": list(references)} if references else {}))
    body = {"id": task_id, "contextId": context_id, "status": {"state": state(name)}}
    return {"task": {**body, "history": [asked], **fields}}


def status(name, task_id="t", *, says=None, at=None, **fields):
    body = {"state": state(name)}
    if says:
        body["message"] = message(says, "agent")
    if at:
        body["timestamp"] = at
    return {"statusUpdate": {"taskId": task_id, "status": body, **fields}}


def chunk(text, task_id="t", *, artifact="a", append=False, **fields):
    body = {"artifactId": artifact, "parts": [{"text": text}]}
    return {"artifactUpdate": {"taskId": task_id, "artifact": body, "append": append, **fields}}


async def record(store, *frames, **options):
    for frame in frames:
        appended = await store.append(frame, **options)
    return appended


async def events_of(store, task_id="t", **options):
    return [event async for event in store.task_events(task_id, **options)]


async def types_of(store, task_id="t", **options):
    return [event.type for event in await events_of(store, task_id, **options)]


async def texts_of(store, task_id="t", **options):
    found = (await store.task(task_id, **options)).task
    return [part.text for artifact in found.artifacts for part in artifact.parts]


async def eventually(check):
    """Wait for something that is bound to happen. The limit only turns a hang into a failure."""
    pause = 0.01
    async with asyncio.timeout(30):
        while True:
            result = check()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(pause)
            pause = min(pause * 1.3, 0.1)


def note(context_id, text="hi"):
    return {"message": message(text, contextId=context_id)}


def file_chunk(content, task_id="t", **options):
    frame = chunk("", task_id, **options)
    part = {"raw": base64.b64encode(content).decode(), "filename": "f.bin"}
    frame["artifactUpdate"]["artifact"]["parts"] = [part]
    return frame


def child(task_id, parent, context_id=None, name="working", *, cascade=True):
    """A task that works for another, by default in a context of its own."""
    frame = task(task_id, context_id or f"of-{task_id}", name)
    link = {"taskId": parent, "cascade": cascade}
    frame["task"]["history"][0]["metadata"] = {"delegatedFrom": link}
    return frame


async def states_of(store, *task_ids, **options):
    found = [(await store.task(task_id, **options)).task for task_id in task_ids]
    return [one.status.state[11:].lower().replace("_", "-") for one in found]


async def ending_of(store, task_id, **options):
    """Wait for the event that ends a task."""

    async def ended():
        events = await events_of(store, task_id, **options)
        return [e for e in events if e.state in map(state, ("canceled", "failed", "completed"))]

    return (await eventually(ended))[0]
