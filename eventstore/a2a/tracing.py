"""OpenTelemetry spans. Without an SDK and its provider, they do nothing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from a2a.server.context import ServerCallContext
from opentelemetry import propagate, trace

tracer = trace.get_tracer("a2a-eventstore")


@contextmanager
def request_span(method: str, context: ServerCallContext) -> Iterator[trace.Span]:
    """It is not made current: a stream's code runs in whichever task asks for the next frame."""
    # The web framework's instrumentation, or the SDK's plugin, may have begun the server's span.
    is_nested = current_trace_id() is not None
    span = tracer.start_span(
        f"eventstore.{method}",
        None if is_nested else propagate.extract(headers_of(context)),
        trace.SpanKind.INTERNAL if is_nested else trace.SpanKind.SERVER,
    )
    try:
        yield span
    except Exception as error:
        span.set_status(trace.StatusCode.ERROR, type(error).__name__)
        raise
    finally:
        span.end()


def current_trace_id() -> str | None:
    current = trace.get_current_span().get_span_context()
    return trace.format_trace_id(current.trace_id) if current.is_valid else None


def headers_of(context: ServerCallContext) -> Mapping[str, str]:
    if call := context.state.get("grpc_context"):
        return dict(tuple(pair) for pair in call.invocation_metadata() or ())
    headers: Mapping[str, str] = context.state.get("headers") or {}
    return headers
