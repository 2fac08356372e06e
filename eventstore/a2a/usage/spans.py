"""Recording a turn's model and tool spans as steps that were observed."""

import asyncio
import sys
import threading
import weakref
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from opentelemetry.context import Context
from opentelemetry.trace import SpanContext, StatusCode

from eventstore.a2a.handler import Parent, call_on, executing
from eventstore.a2a.usage import conventions, prices
from eventstore.a2a.usage.conventions import Kind
from eventstore.logs import logger
from eventstore.model.document import Document
from eventstore.model.events import EventType
from eventstore.model.steps import StepOutcome
from eventstore.model.usage import token_counts

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor
else:
    try:
        from opentelemetry.sdk.trace import SpanProcessor
    except ImportError:
        SpanProcessor = object

QUIET_SCOPES = frozenset({"a2a-eventstore", "a2a-python-sdk"})
"""Tracers that have spans for each chunk, and none for a model or a tool."""
_MOST_AT_ONCE = 256


class _Call(NamedTuple):
    kind: Kind
    name: str
    usage: Document | None


class _Recorded(NamedTuple):
    size: int
    began: int
    ended: int
    scopes: set[str]
    """The tracers that have had a span for this model call."""


@dataclass(slots=True)
class _Watched:
    turn: weakref.ref[Parent]
    """Weak, since a turn that failed holds its spans, through the traceback."""
    above: "_Watched | None"
    began_in_cleanup: bool
    has_ended: bool = False
    beneath: list[_Call] = field(default_factory=list)
    """Those that have ended, with no other call or agent between them and this span."""


# Of all recorders, so that two of them record a span once.
_watched: dict[tuple[int, int], _Watched] = {}
_recorded: weakref.WeakKeyDictionary[Parent, deque[_Recorded]] = weakref.WeakKeyDictionary()
# The collector may end a generator, and so a span, while this is held.
_lock = threading.RLock()


class SpanRecorder(SpanProcessor):
    """An OpenTelemetry span processor that records the model and tool calls of running tasks.

    `create_app` adds one to the global provider. Add one yourself to any other provider, or if you
    use `EventSourcedRequestHandler` alone.
    """

    def on_start(self, span: "Span", parent_context: Context | None = None) -> None:
        try:
            _watch(span)
        except Exception:
            logger.exception("A span will not be recorded.")

    def on_end(self, span: "ReadableSpan") -> None:
        try:
            watched = _watched.get(_key(span.context))
            if watched and not watched.has_ended and (turn := watched.turn()):
                watched.has_ended = True
                _end(span, watched, turn)
        except Exception:
            logger.exception("A span was not recorded.")


def _key(context: SpanContext | None) -> tuple[int, int]:
    return (context.trace_id, context.span_id) if context else (0, 0)


def _scope_of(span: "ReadableSpan") -> str:
    return span.instrumentation_scope.name if span.instrumentation_scope else ""


def _watch(span: "Span") -> None:
    if _scope_of(span) in QUIET_SCOPES:
        return
    above, key = _watched.get(_key(span.parent)), _key(span.context)
    # A worker that several turns share has the context of the one that started it.
    turn = above.turn() if above else executing.get(None)
    if turn is None or turn.is_over or key in _watched:
        return
    _watched[key] = _Watched(weakref.ref(turn), above, _is_being_stopped())
    weakref.finalize(span, _watched.pop, key, None)
    prices.loading()


def _end(span: "ReadableSpan", watched: _Watched, turn: Parent) -> None:
    attributes = span.attributes or {}
    kind, passed_up = conventions.kind_of(attributes), []
    if kind is None:
        passed_up = watched.beneath
    elif kind is not Kind.AGENT:
        usage = conventions.usage_in(attributes) if kind is Kind.MODEL else None
        call = _Call(kind, conventions.name_of(kind, attributes, span.name), usage)
        passed_up = [call]
        is_repeat = _repeats_inner(call, watched.beneath)
        if not (is_repeat or (usage and _repeats_another(span, usage, turn))):
            _record(turn, *_event(span, call, watched))
    if watched.above is not None:
        watched.above.beneath += passed_up
    watched.beneath = []


def _repeats_inner(call: _Call, beneath: list[_Call]) -> bool:
    """A framework and the client that it uses may each have a span for one call."""
    inner = [one for one in beneath if one.kind is call.kind]
    if call.kind is Kind.TOOL:
        return any(one.name == call.name for one in inner)
    if call.usage is None:
        return bool(inner)
    # One count is enough: they may differ on whether cached or thinking tokens are included.
    for key in ("inputTokens", "outputTokens"):
        counts = [one.usage[key] for one in inner if one.usage]
        if call.usage[key] and call.usage[key] in (*counts, sum(counts)):
            return True
    return False


def _repeats_another(span: "ReadableSpan", usage: Document, turn: Parent) -> bool:
    """Two libraries' spans for one call need not be nested. They are of one size and one time."""
    scope, began, ended = _scope_of(span), span.start_time or 0, span.end_time or 0
    with _lock:
        recorded = _recorded.setdefault(turn, deque(maxlen=_MOST_AT_ONCE))
        for other in list(recorded):
            overlaps = other.began <= ended and began <= other.ended
            if overlaps and other.size == usage["inputTokens"] and scope not in other.scopes:
                other.scopes.add(scope)
                return True
        recorded.append(_Recorded(usage["inputTokens"], began, ended, {scope}))
        return False


def _event(span: "ReadableSpan", call: _Call, watched: _Watched) -> tuple[Document, Document]:
    """Its payload and its `more`."""
    attributes, outcome = span.attributes or {}, StepOutcome.FINISHED
    payload = conventions.tool_content(attributes) if call.kind is Kind.TOOL else {}
    error = None
    if span.status.status_code is StatusCode.ERROR or "error.type" in attributes:
        raised = [event.attributes or {} for event in span.events if event.name == "exception"]
        error = conventions.error_in(attributes, (raised or [{}])[-1], span.status.description)
    was_stopped = _is_being_stopped() and not watched.began_in_cleanup
    if was_stopped or (error and error["type"] == "CancelledError"):
        outcome = StepOutcome.INTERRUPTED
    elif error:
        outcome, payload["error"] = StepOutcome.FAILED, error
    ms = max(round(((span.end_time or 0) - (span.start_time or 0)) / 1e6), 0)
    more: Document = {"step": call.name, "kind": call.kind, "outcome": outcome, "ms": ms}
    usage = call.usage
    if call.kind is Kind.MODEL and outcome is not StepOutcome.FAILED:
        # Without counts, it is on record as unpriced.
        usage = usage or {"model": call.name, **token_counts(0, 0, 0, 0)}
    return payload, more | ({"usage": usage} if usage else {})


def _is_being_stopped() -> bool:
    """OpenTelemetry takes a cancellation for no error, so the span does not show it."""
    error = sys.exception()
    while isinstance(error, GeneratorExit):
        error = error.__context__
    return isinstance(error, asyncio.CancelledError)


def _record(turn: Parent, payload: Document, more: Document) -> None:
    def post() -> None:
        usage = {"usage": prices.priced(more["usage"])} if "usage" in more else {}
        turn.observed(EventType.STEP_OBSERVED, payload, more | usage)

    if "usage" in more and not prices.loading().done():
        prices.loading().add_done_callback(lambda _: call_on(turn.loop, post))
    else:
        call_on(turn.loop, post)
