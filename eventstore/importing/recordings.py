"""What other tools record: HAR files and VCR cassettes as HTTP exchanges, notebooks as outputs.

Only methods, URLs, statuses, times and bodies are taken. Headers hold credentials, and stay behind.
"""

import ast
import base64
import json
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from operator import itemgetter
from typing import Any, NamedTuple

from eventstore.importing.notations import without_colours
from eventstore.model.document import Document

CASSETTE_KEYS = ("interactions", "http_interactions")

_SENDING = re.compile(
    r'/message(?::|%3[Aa])s|"method"\s*:\s*"(?:message/|tasks/send|Send(?:Streaming)?Message)'
)
_WEB_PAGE = re.compile(r"html|script|css|^(?:image|font|audio|video)/")

Body = str | bytes | None
"""None if it was recorded, and cannot be decoded."""


class Exchange(NamedTuple):
    place: str
    method: str
    url: str
    request: Body
    status: int
    """0 if unknown."""
    response: Body
    is_web_page: bool = False
    during: tuple[float, float] | None = None
    """Its start and its end, in seconds since 1970."""


class Output(NamedTuple):
    place: str
    text: str


def recorded_in(document: Document) -> Iterator[Exchange | Output] | None:
    """None if the object is none of these formats."""
    if _is_traffic(entries := _get(document, "log", "entries")):
        listed = [_har_entry(f"entry {n}", entry) for n, entry in enumerate(entries, start=1)]
        return _in_order_of_time(listed)
    for key in CASSETTE_KEYS:
        if _is_traffic(listed := _get(document, key)):
            return (interaction(f"interaction {n}", one) for n, one in enumerate(listed, start=1))
    if "nbformat" in document and isinstance(document.get("cells"), list):
        return _outputs(document["cells"])
    if "nbformat" in document and (sheets := _list(document.get("worksheets"))):
        return _outputs([cell for sheet in sheets for cell in _list(_get(sheet, "cells"))])
    return None


def interaction(place: str, given: Any) -> Exchange:
    request, response = _get(given, "request"), _get(given, "response")
    status = [_get(response, *path) for path in (["status", "code"], ["status_code"], ["code"])]
    return Exchange(
        place,
        str(_get(request, "method")).upper(),
        str(_get(request, "uri") or _get(request, "url")),
        _cassette_body(request),
        _status(*status, _get(response, "status")),
        _cassette_body(response),
    )


def _is_traffic(listed: Any) -> bool:
    """A log record may have a list of that name too."""
    return isinstance(listed, list) and any(
        _get(one, "request", "url") or _get(one, "request", "uri") for one in listed
    )


def _cassette_body(holder: Any) -> Body:
    """Where it is depends on the recorder, its version and the HTTP client."""
    if encoded := _get(holder, "body", "base64_string"):
        return _from_base64(encoded)
    body = _get(holder, "body")
    if isinstance(body, dict) and "string" in body:
        body = body["string"]
    body = body or _get(holder, "content") or _get(holder, "parsed_body") or ""
    if isinstance(body, str | bytes):
        return body
    try:
        return json.dumps(body)
    except (TypeError, ValueError, RecursionError):
        return None


def _in_order_of_time(exchanges: list[Exchange]) -> Iterator[Exchange]:
    """A message takes effect as it is sent, and a read may tell of all until it is answered.

    One without times stays behind the one before it.
    """
    times = [0.0]
    for one in exchanges:
        sends = _SENDING.search(f"{one.url} {one.request!s}")
        times.append(one.during[0 if sends else 1] if one.during else times[-1])
    return (one for _, one in sorted(zip(times[1:], exchanges, strict=True), key=itemgetter(0)))


def _started_at(entry: Any) -> float | None:
    try:
        return datetime.fromisoformat(_get(entry, "startedDateTime")).timestamp()
    except (TypeError, ValueError, OverflowError):
        return None


def _during(entry: Any) -> tuple[float, float] | None:
    """A stream that was still open when the file was saved has a time that ends too early."""
    start, took = _started_at(entry), _number(_get(entry, "time"))
    if start is None or took is None:
        return None
    heard = (_number(_get(one, "time")) for one in _list(_get(entry, "_eventSourceMessages")))
    return start, max([start + max(took, 0) / 1000, *filter(None, heard)])


def _number(value: Any) -> float | None:
    try:
        return number if math.isfinite(number := float(value)) else None
    except (TypeError, ValueError, OverflowError):
        return None


def _har_entry(place: str, entry: Any) -> Exchange:
    content = _get(entry, "response", "content")
    # Chrome keeps a stream's events, and a WebSocket's messages, apart from the body.
    streamed = _list(_get(entry, "_eventSourceMessages") or _get(entry, "_webSocketMessages"))
    events = "".join(f"{_get(one, 'data')}\n" for one in streamed)
    return Exchange(
        place,
        str(_get(entry, "request", "method")).upper(),
        str(_get(entry, "request", "url")),
        _har_body(_get(entry, "request", "postData")),
        _status(_get(entry, "response", "status")),
        _har_body(content) if _get(content, "text") else events,
        is_web_page=bool(_WEB_PAGE.search(str(_get(content, "mimeType")))),
        during=_during(entry),
    )


def _har_body(content: Any) -> Body:
    text = _get(content, "text") or ""
    if _get(content, "encoding") == "base64":
        return _from_base64(text)
    return text if isinstance(text, str) else json.dumps(text)


def _outputs(cells: list[Any]) -> Iterator[Output]:
    for cell_number, cell in enumerate(cells, start=1):
        # The kernel flushes a stream at any point, also in the middle of a frame.
        runs: list[tuple[int, list[str]]] = []
        streams: dict[str, list[str]] = {}
        for number, output in enumerate(_list(_get(cell, "outputs")), start=1):
            if _get(output, "output_type") == "stream":
                name = str(_get(output, "name"))
                if name not in streams:
                    runs.append((number, streams.setdefault(name, [])))
                streams[name].append(_joined(output.get("text")))
            else:
                runs.append((number, [_displayed(output)]))
                streams = {name: run for name, run in streams.items() if _ends_mid_line(run)}
        for number, pieces in runs:
            yield Output(f"cell {cell_number}, output {number}", without_colours("".join(pieces)))


def _ends_mid_line(pieces: list[str]) -> bool:
    return not pieces[-1].endswith("\n")


def _displayed(output: Any) -> str:
    """One of its forms. A traceback quotes the cell's source, so an error gives only its value."""
    if (value := _get(output, "data", "application/json")) is not None:
        return value if isinstance(value, str) else json.dumps(value)
    forms = (["data", "text/markdown"], ["data", "text/plain"], ["text"], ["evalue"])
    text = next(filter(None, (_joined(_get(output, *path)) for path in forms)), "")
    if not text or text.startswith("<IPython."):
        return _joined(_get(output, "data", "text/html"))
    if text.startswith(("'", '"', "b'", 'b"')):
        # A cell's value that is a string is shown as its repr, with each backslash doubled.
        failures = (SyntaxError, ValueError, TypeError, MemoryError, RecursionError)
        with suppress(*failures), warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
            value = value.decode() if isinstance(value, bytes) else value
            return value if isinstance(value, str) else text
    return text


def _from_base64(text: Any) -> Body:
    try:
        return base64.b64decode(text)
    except (ValueError, TypeError):
        return None


def _status(*candidates: Any) -> int:
    return next((int(c) for c in candidates if re.fullmatch(r"[1-5][0-9][0-9]", str(c))), 0)


def _joined(text: Any) -> str:
    return text if isinstance(text, str) else "".join(map(str, _list(text)))


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _get(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
