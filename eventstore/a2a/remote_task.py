"""Canceling, or waiting for, a task on another A2A server."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from typing import NamedTuple

from a2a.client import A2AClientError, A2AClientTimeoutError, Client, ClientCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import INTERRUPTED_TASK_STATES, TERMINAL_TASK_STATES
from a2a.utils.errors import A2AError, InternalError, TaskNotCancelableError

from eventstore.a2a.http_libraries import BROKEN_OFF, NOT_CONNECTED, STATUS_ERRORS, TRANSPORT_ERRORS
from eventstore.a2a.to_json import state_name
from eventstore.model.delegation import ChildOutcome

TaskRequest = pb.CancelTaskRequest | pb.GetTaskRequest
Ask = Callable[[TaskRequest], Awaitable[pb.Task]]
"""Makes a call to the task's server, with whatever credentials that takes."""

AT_REST = frozenset({*TERMINAL_TASK_STATES, *INTERRUPTED_TASK_STATES})
CANCEL_SECONDS: float = 20
"""For how long a CancelTask is tried again, and a task is given to act on it."""
SLOWEST_POLL = 0.5
AWAY_SECONDS = 30
"""For how long a child's server may fail to answer a caller who waits."""
_CALL_SECONDS = 10


class CancelPostponedError(Exception):
    """From an `Ask` that cannot get through yet. The CancelTask stays owed."""


class CallError(Exception):
    """From an `Ask` that has no client of the SDK."""

    what: str
    """What the server did, as `describe` gives it."""
    is_transient: bool


class CancelResult(NamedTuple):
    outcome: ChildOutcome
    state: str | None = None
    cause: str | None = None


async def ask(client: Client, request: TaskRequest, context: ClientCallContext | None) -> pb.Task:
    if isinstance(request, pb.CancelTaskRequest):
        return await client.cancel_task(request, context=context)
    return await client.get_task(request, context=context)


def pauses(longest: float, *, first: float = 0.01) -> Iterator[float]:
    """Between two looks at a task. What ends soon is seen soon."""
    pause = first
    while True:
        yield pause
        pause = min(pause * 1.4, longest)


async def snapshots(
    look: Callable[[], Awaitable[pb.Task]], task: pb.Task | None = None
) -> AsyncGenerator[pb.Task, None]:
    """Until the task rests."""
    waits, heard_at = pauses(SLOWEST_POLL), time.monotonic()
    while task is None or task.status.state not in AT_REST:
        await asyncio.sleep(next(waits))
        try:
            task, heard_at = await look(), time.monotonic()
        except A2AClientError as error:
            if not is_transient(error) or time.monotonic() - heard_at > AWAY_SECONDS:
                raise
        else:
            yield task


async def cancel_remote(call: Ask, request: pb.CancelTaskRequest) -> CancelResult:
    result = CancelResult(ChildOutcome.UNREACHABLE, cause=describe(TimeoutError()))
    look = pb.GetTaskRequest(id=request.id, tenant=request.tenant, history_length=0)
    asked: TaskRequest = request
    loop, waits = asyncio.get_running_loop(), pauses(4, first=0.1)
    deadline = loop.time() + CANCEL_SECONDS
    while (left := deadline - loop.time()) > 0:
        try:
            async with asyncio.timeout(min(left, _CALL_SECONDS)):
                task = await call(asked)
        except CancelPostponedError:
            raise
        except Exception as error:
            if asked is request:
                has_answered = isinstance(error, InternalError) or not is_transient(error)
                outcome = ChildOutcome.REFUSED if has_answered else ChildOutcome.UNREACHABLE
                result = CancelResult(outcome, cause=describe(error))
                # It may have ended by itself. Some servers say that with an internal error.
                if isinstance(error, TaskNotCancelableError | InternalError):
                    return await _unless_ended(call, look, result)
            if not is_transient(error):
                return result
        else:
            if ended := _ended(task):
                return ended
            result, asked = CancelResult(ChildOutcome.REFUSED, cause="did not end the task"), look
        await asyncio.sleep(min(next(waits), max(deadline - loop.time(), 0)))
    return result


async def _unless_ended(call: Ask, look: pb.GetTaskRequest, result: CancelResult) -> CancelResult:
    try:
        async with asyncio.timeout(_CALL_SECONDS):
            return _ended(await call(look)) or result
    except Exception:
        return result


def _ended(task: pb.Task) -> CancelResult | None:
    if task.status.state not in TERMINAL_TASK_STATES:
        return None
    is_canceled = task.status.state == pb.TASK_STATE_CANCELED
    outcome = ChildOutcome.CANCELED if is_canceled else ChildOutcome.FINISHED
    return CancelResult(outcome, state_name(task.status.state))


def http_status(error: BaseException) -> int | None:
    cause = error.__cause__
    return cause.response.status_code if isinstance(cause, STATUS_ERRORS) else None


def is_unreachable(error: BaseException) -> bool:
    is_timeout = isinstance(error, TimeoutError | A2AClientTimeoutError)
    return is_timeout or isinstance(error.__cause__, TRANSPORT_ERRORS)


def is_transient(error: BaseException) -> bool:
    if isinstance(error, CallError):
        return error.is_transient
    status = http_status(error) or 0
    return is_unreachable(error) or status == 429 or status >= 500


def is_undelivered(error: BaseException) -> bool:
    return isinstance(error.__cause__, NOT_CONNECTED)


def began_nothing(error: BaseException) -> bool:
    """Whether a message that met with this error has surely left no task running."""
    is_turned_down = 400 <= (http_status(error) or 0) < 500
    return is_undelivered(error) or is_turned_down or is_protocol_error(error)


def is_protocol_error(error: BaseException) -> bool:
    """Whether the server itself sent it, as an A2A error."""
    return isinstance(error, A2AError) and not isinstance(error, A2AClientError)


def describe(error: BaseException) -> str:
    """What the server did. None of its words: they may repeat a credential or name an address."""
    if isinstance(error, CallError):
        return error.what
    if is_protocol_error(error):
        return f"answered with {type(error).__name__}"
    if isinstance(error, TimeoutError | A2AClientTimeoutError):
        return "did not answer in time"
    if status := http_status(error):
        return f"answered with HTTP status {status}"
    if isinstance(error.__cause__, BROKEN_OFF):
        return "broke off its answer"
    if is_unreachable(error):
        return "could not be reached"
    return "gave no valid A2A answer"
