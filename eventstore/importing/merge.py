"""A recorded snapshot, completed with what its server left out of it, or had not got to yet."""

from typing import Literal

from eventstore.model.document import Document, same
from eventstore.model.fold import added_messages, state_of
from eventstore.model.lifecycle import RESTING, TERMINAL, TaskState
from eventstore.model.snapshots import status_order

Timing = Literal["after", "during", "unknown"]
"""Of a snapshot's exchange, against the earlier ones of its task."""


def completed(snapshot: Document, stored: Document, turns: list[Document]) -> Document:
    """Servers trim history and artifacts from their answers, and some never keep a user's turn."""
    known = list(stored.get("history", ()))
    spoken = stored.get("status", {}).get("message")
    if spoken and _id(spoken) != _id(snapshot["status"].get("message", {})):
        known.append(spoken)
    known += turns
    history = snapshot.get("history", [])
    if not history or _beyond([m for m in known if m.get("role") == "ROLE_USER"], history):
        history = known + _beyond(history, known)
    kept: Document = {key: stored[key] for key in ("artifacts", "metadata") if key in stored}
    return {**kept, **snapshot, **({"history": history} if history else {})}


def is_behind(snapshot: Document, stored: Document, timing: Timing) -> bool:
    """Whether it may have been taken before something that is stored, as a poll during a stream."""
    if timing == "during":
        return True
    if order := status_order(snapshot, stored):
        return order < 0
    if timing == "after" or _progress(snapshot) > _progress(stored):
        return False
    held = _artifacts(stored)
    return any(_has_more(held.get(name, {}), one) for name, one in _artifacts(snapshot).items())


def caught_up(snapshot: Document, stored: Document) -> Document:
    """What is stored, with whatever the snapshot adds."""
    if state_of(stored) in TERMINAL:
        held = _artifacts(stored)
        has_more = any(
            _has_more(one, held.get(id_, {})) for id_, one in _artifacts(snapshot).items()
        )
        is_other_ending = state_of(snapshot) != state_of(stored) or has_more
        return snapshot if state_of(snapshot) in TERMINAL and is_other_ending else stored
    order = status_order(snapshot, stored) or _progress(snapshot) - _progress(stored)
    is_news = order > 0 or state_of(snapshot) in TERMINAL
    status = (snapshot if is_news else stored)["status"]
    known = [*stored.get("history", ()), *filter(None, [stored["status"].get("message")])]
    history = known + _beyond(snapshot.get("history", []), known)
    if history and status.get("message") and _id(history[-1]) == _id(status["message"]):
        history.pop()
    held, told = _artifacts(stored), _artifacts(snapshot)
    artifacts = [
        other if _has_more(other := told.get(one.get("artifactId", ""), {}), one) else one
        for one in stored.get("artifacts", ())
    ]
    artifacts += [one for artifact_id, one in told.items() if artifact_id not in held]
    lists = {"history": history, "artifacts": artifacts}
    others = {**stored, **snapshot} if is_news else stored
    return {**others, "status": status, **{name: some for name, some in lists.items() if some}}


def _progress(task: Document) -> int:
    """Within one turn, a task's state only moves on in this order."""
    state = state_of(task)
    return (state != TaskState.SUBMITTED) + (state in RESTING) + (state in TERMINAL)


def _artifacts(task: Document) -> dict[str, Document]:
    return {one.get("artifactId", ""): one for one in task.get("artifacts", ())}


def _has_more(artifact: Document, other: Document) -> bool:
    """Whether it is the other one with more added. A server may have joined the chunks."""
    (text, rest), (others_text, others_rest) = _content(artifact), _content(other)
    begins_alike = text.startswith(others_text) and rest[: len(others_rest)] == others_rest
    return begins_alike and (text, rest) != (others_text, others_rest)


def _content(artifact: Document) -> tuple[str, list[Document]]:
    parts = artifact.get("parts", ())
    text = "".join(part.get("text", "") for part in parts)
    return text, [part for part in parts if "text" not in part]


def says_the_same(snapshot: Document, stored: Document) -> bool:
    """A server adds its ids to the messages that it keeps, which a request did not have."""
    return same(_without_owning_ids(snapshot), _without_owning_ids(stored))


def _without_owning_ids(task: Document) -> Document:
    history = [{**message, "taskId": "", "contextId": ""} for message in task.get("history", ())]
    return {**task, "history": history}


def _beyond(messages: list[Document], others: list[Document]) -> list[Document]:
    """Ids repeat, so each of the others accounts for one message only."""
    return added_messages(others, messages, _id)


def _id(message: Document) -> str | None:
    message_id: str | None = message.get("messageId")
    return message_id
