"""Any version of A2A, converted to 1.0. Field by field, because real files mix versions."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic.alias_generators import to_camel

from eventstore.errors import InvalidInputError
from eventstore.importing.report import Report
from eventstore.model.document import Document, canonical
from eventstore.model.lifecycle import parse_state

MADE_UP = "imported-"
"""How the ids that are given to messages begin."""

_SNAKE_CASE = {
    name: to_camel(name)
    for name in (
        *("task_id", "context_id", "session_id", "message_id", "artifact_id", "last_chunk"),
        *("reference_task_ids", "media_type", "mime_type", "file_with_uri", "file_with_bytes"),
        *("status_update", "artifact_update", "next_page_token", "total_size"),
    )
}
_KINDS = {
    "task": "task",
    "message": "message",
    "status-update": "statusUpdate",
    "artifact-update": "artifactUpdate",
}
_WRAPPERS = {**{kind: kind for kind in _KINDS.values()}, "msg": "message", "request": "message"}
# In the order of their numbers in the protocol.
_STATES = (
    "unknown submitted working completed failed canceled input-required rejected auth-required"
)
_TIME = re.compile(
    r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(?:(Z)|([+-]\d\d):?(\d\d)?)?",
    re.A | re.I,
)


class Item(NamedTuple):
    """A frame; or else `kind` is `request`, for a user's message, or `error`."""

    kind: str
    body: Document
    call: str | None = None
    """The JSON-RPC id, which ties an answer to its request."""
    is_final: bool | None = None


class Normalizer:
    def __init__(self, report: Report, *, is_rest_03: bool) -> None:
        self._report = report
        self.is_rest_03 = is_rest_03
        """0.3's REST binding wrapped a part's data once more. Other fields give it away."""
        self.left_data_wrapped = False

    def items(self, value: Any, call: str | None = None) -> Iterator[Item]:
        found = _fields(value) if isinstance(value, dict) else {}
        if "jsonrpc" in found or "result" in found or "method" in found:
            call = canonical(found["id"]) if "id" in found else None
        wrapper = next((key for key in _WRAPPERS if isinstance(found.get(key), dict)), None)
        if "error" in found and "result" not in found and not _bare_kind(found):
            self._report.skipped["error frame"] += 1
            if isinstance(found["error"], dict) and "code" in found["error"]:
                yield Item("error", {}, call)
        elif "method" in found and isinstance(found.get("params", {}), dict):
            yield from self._request(_fields(found.get("params", {})), call)
        elif "result" in found and not _bare_kind(found):
            yield from self.items(found["result"], call)
        elif "skills" in found or ("capabilities" in found and "name" in found):
            self._report.skipped["agent card"] += 1
        elif kind := _bare_kind(found):
            yield self._frame(kind, found, call)
        elif wrapper and _WRAPPERS[wrapper] == "message" and _is_request(found, wrapper):
            yield from self._request(found, call)
        elif wrapper and (_WRAPPERS[wrapper] != "message" or _has_parts(found[wrapper])):
            yield self._frame(_WRAPPERS[wrapper], found[wrapper], call)
        else:
            self._report.skipped["other JSON object"] += 1

    def _request(self, params: Document, call: str | None) -> Iterator[Item]:
        given = params.get("message", params.get("request"))
        if not isinstance(given, dict):
            self._report.skipped["request without a message"] += 1
            return
        message = self._message(given, "user")
        # 0.1 named the task and the session beside the message.
        for old, new in (("id", "taskId"), ("sessionId", "contextId")):
            if old in params:
                message.setdefault(new, _id(params[old]))
        yield Item("request", message, call)

    def _frame(self, kind: str, given: Any, call: str | None) -> Item:
        if kind == "message":
            message = self._message(given, "agent")
            return Item("request" if message["role"] == "ROLE_USER" else kind, message, call)
        body = _fields(_object(given, kind))
        body.pop("kind", None)
        is_final = body.pop("final", None)
        _rename(body, "sessionId", "contextId")
        if kind != "task":
            _rename(body, "id", "taskId")
        body |= {key: _id(body[key]) for key in ("id", "taskId", "contextId") if key in body}
        if kind == "artifactUpdate":
            body["artifact"], flags = self._artifact(body.get("artifact"))
            body = {**flags, **body}
        else:
            body["status"] = self._status(body.get("status"))
        if "history" in body:
            body["history"] = [self._message(m, "user") for m in _list(body["history"], "history")]
        if "artifacts" in body:
            body["artifacts"] = self._artifacts(_list(body["artifacts"], "artifacts"))
        empty = [
            key for key in ("history", "artifacts", "append", "lastChunk") if not body.get(key)
        ]
        return Item(kind, {k: v for k, v in body.items() if k not in empty}, call, is_final)

    def _status(self, given: Any) -> Document:
        status = _fields(_object(given, "status"))
        state = status.get("state")
        if type(state) is int and 0 <= state < len(_STATES.split()):
            state = _STATES.split()[state]
        if not isinstance(state, str):
            raise InvalidInputError(
                f"status.state is {'missing' if state is None else 'not a state'}"
            )
        self.is_rest_03 |= state == "TASK_STATE_CANCELLED"
        status["state"] = parse_state(state).value
        _rename(status, "update", "message")
        if "message" in status:
            status["message"] = self._message(status["message"], "agent")
        if match := _TIME.fullmatch(str(status.get("timestamp"))):
            day, time, fraction, utc, hours, minutes = match.groups()
            if not (utc or hours):
                self._report.assumed["Times without a zone are UTC"] += 1
            zone = f"{hours}:{minutes or '00'}" if hours else "Z"
            status["timestamp"] = f"{day}T{time}{f'.{fraction[:9]}' if fraction else ''}{zone}"
        return status

    def _message(self, given: Any, likely_role: str) -> Document:
        message = _fields(_object(given, "message"))
        message.pop("kind", None)
        self.is_rest_03 |= "content" in message and "parts" not in message
        _rename(message, "content", "parts")
        message["parts"] = self._parts(message)
        role = {"1": "user", "2": "agent"}.get(str(message.get("role")), message.get("role"))
        if role in (None, "", 0, "ROLE_UNSPECIFIED"):
            self._report.assumed[f"A message without a role is the {likely_role}'s"] += 1
            role = likely_role
        message["role"] = "ROLE_" + str(role).upper().removeprefix("ROLE_")
        if not message.get("messageId"):
            # From its content, so that a request and the history that repeats it agree.
            content = canonical([message["role"], message["parts"]]).encode()
            message["messageId"] = f"{MADE_UP}{hashlib.sha256(content).hexdigest()[:16]}"
        return message

    def _artifacts(self, given: list[Any]) -> list[Document]:
        """0.1 servers listed every chunk as an artifact of its own, most of them with index 0."""
        artifacts: list[Document] = []
        latest: dict[str, Document] = {}
        seen: Counter[str] = Counter()
        for artifact, flags in map(self._artifact, given):
            name = str(artifact["artifactId"])
            if flags.get("append") and name in latest:
                latest[name]["parts"] += artifact["parts"]
                continue
            seen[name] += 1
            if seen[name] > 1:
                artifact["artifactId"] = f"{name}-{seen[name]}"
            artifacts.append(artifact)
            latest[name] = artifact
        return artifacts

    def _artifact(self, given: Any) -> tuple[Document, Document]:
        artifact = _fields(_object(given, "artifact"))
        flags: Document = {
            key: artifact.pop(key) for key in ("append", "lastChunk") if key in artifact
        }
        index = artifact.pop("index", 0)
        artifact["artifactId"] = _id(artifact.get("artifactId") or f"artifact-{index}")
        artifact["parts"] = self._parts(artifact)
        return artifact, flags

    def _parts(self, holder: Document) -> list[Document]:
        return [self._part(part) for part in _list(holder.get("parts", []), "parts")]

    def _part(self, given: Any) -> Document:
        part = _fields(_object(given, "part"))
        is_tagged = [part.pop(key, None) for key in ("kind", "type")] != [None, None]
        if given.keys() & {"data"} and not part.keys() & {"text", "raw", "url", "file"}:
            part["data"] = data = given["data"]
            if isinstance(data, dict) and data.keys() == {"data"} and not is_tagged:
                part["data"] = data["data"] if self.is_rest_03 else data
                self.left_data_wrapped |= not self.is_rest_03
        if "file" in part:
            file = _fields(_object(part.pop("file"), "file"))
            self.is_rest_03 |= bool(file.keys() & {"fileWithBytes", "fileWithUri"})
            for old, new in (
                *(
                    ("bytes", "raw"),
                    ("fileWithBytes", "raw"),
                    ("uri", "url"),
                    ("fileWithUri", "url"),
                ),
                *(("name", "filename"), ("mimeType", "mediaType")),
            ):
                _rename(file, old, new)
            part |= file
        return part


def unpaged(value: Document) -> list[Document]:
    """A ListTasks page as its tasks, oldest first, so that each can be refused on its own."""
    page = value.get("result", value)
    tasks = page.get("tasks") if isinstance(page, dict) else None
    if not isinstance(tasks, list) or "method" in value:
        return [value]
    if tasks and _time_of(tasks[0]) > _time_of(tasks[-1]):
        tasks.reverse()
    return [{"task": task} for task in tasks]


def _time_of(task: Any) -> str:
    status = task.get("status") if isinstance(task, dict) else None
    return str(status.get("timestamp") or "") if isinstance(status, dict) else ""


def _bare_kind(found: Document) -> str | None:
    if isinstance(found.get("kind"), str) and found["kind"] in _KINDS:
        return _KINDS[found["kind"]]
    if found.keys() & {"id", "taskId"} and "jsonrpc" not in found:
        if isinstance(found.get("artifact"), dict):
            return "artifactUpdate"
        status = found.get("status")
        if isinstance(status, dict) and ("state" in status or _has_ids(found)):
            return "statusUpdate" if found.keys() & {"taskId", "final"} else "task"
    return "message" if _is_message(found) else None


def _is_message(found: Document) -> bool:
    """An agent's log also has its talk with a model, which has roles and parts but no ids."""
    is_agents = str(found.get("role")).lower() in ("agent", "role_agent")
    return _has_parts(found) and (is_agents or _has_ids(found))


def _has_ids(found: Document) -> bool:
    return bool(found.keys() & {"messageId", "taskId", "contextId", "sessionId"})


def _has_parts(found: Document) -> bool:
    return isinstance(found.get("parts", found.get("content")), list)


def _is_request(found: Document, wrapper: str) -> bool:
    beside = found.keys() & {"configuration", "id", "sessionId", "request"}
    return bool(beside) and _has_parts(found[wrapper])


def _fields(given: Document) -> Document:
    return {_SNAKE_CASE.get(key, key): value for key, value in given.items() if value is not None}


def _rename(holder: Document, old: str, new: str) -> None:
    if old in holder and new not in holder:
        holder[new] = holder.pop(old)


def _id(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _object(value: Any, what: str) -> Document:
    if not isinstance(value, dict):
        raise InvalidInputError(f"the {what} is {'missing' if value is None else 'not an object'}")
    return value


def _list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise InvalidInputError(f"{what} is not a list")
    return value
