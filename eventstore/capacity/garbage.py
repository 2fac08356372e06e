"""Freeing the large content of requests that have ended.

Reference cycles, the SDK's among them, keep it until the garbage collector runs. That goes by the
number of new objects, and a file of any size is only one.
"""

import gc

from eventstore.capacity.budget import LARGE

COLLECT_BYTES = 64 * 1024 * 1024
_since_collection = 0


def note_content(size: int) -> None:
    """Call it as a request takes in content, so that earlier requests' goes first."""
    global _since_collection
    if size >= LARGE:
        _since_collection += size
        if _since_collection >= COLLECT_BYTES:
            _since_collection = 0
            gc.collect()
