"""Large JSON, read and written in many short calls into C, between which other threads can run."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NoReturn

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

_STEP_VALUES = 20_000
_SLICE_ITEMS = 500
# The event loop waits for a whole step after each of its system calls, and a search makes many.
_STEP_CHARACTERS = 32 * 1024
_CONTAINERS = (dict, list)
_SPACE = re.compile(r"[ \t\r\n]+")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number that JSON has")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def parse_in_steps(sent: str | bytes) -> Any:
    text = sent if isinstance(sent, str) else sent.decode()
    try:
        value, end = _value(text, _after_space(text, 0))
    except RecursionError:
        raise ValueError("recursion limit exceeded") from None
    if (end := _after_space(text, end)) < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def _value(text: str, at: int) -> tuple[Any, int]:
    """With the place where it ends."""
    if not text.startswith(("[", "{"), at):
        return _DECODER.raw_decode(text, at)
    for width in (_STEP_CHARACTERS // 64, _STEP_CHARACTERS // 8, _STEP_CHARACTERS):
        with suppress(ValueError):
            value, length = _DECODER.raw_decode(text[at : at + width])
            return value, at + length
    return _long_container(text, at)


def _long_container(text: str, at: int) -> tuple[Any, int]:
    """Many items at a time where a guess at their end turns out right, and else one by one."""
    opener, closer = "[]" if text[at] == "[" else "{}"
    found: Any = [] if opener == "[" else {}
    add = found.extend if opener == "[" else found.update
    at = next_guess = _after_space(text, at + 1)
    if text.startswith(closer, at):
        return found, at + 1
    comma = None
    while True:
        some = None
        if comma is not None and at >= next_guess:
            some = _some_items(text, comma, at, opener, closer)
            next_guess = at if some else at + _STEP_CHARACTERS
        items, end = some or _one_item(text, at, is_member=opener == "{")
        add(items)
        if text.startswith(closer, comma := _after_space(text, end)):
            return found, comma + 1
        if not text.startswith(",", comma):
            raise json.JSONDecodeError("Expecting ',' delimiter", text, comma)
        at = _after_space(text, comma + 1)


def _some_items(text: str, comma: int, at: int, opener: str, closer: str) -> tuple[Any, int] | None:
    """A later item probably begins as this one does. Only a cut between two items parses."""
    for likeness in (8, 1, 0):
        cut = text.rfind(text[comma : at + likeness], at, at + _STEP_CHARACTERS)
        with suppress(ValueError):
            items, length = _DECODER.raw_decode(opener + text[at : max(cut, at)] + closer)
            if items:
                return items, at + length - 2
    return None


def _one_item(text: str, at: int, *, is_member: bool) -> tuple[Any, int]:
    if is_member and not text.startswith('"', at):
        raise json.JSONDecodeError("Expecting property name enclosed in double quotes", text, at)
    first, end = _value(text, at)
    if not is_member:
        return [first], end
    if not text.startswith(":", end := _after_space(text, end)):
        raise json.JSONDecodeError("Expecting ':' delimiter", text, end)
    value, end = _value(text, _after_space(text, end + 1))
    return {first: value}, end


def _after_space(text: str, at: int) -> int:
    return found.end() if (found := _SPACE.match(text, at)) else at


def encode_in_steps(value: Any, encoder: json.JSONEncoder) -> Iterator[str]:
    """Pieces that join to `encoder.encode(value)`. The encoder must put no spaces in."""
    if is_one_step(value):
        yield encoder.encode(value)
        return
    is_object = isinstance(value, dict)
    items = iter(sorted(value) if is_object and encoder.sort_keys else value)
    separator = "{" if is_object else "["
    while some := list(islice(items, _SLICE_ITEMS)):
        group = {key: value[key] for key in some} if is_object else some
        if is_one_step(group):
            yield separator + encoder.encode(group)[1:-1]
            separator = ","
            continue
        for item in some:
            yield f"{separator}{encoder.encode(item)}:" if is_object else separator
            yield from encode_in_steps(value[item] if is_object else item, encoder)
            separator = ","
    yield "}" if is_object else "]"


def dump_in_steps(model: BaseModel) -> dict[str, Any]:
    """The fields that were set, as `model_dump` gives them. Their JSON is not copied."""
    fields, given = type(model).model_fields, model.model_fields_set
    dumped = {fields[k].alias or k: _dump(value) for k, value in vars(model).items() if k in given}
    return dumped | (model.model_extra or {})


def _dump(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return dump_in_steps(value)
    if isinstance(value, list) and value and isinstance(value[0], BaseModel):
        return list(map(dump_in_steps, value))
    is_json = value is None or type(value) in (dict, list, str, int, float, bool)
    return value if is_json else to_jsonable_python(value)


def is_one_step(value: Any) -> bool:
    level, count = [value] if type(value) in _CONTAINERS else [], 0
    while level and (count := count + sum(map(len, level))) <= _STEP_VALUES:
        level = [
            item
            for holder in level
            for item in (holder.values() if type(holder) is dict else holder)
            if type(item) in _CONTAINERS
        ]
    return not level
