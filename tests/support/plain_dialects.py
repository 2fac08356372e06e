"""A2A's four dialects over HTTP, for text and data parts. It shares no code with the product."""

from itertools import product

DIALECTS = list(product(("1.0", "0.3"), ("JSONRPC", "HTTP+JSON")))
METHODS = {
    "send": ("SendMessage", "message/send", "POST", "/message:send"),
    "stream": ("SendStreamingMessage", "message/stream", "POST", "/message:stream"),
    "get": ("GetTask", "tasks/get", "GET", "/tasks/{id}"),
    "cancel": ("CancelTask", "tasks/cancel", "POST", "/tasks/{id}:cancel"),
    "subscribe": ("SubscribeToTask", "tasks/resubscribe", "POST", "/tasks/{id}:subscribe"),
    "list": ("ListTasks", "tasks/list", "GET", "/tasks"),
}
_KINDS = {"statusUpdate": "status-update", "artifactUpdate": "artifact-update"}


def written(value, dialect):
    """An object of 1.0, as the dialect has it."""
    version, binding = dialect
    if version == "1.0" or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [written(one, dialect) for one in value]
    is_rpc, out = binding == "JSONRPC", {}
    for key, item in value.items():
        if key == "parts":
            parts = [_written_part(part, is_rpc) for part in item]
            out["content" if "role" in value and not is_rpc else key] = parts
        elif key == "state":
            out[key] = (
                item[11:].lower().replace("_", "-")
                if is_rpc
                else item.replace("CANCELED", "CANCELLED")
            )
        elif key == "role" and is_rpc:
            out |= {key: item[5:].lower(), "kind": "message"}
        else:
            out[key] = item if key == "metadata" else written(item, dialect)
    return out


def _written_part(part, is_rpc):
    if is_rpc:
        return {**part, "kind": "text" if "text" in part else "data"}
    return {**part, "data": {"data": part["data"]}} if "data" in part else part


def written_frame(frame, dialect, *, is_final=False, is_bare=False):
    [(kind, body)] = frame.items()
    body = written(body, dialect)
    if dialect[0] == "0.3" and kind == "statusUpdate":
        body["final"] = is_final
    if dialect == ("0.3", "JSONRPC"):
        return {**body, "kind": _KINDS.get(kind, kind)}
    return body if is_bare else {kind: body}


def read_message(message, dialect):
    """The reverse of `written`."""
    message = {key: value for key, value in message.items() if key != "kind"}
    parts = message.pop("content", None) or message["parts"]
    parts = [{key: value for key, value in part.items() if key != "kind"} for part in parts]
    if dialect == ("0.3", "HTTP+JSON"):
        parts = [{**p, "data": p["data"]["data"]} if "data" in p else p for p in parts]
    return {**message, "role": "ROLE_USER", "parts": parts}
