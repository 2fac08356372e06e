"""The agent behind the proxy: the SDK's own handler, with its tasks in memory."""

import uvicorn
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from starlette.applications import Starlette

from eventstore.listening import base_url, listen
from tests.support.scripted import ScriptedAgent, card

if __name__ == "__main__":
    listener = listen("127.0.0.1", 0)
    agent_card = card(("JSONRPC", base_url(listener)))
    handler = DefaultRequestHandler(ScriptedAgent(), InMemoryTaskStore(), agent_card)
    routes = [*create_agent_card_routes(agent_card), *create_jsonrpc_routes(handler, "/")]
    print(base_url(listener), flush=True)
    uvicorn.Server(uvicorn.Config(Starlette(routes=routes), log_level="error")).run([listener])
