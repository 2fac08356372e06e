"""Large JSON, read and written in many short calls into C, between which other threads can run."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

_STEP_VALUES = 20_000
_SLICE_ITEMS = 500
_CONTAINERS = (dict, list)


def parse_in_steps(text: str | bytes) -> Any:
    """The hooks change nothing. Each call of one is a chance to switch threads."""
    try:
        return json.loads(
            text,
            object_hook=lambda found: found,
            parse_int=lambda digits: int(digits),
            parse_float=lambda digits: float(digits),
            parse_constant=_refuse_constant,
        )
    except RecursionError:
        raise ValueError("recursion limit exceeded") from None


def encode_in_steps(value: Any, encoder: json.JSONEncoder) -> Iterator[str]:
    """Pieces that join to `encoder.encode(value)`. The encoder must put no spaces in."""
    if type(value) not in _CONTAINERS or _is_one_step(value):
        yield encoder.encode(value)
        return
    is_object = isinstance(value, dict)
    items = iter(sorted(value) if is_object and encoder.sort_keys else value)
    separator = "{" if is_object else "["
    while some := list(islice(items, _SLICE_ITEMS)):
        group = {key: value[key] for key in some} if is_object else some
        if _is_one_step(group):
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


def _is_one_step(value: Any) -> bool:
    level, count = [value], 0
    while level and (count := count + sum(map(len, level))) <= _STEP_VALUES:
        level = [
            item
            for holder in level
            for item in (holder.values() if type(holder) is dict else holder)
            if type(item) in _CONTAINERS
        ]
    return not level


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number that JSON has")
