"""The part of the scenario that A2A servers write, with the working state that they leave."""

import asyncio
from contextlib import suppress

import httpx
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes.common import StarletteUser
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import UnsupportedOperationError
from starlette.authentication import SimpleUser

import eventstore.a2a
from eventstore.a2a import EventSourcedRequestHandler, Webhooks
from tests.support.calls import follow_up, leave, on_record, send
from tests.support.delegating import delegate, serving
from tests.support.frames import eventually
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request

WEBHOOK_KEY = "dGVzdC1vbmx5LXRlc3Qtb25seS10ZXN0LW9ubHktISE="
WEBHOOK_URL = "http://127.0.0.1:9/hook"


class Person(SimpleUser):
    @property
    def display_name(self):
        return "Alex"


SIGNED_IN = ServerCallContext(user=StarletteUser(Person("user-3")))


def card_of(name):
    named = card()
    named.name = name
    return named


async def _any_url(url):
    return True


def webhooks(store, answer, key=WEBHOOK_KEY):
    """They call `answer`, and no address."""
    client = httpx.AsyncClient(transport=httpx.MockTransport(answer))
    return Webhooks(store, client, url_validator=_any_url, encryption_key=key)


def handler_of(store, name, **options):
    options |= {"request_context_builder": ChosenIds(), "lease": 1}
    return EventSourcedRequestHandler(ScriptedAgent(), store, card_of(name), **options)


def new(name, *steps, **options):
    return request(*steps, metadata={"id": name}, context_id=f"c-{name}", **options)


def _elsewhere(its_card):
    builder = ChosenIds()
    return DefaultRequestHandler(
        ScriptedAgent(), InMemoryTaskStore(), its_card, request_context_builder=builder
    )


async def write_finished_work(store):
    """Two agents that were given no name share the store."""
    one, two = (handler_of(store, "planner", orphans="resume", retry_window=600) for _ in range(2))
    params = new("resumed", "task", "hang-once", "input-required")
    await leave(await send(one, params).until("task"))
    await on_record(store, "client.disconnected", "resumed")
    await one.aclose()
    await send(two, params).closed()

    async with serving(_elsewhere) as url:
        await send(two, new("parent", "task", delegate(url, "task", "completed"))).closed()
        await on_record(store, "delegation.ended", "parent")
    running = await follow_up(two, "working", "wait go", "completed", name="parent").until("work")
    queued = follow_up(two, "completed", name="parent")
    await on_record(store, "request.received", "parent", times=3)
    two.agent_executor.gates["go"].set()
    await running.closed()
    with suppress(UnsupportedOperationError):
        await queued.closed()
    await two.aclose()

    refusing = webhooks(store, lambda _: httpx.Response(503))
    billing = handler_of(store, "billing", webhooks=refusing, flush_interval=0.1)
    push = pb.TaskPushNotificationConfig(url=WEBHOOK_URL, token="secret")
    steps = "task", "chunks 5", "input-required"
    await send(billing, new("charge", *steps, task_push_notification_config=push)).closed()
    await eventually(store.failing_webhooks)
    await send(billing, new("signed-in", "task", "input-required"), SIGNED_IN).closed()
    await billing.aclose()


async def write_steps(store):
    # The releases before 0.3 import this file too, and have no steps.
    if not hasattr(eventstore.a2a, "step"):
        return

    class Paying(ScriptedAgent):
        async def execute(self, context, event_queue):
            await eventstore.a2a.step("charge", lambda order: {"receipt": order}, 7)
            await eventstore.a2a.record_usage(model="gpt-4o", input_tokens=1200, output_tokens=80)
            await super().execute(context, event_queue)

    options = {"request_context_builder": ChosenIds()}
    handler = EventSourcedRequestHandler(Paying(), store, card_of("shop"), **options)
    await send(handler, new("paid", "task", "completed")).closed()
    await handler.aclose()


async def leave_work_running(store, url_elsewhere):
    """For a process that is about to die."""
    handler = handler_of(store, "planner", cancel_on_disconnect=3600)
    step = delegate(url_elsewhere, "task", "hang")
    await leave(await send(handler, new("crashed", "task", step)).until("task"))
    for kind in ("delegation.started", "client.disconnected"):
        await on_record(store, kind, "crashed")
    await asyncio.sleep(0.5)


def serving_elsewhere():
    return serving(_elsewhere)
