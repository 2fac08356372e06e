"""Side effects that happen once for their request."""

import asyncio
import contextvars
import copy
import inspect
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import lru_cache, partial
from typing import Any, TypeVar, overload

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from eventstore.a2a.handler import CurrentStep, Parent, StepCall, executing, on_loop, running_step
from eventstore.a2a.payloads import step_error_payload
from eventstore.errors import InvalidInputError, StepResultError, TaskFinishedError, TaskHiddenError
from eventstore.model.executions import ExecutionLostError
from eventstore.model.limits import MAX_STEP_THREADS, check_id
from eventstore.model.step_values import arguments_json, exception_of, result_json, result_of
from eventstore.model.steps import StepOutcome

T = TypeVar("T")
_Ending = tuple[Any, BaseException | None]

# Not the event loop's own few, which slow steps would take from everything else.
_THREADS = ThreadPoolExecutor(sys.maxsize, "eventstore-step")


@overload
async def step(
    name: str,
    function: Callable[..., Awaitable[T]],
    /,
    *args: Any,
    idempotent: bool = False,
    **kwargs: Any,
) -> T: ...
@overload
async def step(
    name: str, function: Callable[..., T], /, *args: Any, idempotent: bool = False, **kwargs: Any
) -> T: ...
async def step(
    name: str, function: Callable[..., Any], /, *args: Any, idempotent: bool = False, **kwargs: Any
) -> Any:
    """Call `function(*args, **kwargs)` once for this request, also if the request is resumed.

    On a resume, it gives the recorded result, or raises the recorded exception. Once the task has
    ended, it raises `TaskFinishedError` and calls nothing. A plain function runs in a thread.

    Args:
        idempotent: Whether it may run again if it was cut off. Otherwise, that raises
            `StepInterruptedError`.
    """
    check_id("name of a step", name)
    if not callable(function):
        raise InvalidInputError(
            f"Step {name!r} needs a function, and not a {type(function).__name__}. Pass the "
            'function and its arguments apart, as in step("charge", charge, order_id).'
        )
    if (parent := executing.get(None)) is None or parent.is_over:
        raise InvalidInputError(
            f"Step {name!r} has no task to be recorded on. Call it from an executor of "
            "`create_app` or EventSourcedRequestHandler, before `execute` returns."
        )
    if asyncio.get_running_loop() is not parent.loop:
        # As from a framework's plain tool, which runs a loop of its own in a thread.
        there = step(name, function, *args, idempotent=idempotent, **kwargs)
        return await on_loop(parent.loop, there)
    try:
        arguments = arguments_json(args, kwargs, _argument_json)
    except ValueError as error:
        raise InvalidInputError(
            f"The arguments of step {name!r} cannot be recorded, so it has not run. {error}"
        ) from None
    steps = parent.steps
    call = await steps.call(name, arguments, idempotent=bool(idempotent))
    if call.earlier is not None and (call.earlier.is_settled or not idempotent):
        recorded = await steps.reuse(call)
        if "error" in recorded:
            raise exception_of(name, recorded["error"])
        return result_of(name, function, recorded)
    # One within another would wait for the thread that it is called from.
    needs_place = not inspect.iscoroutinefunction(function) and "within" not in call.facts
    # It waits here, so that nothing stands between its start's commit and its beginning.
    async with _places(parent.loop) if needs_place else nullcontext():
        return await _Run(parent, call, function).outcome(partial(function, *args, **kwargs))


def current_step() -> CurrentStep:
    """The step whose function is running here."""
    _, call = running_step.get((None, None))
    if call is None:
        raise InvalidInputError("current_step() is only for a function that step() calls.")
    return call.current


@lru_cache(16)
def _places(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(MAX_STEP_THREADS)


def _argument_json(value: Any) -> Any:
    if isinstance(value, Message):
        plain = MessageToDict(value)
        # A fork's message has this beside what its original had.
        plain.get("metadata", {}).pop("rerunOf", None)
        return {key: item for key, item in plain.items() if (key, item) != ("metadata", {})}
    raise InvalidInputError(
        f"A {type(value).__name__} is not data. Bind it to the function with functools.partial, "
        "and it is neither recorded nor compared."
    )


class _Run:
    def __init__(self, parent: Parent, call: StepCall, function: Callable[..., Any]) -> None:
        self._steps, self._task_id = parent.steps, parent.task_id
        self._call = call
        self._function = function

    async def outcome(self, bound: Callable[[], Any]) -> Any:
        await self._steps.start(self._call)
        token, in_thread = running_step.set((self._steps, self._call)), None
        try:
            if inspect.iscoroutinefunction(self._function):
                result = bound()
            else:
                result, raised = await (in_thread := self._call_in_thread(bound))
                if raised is not None:
                    raise raised
            if inspect.isawaitable(result):
                result = await result
        except BaseException as error:
            if isinstance(error, asyncio.CancelledError):
                self._steps.note_cancel(self._call)
            if in_thread is None or not in_thread.cancelled():
                self._raised(error)
            raise
        finally:
            running_step.reset(token)
        return self._returned(result)

    def _call_in_thread(self, bound: Callable[[], Any]) -> asyncio.Future[_Ending]:
        loop = asyncio.get_running_loop()
        waiting: asyncio.Future[_Ending] = loop.create_future()

        def call() -> None:
            try:
                ending: _Ending = bound(), None
            except BaseException as error:
                ending = None, error
            # The loop may have been closed meanwhile.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self._thread_ended, waiting, *ending)

        _THREADS.submit(contextvars.copy_context().run, call)
        return waiting

    def _thread_ended(
        self, waiting: asyncio.Future[_Ending], result: Any, error: BaseException | None
    ) -> None:
        """Nothing can stop a thread, so its ending is recorded even if nobody waits any longer."""
        if not waiting.cancelled():
            waiting.set_result((result, error))
        elif inspect.iscoroutine(result):
            result.close()
            self._raised(asyncio.CancelledError())
        elif error is not None:
            self._raised(error)
        else:
            with suppress(StepResultError):
                self._returned(result)

    def _returned(self, result: Any) -> Any:
        name = self._call.current.name
        try:
            payload = result_json(name, self._function, result)
        except StepResultError as error:
            self._steps.end(self._call, StepOutcome.FINISHED, step_error_payload(error))
            raise
        self._steps.end(self._call, StepOutcome.FINISHED, payload)
        # What a resume would give, in a copy of the caller's own.
        return result if "resultType" in payload else copy.deepcopy(payload["result"])

    def _raised(self, error: BaseException) -> None:
        if isinstance(error, Exception) and not self._was_refused_within(error):
            self._steps.end(self._call, StepOutcome.FAILED, step_error_payload(error))
        else:
            self._steps.end(self._call, StepOutcome.INTERRUPTED, {})

    def _was_refused_within(self, error: Exception) -> bool:
        """A step or a delegation that it called could not begin, so its own work was cut off."""
        is_over = isinstance(error, TaskFinishedError | TaskHiddenError)
        return isinstance(error, ExecutionLostError) or (
            is_over and vars(error)["task_id"] == self._task_id
        )
