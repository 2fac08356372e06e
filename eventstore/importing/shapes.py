"""Telling A2A's frames and requests from other JSON, by their keys."""

import re
from typing import Any, NamedTuple

from pydantic.alias_generators import to_camel

from eventstore.errors import InvalidInputError
from eventstore.importing.notations import are_a2a_keys
from eventstore.model.document import Document
from eventstore.model.lifecycle import parse_state

FRAME_KINDS = {
    "task": "task",
    "message": "message",
    "status-update": "statusUpdate",
    "artifact-update": "artifactUpdate",
}
WRAPPERS = {**{kind: kind for kind in FRAME_KINDS.values()}, "msg": "message", "request": "message"}

_SNAKE_CASE = {
    name: to_camel(name)
    for name in (
        *("task_id", "context_id", "session_id", "message_id", "artifact_id", "last_chunk"),
        *("reference_task_ids", "media_type", "mime_type", "file_with_uri", "file_with_bytes"),
        *("status_update", "artifact_update", "next_page_token", "total_size"),
    )
}
_MODEL_ROLES = ("assistant", "model", "system", "developer", "tool", "function")
_CANCEL_KEYS = {"id", "taskId", "name", "tenant", "metadata", "reason", "supersededBy"}
_ROLE = re.compile(r"(?:role_)?(?:user|agent)|1|2", re.I)


class Item(NamedTuple):
    """Something that a file says of a task.

    `kind` is a frame's, or `request` for a user's message, `cancel`, `call` for any other request,
    or `error`. `request line` and `refusal` tell only that a request was made, or that it failed.
    """

    kind: str
    body: Any
    place: str
    call: str | None = None
    """What ties an answer to its request: the JSON-RPC id, or the recorded HTTP exchange."""
    is_nested: bool = False
    """Whether it was inside something else: a log record, a recorded body or a cell's output."""
    is_paired: bool = False
    """Whether `call` is beyond doubt, as it is in a recorded exchange."""
    is_final: bool | None = None
    during: tuple[float, float] | None = None
    """When its exchange began and ended, in seconds since 1970, if the recording says."""


def fields(given: Any) -> Document:
    if not isinstance(given, dict):
        return {}
    named: Document = given
    return {_SNAKE_CASE.get(key, key): value for key, value in named.items() if value is not None}


def bare_kind(found: Document) -> str | None:
    if isinstance(found.get("kind"), str) and found["kind"] in FRAME_KINDS:
        return FRAME_KINDS[found["kind"]]
    if found.keys() & {"id", "taskId"} and "jsonrpc" not in found:
        if isinstance(found.get("artifact"), dict):
            return "artifactUpdate"
        status = found.get("status")
        if isinstance(status, dict) and ("state" in status or _has_ids(found)):
            return "statusUpdate" if found.keys() & {"taskId", "final"} else "task"
    is_agents = str(found.get("role")).lower() in ("agent", "role_agent")
    return "message" if is_message(found) and (is_agents or _has_ids(found)) else None


def is_message(found: Document) -> bool:
    is_users = found.get("role") == "user" and "parts" in found
    return _has_parts(found) and (is_users or not is_chat_turn(found))


def is_chat_turn(found: Document) -> bool:
    """An agent's log also has its talk with a model, which has roles and parts but no ids."""
    has_role = found.get("role") in ("user", *_MODEL_ROLES)
    return has_role and "messageId" not in found and bool(found.keys() & {"content", "parts"})


def has_substance(kind: str, found: Document) -> bool:
    """Whether it has what a frame of its kind is about, and not just the label."""
    if kind == "message":
        return _has_parts(found)
    return isinstance(found.get("artifact" if kind == "artifactUpdate" else "status"), dict)


def is_unmistakable(kind: str, found: Document, *, in_rpc: bool) -> bool:
    """Other systems have tasks with a state too, and a log may hold anything of theirs."""
    if not has_substance(kind, found):
        return False
    is_labelled = found.get("kind") in tuple(FRAME_KINDS)
    if kind == "message":
        role = str(found.get("role"))
        has_ids = bool(found.keys() & {"messageId", "taskId", "contextId"})
        is_marked = role.startswith("ROLE_") or ("parts" in found and (has_ids or role == "agent"))
        return is_labelled or (is_marked and bool(_ROLE.fullmatch(role)))
    if not found.keys() & {"id", "taskId"}:
        return False
    if kind == "artifactUpdate":
        return is_labelled or "parts" in found["artifact"]
    status = fields(found["status"])
    if is_labelled or "contextId" in found or str(status.get("state")).startswith("TASK_STATE_"):
        return "state" in status
    has_more = found.keys() & {"taskId", "sessionId", "final", "history", "artifacts"}
    return _has_a2a_state(found) and bool(
        in_rpc or has_more or _has_parts(fields(status.get("message")))
    )


def is_misfit(found: Document) -> bool:
    """For an object that is no frame: whether it is a piece of one, or one with a piece missing."""
    found = _in_camel_case(found)
    status, artifact = (_in_camel_case(fields(found.get(key))) for key in ("status", "artifact"))
    if _has_a2a_state({"status": status}) or _has_parts(artifact):
        return True
    if found.keys() <= {"state", "message", "timestamp"} and _has_a2a_state({"status": found}):
        return found["state"].startswith("TASK_STATE_") or _has_parts(fields(found.get("message")))
    if found.keys() >= {"messageId", "role"} and "content" not in found:
        has_home = _has_parts(found) and bool(found.keys() & {"taskId", "contextId"})
        return has_home or bool(_ROLE.fullmatch(str(found["role"])))
    lists = [key for key in ("parts", "history", "artifacts") if isinstance(found.get(key), list)]
    ids = [key for key in found if key.endswith("Id")]
    has_content = bool(lists) or "state" in status
    return has_content and are_a2a_keys([*lists, *ids, *(["status", *status] if status else [])])


def is_cancel_body(found: Document, *, follows_url: bool) -> bool:
    has_cause = bool(found.keys() & {"metadata", "reason", "supersededBy"})
    return has_cause and (follows_url or found.keys() <= _CANCEL_KEYS)


def cancel_of(params: Document) -> Document:
    """A cancel request's task id and metadata. Some clients put the reason beside the metadata."""
    name = str(params.get("name", "")).partition("tasks/")[2]
    beside = {key: params[key] for key in ("reason", "supersededBy") if key in params}
    given = params.get("metadata")
    return {
        "id": str(params.get("id", params.get("taskId", name))),
        "metadata": {**beside, **(given if isinstance(given, dict) else {})},
    }


def is_page(found: Document, *, is_foreign: bool) -> bool:
    """Of ListTasks."""
    tasks = found.get("tasks")
    if not isinstance(tasks, list) or found.keys() & {"method", "result"}:
        return False
    return not is_foreign or any(is_unmistakable("task", fields(t), in_rpc=False) for t in tasks)


def oldest_first(tasks: list[Any]) -> list[Any]:
    return tasks[::-1] if tasks and _time_of(tasks[0]) > _time_of(tasks[-1]) else tasks


def _in_camel_case(found: Document) -> Document:
    """.NET capitalizes keys, unless it is given the SDK's options."""
    return {key[:1].lower() + key[1:]: value for key, value in found.items()}


def _time_of(task: Any) -> str:
    return str(fields(fields(task).get("status")).get("timestamp") or "")


def _has_a2a_state(found: Document) -> bool:
    state = fields(found.get("status")).get("state")
    try:
        return isinstance(state, str) and bool(parse_state(state))
    except InvalidInputError:
        return False


def _has_ids(found: Document) -> bool:
    return bool(found.keys() & {"messageId", "taskId", "contextId", "sessionId"})


def _has_parts(found: Document) -> bool:
    return isinstance(found.get("parts", found.get("content")), list)
