"""Servers from `create_app`, with people who sign in. `main` runs one in a process."""

import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from a2a.client import ClientConfig, ClientFactory
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotFoundError
from starlette.authentication import AuthCredentials, AuthenticationBackend, BaseUser
from starlette.middleware import Middleware
from starlette.middleware.authentication import AuthenticationMiddleware

from eventstore.a2a import create_app
from eventstore.listening import base_url, listen
from tests.support.proxying import running
from tests.support.scripted import ScriptedAgent, Stream, card, request


class Person(BaseUser):
    """They sign in as `name@company`, and are all called Alex."""

    is_authenticated = True
    display_name = "Alex"

    def __init__(self, address):
        self.company = address.partition("@")[2]
        self._address = address

    @property
    def identity(self):
        return self._address


class FromHeader(AuthenticationBackend):
    async def authenticate(self, connection):
        if address := connection.headers.get("user"):
            return AuthCredentials(), Person(address)
        return None


SIGN_IN = [Middleware(AuthenticationMiddleware, backend=FromHeader())]


def named_card(name, url="http://127.0.0.1"):
    made = card(("JSONRPC", url), ("HTTP+JSON", f"{url}/rest"))
    made.name = name
    return made


class Visitor:
    """One person's calls, through the SDK's client."""

    def __init__(self, http, its_card, binding):
        config = ClientConfig(httpx_client=http, supported_protocol_bindings=[binding])
        self.http, self.client = http, ClientFactory(config).create(its_card)

    def send(self, params):
        return Stream(self.client.send_message(params))

    async def begin(self, *steps, until="input-required", **options):
        """Gives the new task's id."""
        stream = await self.send(request("task", *steps or [until], **options)).until(until)
        return stream.frames[0].task.id

    async def answer(self, task_id, *steps, **options):
        return await self.send(request(*steps, task_id=task_id, **options)).closed()

    def get(self, task_id):
        return self.client.get_task(pb.GetTaskRequest(id=task_id))

    def cancel(self, task_id):
        return self.client.cancel_task(pb.CancelTaskRequest(id=task_id))

    def subscribe(self, task_id):
        return Stream(self.client.subscribe(pb.SubscribeToTaskRequest(id=task_id)))

    async def listed(self):
        page = await self.client.list_tasks(pb.ListTasksRequest())
        assert page.total_size == len(page.tasks)
        return {task.id for task in page.tasks}


def visitor(url, user=None, binding="JSONRPC"):
    limits = httpx.Limits(max_keepalive_connections=0)
    options = {"trust_env": False, "verify": False, "timeout": 90, "limits": limits}
    http = httpx.AsyncClient(base_url=url, headers={"user": user} if user else {}, **options)
    return Visitor(http, named_card("any", url), binding)


@asynccontextmanager
async def serving_app(name="scripted", agent=None, *, edit_card=None, **options):
    agent = agent or ScriptedAgent()
    with listen("127.0.0.1", 0) as listener:
        its_card = named_card(name, url := base_url(listener))
        if edit_card:
            edit_card(its_card)
        app = create_app(agent, its_card, **options)
        async with app.router.lifespan_context(app), running(app, listener):
            try:
                yield SimpleNamespace(url=url, agent=agent, app=app)
            finally:
                await app.state.handler.aclose()


async def finds_nothing(stranger, task_id):
    for attempt in (
        lambda: stranger.get(task_id),
        lambda: stranger.cancel(task_id),
        lambda: stranger.answer(task_id, "completed"),
        lambda: stranger.subscribe(task_id).closed(),
        lambda: stranger.client.list_task_push_notification_configs(
            pb.ListTaskPushNotificationConfigsRequest(task_id=task_id)
        ),
    ):
        with pytest.raises(TaskNotFoundError):
            await attempt()
    assert task_id not in await stranger.listed()


def runs(agent):
    return sum(notes.count("started") for notes in agent.happened.values())


def main():
    own = listen("127.0.0.1", 0)
    made = create_app(ScriptedAgent(), named_card(sys.argv[1], base_url(own)), middleware=SIGN_IN)
    print(base_url(own), flush=True)
    uvicorn.Server(uvicorn.Config(made, log_config=None)).run([own])
