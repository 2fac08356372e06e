"""What the package takes from its dependencies although they do not offer it.

Each of these fails if a new release of one changes that, and names the file to mend.
"""

import asyncio
import sys
from types import SimpleNamespace

import httpx
import pytest
from a2a.client import (
    A2AClientError,
    ClientCallContext,
    ClientCallInterceptor,
    ClientConfig,
    ClientFactory,
)
from a2a.server.agent_execution import RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.routes.common import StarletteUser
from a2a.utils.errors import A2AError

from eventstore.a2a import create_app, sdk_internals
from eventstore.errors import InvalidInputError
from eventstore.model.document import parse_sent
from tests.support.apps import Person, named_card
from tests.support.calls import on_record
from tests.support.programs import free_ports
from tests.support.proxying import say
from tests.support.scripted import ScriptedAgent, card, request

UVICORN = """
import asyncio, socket, uvicorn
from sse_starlette.sse import AppStatus
from eventstore.a2a.handler.lifespan import _uvicorn_server

async def app(scope, receive, send):
    found = _uvicorn_server()
    [connection] = found.server_state.connections
    print(found is server, connection.transport.get_write_buffer_size(), found.config.timeout_lame_duck,
          found.config.timeout_graceful_shutdown, AppStatus.enable_automatic_graceful_drain, AppStatus.should_exit,
          found.limit_max_requests, found.server_state.total_requests)
    await send({"type": "http.response.start", "status": 204})
    await send({"type": "http.response.body"})
    found.should_exit = True

listener = socket.create_server(("127.0.0.1", 0))
client = socket.create_connection(listener.getsockname())
client.sendall(b"GET / HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n")
server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_level="error"))
server.run([listener])
"""  # noqa: E501


async def test_lifespan_py_finds_uvicorn_and_its_connections():
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", UVICORN, stdout=asyncio.subprocess.PIPE
    )
    async with asyncio.timeout(60):
        printed, _ = await process.communicate()
    assert printed.split() == b"True 0 0 None True False None 0".split()


def test_sdk_internals_py_finds_starlettes_user():
    person = Person("ann@acme")
    assert sdk_internals.wrapped_user(StarletteUser(person)) is person


def test_sdk_internals_py_replaces_every_copy_of_a_contexts_request():
    first, second = request("first"), request("second")
    context = RequestContext(ServerCallContext(), first)
    sdk_internals.replace_params(context, second)
    assert context.message == second.message
    assert not any(held is first for held in vars(context).values())


@pytest.mark.parametrize("streaming", [True, False])
@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
async def test_sdk_internals_py_finds_the_client_its_failures_and_its_closing(binding, streaming):
    found, failures = [], []

    class Looking(ClientCallInterceptor):
        async def before(self, args):
            found.append(sdk_internals.calling_client())
            sdk_internals.watch_sends(found[-1])
            watcher = SimpleNamespace(failed=failures.append)
            watcher.stream_closed = watcher.single_answer = watcher.streamed_answer = lambda: None
            args.context = SimpleNamespace(**dict(ClientCallContext()), sent=watcher)

        async def after(self, args):
            raise AssertionError("The SDK now tells an interceptor of a failure.")

    http, [unused] = httpx.AsyncClient(trust_env=False, verify=False), free_ports(1)
    config = ClientConfig(streaming, httpx_client=http, supported_protocol_bindings=[binding])
    card = named_card("nobody", f"http://127.0.0.1:{unused}")
    async with http, ClientFactory(config).create(card, [Looking()]) as client:
        with pytest.raises(A2AClientError) as raised:
            await anext(client.send_message(request("task")))
        assert (found, failures) == ([client], [raised.value])
        assert not sdk_internals.is_closed(client)
    assert sdk_internals.is_closed(client)


def test_document_py_knows_pydantics_words_for_deep_nesting():
    with pytest.raises(InvalidInputError, match="nested more than"):
        parse_sent(b"[" * 5000 + b"]" * 5000)


@pytest.mark.parametrize("streaming", [True, False])
@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
async def test_the_sdks_routes_do_not_log_what_an_executor_raised(
    store, stage, caplog, binding, streaming
):
    served = await stage.app(
        lambda url: create_app(ScriptedAgent(), card((binding, url)), store=store)
    )
    client = await stage.client(served.url, binding=binding, streaming=streaming)
    with pytest.raises(A2AError):
        await say(client, "task", "raise what the person said").closed()
    # `create_app` itself writes a stream's later frames and errors.
    assert ("a2a." in {record.name[:4] for record in caplog.records}) == (not streaming)
    assert ("RuntimeError" in caplog.text, "the person said" in caplog.text) == (True, False)
    failed = await on_record(store, "execution.failed", (await store.tasks()).items[0].task_id)
    assert failed.payload["error"]["message"] == "what the person said"
