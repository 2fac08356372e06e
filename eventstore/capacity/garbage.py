"""Keeping a server's garbage collections short, and making them come in time for large content."""

import gc
from functools import cache

from eventstore.capacity.budget import LARGE

COLLECT_BYTES = 64 * 1024 * 1024
_since_collection = 0


@cache
def freeze_what_is_loaded() -> None:
    """Once, as a server starts. Else each full collection goes through all its modules, and holds
    up every stream for 100 ms or more.
    """
    gc.freeze()


def note_content(size: int) -> None:
    """Call it as a request takes in content, so that earlier requests' goes first.

    Reference cycles, the SDK's among them, keep that until the collector runs. Left to itself, it
    goes by the number of new objects, and a file of any size is only one.
    """
    global _since_collection
    if size >= LARGE:
        _since_collection += size
        if _since_collection >= COLLECT_BYTES:
            _since_collection = 0
            gc.collect()
