"""Page cursors. One holds a position, not a row, so it outlives a change to its row."""

import base64
from dataclasses import dataclass
from datetime import datetime

from eventstore.errors import InvalidInputError
from eventstore.model.document import from_text, to_text
from eventstore.model.limits import check_name
from eventstore.model.times import from_micros, to_micros


@dataclass(frozen=True)
class Position:
    time: datetime | None
    id: str
    owner_key: str = ""

    def cursor(self, list_name: str) -> str:
        micros = None if self.time is None else to_micros(self.time)
        text = to_text([list_name, micros, self.id, self.owner_key])
        return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def cursor_parameters(list_name: str, cursor: str | None) -> dict[str, object]:
    """The `before`, `id` and `key` of a list's query."""
    if not cursor:
        return {"before": None, "id": None, "key": None}
    try:
        _, micros, row_id, key = from_text(base64.urlsafe_b64decode(cursor + "=="))
        time = None if micros is None else from_micros(micros)
        position = Position(time, check_name("id", row_id), bytes.fromhex(key).hex())
        if position.cursor(list_name) == cursor:
            return {"before": position.time, "id": position.id, "key": position.owner_key}
    except (ValueError, TypeError, OverflowError):
        pass
    raise InvalidInputError(
        f"The page cursor {cursor[:40]!r} is garbled or comes from another list. "
        "Pass it exactly as the last page gave it, or start again without one."
    )


def is_cursor_of(list_name: str, cursor: str | None) -> bool:
    try:
        return cursor_parameters(list_name, cursor)["id"] is not None
    except InvalidInputError:
        return False
