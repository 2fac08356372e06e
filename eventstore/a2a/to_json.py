"""The SDK's protobuf types as A2A JSON. `MessageToDict` gives the same, several times slower."""

import base64
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from google.protobuf.struct_pb2 import Struct, Value
from google.protobuf.timestamp_pb2 import Timestamp

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, present, refuse_nesting, refuse_number
from eventstore.model.limits import MAX_DEPTH

_STATES = {number: name for name, number in pb.TaskState.items()}
_ROLES = {number: name for name, number in pb.Role.items()}


def frame_json(event: Event) -> Document:
    """The JSON of the stream response that carries `event`."""
    if isinstance(event, pb.TaskArtifactUpdateEvent):
        return {"artifactUpdate": _artifact_update(event)}
    if isinstance(event, pb.Task):
        return {"task": task_json(event)}
    if isinstance(event, pb.Message):
        return {"message": message_json(event)}
    body = present(taskId=event.task_id, contextId=event.context_id)
    body["status"] = status_json(event.status)
    return {"statusUpdate": _with_metadata(body, event)}


def task_json(task: pb.Task) -> Document:
    body = present(id=task.id, contextId=task.context_id)
    if task.HasField("status"):
        body["status"] = status_json(task.status)
    if task.artifacts:
        body["artifacts"] = [_artifact(artifact) for artifact in task.artifacts]
    if task.history:
        body["history"] = [message_json(message) for message in task.history]
    return _with_metadata(body, task)


def status_json(status: pb.TaskStatus) -> Document:
    body: Document = {"state": state_name(status.state)} if status.state else {}
    if status.HasField("message"):
        body["message"] = message_json(status.message)
    if status.HasField("timestamp"):
        body["timestamp"] = timestamp_json(status.timestamp)
    return body


def timestamp_json(timestamp: Timestamp) -> str:
    return _timestamp_text(timestamp.seconds, timestamp.nanos)


# Each of a task's chunks asks again for the time of its status.
@lru_cache(4096)
def _timestamp_text(seconds: int, nanos: int) -> str:
    try:
        return Timestamp(seconds=seconds, nanos=nanos).ToJsonString()
    except ValueError as error:
        raise InvalidInputError(f"The status timestamp is not valid: {error}") from None


def state_name(state: int) -> str:
    return _name(_STATES, state, "task state")


def message_json(message: pb.Message) -> Document:
    body = present(
        messageId=message.message_id,
        contextId=message.context_id,
        taskId=message.task_id,
        role=message.role and _name(_ROLES, message.role, "role"),
        parts=[_part(part) for part in message.parts],
        extensions=message.extensions[:],
        referenceTaskIds=message.reference_task_ids[:],
    )
    return _with_metadata(body, message)


def struct_json(struct: Struct, depth: int = 0) -> Document:
    if depth >= MAX_DEPTH:
        refuse_nesting()
    # A protobuf map has no order of its own, and equal tasks should give equal text.
    return {key: _value(struct.fields[key], depth + 1) for key in sorted(struct.fields)}


# Every token comes through these two, and `present` would double their time.
def _artifact_update(update: pb.TaskArtifactUpdateEvent) -> Document:
    body: Document = {}
    if task_id := update.task_id:
        body["taskId"] = task_id
    if context_id := update.context_id:
        body["contextId"] = context_id
    body["artifact"] = _artifact(update.artifact)
    if update.append:
        body["append"] = True
    if update.last_chunk:
        body["lastChunk"] = True
    return _with_metadata(body, update)


def _artifact(artifact: pb.Artifact) -> Document:
    body: Document = {}
    if artifact_id := artifact.artifact_id:
        body["artifactId"] = artifact_id
    if name := artifact.name:
        body["name"] = name
    if description := artifact.description:
        body["description"] = description
    if parts := artifact.parts[:]:
        body["parts"] = list(map(_part, parts))
    if extensions := artifact.extensions:
        body["extensions"] = extensions[:]
    return _with_metadata(body, artifact)


def _part(part: pb.Part) -> Document:
    body: Document = {}
    match part.WhichOneof("content"):
        case "text":
            body["text"] = part.text
        case "raw":
            body["raw"] = base64.b64encode(part.raw).decode()
        case "url":
            body["url"] = part.url
        case "data":
            body["data"] = _value(part.data, 0)
    if part.filename:
        body["filename"] = part.filename
    if part.media_type:
        body["mediaType"] = part.media_type
    return _with_metadata(body, part)


def _value(value: Value, depth: int) -> Any:
    match value.WhichOneof("kind"):
        case "string_value":
            return value.string_value
        case "number_value":
            return _number(value.number_value)
        case "bool_value":
            return value.bool_value
        case "struct_value":
            return struct_json(value.struct_value, depth)
        case "list_value":
            if depth >= MAX_DEPTH:
                refuse_nesting()
            return [_value(item, depth + 1) for item in value.list_value.values]
    return None


def _number(number: float) -> float | int:
    if not math.isfinite(number):
        refuse_number()
    is_whole = number.is_integer() and abs(number) <= 2**53 and repr(number) != "-0.0"
    return int(number) if is_whole else number


def _with_metadata(body: Document, holder: Any) -> Document:
    if holder.HasField("metadata"):
        body["metadata"] = struct_json(holder.metadata)
    return body


def _name(names: Mapping[Any, str], number: int, what: str) -> str:
    if number not in names:
        raise InvalidInputError(f"{number} is not a {what} that A2A 1.0 has.")
    return names[number]
