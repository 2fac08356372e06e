"""Between the JSON of A2A 1.0 and what each version and binding has on the wire."""

import base64
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, cast
from urllib.parse import quote, urlencode

import httpx

from eventstore.a2a.versions import Dialect
from eventstore.errors import InvalidInputError
from eventstore.importing.normalize import Normalizer
from eventstore.importing.shapes import WRAPPERS, Item, bare_kind, fields
from eventstore.model.document import Document, check_json
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import decode_raw, frame_document
from eventstore.model.version_03 import WRAPPED, to_03
from eventstore.proxy.card import Interface


class Method(NamedTuple):
    name: str
    name_in_0_3: str
    verb: str
    path: str


SEND = Method("SendMessage", "message/send", "POST", "/message:send")
STREAM = Method("SendStreamingMessage", "message/stream", "POST", "/message:stream")
GET = Method("GetTask", "tasks/get", "GET", "/tasks/{}")
CANCEL = Method("CancelTask", "tasks/cancel", "POST", "/tasks/{}:cancel")
LIST = Method("ListTasks", "tasks/list", "GET", "/tasks")
CARD = Method(
    "GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard", "GET", "/extendedAgentCard"
)

# The SDK has read these. A webhook's settings must reach neither the record nor the agent.
_READ = {"acceptedoutputmodes", "historylength", "returnimmediately"}
_NO_STATES = (None, "", "unknown", TaskState.UNSPECIFIED)


def read_request(params: Document, dialect: Dialect) -> Document:
    """A client's message, with what protobuf would lose of it. The SDK has found it valid."""
    request = {key: value for key, value in fields(params).items() if key != "tenant"}
    given = request.pop("message", None) or request.pop("request", None)
    request["message"] = _normalized("message", given, dialect)["message"]
    unread = {
        key: value
        for key, value in fields(request.pop("configuration", None)).items()
        if key.replace("_", "").lower() not in _READ and "push" not in key.lower()
    }
    check_json(request := {**request, "configuration": unread} if unread else request)
    return request


def call_of(
    method: Method, params: Document, interface: Interface, client: Dialect | None
) -> tuple[str, httpx.URL, Document | None]:
    """The HTTP method, the URL and the body."""
    url, (is_rpc, is_0_3), tenant = interface
    if "message" in params:
        params = _message_params(params, interface.dialect, client)
    if is_rpc:
        params = {**params, "tenant": tenant} if tenant and not is_0_3 else params
        name = method.name_in_0_3 if is_0_3 else method.name
        return "POST", url, {"jsonrpc": "2.0", "id": 1, "method": name, "params": params}
    path = "/card" if is_0_3 and method is CARD else method.path
    path = path.format(quote(params.get("id", ""), safe=""))
    start = "/v1" if is_0_3 else f"/{quote(tenant, safe='')}" * bool(tenant)
    base, _, query = url.raw_path.decode().partition("?")
    if method.verb == "GET":
        wanted = urlencode({key: value for key, value in params.items() if key != "id"})
        query = "&".join(filter(None, [query, wanted]))
    url = url.copy_with(
        raw_path=f"{base.rstrip('/')}{start}{path}{'?' * bool(query)}{query}".encode()
    )
    return method.verb, url, None if method.verb == "GET" else params


def _message_params(params: Document, dialect: Dialect, client: Dialect | None) -> Document:
    configuration = dict(params.get("configuration", {}))
    if not dialect.is_0_3:
        configuration.pop("blocking", None)
    else:
        is_immediate = configuration.pop("returnImmediately", False)
        # Agents of 0.3 differ in what they do unless they are told, and its clients may rely on it.
        if is_immediate or not (client and client.is_0_3):
            configuration["blocking"] = not is_immediate
        if configuration:
            configuration.setdefault("acceptedOutputModes", [])
        message = to_03({"message": params["message"]}, is_rest=not dialect.is_rpc)
        params = {**params, "message": message if dialect.is_rpc else message["message"]}
    params = {key: value for key, value in params.items() if key != "configuration"}
    return {**params, "configuration": configuration} if configuration else params


def frame_of(result: Any, dialect: Dialect) -> Document:
    """An answer, or a frame of one, checked as the store would check it."""
    if _is_plain_chunk(result):
        return cast(Document, result)
    found = fields(result)
    kind, body = bare_kind(found), result
    for wrapper in found.keys() & WRAPPERS if kind is None else ():
        kind, body = WRAPPERS[wrapper], found[wrapper]
    if kind is None:
        raise InvalidInputError("It is no Task, no Message and no update.")
    return _normalized(kind, body, dialect)


def _is_plain_chunk(result: Any) -> bool:
    """Most frames are, and need no change. To find that out the long way is a tenth of the work."""
    match result:
        case {
            "artifactUpdate": {
                "taskId": str(),
                "contextId": str(),
                "append": True,
                "artifact": {
                    "artifactId": str(name),
                    "parts": [{"text": str()} as part],
                } as artifact,
            } as update
        }:
            return bool(name) and (len(result), len(update), len(artifact), len(part)) == (
                1,
                4,
                2,
                1,
            )
    return False


def task_of(result: Any, dialect: Dialect) -> Document:
    task: Document = _normalized("task", fields(result).get("task", result), dialect)["task"]
    return task


def _normalized(kind: str, body: Any, dialect: Dialect) -> Document:
    if kind == "task" and isinstance(body, dict):
        status = fields(body.get("status"))
        if status.get("state") in _NO_STATES:
            body = {**body, "status": {**status, "state": TaskState.SUBMITTED}}
    is_rest_03 = dialect.is_0_3 and not dialect.is_rpc
    body = Normalizer(Counter(), is_rest_03=is_rest_03).normalized(Item(kind, body, "")).body
    if dialect.is_0_3:
        for part in _parts_in(body):
            _unwrap(part, is_rest=is_rest_03)
    if kind.endswith("Update"):
        body.setdefault("taskId", "")
    return frame_document({kind: body})


def _parts_in(body: Document) -> Iterator[Document]:
    holders = [body, body.get("artifact"), body.get("status", {}).get("message")]
    for holder in [*holders, *body.get("history", ()), *body.get("artifacts", ())]:
        yield from holder.get("parts", ()) if holder else ()


def _unwrap(part: Document, *, is_rest: bool) -> None:
    """The reverse of what `to_03` does to fit a part into 0.3."""
    metadata, data = part.get("metadata"), part.get("data")
    is_marked = isinstance(metadata, dict) and metadata.get(WRAPPED)
    if is_marked and isinstance(data, dict) and "value" in data:
        part["data"] = data["value"]
        part["metadata"] = {key: value for key, value in part["metadata"].items() if key != WRAPPED}
        if not part["metadata"]:
            del part["metadata"]
    if is_rest and isinstance(part.get("raw"), str):
        with suppress(ValueError):
            inner = decode_raw(part["raw"])
            base64.b64decode(inner, validate=True)
            part["raw"] = inner.decode()
