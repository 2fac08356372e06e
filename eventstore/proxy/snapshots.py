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
from eventstore.model.snapshots import status_order, status_update_for, updates_between
from eventstore.proxy.known_ids import message_key, messages_of, with_known_ids


class Source(Enum):
    POLL = auto()
    """A look at a task that may not have changed. Its clients have heard nothing since the last."""
    READ = auto()
    """A look for a client, for whom a change of the metadata alone is worth an event too."""
    ANSWER = auto()
    """The answer to a message. Its status counts even if it is the one that the task had."""


class CatchingUp(NamedTuple):
    frames: list[Document]
    then: Document | None
    """The task after them, if they cannot say it all. The last of them is a status then."""


def catching_up(known: Document, snapshot: Document, source: Source) -> CatchingUp:
    """The updates that the snapshot has and the known task lacks. Nothing comes twice."""
    snapshot = with_known_ids(known, snapshot)
    target, status = _merged(known, snapshot), snapshot["status"]
    frames, last = _artifact_updates(known, target), status_update_for(known, status)
    if source is not Source.ANSWER:
        heard = {message_key(one) for one in (*messages_of(known), status.get("message", {}))}
        unheard = [
            message
            for message in snapshot.get("history", ())
            if message.get("role") == Role.AGENT and message_key(message) not in heard
        ]
        state = TaskState.WORKING.value
        if not has_new_status(known, snapshot):
            has_metadata = not same(known.get("metadata", {}), target.get("metadata", {}))
            is_news = unheard or (has_metadata and source is Source.READ)
            if _is_behind(known, snapshot) or not is_news:
                return CatchingUp(frames, None)
            state = status["state"]
            last["statusUpdate"] |= present(metadata=_changed_metadata(known, target))
        frames += [status_update_for(known, {"state": state, "message": one}) for one in unheard]
    return _ending_in(known, [*frames, last], target)


def checked(known: Document, last: Document, snapshot: Document) -> CatchingUp:
    """For a stream's last status. Its client is sent what it lacks, and nothing a second time."""
    streamed, snapshot = last["statusUpdate"]["status"], with_known_ids(known, snapshot)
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
    if _is_behind(known, snapshot):
        return False
    message = theirs.get("message")
    is_heard = message is None or any(same(message, one) for one in reversed(messages_of(known)))
    return not is_heard or not same({**ours, "message": None}, {**theirs, "message": None})


def _changed_metadata(known: Document, target: Document) -> Document:
    """An earlier call's usage beside a new author would count as another call."""
    had, has = known.get("metadata", {}), target.get("metadata", {})
    return {key: value for key, value in has.items() if key not in had or not same(had[key], value)}


def _is_behind(known: Document, snapshot: Document) -> bool:
    return state_of(snapshot) not in TERMINAL and status_order(snapshot, known) < 0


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
    ours, theirs = messages_of(known), snapshot.get("history", [])
    if ours and theirs and message_key(ours[0]) == message_key(theirs[0]):
        return list(theirs)
    is_still_said = ours and same(ours[-1], snapshot["status"].get("message"))
    return _union(ours[:-1] if is_still_said else ours, theirs, message_key, lambda _, one: one)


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


def _later_artifact(ours: Document, theirs: Document) -> Document:
    """A server may stream a chunk before it has stored it."""
    parts, known = theirs.get("parts", []), ours.get("parts", [])
    return ours if len(parts) < len(known) and same(parts, known[: len(parts)]) else theirs


def _artifact_updates(known: Document, target: Document) -> list[Document]:
    return updates_between(known, {**known, "artifacts": target.get("artifacts", [])})


def _artifact_key(artifact: Document) -> Hashable:
    return artifact.get("artifactId")
