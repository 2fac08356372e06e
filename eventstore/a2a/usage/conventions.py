"""What a span says in OpenTelemetry's conventions for generative AI, today's and earlier ones."""

from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from typing import Any

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, check_json, from_text, present, to_text
from eventstore.model.limits import MAX_ID_LENGTH
from eventstore.model.usage import count_of, token_counts

Attributes = Mapping[str, Any]

MAX_CHARACTERS = 16_000
"""Of a tool's arguments, of its result, and of an error's message."""

_OPERATION = "gen_ai.operation.name"
_MODEL_OPERATIONS = "chat", "generate_content", "text_completion", "completion", "embeddings"
_MODEL = "gen_ai.response.model", "gen_ai.request.model"
_PROVIDER = "gen_ai.provider.name", "gen_ai.system"
_TOOL = "gen_ai.tool.name"
# ADK's span for the joint answer of several tools, each of which has had its own.
_MERGED_TOOLS = "(merged tools)"
# Under `gen_ai.usage.`, in the order of the arguments of `token_counts`.
_COUNTS = (
    ("input_tokens", "prompt_tokens"),
    ("output_tokens", "completion_tokens"),
    ("cache_read.input_tokens", "cache_read_input_tokens", "details.cache_read_tokens"),
    (
        "cache_write.input_tokens",
        "cache_creation.input_tokens",
        "cache_creation_input_tokens",
        "details.cache_write_tokens",
    ),
)
_CONTENT = {
    "arguments": (
        "gen_ai.tool.call.arguments",
        "gcp.vertex.agent.tool_call_args",
        "tool_arguments",
    ),
    "result": ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "tool_response"),
}


class Kind(StrEnum):
    MODEL = "model"
    TOOL = "tool"
    AGENT = "agent"
    """Or a workflow. Any tokens on its span are those of the calls beneath it."""


def kind_of(attributes: Attributes) -> Kind | None:
    operation = attributes.get(_OPERATION)
    if operation in _MODEL_OPERATIONS:
        return Kind.MODEL
    if operation == "execute_tool" or (not operation and _TOOL in attributes):
        return Kind.AGENT if attributes.get(_TOOL) == _MERGED_TOOLS else Kind.TOOL
    if operation:
        return Kind.AGENT
    return Kind.MODEL if _first(attributes, _MODEL) else None


def name_of(kind: Kind, attributes: Attributes, span_name: str) -> str:
    return _name(_first(attributes, _MODEL if kind is Kind.MODEL else (_TOOL,)) or span_name)


def usage_in(attributes: Attributes) -> Document | None:
    """None if the span has no counts, which is not to say that the call was free."""
    counts = [
        count_of(_first(attributes, tuple(f"gen_ai.usage.{name}" for name in names)))
        for names in _COUNTS
    ]
    if not any(counts):
        return None
    model, provider = (_name(_first(attributes, keys) or "") for keys in (_MODEL, _PROVIDER))
    return {**present(model=model, provider=provider), **token_counts(*counts)}


def tool_content(attributes: Attributes) -> Document:
    """ADK puts an empty object where it has been told to capture nothing."""
    found = {name: _first(attributes, keys) for name, keys in _CONTENT.items()}
    return {name: _value(given) for name, given in found.items() if given not in (None, "{}")}


def error_in(attributes: Attributes, exception: Attributes, description: str | None) -> Document:
    """`exception` has the attributes of the span's last event of that name."""
    kind = exception.get("exception.type") or attributes.get("error.type") or "Error"
    message = exception.get("exception.message") or description or ""
    return {"type": _name(kind).rpartition(".")[2], "message": _text(message)}


def _first(attributes: Attributes, keys: tuple[str, ...]) -> Any:
    return next((attributes[key] for key in keys if attributes.get(key) not in (None, "")), None)


def _name(given: object) -> str:
    return _text(given).replace("\0", "")[:MAX_ID_LENGTH]


def _text(given: object) -> str:
    text = str(given)
    cut = text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…"
    return cut.encode(errors="backslashreplace").decode()


def _value(given: object) -> Any:
    """JSON where it is, and is small enough. Otherwise text."""
    if not isinstance(given, str):
        with suppress(TypeError, ValueError):
            given = to_text(given)
    text = _text(given)
    with suppress(ValueError, InvalidInputError):
        check_json(value := from_text(text), depth=1)
        return value
    return text
