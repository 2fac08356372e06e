"""A result whose declared type does not bring it back, as JSON and the classes in it.

A model's client gives such results: it puts the caller's own class into a field of any type.
"""

import base64
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any, TypeVar
from uuid import UUID

from pydantic import BaseModel, TypeAdapter

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, present, to_text

T = TypeVar("T")

SCALARS = str, int, float, bool, type(None)
_LEAVES = Enum, date, time, timedelta, Decimal, UUID


def taken_apart(value: Any) -> tuple[Any, Document]:
    """Its JSON, and its shape: the `class` of each value that is not JSON, by key or index."""
    kind = type(value)
    if kind in SCALARS:
        return value, {}
    if kind is bytes:
        return base64.b64encode(value).decode(), {"class": name_of(bytes)}
    if isinstance(value, _LEAVES):
        return TypeAdapter(kind).dump_python(value, mode="json"), {"class": name_of(kind)}
    if isinstance(value, BaseModel):
        items = dict(value)
        for name, field in kind.model_fields.items():
            if field.exclude and items.pop(name, field.default) != field.default:
                raise InvalidInputError(
                    f"{kind.__name__}.{name} is excluded from JSON, and may be a secret. Return "
                    "that value itself, or the model without it."
                )
    elif kind is dict and all(type(key) is str for key in value):
        items = value
    elif kind in (list, tuple):
        items = {str(index): item for index, item in enumerate(value)}
    else:
        raise InvalidInputError(
            f"It has a {kind.__name__}. Return JSON or pydantic models, or give the function a "
            "return type that pydantic can read."
        )
    parts = {key: taken_apart(item) for key, item in items.items()}
    plain = {key: part for key, (part, _) in parts.items()}
    shape = {"class": kind not in (dict, list) and name_of(kind)}
    inner = {key: its_shape for key, (_, its_shape) in parts.items() if its_shape}
    return [*plain.values()] if kind in (list, tuple) else plain, present(**shape, of=inner)


def put_together(plain: Any, shape: Document, classes: dict[str, type]) -> Any:
    """A model is not validated, since it may not have been when it was made."""
    inner = shape.get("of", {})
    if isinstance(plain, dict):
        plain = {k: put_together(item, inner.get(k, {}), classes) for k, item in plain.items()}
    elif isinstance(plain, list):
        plain = [put_together(item, inner.get(str(n), {}), classes) for n, item in enumerate(plain)]
    if "class" not in shape:
        return plain
    if shape["class"] == name_of(bytes):
        return base64.b64decode(plain)
    if (kind := classes.get(shape["class"])) is None:
        raise InvalidInputError(f"The class {shape['class']} is not loaded.")
    if issubclass(kind, BaseModel):
        return kind.model_construct(**plain)
    return tuple(plain) if kind is tuple else TypeAdapter(kind).validate_json(to_text(plain))


def result_classes() -> dict[str, type]:
    return {name_of(tuple): tuple, **loaded_classes(BaseModel, *_LEAVES)}


def name_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def loaded_classes(*bases: type[T]) -> dict[str, type[T]]:
    """By name, the latest of each. The record never causes an import."""
    classes = list(bases)
    for kind in classes:
        classes += type.__subclasses__(kind)
    return {name_of(kind): kind for kind in classes}
