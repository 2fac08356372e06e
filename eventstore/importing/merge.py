"""A recorded snapshot, completed with what its server left out of it, or had not got to yet."""

from collections import Counter

from eventstore.model.document import Document, same
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.times import split_timestamp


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


def is_behind(snapshot: Document, stored: Document, is_overtaken: bool) -> bool:
    """Whether it was taken before something that is stored, as a poll during a stream is."""
    if is_overtaken or (order := _order(snapshot, stored)) < 0:
        return True
    held = _artifacts(stored)
    return not order and any(
        _has_more(held.get(artifact_id, {}), artifact)
        for artifact_id, artifact in _artifacts(snapshot).items()
    )


def caught_up(snapshot: Document, stored: Document) -> Document:
    """What is stored, with whatever the snapshot adds. An ending is never behind an open task."""
    ends_it = state_of(snapshot) in TERMINAL
    is_news = state_of(stored) not in TERMINAL and (ends_it or _order(snapshot, stored) > 0)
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


def _order(snapshot: Document, stored: Document) -> int:
    """Negative if the snapshot's status is the earlier one. 0 if that is not known."""
    own, other = (task.get("status", {}).get("timestamp") for task in (snapshot, stored))
    if not (own and other):
        return 0
    own, other = split_timestamp(own), split_timestamp(other)
    return int(own > other) - int(own < other)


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
    left = Counter(map(_id, others))
    beyond = []
    for message in messages:
        left[_id(message)] -= 1
        if left[_id(message)] < 0:
            beyond.append(message)
    return beyond


def _id(message: Document) -> str | None:
    message_id: str | None = message.get("messageId")
    return message_id
