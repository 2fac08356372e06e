"""Recognizing what the record has, in a snapshot that calls it by another id.

Some servers make up ids and times for each GetTask. Every look would then seem to bring news.
"""

from collections import defaultdict, deque
from collections.abc import Hashable

from eventstore.model.document import Document, canonical, present, same
from eventstore.model.fold import state_of


def with_known_ids(known: Document, snapshot: Document) -> Document:
    """For its artifacts, and for the tasks that its messages name."""
    messages = _with_our_references(messages_of(known), messages_of(snapshot))
    artifacts = _recognized(known.get("artifacts", []), snapshot.get("artifacts", []), "artifactId")
    return _with_messages(snapshot, messages) | present(artifacts=artifacts)


def without_repeats(known: Document, snapshot: Document) -> Document:
    """While a task stays in its state, a new time or a new id does not make a new message."""
    if state_of(snapshot) != state_of(known):
        return snapshot
    messages = _recognized(messages_of(known), messages_of(snapshot), "messageId")
    snapshot = with_known_ids(known, _with_messages(snapshot, messages))
    ours, theirs = known["status"], snapshot["status"]
    is_the_same = same({**ours, "timestamp": None}, {**theirs, "timestamp": None})
    return {**snapshot, "status": ours} if is_the_same else snapshot


def messages_of(task: Document) -> list[Document]:
    return [*task.get("history", ()), *filter(None, [task["status"].get("message")])]


def message_key(message: Document) -> Hashable:
    return message.get("messageId"), message.get("role")


def _with_messages(task: Document, messages: list[Document]) -> Document:
    if task["status"].get("message"):
        task = {**task, "status": {**task["status"], "message": messages.pop()}}
    return task | present(history=messages)


def _recognized(ours: list[Document], theirs: list[Document], key: str) -> list[Document]:
    """One with a new id is one of ours if that has the same content, and its id is gone."""
    our_ids, their_ids = ({one.get(key) for one in side} for side in (ours, theirs))
    if our_ids <= their_ids or their_ids <= our_ids:
        return theirs
    gone: defaultdict[str, deque[Document]] = defaultdict(deque)
    for one in ours:
        if one.get(key) not in their_ids:
            gone[canonical({**one, key: None})].append(one)

    def ours_for(one: Document) -> Document:
        alike = None if one.get(key) in our_ids else gone.get(canonical({**one, key: None}))
        return alike.popleft() if alike else one

    return list(map(ours_for, theirs))


def _with_our_references(ours: list[Document], theirs: list[Document]) -> list[Document]:
    """The messages that both have say which of the proxy's tasks an upstream id stands for."""
    named = {message_key(one): one.get("referenceTaskIds", ()) for one in ours}
    ids: dict[str, str] = {}
    for one in theirs:
        pairs = zip(one.get("referenceTaskIds", ()), named.get(message_key(one), ()), strict=False)
        ids |= dict(pairs)
    return [
        {**one, "referenceTaskIds": [ids.get(task_id, task_id) for task_id in references]}
        if (references := one.get("referenceTaskIds"))
        else one
        for one in theirs
    ]
