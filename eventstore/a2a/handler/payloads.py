"""The payloads of the handler's unversioned events: requests and errors."""

import traceback
from urllib.parse import urlsplit

from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import MessageToDict

from eventstore.a2a.to_json import message_json, struct_json
from eventstore.model.document import Document

_ERROR_CHARACTERS = 16_000


def request_payload(params: pb.SendMessageRequest, message: pb.Message) -> Document:
    request = {"message": message_json(message)}
    if params.HasField("metadata"):
        request["metadata"] = struct_json(params.metadata)
    if configuration := MessageToDict(params.configuration):
        # A webhook's token and authentication are secrets, and its path or query often is one.
        if push := configuration.get("taskPushNotificationConfig"):
            configuration["taskPushNotificationConfig"] = {"url": _site(push.get("url", ""))}
        request["configuration"] = configuration
    return {"request": request}


def error_payload(error: BaseException) -> Document:
    trace = "".join(traceback.format_exception(error))
    return {
        "error": {
            "type": type(error).__name__,
            "message": _storable(str(error)[:_ERROR_CHARACTERS]),
            "traceback": _storable(trace[-_ERROR_CHARACTERS:]),
        }
    }


def _site(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else ""


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
