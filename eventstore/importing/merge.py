"""A recorded snapshot, completed with what its server left out of it."""

from collections import Counter

from eventstore.model.document import Document, same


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
