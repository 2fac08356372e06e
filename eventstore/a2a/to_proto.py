"""A2A JSON as the SDK's protobuf types. `ParseDict` on every part would make long reads slow.

The JSON was validated when it was stored. Fields that protobuf does not know are left out.
"""

from typing import Any

from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from google.protobuf.struct_pb2 import NULL_VALUE, Struct, Value

from eventstore.model.document import Document
from eventstore.model.protocol import decode_raw
from eventstore.model.times import split_timestamp, to_micros


def frame_proto(frame: Document) -> Event:
    [(kind, body)] = frame.items()
    if kind == "task":
        return task_proto(body)
    if kind == "message":
        return message_proto(body)
    ids = {"task_id": body.get("taskId"), "context_id": body.get("contextId")}
    update: pb.TaskStatusUpdateEvent | pb.TaskArtifactUpdateEvent
    if kind == "statusUpdate":
        update = pb.TaskStatusUpdateEvent(**ids)
        _fill_status(update.status, body["status"])
    else:
        update = pb.TaskArtifactUpdateEvent(
            **ids, append=body.get("append", False), last_chunk=body.get("lastChunk", False)
        )
        _fill_artifact(update.artifact, body["artifact"])
    _fill_metadata(update, body)
    return update


def task_proto(body: Document) -> pb.Task:
    task = pb.Task(id=body["id"], context_id=body.get("contextId"))
    if "status" in body:
        _fill_status(task.status, body["status"])
    for artifact in body.get("artifacts", ()):
        _fill_artifact(task.artifacts.add(), artifact)
    for message in body.get("history", ()):
        _fill_message(task.history.add(), message)
    _fill_metadata(task, body)
    return task


def message_proto(body: Document) -> pb.Message:
    message = pb.Message()
    _fill_message(message, body)
    return message


def _fill_status(status: pb.TaskStatus, body: Document) -> None:
    status.state = body.get("state", 0)
    if "message" in body:
        _fill_message(status.message, body["message"])
    if "timestamp" in body:
        second, status.timestamp.nanos = split_timestamp(body["timestamp"])
        status.timestamp.seconds = to_micros(second) // 1_000_000


def _fill_message(message: pb.Message, body: Document) -> None:
    message.message_id = body.get("messageId", "")
    message.context_id = body.get("contextId", "")
    message.task_id = body.get("taskId", "")
    message.role = body.get("role", 0)
    if "referenceTaskIds" in body:
        message.reference_task_ids.extend(body["referenceTaskIds"])
    _fill_content(message, body)


def _fill_artifact(artifact: pb.Artifact, body: Document) -> None:
    artifact.artifact_id = body.get("artifactId", "")
    artifact.name = body.get("name", "")
    artifact.description = body.get("description", "")
    _fill_content(artifact, body)


def _fill_content(holder: pb.Message | pb.Artifact, body: Document) -> None:
    add = holder.parts.add
    for part in body.get("parts", ()):
        if len(part) == 1 and "text" in part:
            add().text = part["text"]
        else:
            _fill_part(add(), part)
    if "extensions" in body:
        holder.extensions.extend(body["extensions"])
    _fill_metadata(holder, body)


def _fill_part(part: pb.Part, body: Document) -> None:
    if "text" in body:
        part.text = body["text"]
    elif "raw" in body:
        part.raw = decode_raw(body["raw"])
    elif "url" in body:
        part.url = body["url"]
    elif "data" in body:
        _fill_value(part.data, body["data"])
    part.filename = body.get("filename", "")
    part.media_type = body.get("mediaType", "")
    _fill_metadata(part, body)


def _fill_metadata(holder: Any, body: Document) -> None:
    if "metadata" in body:
        fill_struct(holder.metadata, body["metadata"])


def fill_struct(struct: Struct, body: Document) -> None:
    struct.SetInParent()
    for key, item in body.items():
        _fill_value(struct.fields[key], item)


def _fill_value(value: Value, item: Any) -> None:
    if isinstance(item, str):
        value.string_value = item
    elif isinstance(item, bool):
        value.bool_value = item
    elif isinstance(item, int | float):
        value.number_value = item
    elif isinstance(item, dict):
        fill_struct(value.struct_value, item)
    elif isinstance(item, list):
        value.list_value.SetInParent()
        for element in item:
            _fill_value(value.list_value.values.add(), element)
    else:
        value.null_value = NULL_VALUE
