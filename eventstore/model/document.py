"""JSON documents, written and read without changing a value.

Large ones go in steps: one long call into C would hold up the event loop, even from a thread.
"""

import codecs
import json
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

import pydantic_core

from eventstore.errors import InvalidInputError
from eventstore.model.json_steps import encode_in_steps, parse_in_steps
from eventstore.model.limits import MAX_DEPTH, MAX_PAYLOAD_BYTES

Document = dict[str, Any]

_TEXT = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))
_ONE_STEP_BYTES = 1024 * 1024

to_bytes = pydantic_core.to_json
"""Several times faster than `to_text`, for checked values: it lets NaN and more through."""


def to_text(value: Any) -> str:
    return "".join(text_pieces(value))


def text_pieces(value: Any) -> Iterator[str]:
    """`to_text`, in pieces that never split a string."""
    return encode_in_steps(value, _TEXT)


def canonical(value: Any) -> str:
    return "".join(encode_in_steps(value, _CANONICAL))


def from_text(text: str | bytes) -> Any:
    if len(text) > _ONE_STEP_BYTES:
        return parse_in_steps(text)
    return pydantic_core.from_json(text, cache_strings="keys")


def parse_sent(sent: bytes) -> Any:
    """An HTTP body."""
    sent = sent.removeprefix(codecs.BOM_UTF8)
    try:
        if len(sent) > _ONE_STEP_BYTES:
            return parse_in_steps(sent)
        return pydantic_core.from_json(sent, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        # pydantic has one type for all that is wrong. A test holds it to these words.
        if "recursion limit" in str(error):
            refuse_nesting()
        raise InvalidInputError(f"The body is not JSON in UTF-8: {error}.") from None


def check_payload(text: str) -> str:
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        raise InvalidInputError(
            f"The content has a lone surrogate ({text[error.start]!r}), which is not Unicode text."
        ) from None
    if size > MAX_PAYLOAD_BYTES:
        raise InvalidInputError(
            f"The event is {size:,} bytes as JSON; the limit is {MAX_PAYLOAD_BYTES:,}."
        )
    return text


def same(a: Any, b: Any) -> bool:
    """Equality as JSON has it: Python alone takes 1, 1.0 and true for one value."""
    return a is b or (a == b and (isinstance(a, str) or canonical(a) == canonical(b)))


def check_json(value: Any, depth: int = 0) -> None:
    """Refuse what JSON would change or an A2A client could not read back."""
    if value is None or isinstance(value, str):
        return
    if isinstance(value, int | float):
        if not abs(value) <= sys.float_info.max:
            refuse_number()
    elif depth >= MAX_DEPTH:
        refuse_nesting()
    elif isinstance(value, list):
        for item in value:
            check_json(item, depth + 1)
    elif isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(key, str):
                raise InvalidInputError(f"The key {key!r} is not text, as JSON keys must be.")
            check_json(item, depth + 1)
    else:
        raise InvalidInputError(f"A value of type {type(value).__name__} is not JSON.")


def refuse_number() -> NoReturn:
    raise InvalidInputError("The content has NaN, infinity or a number beyond 1.8e308.")


def refuse_nesting() -> NoReturn:
    raise InvalidInputError(f"The content is nested more than {MAX_DEPTH} levels deep.")


def present(**fields: Any) -> Document:
    return {key: value for key, value in fields.items() if value}
