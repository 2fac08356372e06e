"""A history's index, in plain text, for a person to read."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from eventstore.ledger import history
from eventstore.log.read_ledger import Entry
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import from_text
from eventstore.model.drafts import messages_in
from eventstore.model.events import EventType
from eventstore.model.formatting import count, parts_text, safe, when
from eventstore.model.lifecycle import state_label
from eventstore.model.protocol import Message

_QUOTED_CHARACTERS = 160
_LARGEST_QUOTED = 256 * 1024


def heading(whose: str, contexts: int, log_size: int, at: datetime, public_key: str) -> str:
    return (
        f"The whole history of {_one_line(whose)}\n\n"
        f"It has {count(contexts, 'context')}, as of {when(at)}, when the log had "
        f"{count(log_size, 'event')}.\nEach is in its own file, as JSON. Times are UTC.\n\n"
        "To check that nothing was left out or changed:\n\n"
        "    eventstore verify --bundle THIS_FOLDER --public-key KEY\n\n"
        f"Use a key that reached you by another way than this folder, whose {history.STATEMENT} "
        f"is signed by\n{public_key}\n"
    )


@dataclass
class _Line:
    began: datetime
    is_imported: bool
    state: str = "no task"
    said: str = ""
    is_redacted: bool = False


class ContextEntry:
    """One context's paragraph, with a line for each task and one for what has no task."""

    def __init__(self) -> None:
        self._lines: dict[str | None, _Line] = {}
        self.payloads = 0

    def add(self, entry: Entry) -> None:
        event = entry.envelope
        self.payloads += entry.body is not None
        first = _Line(event.recorded_at, event.actor_kind == "import")
        line = self._lines.setdefault(event.task_id, first)
        line.is_redacted |= event.type == EventType.REDACTION
        if event.state:
            line.state = state_label(event.state)
        if entry.body and not line.said and len(entry.body) <= _LARGEST_QUOTED:
            line.said = _first_words(entry.body) if event.type != EventType.ARTIFACT else ""

    def text(self, context_id: str, owner: str, file: str) -> str:
        whose = f", of owner {_one_line(owner)}" if owner else ""
        rows = [f"\nContext {_one_line(context_id)}{whose}\n  in {file}\n"]
        for task_id, line in self._lines.items():
            marks = [line.state] * (task_id is not None)
            marks += ["imported then"] * line.is_imported + ["redacted"] * line.is_redacted
            name = "Outside any task" if task_id is None else f"Task {_one_line(task_id)}"
            rows.append(f"  {when(line.began)}  {', '.join([name, *marks])}\n")
            if line.said:
                rows.append(f"      “{line.said}”\n")
        return "".join(rows)


def _first_words(body: str) -> str:
    with suppress(*SHAPE_ERRORS):
        for message in messages_in(from_text(body)):
            said = _one_line(parts_text(Message.model_validate(message).parts, " · ")[:1000])
            return said if len(said) <= _QUOTED_CHARACTERS else said[: _QUOTED_CHARACTERS - 1] + "…"
    return ""


def _one_line(text: str) -> str:
    return safe(text).replace("\n", " ").replace("\t", " ")
