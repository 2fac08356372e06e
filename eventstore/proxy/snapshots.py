"""Bringing the record to the agent's own task.

Two things stay that it lacks: the messages before a history that the server has cut short, and the
artifacts that it has streamed and not kept.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from enum import Enum, auto
from typing import NamedTuple

from eventstore.model.document import Document, present, same
from eventstore.model.fold import fold, state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.protocol import Role
from eventstore.model.snapshots import updates_between
from eventstore.model.times import split_timestamp


class Source(Enum):
    POLL = auto()
    """A look at a task that may not have changed. Its clients have heard nothing since the last."""
    ANSWER = auto()
    """The answer to a message. Its status counts even if it is the one that the task had."""


class CatchingUp(NamedTuple):
    frames: list[Document]
    then: Document | None
    """The task after them, if they cannot say it all. The last of them is a status then."""


def catching_up(known: Document, snapshot: Document, source: Source) -> CatchingUp:
    """The updates that the snapshot has and the known task lacks. Nothing comes twice."""
    target, status = _merged(known, snapshot), snapshot["status"]
    frames = _artifact_updates(known, target)
    if source is Source.POLL and not has_new_status(known, snapshot):
        return CatchingUp(frames, None)
    if source is Source.POLL:
        heard = {_message_key(one) for one in (*_messages(known), status.get("message", {}))}
        frames += [
            _status_update(known, {"state": TaskState.WORKING.value, "message": message})
            for message in snapshot.get("history", ())
            if message.get("role") == Role.AGENT and _message_key(message) not in heard
        ]
    return _ending_in(known, [*frames, _status_update(known, status)], target)


def checked(known: Document, last: Document, snapshot: Document) -> CatchingUp:
    """For a stream's last status. Its client is sent what it lacks, and nothing a second time."""
    streamed = last["statusUpdate"]["status"]
    status = {**snapshot["status"], **present(message=streamed.get("message"))}
    last = {"statusUpdate": {**last["statusUpdate"], "status": {**streamed, **status}}}
    metadata = {**known.get("metadata", {}), **last["statusUpdate"].get("metadata", {})}
    before = known | present(metadata=metadata)
    target = _merged(before, {**snapshot, "status": last["statusUpdate"]["status"]})
    had = {artifact.get("artifactId") for artifact in known.get("artifacts", ())}
    unheard = [
        frame
        for frame in _artifact_updates(known, target)
        if (update := frame["artifactUpdate"]).get("append")
        or update["artifact"].get("artifactId") not in had
    ]
    return _ending_in(known, [*unheard, last], target)


def has_new_status(known: Document, snapshot: Document) -> bool:
    """A server may store a status after it has streamed it, and may move its message on."""
    ours, theirs = known["status"], snapshot["status"]
    if state_of(snapshot) not in TERMINAL and "timestamp" in ours and "timestamp" in theirs:
        our_time, their_time = (split_timestamp(one["timestamp"]) for one in (ours, theirs))
        if their_time < our_time:
            return False
    message = theirs.get("message")
    is_heard = message is None or any(same(message, one) for one in reversed(_messages(known)))
    return not is_heard or not same({**ours, "message": None}, {**theirs, "message": None})


def _ending_in(known: Document, frames: list[Document], target: Document) -> CatchingUp:
    reached = fold([{"frame": frame} for frame in ({"task": known}, *frames)])
    return CatchingUp(frames, None if same(reached, target) else target)


def _merged(known: Document, snapshot: Document) -> Document:
    artifacts = known.get("artifacts", []), snapshot.get("artifacts", [])
    parts = present(
        history=_history(known, snapshot),
        artifacts=_union(*artifacts, _artifact_key, _later_artifact),
        metadata={**known.get("metadata", {}), **snapshot.get("metadata", {})},
    )
    kept = {key: value for key, value in known.items() if key != "history"}
    return {**kept, **snapshot, **parts}


def _history(known: Document, snapshot: Document) -> list[Document]:
    ours, theirs = _messages(known), snapshot.get("history", [])
    if ours and theirs and _message_key(ours[0]) == _message_key(theirs[0]):
        by_key = {_message_key(message): message for message in ours}
        return [_later_message(by_key.get(_message_key(one), one), one) for one in theirs]
    is_still_said = ours and same(ours[-1], snapshot["status"].get("message"))
    return _union(ours[:-1] if is_still_said else ours, theirs, _message_key, _later_message)


def _union(
    ours: list[Document],
    theirs: list[Document],
    key: Callable[[Document], Hashable],
    later: Callable[[Document, Document], Document],
) -> list[Document]:
    """Theirs, in their order. One that only we have stays behind the one that it followed."""
    places: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, one in enumerate(theirs):
        places[key(one)].append(index)
    groups, at = [[], *([one] for one in theirs)], -1
    for one in ours:
        if matches := places.get(key(one)):
            at = matches.popleft()
            groups[at + 1][0] = later(one, theirs[at])
        # A server may have a status' message in its history at once. The fold then adds it again.
        elif not (groups[at + 1] and same(groups[at + 1][-1], one)):
            groups[at + 1].append(one)
    return [one for group in groups for one in group]


def _later_message(ours: Document, theirs: Document) -> Document:
    """Ours names other tasks by the proxy's ids."""
    return {**theirs, **present(referenceTaskIds=ours.get("referenceTaskIds"))}


def _later_artifact(ours: Document, theirs: Document) -> Document:
    """A server may stream a chunk before it has stored it."""
    parts, known = theirs.get("parts", []), ours.get("parts", [])
    return ours if len(parts) < len(known) and same(parts, known[: len(parts)]) else theirs


def _artifact_updates(known: Document, target: Document) -> list[Document]:
    return updates_between(known, {**known, "artifacts": target.get("artifacts", [])})


def _status_update(task: Document, status: Document) -> Document:
    return {
        "statusUpdate": {"taskId": task["id"], "contextId": task["contextId"], "status": status}
    }


def _messages(task: Document) -> list[Document]:
    return [*task.get("history", ()), *filter(None, [task["status"].get("message")])]


def _message_key(message: Document) -> Hashable:
    return message.get("messageId"), message.get("role")


def _artifact_key(artifact: Document) -> Hashable:
    return artifact.get("artifactId")
