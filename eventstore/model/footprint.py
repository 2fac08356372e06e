"""How much memory parsed JSON takes. Small rows take six times their text, or more."""

from sys import getsizeof
from typing import Any

from eventstore.model.document import Document

# The allocator rounds each object up.
_PADDING = 12


def footprint(value: Any, enough: int) -> int:
    """In bytes. It stops counting once there are `enough`."""
    total, pending = 0, [value]
    keys: dict[int, str] = {}
    while pending and total < enough:
        item = pending.pop()
        total += getsizeof(item) + _PADDING
        if type(item) is dict:
            pending += item.values()
            for key in item:
                # Rows mostly share their keys.
                if id(key) not in keys:
                    keys[id(key)] = key
                    total += getsizeof(key) + _PADDING
        elif type(item) is list:
            pending += item
    return total


def retained(payload: Document) -> object:
    """Of a chunk that is appended, the task keeps only these."""
    update = payload.get("frame", {}).get("artifactUpdate", {})
    if not update.get("append") or "patch" in payload:
        return payload
    return [update["artifact"].get("parts"), update["artifact"].get("metadata")]
