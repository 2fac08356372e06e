"""Calling a handler in this process, as a transport does."""

import asyncio
import copy

from a2a.types import a2a_pb2 as pb

from eventstore.model.lifecycle import state_label
from tests.support.frames import events_of, eventually
from tests.support.scripted import Stream, request, words
from tests.support.sdk import ANYONE

NEW = {"metadata": {"id": "t"}, "context_id": "c"}


async def seen_by_client(handler, mode, params, context=ANYONE):
    seen = []
    try:
        if mode == "stream":
            async for event in handler.on_message_send_stream(params, context):
                seen.append(words(event))
        else:
            params.configuration.return_immediately = mode == "immediately"
            seen.append(words(await handler.on_message_send(params, context)))
    except Exception as error:
        seen.append(type(error).__name__)
    return seen


def send(handler, params, context=ANYONE):
    return Stream(handler.on_message_send_stream(copy.deepcopy(params), context))


def start(handler, *steps, name="t", context=ANYONE, **options):
    params = request(*steps, metadata={"id": name}, context_id="c", **options)
    return send(handler, params, context)


def follow_up(handler, *steps, name="t", **options):
    return send(handler, request(*steps, task_id=name, **options))


def subscribe(handler, name="t", context=ANYONE):
    return Stream(handler.on_subscribe_to_task(pb.SubscribeToTaskRequest(id=name), context))


async def leave(stream):
    stream.reading.cancel()
    await asyncio.wait([stream.reading])


def _kind(event):
    return state_label(event.state) if event.type == "task.status" else event.type


async def kinds_of(store, name="t"):
    """The type of each of the task's events or, for a status, its state."""
    return [_kind(event) for event in await events_of(store, name)]


async def recorded(store, kind, name="t", **options):
    if not await store.owners_of(task_id=name):
        return []
    return [event for event in await events_of(store, name, **options) if _kind(event) == kind]


async def on_record(store, kind, name="t", *, times=1, **options):
    """Wait for so many events of a kind, and give the last."""

    async def found():
        return (await recorded(store, kind, name, **options))[times - 1 : times]

    return (await eventually(found))[0]
