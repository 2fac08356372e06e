"""Storing a run of tokens as one event, and getting its frames back as they were sent.

The payload folds like any other. Chunks are one update with all their parts. Statuses are the last
of them, and a patch that adds the earlier ones' messages to the history.

What is left of a frame without its parts, or its message, is its outline. The payload's `sent` has
a patch for each frame, which makes its outline from the one before. The first starts from that of
the stored frame. In an outline, `parts` is their number, unless that is 1.
"""

from collections.abc import Iterator

from eventstore.model.document import Document, to_bytes
from eventstore.model.lifecycle import TaskState
from eventstore.model.patch import apply_patch, diff

SENT = "sent"
MERGED_OVER = "mergedOverMs"
"""In `more`: the time from a merged event's first frame to its last."""
FRAMES = "frames"
"""In `more`: their number."""


def is_token(frame: Document) -> bool:
    """Whether more of its kind are to be expected."""
    if chunk := frame.get("artifactUpdate"):
        return "lastChunk" not in chunk
    status = frame.get("statusUpdate", {}).get("status", {})
    return status.get("state") == TaskState.WORKING and "message" in status


def runs_on(before: Document, frame: Document) -> bool:
    """Whether the two may be one event."""
    [(kind, body)] = frame.items()
    earlier = before.get(kind)
    if earlier is None or not is_token(before):
        return False
    if (earlier["taskId"], earlier["contextId"]) != (body.get("taskId"), body.get("contextId")):
        return False
    if kind == "artifactUpdate":
        ids = earlier["artifact"].get("artifactId"), body["artifact"].get("artifactId")
        return "append" in body and ids[0] == ids[1]
    # The last one's metadata must leave nothing of the others'.
    return is_token(frame) and earlier.get("metadata", {}).keys() == body.get("metadata", {}).keys()


def merged_payload(task: Document, frames: list[Document]) -> Document:
    """`task` is as it stands before them."""
    [kind] = frames[0]
    bodies = [frame[kind] for frame in frames]
    if kind == "artifactUpdate":
        payload: Document = {"frame": {kind: _one_chunk(bodies)}}
        outlines = [_chunk_outline(payload["frame"][kind], 1), *map(_chunk_outline, bodies)]
    else:
        messages = [body["status"]["message"] for body in bodies[:-1]]
        payload = {"frame": frames[-1], "patch": [_adding_to_history(task, messages)]}
        outlines = list(map(_status_outline, [bodies[-1], *bodies]))
    texts = list(map(to_bytes, outlines))
    payload[SENT] = [
        [] if texts[n] == texts[n + 1] else diff(outlines[n], outlines[n + 1])
        for n in range(len(bodies))
    ]
    return payload


def as_sent(payload: Document) -> list[Document]:
    """The payloads that its frames would have had alone. They fold to the same task."""
    if SENT not in payload:
        return [payload]
    [(kind, body)] = payload["frame"].items()
    bodies = _chunks(body, payload) if kind == "artifactUpdate" else _statuses(body, payload)
    return [{"frame": {kind: one}} for one in bodies]


def event_as_sent(payload: Document, more: Document) -> list[Document]:
    """`as_sent`. Schema 2 merged chunks without `sent`, so there each part counts as a frame."""
    if MERGED_OVER not in more or SENT in payload or "frame" not in payload:
        return as_sent(payload)
    update = payload["frame"]["artifactUpdate"]
    parts = update["artifact"].get("parts", ())
    chunks = [{**update, "artifact": {**update["artifact"], "parts": [part]}} for part in parts]
    for chunk in chunks[1:]:
        chunk["append"] = True
    for chunk in chunks[:-1]:
        chunk.pop("lastChunk", None)
    return [{"frame": {"artifactUpdate": chunk}} for chunk in chunks] or [payload]


def is_patched(payload: Document) -> bool:
    """Whether it changes its task in a way that no frame says."""
    return "patch" in payload and SENT not in payload


def _one_chunk(chunks: list[Document]) -> Document:
    artifact = dict(chunks[0]["artifact"])
    if parts := [part for chunk in chunks for part in chunk["artifact"].get("parts", ())]:
        artifact["parts"] = parts
    for chunk in chunks[1:]:
        if metadata := chunk["artifact"].get("metadata"):
            artifact["metadata"] = {**artifact.get("metadata", {}), **metadata}
    ending = {"lastChunk": True} if "lastChunk" in chunks[-1] else {}
    return {**chunks[0], "artifact": artifact, **ending}


def _adding_to_history(task: Document, messages: list[Document]) -> Document:
    """It comes after the frame, which has moved the message of the status before."""
    length = len(task.get("history", ())) + ("message" in task.get("status", ()))
    if not length:
        return {"path": ["history"], "set": messages}
    return {"path": ["history"], "splice": [length, 0], "add": messages}


def _chunk_outline(chunk: Document, count: int | None = None) -> Document:
    artifact = dict(chunk["artifact"])
    parts = artifact.pop("parts", ())
    if (count := count or len(parts)) != 1:
        artifact["parts"] = count
    return {**chunk, "artifact": artifact}


def _status_outline(update: Document) -> Document:
    status = dict(update["status"])
    del status["message"]
    return {**update, "status": status}


def _chunks(whole: Document, payload: Document) -> Iterator[Document]:
    outline, parts, end = _chunk_outline(whole, 1), whole["artifact"].get("parts", []), 0
    for patch in payload[SENT]:
        outline = apply_patch(outline, patch)
        artifact = dict(outline["artifact"])
        if count := artifact.pop("parts", 1):
            artifact["parts"] = parts[end : (end := end + count)]
        yield {**outline, "artifact": artifact}


def _statuses(last: Document, payload: Document) -> Iterator[Document]:
    [step], outline = payload["patch"], _status_outline(last)
    messages = [*(step.get("add") or step["set"]), last["status"]["message"]]
    for patch, message in zip(payload[SENT], messages, strict=True):
        outline = apply_patch(outline, patch)
        yield {**outline, "status": {**outline["status"], "message": message}}
