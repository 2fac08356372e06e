"""Any version of A2A, converted to 1.0. Field by field, because real files mix versions."""

import hashlib
import re
from collections import Counter
from typing import Any

from eventstore.errors import InvalidInputError
from eventstore.importing.shapes import FRAME_KINDS, Item, fields
from eventstore.model.document import Document, canonical
from eventstore.model.lifecycle import parse_state

MADE_UP = "imported-"
"""How the ids that are given to messages begin."""

# In the order of their numbers in the protocol.
_STATES = (
    "unknown submitted working completed failed canceled input-required rejected auth-required"
)
_FILE_KEYS = {"bytes": "raw", "fileWithBytes": "raw", "uri": "url", "fileWithUri": "url"}
_FILE_KEYS |= {"name": "filename", "mimeType": "mediaType"}

_TIME = re.compile(
    r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(?:(Z)|([+-]\d\d):?(\d\d)?)?",
    re.A | re.I,
)


class Normalizer:
    def __init__(self, assumed: Counter[str], *, is_rest_03: bool) -> None:
        self._assumed = assumed
        self.is_rest_03 = is_rest_03
        """0.3's REST binding wrapped a part's data once more. Other fields give it away."""
        self.left_data_wrapped = False

    def normalized(self, item: Item) -> Item:
        """A request's body becomes its message, and so does a message of the user's."""
        if item.kind == "request":
            return item._replace(body=self._request(item.body))
        if item.kind == "message":
            message = self._message(item.body, "agent")
            kind = "request" if message["role"] == "ROLE_USER" else "message"
            return item._replace(kind=kind, body=message)
        return self._update(item) if item.kind in FRAME_KINDS.values() else item

    def _request(self, params: Document) -> Document:
        message = self._message(params.get("message", params.get("request")), "user")
        # 0.1 named the task and the session beside the message.
        for old, new in (("id", "taskId"), ("sessionId", "contextId")):
            if old in params:
                message.setdefault(new, _id(params[old]))
        return message

    def _update(self, item: Item) -> Item:
        kind, given = item.kind, item.body
        body = fields(_object(given, kind))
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
        body = {key: value for key, value in body.items() if key not in empty}
        return item._replace(body=body, is_final=is_final)

    def _status(self, given: Any) -> Document:
        status = fields(_object(given, "status"))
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
                self._assumed["Times without a zone are UTC"] += 1
            zone = f"{hours}:{minutes or '00'}" if hours else "Z"
            status["timestamp"] = f"{day}T{time}{f'.{fraction[:9]}' if fraction else ''}{zone}"
        return status

    def _message(self, given: Any, likely_role: str) -> Document:
        message = fields(_object(given, "message"))
        message.pop("kind", None)
        self.is_rest_03 |= "content" in message and "parts" not in message
        _rename(message, "content", "parts")
        message["parts"] = self._parts(message)
        role = {"1": "user", "2": "agent"}.get(str(message.get("role")), message.get("role"))
        if role in (None, "", 0, "ROLE_UNSPECIFIED"):
            self._assumed[f"A message without a role is the {likely_role}'s"] += 1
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
        artifact = fields(_object(given, "artifact"))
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
        part = fields(_object(given, "part"))
        is_tagged = [part.pop(key, None) for key in ("kind", "type")] != [None, None]
        if given.keys() & {"data"} and not part.keys() & {"text", "raw", "url", "file"}:
            part["data"] = data = given["data"]
            if isinstance(data, dict) and data.keys() == {"data"} and not is_tagged:
                part["data"] = data["data"] if self.is_rest_03 else data
                self.left_data_wrapped |= not self.is_rest_03
        if "file" in part:
            file = fields(_object(part.pop("file"), "file"))
            self.is_rest_03 |= bool(file.keys() & {"fileWithBytes", "fileWithUri"})
            for old, new in _FILE_KEYS.items():
                _rename(file, old, new)
            part |= file
        return part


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
