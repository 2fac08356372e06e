"""What makes a request a retry of an earlier one."""

import re
from datetime import timedelta

from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import MessageToDict

from eventstore.a2a.callers import Caller
from eventstore.a2a.conversions import from_proto
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.payloads import request_payload
from eventstore.executions.requests import request_digest
from eventstore.model.executions import Retry

_AUTO_WINDOW = 600
_UUID = re.compile(r"[0-9a-f]{8}(-?)(?:[0-9a-f]{4}\1){3}[0-9a-f]{12}", re.IGNORECASE)


async def retry_of(
    config: HandlerConfig, caller: Caller, params: pb.SendMessageRequest
) -> Retry | None:
    """The digest that a retry would share, and for how long. None if it can have no retry.

    Clients reuse ids such as "1" for new messages, so unless a window was chosen, only a UUID is
    taken at its word.
    """
    window = config.retry_window
    if window == "auto":
        window = _AUTO_WINDOW if _UUID.fullmatch(params.message.message_id) else None
    if window is None:
        return None
    log, context = await config.log.open(), caller.context
    sender = [caller.owner, config.agent, caller.subject, context.tenant]
    # Of a webhook, the record has only the site.
    terms = [
        sorted(context.requested_extensions),
        MessageToDict(params.configuration.task_push_notification_config),
    ]
    digest = await from_proto(
        caller.owner,
        lambda message: request_digest(log, [sender, terms, request_payload(params, message)]),
        params.message,
    )
    return Retry(digest, timedelta(seconds=window))
