"""The A2A 1.0 types that the store keeps.

Fields that protobuf's JSON leaves out when empty have defaults here, so that whatever the SDK
saved can be read. Unknown fields are kept.
"""

import base64
import binascii
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    StrictBool,
    StrictStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, check_json
from eventstore.model.json_steps import dump_in_steps, is_one_step
from eventstore.model.lifecycle import TaskState
from eventstore.model.times import format_timestamp, split_timestamp

_SLICE = 1024 * 1024


class Role(StrEnum):
    UNSPECIFIED = "ROLE_UNSPECIFIED"
    USER = "ROLE_USER"
    AGENT = "ROLE_AGENT"


class _ProtocolType(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="allow",
        frozen=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_unset(cls, value: Any) -> Any:
        if not isinstance(value, dict) or None not in value.values():
            return value
        # `data: null` is content in its own right, unless the part has other content.
        is_null_data = all(value.get(kind) is None for kind in ("text", "raw", "url"))
        known = {name for field in cls.model_fields for name in (field, to_camel(field))}
        unsettable = known - {"data"} if is_null_data else known
        return {k: v for k, v in value.items() if v is not None or k not in unsettable}

    def to_json(self) -> Document:
        """The A2A JSON form, with just the fields that were given."""
        return self.model_dump(exclude_unset=True)


class Part(_ProtocolType):
    text: StrictStr | None = None
    raw: StrictStr | None = None
    """Base64. Bytes are accepted, and encoded."""
    url: StrictStr | None = None
    data: Any = None
    metadata: Document | None = None
    filename: StrictStr = ""
    media_type: StrictStr = ""

    @field_validator("raw", mode="before")
    @classmethod
    def _base64(cls, value: Any) -> Any:
        if isinstance(value, bytes):
            return base64.b64encode(value).decode()
        if isinstance(value, str):
            decode_raw(value)
        return value

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = self.model_fields_set & {"text", "raw", "url", "data"}
        if len(kinds) > 1:
            raise ValueError(f"a part has one kind of content, not {' and '.join(sorted(kinds))}")
        return self


class Message(_ProtocolType):
    message_id: StrictStr = ""
    context_id: StrictStr = ""
    task_id: StrictStr = ""
    role: Role = Role.UNSPECIFIED
    parts: list[Part] = []
    metadata: Document | None = None
    extensions: list[StrictStr] = []
    reference_task_ids: list[StrictStr] = []


class Artifact(_ProtocolType):
    artifact_id: StrictStr = ""
    name: StrictStr = ""
    description: StrictStr = ""
    parts: list[Part] = []
    metadata: Document | None = None
    extensions: list[StrictStr] = []


class TaskStatus(_ProtocolType):
    state: TaskState = TaskState.UNSPECIFIED
    message: Message | None = None
    timestamp: StrictStr | None = None
    """RFC 3339 text, which keeps nanoseconds. A `datetime` is accepted, and formatted."""

    @field_validator("timestamp", mode="before")
    @classmethod
    def _rfc_3339(cls, value: Any) -> Any:
        if isinstance(value, datetime):
            return format_timestamp(value)
        if isinstance(value, str):
            split_timestamp(value)
        return value


class Task(_ProtocolType):
    id: StrictStr
    context_id: StrictStr = ""
    status: TaskStatus = TaskStatus()
    artifacts: list[Artifact] = []
    history: list[Message] = []
    metadata: Document | None = None


class TaskStatusUpdateEvent(_ProtocolType):
    task_id: StrictStr
    context_id: StrictStr = ""
    status: TaskStatus
    metadata: Document | None = None


class TaskArtifactUpdateEvent(_ProtocolType):
    task_id: StrictStr
    context_id: StrictStr = ""
    artifact: Artifact
    append: StrictBool = False
    last_chunk: StrictBool = False
    metadata: Document | None = None


Frame = Task | Message | TaskStatusUpdateEvent | TaskArtifactUpdateEvent

_FRAME_TYPES: dict[str, type[Frame]] = {
    "task": Task,
    "message": Message,
    "statusUpdate": TaskStatusUpdateEvent,
    "artifactUpdate": TaskArtifactUpdateEvent,
}


def decode_raw(text: str) -> bytes:
    """Base64 as protobuf reads it: either alphabet, padded or not."""
    return _decode(text) if len(text) <= _SLICE else b"".join(decode_slices(slices_of(text)))


def slices_of(text: str) -> Iterator[str]:
    return (text[at : at + _SLICE] for at in range(0, len(text), _SLICE))


def decode_slices(slices: Iterable[str]) -> Iterator[bytes]:
    """`decode_raw` for a text that is cut anywhere. The last piece is its last group's."""
    rest = ""
    for more in slices:
        text = rest + more
        cut = max(len(text.rstrip("=")) - 1, 0) // 4 * 4
        rest = text[cut:]
        if text[:cut].endswith("=") or len(rest) > _SLICE:
            raise ValueError("not base64: it goes on after its padding")
        yield _decode(text[:cut])
    yield _decode(rest)


def _decode(text: str) -> bytes:
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
    except binascii.Error as error:
        raise ValueError(f"not base64: {error}") from None


def joined_text(parts: list[Part], separator: str = "") -> str:
    return separator.join(part.text for part in parts if part.text is not None)


def frame_document(frame: Frame | Mapping[str, Any]) -> Document:
    """Validate a frame that is to be written, and give it as the JSON of a `StreamResponse`."""
    kind, model = _parse(frame)
    if isinstance(model, Task | TaskStatusUpdateEvent):
        if model.status.state is TaskState.UNSPECIFIED:
            raise InvalidInputError(f"Invalid {kind}: status.state is missing.")
    elif isinstance(model, Message):
        if not model.message_id or model.role is Role.UNSPECIFIED:
            raise InvalidInputError("Invalid message: it needs a messageId and a role.")
    elif not model.artifact.artifact_id:
        raise InvalidInputError("Invalid artifactUpdate: artifact.artifactId is missing.")
    try:
        document = model.to_json() if is_one_step(frame) else dump_in_steps(model)
    except ValueError as error:
        raise InvalidInputError(f"Invalid {kind}: it cannot be written as JSON: {error}") from None
    check_json(document)
    return {kind: document}


def _parse(frame: Frame | Mapping[str, Any]) -> tuple[str, Frame]:
    for kind, frame_type in _FRAME_TYPES.items():
        if isinstance(frame, frame_type):
            return kind, frame
    given = (
        {to_camel(str(key)): value for key, value in frame.items() if value is not None}
        if isinstance(frame, Mapping)
        else {}
    )
    if len(given) != 1 or not given.keys() <= _FRAME_TYPES.keys():
        raise InvalidInputError(
            f"A frame is an object with exactly one of {', '.join(_FRAME_TYPES)}; "
            f"this is a {type(frame).__name__} with {', '.join(list(given)[:6]) or 'none'}."
        )
    [(kind, body)] = given.items()
    try:
        return kind, _FRAME_TYPES[kind].model_validate(body)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        place = ".".join(str(step) for step in problem["loc"]) or "the frame"
        cause = problem["msg"].removeprefix("Value error, ")
        raise InvalidInputError(f"Invalid {kind}: {place}: {cause}") from None
