"""`demo`."""

import asyncio
import secrets
import signal
import socket
import tempfile
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from eventstore.access.rules import Role
from eventstore.access.tokens import create_token, revoke_token
from eventstore.cli.branch_panels import show_branches
from eventstore.cli.connect import with_store
from eventstore.cli.serve import PORT
from eventstore.cli.terminal import say
from eventstore.environment import database_url
from eventstore.errors import InvalidInputError
from eventstore.ledger.keys import generate_key, remember_as_new
from eventstore.listening import base_url, listen
from eventstore.settings import Settings
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def demo(
    keep_serving: Annotated[
        bool, typer.Option("--serve/--no-serve", help="Serve the console and the API afterwards.")
    ] = True,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help=f"The default is {PORT}, if it is free.")
    ] = None,
) -> None:
    """Drive real A2A servers through cancels, a cascade, a deploy, a crash and two payments."""
    # The SDK takes long to import.
    from eventstore.demo.server import agent_server
    from eventstore.demo.stories import run_stories

    url = database_url(may_create=True)
    asyncio.run(EventStore(url).migrate())
    # An agent name of its own keeps the reaper off every other task in the database.
    name = f"demo-{secrets.token_hex(3)}"

    async def play(store: EventStore) -> None:
        async def show_story(context_id: str) -> None:
            show_branches(await store.branches(context_id))

        async with agent_server(url, name) as agent_url:
            say(f"An A2A server on the official SDK and this store is running at {agent_url}")
            _, refined, *_ = await run_stories(agent_url, name, url, say, show_story)
            say(f"\nRead it again with: eventstore branches {refined}")
            if keep_serving:
                say(f"Run it again with:  eventstore rerun {refined} --against {agent_url}")
                await _serve(store, _listen(port), url, name, refined)

    with_store(play)


def _listen(port: int | None) -> socket.socket:
    try:
        return listen("127.0.0.1", PORT if port is None else port)
    except InvalidInputError:
        if port is not None:
            raise
        return listen("127.0.0.1", 0)


async def _serve(
    store: EventStore, listener: socket.socket, url: str, name: str, context_id: str
) -> None:
    """With an operator's token and a signing key that last as long as it serves."""
    from eventstore.cli.api_server import api_server

    address = base_url(listener)
    with tempfile.TemporaryDirectory() as folder:
        public_key = generate_key(key_file := Path(folder, "demo.key"))
        remember_as_new(key_file)
        server = api_server(Settings(database_url=url, key_file=key_file), log_level="WARNING")
        # Once it has stopped, the server raises its signal again, which would cut the rest short.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        token = await create_token(store, Role.OPERATOR, name, None)
        try:
            route = f"{address}/v1/contexts/{quote(context_id)}/branches"
            say(f"\nThe API:\n  TOKEN={token}")
            say(f'  curl -H "Authorization: Bearer $TOKEN" {route}')
            say(f"Its bundles verify with:\n  --public-key {public_key}")
            say(f"\nThe console, until Ctrl-C:\n  {address}/console/sign-in#token={token}")
            await server.serve([listener])
        finally:
            await revoke_token(store, name)
