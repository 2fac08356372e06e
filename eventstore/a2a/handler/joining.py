"""Telling a retry, and following a request that no turn here runs: its first run, or a lost one."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, InvalidAgentResponseError, TaskNotFoundError
from google.protobuf.json_format import MessageToDict

from eventstore.a2a.authorization import permit
from eventstore.a2a.callers import Caller
from eventstore.a2a.conversions import from_proto
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.payloads import request_payload
from eventstore.a2a.relayed_errors import RelayedError
from eventstore.a2a.visibility import is_visible, read_head
from eventstore.errors import DatabaseError, TaskFullError
from eventstore.executions.requests import (
    first_request,
    recorded_request,
    request_digest,
    request_outcome,
)
from eventstore.model.document import Document
from eventstore.model.events import Draft, EventType
from eventstore.model.executions import Execution, Retry
from eventstore.model.limits import is_uuid
from eventstore.model.turns import JOINED, Signal

_AUTO_WINDOW = 600


async def retry_of(
    config: HandlerConfig, caller: Caller, params: pb.SendMessageRequest, sent: Document | None
) -> Retry | None:
    """The digest that a retry would share, and for how long. None if it can have no retry.

    Clients reuse ids such as "1" for new messages, so unless a window was chosen, only a UUID is
    taken at its word.
    """
    window = config.retry_window
    if window == "auto":
        window = _AUTO_WINDOW if is_uuid(params.message.message_id) else None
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
        lambda message: request_digest(
            log, [sender, terms, request_payload(params, sent, message)]
        ),
        params.message,
    )
    return Retry(digest, timedelta(seconds=window))


_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 1


async def join_first_run(config: HandlerConfig, caller: Caller, digest: bytes) -> TurnProgress:
    """Record a retry, up to its task's cap. Gives the progress of the request that it repeats."""
    log, owner = await config.log.open(), caller.owner
    first = await first_request(log, owner, digest)
    recorded = await recorded_request(log, owner, *first) if first else None
    if first is None or recorded is None:
        raise InternalError(
            "This message's first run was dropped or redacted just now. Send it again."
        )
    task_id, request = first
    head = await read_head(config.view, owner, task_id)
    if head is not None and not is_visible(config.view, head):
        raise TaskNotFoundError
    subject = await permit(config.view, caller, task_id, head.state if head else None)
    origin = caller_origin(config.view, caller, subject).naming(Execution(request))
    with suppress(TaskFullError):
        await log.commit(Draft(origin, EventType.REQUEST_RETRIED, recorded.context_id, task_id, {}))
    config.metrics.retries.inc()
    progress = TurnProgress(owner, task_id, recorded.context_id, request, recorded.version, subject)
    progress.state, progress.started_at = JOINED, recorded.version
    await catch_up(config, progress)
    return progress


@contextmanager
def following_elsewhere(config: HandlerConfig, progress: TurnProgress) -> Iterator[None]:
    """Statuses reach the response as frames. This finds the ways to end that are no frame."""

    async def follow() -> None:
        await progress.until(lambda state: state.is_elsewhere)
        pause = _FIRST_PAUSE
        try:
            while progress.outcome is None:
                await asyncio.sleep(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)
                with suppress(DatabaseError):
                    await catch_up(config, progress)
        except Exception as error:
            progress.signal(Signal.FOUND_ERROR, version=0, error=error)

    following = asyncio.create_task(follow())
    try:
        yield
    finally:
        following.cancel()


async def catch_up(config: HandlerConfig, progress: TurnProgress) -> None:
    log = await config.log.open()
    found = await request_outcome(log, progress.owner, progress.task_id, progress.request)
    is_left = found.is_lost and config.orphans.is_loss_final
    if found.is_leased and not is_left:
        return
    if progress.started_at is None:
        progress.started_at = progress.arrived_at
    settle = partial(progress.signal, version=found.version)
    if is_left and config.closing.is_set():
        settle(Signal.CUT)
    elif is_left:
        why = f"The execution of this request was lost, and task {progress.task_id!r} is left open."
        settle(Signal.FOUND_ERROR, error=InternalError(why))
    elif found.closed_by == EventType.REQUEST_ANSWERED and found.payload:
        settle(Signal.FOUND_ANSWER, reply=found.payload["frame"])
    elif (raised := (found.payload or {}).get("error", {})).get("type") == RelayedError.__name__:
        settle(Signal.FOUND_ERROR, error=InternalError(raised["message"]))
    elif found.closed_by == EventType.EXECUTION_FAILED and not found.version:
        error = InvalidAgentResponseError("The agent sent no Task and no Message.")
        settle(Signal.FOUND_ERROR, error=error)
    else:
        settle(Signal.FOUND_ANSWER)
