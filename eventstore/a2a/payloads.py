"""What the handler itself puts on record: requests, errors, and the status that fails a task."""

import traceback
import uuid
from urllib.parse import urlsplit

from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import MessageToDict, ParseDict

from eventstore.a2a.to_json import message_json, struct_json
from eventstore.a2a.to_proto import fill_struct, message_proto
from eventstore.model.document import Document, present
from eventstore.model.limits import MAX_ID_LENGTH
from eventstore.model.step_values import exception_json

_ERROR_CHARACTERS = 16_000


def request_payload(
    params: pb.SendMessageRequest, sent: Document | None, message: pb.Message
) -> Document:
    """`sent` is the request's own JSON, with the numbers and fields that protobuf cannot hold."""
    if sent is not None:
        ids = present(taskId=message.task_id, contextId=message.context_id)
        request = {**sent, "message": {**sent["message"], **ids}}
    else:
        request = {"message": message_json(message)}
        if params.HasField("metadata"):
            request["metadata"] = struct_json(params.metadata)
    if configuration := MessageToDict(params.configuration):
        # A webhook's token and authentication are secrets, and its path or query often is one.
        if push := configuration.get("taskPushNotificationConfig"):
            configuration["taskPushNotificationConfig"] = {"url": _site(push.get("url", ""))}
        request["configuration"] = {**request.get("configuration", {}), **configuration}
    return {"request": request}


def request_params(request: Document) -> pb.SendMessageRequest:
    """A recorded request, without its webhook, of which too little was kept."""
    params = pb.SendMessageRequest()
    params.message.CopyFrom(message_proto(request["message"]))
    if "metadata" in request:
        fill_struct(params.metadata, request["metadata"])
    configuration = dict(request.get("configuration", {}))
    configuration.pop("taskPushNotificationConfig", None)
    ParseDict(configuration, params.configuration, ignore_unknown_fields=True)
    return params


def card_identity(card: pb.AgentCard) -> Document:
    named = {"name": card.name, "version": card.version}
    return {key: text[:MAX_ID_LENGTH].replace("\0", "") for key, text in named.items()}


def failed_update(
    task_id: str, context_id: str, request: str, why: str
) -> pb.TaskStatusUpdateEvent:
    """Clients read it, so it names the request and leaves the details in the record."""
    return failure(task_id, context_id, f"{why} Reference: request {request}.")


def failure(task_id: str, context_id: str, text: str) -> pb.TaskStatusUpdateEvent:
    update = pb.TaskStatusUpdateEvent(task_id=task_id, context_id=context_id)
    update.status.state = pb.TASK_STATE_FAILED
    update.status.timestamp.GetCurrentTime()
    message = update.status.message
    message.message_id, message.role = str(uuid.uuid4()), pb.ROLE_AGENT
    message.task_id, message.context_id = task_id, context_id
    message.parts.add(text=text)
    return update


def cancel_metadata(payload: Document) -> Document:
    """What a recorded cancel says, as the metadata of a CancelTask request."""
    reason = {"reason": payload["reason"]} if "reason" in payload else {}
    return {**reason, **payload.get("metadata", {})}


def error_payload(error: BaseException) -> Document:
    trace = "".join(traceback.format_exception(error))
    return {
        "error": {
            "type": type(error).__name__,
            "message": _storable(str(error)[:_ERROR_CHARACTERS]),
            "traceback": _storable(trace[-_ERROR_CHARACTERS:]),
        }
    }


def step_error_payload(error: Exception) -> Document:
    return {"error": error_payload(error)["error"] | exception_json(error)}


def _site(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else ""


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
