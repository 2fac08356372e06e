"""What a resume gets from a step's record is what the first run had."""

import json
import subprocess
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from enum import StrEnum
from functools import partial
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, SecretStr, TypeAdapter, ValidationError

from eventstore import errors
from eventstore.a2a.payloads import step_error_payload
from eventstore.model.document import canonical, from_text, to_text
from eventstore.model.step_values import arguments_json, exception_of, result_json, result_of

SCALARS = st.none() | st.booleans() | st.integers() | st.text()
JSON = st.recursive(
    SCALARS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


class Colour(StrEnum):
    RED = "red"


class Receipt(BaseModel):
    total: Decimal = Field(alias="Total")
    at: datetime
    extra: Any = None
    card: SecretStr | None = None


@dataclass
class Pair:
    left: int
    right: Colour


class Gift(Receipt):
    note: str = "From Kim"
    hidden: int | None = Field(None, exclude=True)


class Order(BaseModel):
    paid: Receipt


RECEIPT = Receipt(Total="1.10", at=datetime(2027, 1, 1, tzinfo=UTC))
GIFT = Gift(Total=1, at=RECEIPT.at)


def again(result, declared=None):
    def function(unresolved: "Missing"): ...  # noqa: F821

    function.__annotations__ |= {"return": declared} if declared else {}
    stored = from_text(to_text(result_json("x", partial(function), result)))
    return result_of("x", function, stored)


@given(JSON)
def test_json_comes_back_exactly(value):
    assert canonical(again(value)) == canonical(value)


@pytest.mark.parametrize(
    ("result", "declared"),
    [
        (RECEIPT, None),
        ({"raw": b"\xff"}, None),
        ([RECEIPT], None),
        (Order(paid=GIFT), None),
        ([GIFT], list[Receipt]),
        (RECEIPT.model_copy(update={"extra": GIFT}), None),
        (Colour.RED, None),
        ({"at": RECEIPT.at}, dict),
        (RECEIPT.model_copy(update={"extra": RECEIPT.at}), None),
        (Receipt.model_construct(total="unchecked", at=(1, Colour.RED)), None),
        ([RECEIPT], "list[Receipt]"),
        ({1: RECEIPT}, dict[int, Receipt]),
        (Pair(1, Colour.RED), Pair),
        (Colour.RED, Colour),
        ((1, 2), tuple[int, int]),
    ],
)
def test_typed_results_come_back_with_their_types(result, declared):
    assert (type(back := again(result, declared)), back) == (type(result), result)


def test_a_tuple_without_a_type_becomes_a_list():
    assert again({"pair": (1, 2)}) == again({"pair": (1, 2)}, dict) == {"pair": [1, 2]}


@pytest.mark.parametrize(
    ("result", "declared"),
    [
        ({1: 2}, None),
        (Pair(1, Colour.RED), None),
        (GIFT.model_copy(update={"hidden": 1}), None),
        ({"bytes"}, None),
        (float("inf"), None),
        ("\ud800", None),
        (RECEIPT.model_copy(update={"card": SecretStr("4242")}), None),
        (json.loads("[" * 200 + "]" * 200), None),
    ],
)
def test_a_result_that_would_come_back_changed_is_refused(result, declared):
    with pytest.raises(errors.StepResultError, match=r"Step 'x' has run, but .* cannot be stored"):
        again(result, declared)


def test_arguments_are_recorded_alike_in_every_process():
    program = (
        "from eventstore.model.step_values import arguments_json as a; "
        "print(a(({'x', 'y', 'z', 'w'},), {}, None)['arguments'])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == "{'args': [['w', 'x', 'y', 'z']]}\n"
    assert "From Kim" in to_text(arguments_json((Order(paid=GIFT),), {}, None))
    secret = RECEIPT.model_copy(update={"card": SecretStr("4242")})
    assert "4242" not in to_text(
        arguments_json((secret, b"\xff"), {"pair": Pair(1, Colour.RED)}, None)
    )


def invalid():
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(int).validate_python("x")
    return raised.value


@pytest.mark.parametrize(
    "error",
    [
        ValueError(),
        KeyError("k"),
        TimeoutError("slow"),
        OSError(28, "No space left"),
        RuntimeError(object),
        json.JSONDecodeError("bad", "{", 1),
        errors.TaskFinishedError("t", "canceled", 3),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_exception_comes_back_as_its_class_and_says_the_same(error):
    raised = exception_of("x", from_text(to_text(step_error_payload(error)))["error"])
    assert (type(raised), str(raised), vars(error)) == (
        type(error),
        str(error),
        {key: value for key, value in vars(raised).items() if key != "__notes__"},
    )


def test_one_that_cannot_be_made_again_is_named():
    raised = exception_of("x", step_error_payload(invalid())["error"])
    assert (type(raised), raised.error_type) == (errors.StepFailedError, "ValidationError")
    assert "valid integer" in str(raised)
