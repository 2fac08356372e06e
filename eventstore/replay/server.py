"""A real A2A server that plays a recording."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.types import a2a_pb2 as pb
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Mount, Router

from eventstore.a2a.cards import plain_card
from eventstore.audit.recording import Recording
from eventstore.errors import InvalidInputError
from eventstore.hosting import hosting
from eventstore.listening import base_url, listen
from eventstore.replay.conversation import Conversation
from eventstore.replay.handler import ReplayHandler


@asynccontextmanager
async def replay_server(
    recording: Recording, *, port: int = 0, speed: float | None = None
) -> AsyncIterator[str]:
    """Play a recording to any A2A client, on loopback, and give the server's URL.

    `speed` is a multiple of the recorded pace. Without it, nothing waits.
    """
    if speed is not None and not speed > 0:
        raise InvalidInputError("The speed must be above 0.")
    conversation = Conversation(recording)
    if not conversation.turns:
        raise InvalidInputError("The recording has no task and no message to play.")
    player = ReplayHandler(conversation, speed)
    with listen("127.0.0.1", port) as listener:
        url = base_url(listener)
        ways = [
            (url, "JSONRPC", "1.0"),
            (f"{url}/rest", "HTTP+JSON", "1.0"),
            (url, "JSONRPC", "0.3"),
        ]
        interfaces = [
            pb.AgentInterface(url=at, protocol_binding=binding, protocol_version=version)
            for at, binding, version in ways
        ]
        routes = [
            *create_agent_card_routes(plain_card("replay", "Plays a recording.", interfaces)),
            *create_jsonrpc_routes(player, "/", enable_v0_3_compat=True),
            *create_rest_routes(player, path_prefix="/rest"),
        ]
        # It asks for no token, so a web page must not reach it by pointing its own name here.
        guarded = TrustedHostMiddleware(Router(routes), ["127.0.0.1", "localhost"])
        async with hosting(listener, [Mount("", guarded)]):
            yield url
