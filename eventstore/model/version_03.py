"""Frames of A2A 1.0 as those of 0.3, in JSON. Numbers and unknown fields stay as they are."""

import base64

from eventstore.model.document import Document
from eventstore.model.lifecycle import TaskState, state_label
from eventstore.model.protocol import Role

WRAPPED = "data_part_compat"
"""In a part's metadata. 0.3 has only objects as data, so the SDKs put other values in one."""

_KINDS = {"statusUpdate": "status-update", "artifactUpdate": "artifact-update"}


def to_03(frame: Document, *, is_rest: bool = False, is_final: bool = False) -> Document:
    """The JSON-RPC binding and webhooks mark each object with its kind. REST wraps it instead."""
    [(kind, given)] = frame.items()
    body = _message(given, is_rest) if kind == "message" else dict(given)
    if kind in ("task", "statusUpdate"):
        body["status"] = _status(given.get("status", {}), is_rest)
    if kind == "statusUpdate":
        body["final"] = is_final
    elif kind == "artifactUpdate":
        body["artifact"] = _with_parts(given["artifact"], is_rest)
    elif kind == "task":
        if "history" in given:
            body["history"] = [_message(message, is_rest) for message in given["history"]]
        if "artifacts" in given:
            body["artifacts"] = [_with_parts(one, is_rest) for one in given["artifacts"]]
    return {kind: body} if is_rest else {**body, "kind": _KINDS.get(kind, kind)}


def _status(given: Document, is_rest: bool) -> Document:
    state = given.get("state", TaskState.UNSPECIFIED)
    if is_rest:
        state = state.replace("CANCELED", "CANCELLED")
    else:
        state = state_label(state).replace("unspecified", "unknown")
    said = {"message": _message(given["message"], is_rest)} if "message" in given else {}
    return {**given, "state": state, **said}


def _message(given: Document, is_rest: bool) -> Document:
    message = _with_parts(given, is_rest)
    if is_rest:
        message["content"] = message.pop("parts")
        return message
    role = "user" if given.get("role") == Role.USER else "agent"
    return {"messageId": "", **message, "role": role, "kind": "message"}


def _with_parts(holder: Document, is_rest: bool) -> Document:
    return {**holder, "parts": [_part(part, is_rest) for part in holder.get("parts", ())]}


def _part(given: Document, is_rest: bool) -> Document:
    part, kind = dict(given), "text"
    if "data" in part:
        kind = "data"
        if not isinstance(part["data"], dict):
            part["data"] = {"value": part["data"]}
            part["metadata"] = {**part.get("metadata", {}), WRAPPED: True}
        if is_rest:
            part["data"] = {"data": part["data"]}
    elif "raw" in part or "url" in part:
        kind, names = "file", {"raw": "bytes", "url": "uri"}
        if is_rest:
            names = {"raw": "fileWithBytes", "url": "fileWithUri"}
            if "raw" in part:
                # The Python SDK takes these bytes for the file's base64, and encodes them again.
                part["raw"] = base64.b64encode(part["raw"].encode()).decode()
        names |= {"filename": "name", "mediaType": "mimeType"}
        part["file"] = {old: part.pop(new) for new, old in names.items() if new in part}
    else:
        part.setdefault("text", "")
    return part if is_rest else {**part, "kind": kind}
