"""What happens to every request: its path is kept whole, and it is logged, without content."""

import json
import logging
import time
import traceback
from datetime import UTC, datetime
from urllib.parse import quote, unquote_to_bytes

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eventstore.access.rules import Person, Token

logger = logging.getLogger("eventstore.http")

_HEADERS = {b"x-content-type-options": b"nosniff", b"cache-control": b"no-store"}


class RequestMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        # The server has decoded %2F, after which the id `a/events` would be a's events.
        segments = scope["raw_path"].split(b"/")
        scope["path"] = "/".join(quote(unquote_to_bytes(segment), safe="") for segment in segments)
        started, status = time.perf_counter(), 500

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                own = list(message.get("headers", ()))
                given = {name for name, _ in own}
                message["headers"] = [*(h for h in _HEADERS.items() if h[0] not in given), *own]
            await send(message)

        try:
            await self._app(scope, receive, sending)
        finally:
            # The route's pattern, and never its URL: a search's words are content.
            token = scope.get("state", {}).get("token")
            fields = {
                "method": scope["method"],
                "route": getattr(scope.get("route"), "path", None),
                "status": status,
                "milliseconds": round((time.perf_counter() - started) * 1000, 1),
            }
            # No erasure reaches a log, so a subject is named only where reads are to be logged.
            is_subject = isinstance(token, Person) and token.subject
            fields |= caller_fields(None if is_subject else token)
            logger.info("request", extra={"fields": fields})


def caller_fields(token: Token | None) -> dict[str, str | None]:
    if isinstance(token, Person):
        return {"tokenName": None, "person": token.name}
    return {"tokenName": token.name if token else None}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # Not the exception's message, which may quote what it choked on.
            frames = traceback.extract_tb(record.exc_info[2])
            line["exception"] = record.exc_info[0].__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)
