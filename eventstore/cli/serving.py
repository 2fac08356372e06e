"""Running the HTTP API."""

import ipaddress
import os
import socket

import typer
import uvicorn

from eventstore.errors import InvalidInputError


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not ipaddress.ip_address(address[0]).is_loopback:
            raise typer.BadParameter(
                "The API has no authentication, so it listens on loopback only.",
                param_hint="--host",
            )
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InvalidInputError(f"Cannot listen on {host} port {port}: {error}") from None


def base_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_api(listener: socket.socket, database_url: str) -> None:
    # By its import string: the library does not depend on the API.
    os.environ["EVENTSTORE_DATABASE_URL"] = database_url
    config = uvicorn.Config("eventstore_api.app:create_app", factory=True, log_level="warning")
    uvicorn.Server(config).run([listener])
