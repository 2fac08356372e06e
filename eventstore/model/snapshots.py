"""Changes that arrive as whole tasks, expressed as frames."""

from contextlib import suppress
from typing import Any

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, check_json, same, to_text
from eventstore.model.fold import Fold
from eventstore.model.limits import MAX_DEPTH
from eventstore.model.merging import as_sent, is_patched
from eventstore.model.patch import common_prefix, diff
from eventstore.model.times import split_timestamp

_CARRIED_CHARACTERS = 64 * 1024
_CARRIED_DEPTH = 20


def status_order(snapshot: Document, known: Document) -> int:
    """Negative if the snapshot's status is the earlier one. 0 if that is not known."""
    own, other = (task.get("status", {}).get("timestamp") for task in (snapshot, known))
    if not (own and other):
        return 0
    own, other = split_timestamp(own), split_timestamp(other)
    return int(own > other) - int(own < other)


def updates_between(before: Document, after: Document) -> list[Document]:
    """The artifact and status updates that take a client from one snapshot to the next."""
    ids = {"taskId": after["id"], "contextId": after.get("contextId", "")}
    earlier = {a.get("artifactId"): a for a in reversed(before.get("artifacts", []))}
    frames: list[Document] = []
    for artifact in after.get("artifacts", ()):
        old = earlier.get(artifact.get("artifactId"))
        if old is not None and same(old, artifact):
            continue
        if old is not None and (parts := _added_parts(old, artifact)):
            chunk = {"artifactId": artifact.get("artifactId", ""), "parts": parts}
            frames.append({"artifactUpdate": {**ids, "artifact": chunk, "append": True}})
        else:
            frames.append({"artifactUpdate": {**ids, "artifact": artifact}})
    if not same(before.get("status", {}), after.get("status", {})):
        frames.append(status_update_for(after, after.get("status", {})))
    return frames


def status_update_for(task: Document, status: Document) -> Document:
    ids = {"taskId": task["id"], "contextId": task.get("contextId", "")}
    return {"statusUpdate": {**ids, "status": status}}


def plain_frames(payload: Document) -> list[Document]:
    """What a client is sent of a payload's frame. A Message would end its stream."""
    frame = payload.get("frame")
    return [one["frame"] for one in as_sent(payload)] if frame and "message" not in frame else []


def carrying_messages(frame: Document, messages: list[Document]) -> Document:
    """An update that also tells of the messages which joined the history just before it."""
    [(kind, body)] = frame.items()
    metadata = {**body.get("metadata", {}), "eventstore/messages": list(map(_to_carry, messages))}
    return {kind: {**body, "metadata": metadata}}


def _to_carry(message: Document) -> Document:
    """One that could take a frame past a client's limits is only named."""
    with suppress(InvalidInputError):
        check_json(message, depth=MAX_DEPTH - _CARRIED_DEPTH)
        if len(to_text(message)) <= _CARRIED_CHARACTERS:
            return message
    return {key: message[key] for key in ("messageId", "role") if key in message}


def apply_as_frames(folded: Fold, payload: Document) -> list[Document]:
    """Apply a payload, and give what a client is sent of it."""
    if not is_patched(payload):
        folded.apply(payload)
        return plain_frames(payload)
    folded.apply({"frame": payload.get("frame")})
    before = folded.snapshot()
    folded.apply({"patch": payload["patch"]})
    # A status update may be the stream's last frame, so it goes after the rest.
    frames = plain_frames(payload) + updates_between(before, folded.snapshot())
    return sorted(frames, key=lambda update: "statusUpdate" in update)


def snapshot_payload(before: Document, after: Document) -> Document | None:
    """The payload that turns `before` into `after`: one frame where that is all there is to it."""
    patch = diff(before, after)
    if not patch:
        return None
    for frame in _single_frames(before, after):
        folded = Fold(before)
        folded.apply({"frame": frame})
        if same(folded.task, after):
            return {"frame": frame}
    return {"patch": patch}


def patched_to(before: Document, payload: Document, after: Document) -> Document:
    """A frame's payload, with the patch that takes the task on to `after`, if it needs one."""
    folded = Fold(before)
    folded.apply(payload)
    patch = diff(folded.task, after)
    return {**payload, "patch": patch} if patch else payload


def _single_frames(before: Document, after: Document) -> list[Document]:
    frames = [{"message": message} for message in after.get("history", [])[-1:]]
    grew = len(after.get("artifacts", ())) > len(before.get("artifacts", ()))
    for frame in updates_between(before, after)[:1]:
        # Replacing an artifact would store it whole again; a patch stores only what differs.
        if "statusUpdate" in frame or grew or frame["artifactUpdate"].get("append"):
            frames.append(frame)
    return frames


def _added_parts(old: Document, new: Document) -> list[Document]:
    old_parts, new_parts = old.get("parts", []), new.get("parts", [])
    if not same({**old, "parts": []}, {**new, "parts": []}):
        return []
    kept = common_prefix(old_parts, new_parts)
    return list(new_parts[kept:]) if kept == len(old_parts) else []


def only_adds(before: Document, after: Document) -> bool:
    """Whether `after` still has every message, artifact and piece of text that `before` has."""
    return all(
        "extend" in step or step.get("splice", (0, 1))[1] == 0 or _sets_new_key(before, step)
        for step in diff(before, after)
        if step["path"][0] in ("history", "artifacts")
    )


def _sets_new_key(task: Document, step: Document) -> bool:
    holder: Any = task
    for key in step["path"][:-1]:
        holder = holder[key]
    return "set" in step and isinstance(holder, dict) and not holder.get(step["path"][-1])
