"""A step's arguments, result and exception as JSON, and back again."""

import dataclasses
import inspect
import typing
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import starmap
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic_core import to_jsonable_python

from eventstore.errors import InvalidInputError, StepFailedError, StepResultError
from eventstore.model.document import (
    Document,
    canonical,
    check_json,
    check_payload,
    from_text,
    present,
    refuse_nesting,
    to_text,
)
from eventstore.model.limits import MAX_DEPTH
from eventstore.model.result_shapes import (
    SCALARS,
    loaded_classes,
    name_of,
    put_together,
    result_classes,
    taken_apart,
)

_ANY: TypeAdapter[Any] = TypeAdapter(Any)


def arguments_json(
    args: tuple[Any, ...], kwargs: dict[str, Any], other: Callable[[Any], Any]
) -> Document:
    """It is the same in every process. `other` converts what pydantic cannot, or raises."""

    def plain(value: Any, depth: int = 0) -> Any:
        if type(value) in SCALARS:
            return value
        if depth >= MAX_DEPTH:
            refuse_nesting()
        if isinstance(value, dict):
            return to_jsonable_python({key: plain(item, depth + 1) for key, item in value.items()})
        if isinstance(value, list | tuple | set | frozenset):
            items = [plain(item, depth + 1) for item in value]
            return items if isinstance(value, list | tuple) else sorted(items, key=canonical)
        if isinstance(value, Iterator):
            raise InvalidInputError("To record an iterator would use it up. Pass a list.")
        if isinstance(
            opened := _ANY.dump_python(value, serialize_as_any=True), dict | list | tuple
        ):
            return plain(opened, depth + 1)
        return to_jsonable_python(opened, bytes_mode="base64", fallback=other)

    return _storable({"arguments": present(args=plain(args), kwargs=plain(kwargs))})


def result_json(name: str, function: Callable[..., Any], result: Any) -> Document:
    """It raises unless a resume would get the same from it. A tuple may become a list."""
    try:
        if not _is_json(result, list):
            with suppress(Exception):
                return _typed(function, result)
            if not _is_json(result, list, tuple):
                return _shaped(result)
        return _storable({"result": result})
    except Exception as error:
        raise StepResultError(
            f"Step {name!r} has run, but its result, of type {type(result).__name__}, cannot be "
            f"stored. {error}"
        ) from None


def result_of(name: str, function: Callable[..., Any], stored: Document) -> Any:
    if "resultType" not in stored:
        return stored["result"]
    try:
        if isinstance(stored["resultType"], dict):
            return put_together(stored["result"], stored["resultType"], result_classes())
        kind = loaded_classes(BaseModel).get(stored["resultType"]) or _declared_result(function)
        return _load(TypeAdapter(kind), stored["result"])
    except Exception as error:
        raise StepResultError(
            f"Step {name!r} has run, but its recorded result no longer fits its type. {error}"
        ) from None


def exception_json(error: Exception) -> Document:
    """What it takes to raise it again, as far as that is JSON."""
    kept: Document = {"class": name_of(type(error))}
    with suppress(InvalidInputError):
        fields = {name: value for name, value in vars(error).items() if _is_json(value, list)}
        args = {"args": error.args} if _is_json(error.args, list, tuple) else {}
        return kept | _storable(args | present(fields=fields))
    return kept


def exception_of(name: str, stored: Document) -> Exception:
    """Of its own class, if this process has that, and it then says the same."""
    kind, message = loaded_classes(Exception).get(stored.get("class", "")), stored["message"]
    for args in (stored.get("args", ()), [message]) if kind else ():
        with suppress(Exception):
            assert kind is not None
            # Its constructor may take other arguments than those that it passes on.
            error = kind.__new__(kind, *args)
            error.args = tuple(args)
            vars(error).update(stored.get("fields", {}))
            if str(error)[: len(message) or None] == message:
                error.add_note(f"Step {name!r} raised this when it ran. It was not run again.")
                return error
    return StepFailedError(name, stored["type"], message)


def _typed(function: Callable[..., Any], result: Any) -> Document:
    model = type(result) if isinstance(result, BaseModel) else None
    adapter = TypeAdapter(model or _declared_result(function))
    dumped = adapter.dump_python(
        result, mode="json", by_alias=True, round_trip=True, warnings="error"
    )
    stored = _storable({"result": dumped, "resultType": name_of(model) if model else ""})
    _check_same(_load(adapter, stored["result"]), result)
    return stored


def _shaped(result: Any) -> Document:
    stored = _storable(dict(zip(("result", "resultType"), taken_apart(result), strict=True)))
    _check_same(put_together(stored["result"], stored["resultType"], result_classes()), result)
    return stored


def _check_same(back: Any, given: Any) -> None:
    if not _is_same(back, given):
        raise InvalidInputError("It does not come back from JSON as it was.")


def _is_same(back: Any, given: Any) -> bool:
    """Equality, but for a model's private attributes, such as a client's id of its request."""
    if isinstance(given, BaseModel):
        return type(back) is type(given) and _is_same(dict(back), dict(given))
    if dataclasses.is_dataclass(given):
        pairs = ((getattr(back, f.name), getattr(given, f.name)) for f in dataclasses.fields(given))
        return type(back) is type(given) and all(starmap(_is_same, pairs))
    if isinstance(given, dict) and isinstance(back, dict):
        return back.keys() == given.keys() and all(_is_same(back[k], given[k]) for k in given)
    if isinstance(given, list | tuple) and type(back) is type(given):
        return len(back) == len(given) and all(map(_is_same, back, given))
    return bool(back == given)


def _is_json(value: Any, *arrays: type, depth: int = 0) -> bool:
    """A subclass, such as an enum, would not come back as itself."""
    if depth > MAX_DEPTH:
        refuse_nesting()
    if type(value) is dict:
        is_keyed_by_text = all(type(key) is str for key in value)
        return is_keyed_by_text and _is_json(list(value.values()), *arrays, depth=depth)
    if type(value) in arrays:
        return all(_is_json(item, *arrays, depth=depth + 1) for item in value)
    return type(value) in SCALARS


def _storable(payload: Document) -> Document:
    """A copy, so that what its owner changes afterwards is not recorded."""
    try:
        copy: Document = from_text(check_payload(to_text(payload)))
    except InvalidInputError:
        raise
    except ValueError as error:
        raise InvalidInputError(f"The content is not JSON: {error}.") from None
    check_json(copy)
    return copy


def _load(adapter: TypeAdapter[Any], stored: Any) -> Any:
    return adapter.validate_json(to_text(stored), by_alias=True, by_name=True)


def _declared_result(function: Callable[..., Any]) -> Any:
    while isinstance(function, partial):
        function = function.func
    function = inspect.unwrap(function if inspect.isroutine(function) else type(function).__call__)
    declared = getattr(function, "__annotations__", {}).get("return", Any)
    if declared is Any:
        raise InvalidInputError("The function has no return type.")

    # Only this annotation has to resolve. Those of the parameters may be for type checkers alone.
    def only_result() -> None: ...

    only_result.__annotations__ = {"return": declared}
    names = getattr(function, "__globals__", {})
    return typing.get_type_hints(only_result, names, include_extras=True)["return"]
