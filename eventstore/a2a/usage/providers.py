"""Getting the spans of a process, whether it sets a tracer provider early, late or never.

OpenTelemetry lets a process set its provider once, and that once is the user's. Until they do,
a stand-in makes spans within turns only. It gives way to theirs, also in tracers that it has made.
"""

from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakSet

from opentelemetry import trace

from eventstore.a2a.handler import executing
from eventstore.a2a.usage.spans import QUIET_SCOPES, SpanRecorder

_with_recorder: WeakSet[trace.TracerProvider] = WeakSet()
_IDLE = trace.NoOpTracer()
_FOR_EACH_CHUNK = "a2a.", "eventstore."


def record_global_spans() -> None:
    """It is cheap, and is called again and again, since a provider may be set at any time."""
    provider = trace.get_tracer_provider()
    if type(provider) is trace.ProxyTracerProvider:
        if _own_provider() is not None and provider is not _stand_in():
            # `set_tracer_provider` would use up the once.
            trace._TRACER_PROVIDER = _stand_in()
    elif hasattr(provider, "add_span_processor") and provider not in _with_recorder:
        _with_recorder.add(provider)
        provider.add_span_processor(SpanRecorder())
        _record_within_turns(getattr(provider, "sampler", None))


def _record_within_turns(sampler: Any) -> None:
    """What it would drop there is recorded, and still not exported: a bill cannot be a sample.

    It is changed in place, since each tracer keeps the sampler that it was made with.
    """
    if sampler is None or "should_sample" in vars(sampler):
        return
    from opentelemetry.sdk.trace.sampling import Decision, SamplingResult

    decide = sampler.should_sample

    def should_sample(
        parent_context: Any,
        trace_id: int,
        name: str,
        kind: Any = None,
        attributes: Any = None,
        *more: Any,
        **named: Any,
    ) -> Any:
        result = decide(parent_context, trace_id, name, kind, attributes, *more, **named)
        is_wanted = executing.get(None) is not None and not name.startswith(_FOR_EACH_CHUNK)
        if is_wanted and result.decision is Decision.DROP:
            return SamplingResult(Decision.RECORD_ONLY, attributes, result.trace_state)
        return result

    sampler.should_sample = should_sample


@cache
def _own_provider() -> trace.TracerProvider | None:
    """None without the SDK. It exports nothing."""
    try:
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider, sampling
    except ImportError:
        return None
    _record_within_turns(sampler := sampling.ParentBased(sampling.ALWAYS_ON))
    provider = TracerProvider(sampler, Resource.get_empty(), shutdown_on_exit=False)
    provider.add_span_processor(SpanRecorder())
    return provider


@cache
def _stand_in() -> trace.TracerProvider:
    """No subclass: FastAPI tells by the exact class that no provider is set, and then sets one."""

    def get_tracer(instrumenting_module_name: str, *more: Any, **named: Any) -> trace.Tracer:
        def tracer_of(provider: trace.TracerProvider) -> trace.Tracer:
            return provider.get_tracer(instrumenting_module_name, *more, **named)

        return _Tracer(tracer_of, is_quiet=instrumenting_module_name in QUIET_SCOPES)

    provider = trace.ProxyTracerProvider()
    vars(provider)["get_tracer"] = get_tracer
    return provider


class _Tracer(trace.ProxyTracer):
    def __init__(
        self, tracer_of: Callable[[trace.TracerProvider], trace.Tracer], *, is_quiet: bool
    ) -> None:
        self._tracer_of = tracer_of
        self._real_tracer = None
        own = _own_provider()
        self._own = _IDLE if is_quiet or own is None else tracer_of(own)

    @property
    def _tracer(self) -> trace.Tracer:
        if self._real_tracer is None:
            provider = trace.get_tracer_provider()
            if type(provider) is trace.ProxyTracerProvider:
                return _IDLE if executing.get(None) is None else self._own
            record_global_spans()
            self._real_tracer = self._tracer_of(provider)
        return self._real_tracer
