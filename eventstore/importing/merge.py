"""A recorded snapshot, completed with what its server left out of it."""

from collections import Counter

from eventstore.model.document import Document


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
