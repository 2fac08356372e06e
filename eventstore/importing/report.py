"""What an import did, assumed and skipped."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from eventstore.errors import InvalidInputError

_EXAMPLES = 20
_CONTEXTS = 1000


class Loss(Enum):
    """A way for what looks like A2A traffic to be left out: its name, and what to do about it."""

    PYTHON = (
        "frame printed as Python's repr",
        "Print JSON instead: json.dumps(value) for a dict, or "
        "value.model_dump_json(by_alias=True, exclude_none=True) for a pydantic model.",
    )
    PROTOBUF = (
        "frame printed as protobuf text",
        "Print JSON instead: google.protobuf.json_format.MessageToJson(value).",
    )
    OTHER_NOTATION = (
        "frame that is not printed as JSON",
        "Print JSON instead, such as with JSON.stringify(value).",
    )
    ESCAPED = (
        "frame in escaped JSON",
        "Log it as it is, or as a string in a record that is JSON itself.",
    )
    FRAGMENT = ("cut or damaged frame", "Record each frame whole, and without colours.")
    SSE_FIELD = (
        "frame on a line that SSE ignores",
        "Begin the line with data:, and not with event:, id:, retry: or a colon.",
    )
    MISFIT = (
        "object with A2A's keys that fits no frame",
        "Record the whole task, update, message or request, with its ids.",
    )
    QUOTED = ("frame quoted in a chat with a model", "Record the A2A call itself.")
    TOO_DEEP = ("value that is nested too deeply to search", "Log frames nearer to the top.")
    NO_BODY = ("answer that was recorded without a body", "Record the responses' content too.")
    UNDECODABLE = (
        "body that cannot be decoded",
        "Only JSON and SSE are read, plain or gzipped. With vcrpy, record with "
        "decode_compressed_response=True.",
    )
    ERROR = ("error frame", "An error is not stored, and changes no task.")
    UNANSWERED = ("request that no answer ties to a task", "Record its answer in the same file.")
    IDLE_CANCEL = (
        "cancel request that canceled no task",
        "Only one request's reason is kept, if it was not refused and the file shows the task "
        "as canceled.",
    )
    LATE = ("frame that came after its task's end", "It is on record as a refused write.")
    MISSED = (
        "nested frame that an earlier import went past",
        "To have the whole task, import the file for another owner.",
    )
    LATE_CAUSE = (
        "cancel request for a task that is here as canceled without it",
        "An ending is never changed. Add the reason with `eventstore note`.",
    )
    REDACTED_TASK = ("redacted or hidden task", "An import does not bring it back.")
    REDACTED_MESSAGE = ("message in a redacted context", "An import does not bring it back.")


@dataclass
class Omission:
    """The warning for one kind of loss."""

    what: str
    advice: str
    count: int = 0
    places: list[str] = field(default_factory=list)
    """The first few."""

    def __str__(self) -> str:
        more = f" and {rest:,} more" if (rest := self.count - len(self.places)) else ""
        return f"{self.what} ({self.count:,}), at {'; '.join(self.places)}{more}. {self.advice}"


@dataclass
class Report:
    file: str
    skip_invalid: bool = False
    events: int = 0
    already_here: int = 0
    refused: int = 0
    tasks: int = 0
    context_count: int = 0
    contexts: list[str] = field(default_factory=list)
    """The first of them."""
    assumed: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    invalid: list[str] = field(default_factory=list)
    """The first few of the frames that were skipped as invalid."""
    warnings: list[Omission] = field(default_factory=list)

    @property
    def warning_count(self) -> int:
        return sum(omission.count for omission in self.warnings)

    def count_context(self, context_id: str) -> None:
        self.context_count += 1
        if len(self.contexts) < _CONTEXTS:
            self.contexts.append(context_id)

    def warn(self, loss: Loss, place: str) -> None:
        what, advice = loss.value
        omission = next((known for known in self.warnings if known.what == what), None)
        if omission is None:
            self.warnings.append(omission := Omission(what, advice))
        omission.count += 1
        omission.places += [place][: _EXAMPLES - len(omission.places)]
        if loss is Loss.LATE:
            self.refused += 1
        else:
            self.skipped[what] += 1

    def reject(self, place: str, cause: object) -> None:
        message = f"{self.file}, {place}: {str(cause).rstrip('.')}."
        if not self.skip_invalid:
            raise InvalidInputError(
                f"{message} Nothing of this file was stored; --skip-invalid imports the rest."
            )
        self.skipped["invalid frame"] += 1
        self.invalid += [message][: _EXAMPLES - len(self.invalid)]
