import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx
import pytest
from a2a.client import ClientConfig, create_client
from a2a.types import a2a_pb2 as pb

from eventstore import errors
from tests.support.apps import FromHeader, finds_nothing, named_card, visitor
from tests.support.cli import Cli
from tests.support.docs import run_example
from tests.support.frames import eventually, texts_of
from tests.support.scripted import ScriptedAgent, Stream, request

ROOT = Path(__file__).parents[1]


async def test_the_example_server_streams_and_is_canceled_from_outside(url, store):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_up():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    command = [sys.executable, ROOT / "examples/server.py", str(port)]
    with subprocess.Popen(command, env=Cli(url).environment) as server:  # noqa: ASYNC220
        try:
            await eventually(is_up)
            async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
                config = ClientConfig(httpx_client=http)
                client = await create_client(f"http://127.0.0.1:{port}", config)
                asked = pb.Message(message_id="m", role=pb.ROLE_USER, parts=[{"text": "one " * 99}])
                stream = Stream(client.send_message(pb.SendMessageRequest(message=asked)))
                task_id = (await stream.until("chunk")).frames[0].task.id
                await store.cancel(task_id)
                assert (await stream.closed())[-1] == "canceled"
        finally:
            server.terminate()
    assert 1 <= len(await texts_of(store, task_id)) < 99


async def test_the_library_pages_example_runs(url):
    scope = await run_example("reference/library.md", url=url)
    assert scope["branch"].cancellation.actor == "on-call"


def test_the_library_page_lists_every_error():
    page = (ROOT / "docs/reference/library.md").read_text()
    kinds = [kind for kind in vars(errors).values() if hasattr(kind, "code")]
    assert [kind for kind in kinds if f"`{kind.code}`" not in page] == [errors.EventStoreError]


@pytest.fixture
def serve_example(stage, url, monkeypatch):
    monkeypatch.setenv("EVENTSTORE_DATABASE_URL", url)

    @asynccontextmanager
    async def serving(page, name="a", **scope):
        agent, its_card = ScriptedAgent(), named_card(name)
        app = (await run_example(page, agent=agent, card=its_card, **scope))["app"]
        async with app.router.lifespan_context(app):
            yield (await stage.app(lambda _: app)).url

    return serving


async def test_the_readmes_server_keeps_users_and_agents_apart(serve_example):
    async with (
        serve_example("../README.md", "planner", backend=FromHeader()) as planner,
        serve_example("../README.md", "billing", backend=FromHeader()) as billing,
    ):
        task_id = await visitor(planner, "alex@acme").begin()
        await finds_nothing(visitor(planner, "alex@globex"), task_id)
        await finds_nothing(visitor(billing, "alex@acme"), task_id)
        assert (await visitor(planner).http.get("/tasks")).status_code == 401
        assert (await visitor(planner, "alex@acme").answer(task_id, "completed"))[-1] == "completed"


async def test_the_steps_pages_shop_charges_once(serve_example, store):
    charged = []
    functions = {"ask_model": str.upper, "charge": lambda order: charged.append(order) or 7}
    async with serve_example("how-to/steps.md", **functions) as url:
        stream = visitor(url).send(request("desk"))
        assert await stream.closed() == ["task working", "chunk Paid: 7", "completed"]
    assert charged == ['["DESK"]']


async def test_the_access_pages_manager_approves_what_a_colleague_cannot_see(serve_example):
    async def verify(token):
        role, company = token.split()
        return {"sub": token, "name": "Alex", "company": company, "roles": [role]}

    sign_in = (await run_example("how-to/access.md", 2, verify=verify))["sign_in"]
    async with serve_example("how-to/access.md", sign_in=sign_in) as url:

        def person(token):
            made = visitor(url)
            made.http.headers["authorization"] = token
            return made

        task_id = await person("clerk acme").begin()
        await finds_nothing(person("intern acme"), task_id)
        await finds_nothing(person("manager globex"), task_id)
        assert (await person("manager acme").answer(task_id, "completed"))[-1] == "completed"
