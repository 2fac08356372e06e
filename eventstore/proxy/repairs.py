"""Two things that agents really send, and that the SDK's client cannot read."""

import json
import re
from contextlib import suppress

from a2a.utils.errors import JSON_RPC_ERROR_CODE_MAP, InternalError

from eventstore.model.document import Document

_WITHOUT_ZONE = r"\d{4}-\d\d-\d\dT[\d:.]+"
_SUSPECT = re.compile(rf'"error"|"{_WITHOUT_ZONE}"'.encode())
_DATA_LINE = re.compile(rb"(?<![^\r\n])(data:)([^\r\n]+)")


def repaired(body: bytes, *, has_frames: bool) -> bytes:
    """A whole answer, or whole lines of a stream."""
    if not _SUSPECT.search(body):
        return body
    if has_frames:
        return _DATA_LINE.sub(lambda line: line[1] + repaired(line[2], has_frames=False), body)
    # What is not JSON of these shapes is the client's to refuse.
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        answer = json.loads(body)
        if _name_error(answer.get("error") or {}) | _add_zone(answer.get("result") or answer):
            return json.dumps(answer).encode()
    return body


def _name_error(error: Document) -> bool:
    """An agent's own JSON-RPC code becomes an internal error, which keeps its text."""
    if not isinstance(code := error.get("code"), int) or code in JSON_RPC_ERROR_CODE_MAP.values():
        return False
    error["code"] = JSON_RPC_ERROR_CODE_MAP[InternalError]
    error["message"] = f"{error.get('message', '')} (code {code})"
    return True


def _add_zone(result: Document) -> bool:
    """A2A 0.3 allows a status a time without a zone. It is taken as UTC."""
    status = (result.get("task") or result.get("statusUpdate") or result).get("status") or {}
    if not re.fullmatch(_WITHOUT_ZONE, status.get("timestamp") or ""):
        return False
    status["timestamp"] += "Z"
    return True
