"""Running the HTTP API."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import uvicorn
from uvicorn.importer import import_from_string

from eventstore.access.oidc import IssuerUnavailableError, issuer_from
from eventstore.capacity.offload import favor_the_event_loop
from eventstore.capacity.stream_quota import ceiling
from eventstore.cli.terminal import complain
from eventstore.hosting import HTTP_PARSER
from eventstore.ledger.keys import read_key
from eventstore.listening import allow_open_files
from eventstore.settings import Settings

_SHUTDOWN_SECONDS = 10


def api_server(settings: Settings, *, log_level: str = "INFO") -> uvicorn.Server:
    if settings.key_file is not None:
        # A key that cannot be used is reported now, and not at the first checkpoint.
        read_key(settings.key_file)
    # By their import strings: the library does not depend on the API.
    app = import_from_string("eventstore_api.app:create_app")(settings)
    _check_issuer(settings)
    logs: dict[str, Any] = {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": "eventstore_api.middleware.JsonLines"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"eventstore": {"level": log_level}},
    }
    # A stream may have a temporary file beside its socket.
    allow_open_files(2 * ceiling(settings.max_streams) + 4096)
    favor_the_event_loop()
    config = uvicorn.Config(
        app,
        http=HTTP_PARSER,
        log_config=logs,
        access_log=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return _Server(config)


def _check_issuer(settings: Settings) -> None:
    """A wrong address is reported now. An issuer that is down is not wrong."""
    if issuer := issuer_from(settings.oidc_issuer, settings.oidc_audience, settings.owner_claim):
        try:
            # In a thread, since the server may be made while an event loop runs.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, issuer.fetch_keys()).result()
        except IssuerUnavailableError as error:
            complain(f"{error} Until it is back, only the store's own tokens work.")


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Or it would wait for streams that never end.
        self.config.app.state.service.streams.end_all()  # type: ignore[union-attr]
        await super().shutdown(sockets)
