"""Storing an artifact's chunks as one update with all their parts, and spreading them out again."""

from datetime import datetime, timedelta

from eventstore.model.document import Document, same

MERGED_OVER = "mergedOverMs"
"""In `more`: the time from a merged event's first chunk to its last."""


def merge_chunk(held: Document, chunk: Document) -> bool:
    """Add an artifact update to the one before it, in place, if that gives the same task, and
    each part still comes with the metadata that it had."""
    artifact, added = held["artifact"], chunk["artifact"]
    if (
        held.get("lastChunk")
        or not chunk.get("append")
        or held["taskId"] != chunk.get("taskId")
        or held["contextId"] != chunk.get("contextId")
        or artifact.get("artifactId") != added.get("artifactId")
        or not same(held.get("metadata"), chunk.get("metadata"))
        or not same(artifact.get("metadata"), added.get("metadata"))
    ):
        return False
    for key in added:
        if key != "parts" and added[key] != artifact.get(key):
            return False
    if "parts" in added:
        artifact.setdefault("parts", []).extend(added["parts"])
    if chunk.get("lastChunk"):
        held["lastChunk"] = True
    return True


def spread_out(payload: Document, at: datetime, over_ms: int) -> list[tuple[datetime, Document]]:
    """A merged event's payload as one for each part, at even times, the last of which is `at`."""
    update = payload["frame"]["artifactUpdate"]
    parts = update["artifact"].get("parts", ())
    if len(parts) < 2:
        return [(at, payload)]
    step, last = timedelta(milliseconds=over_ms) / (len(parts) - 1), len(parts) - 1
    spread = []
    for number, part in enumerate(parts):
        chunk = {**update, "artifact": {**update["artifact"], "parts": [part]}}
        if number:
            chunk["append"] = True
        if number < last:
            chunk.pop("lastChunk", None)
        spread.append((at - step * (last - number), {"frame": {"artifactUpdate": chunk}}))
    return spread
