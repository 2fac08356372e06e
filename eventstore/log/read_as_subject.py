"""What one subject is shown of a context: their conversation, and not the work behind it.

A task is theirs if it began on their behalf. An event without a task is theirs if it names them.
"""

from collections.abc import Collection
from typing import Any

from eventstore.log.read_tasks import locate_tasks
from eventstore.log.reader import Reader
from eventstore.log.sql import SQL
from eventstore.model.document import Document, from_text, to_text
from eventstore.model.events import EventType

# Steps, notes and refused writes may tell of anyone. A type that is added later is left out too.
_SHOWN = frozenset(
    {
        EventType.CREATED,
        EventType.STATUS,
        EventType.ARTIFACT,
        EventType.MESSAGE,
        EventType.SNAPSHOT,
        EventType.HIDDEN,
        EventType.CONTEXT_MESSAGE,
        EventType.REQUEST_RECEIVED,
        EventType.REQUEST_DEQUEUED,
        EventType.REQUEST_ANSWERED,
        EventType.REQUEST_DROPPED,
        EventType.EXECUTION_STOPPED,
        EventType.EXECUTION_LOST,
        EventType.EXECUTION_RESUMED,
    }
)
_SHOWN_WITHOUT_CONTENT = frozenset({EventType.EXECUTION_FAILED, EventType.REDACTION})
# These repeat what the event's own message says.
_PLAIN_LINKS = "references", "delegatedFrom", "rerunOf"


async def own_tasks(reader: Reader, owner: str, context_id: str) -> set[str]:
    wanted = {"owner": owner, "context_id": context_id, "subject": reader.subject}
    return {task_id for (task_id,) in await reader.db.rows(SQL["tasks_of_subject"], wanted)}


def is_own(reader: Reader, row: dict[str, Any], task_ids: Collection[str]) -> bool:
    """For the archive's rows. The query `events` leaves out the others by itself."""
    return bool(row["task_id"] in task_ids if row["task_id"] else row["subject"] == reader.subject)


async def as_shown(reader: Reader, row: dict[str, Any]) -> dict[str, Any] | None:
    """One of their own events, or None if it is not for them to see."""
    if row["type"] in _SHOWN_WITHOUT_CONTENT:
        row["body"] = row["body"] and "{}"
    elif row["type"] not in _SHOWN:
        return None
    if row["links"]:
        row["links"] = to_text(await _own_links(reader, row["owner"], from_text(row["links"])))
    return row


async def _own_links(reader: Reader, owner: str, links: Document) -> Document:
    """A task that does not exist is left out as another's is, so the two cannot be told apart."""
    shown = {name: links[name] for name in _PLAIN_LINKS if name in links}
    successor, cause = links.get("supersededBy"), links.get("causedBy", {})
    named = list(filter(None, (successor, cause.get("taskId"), cause.get("rootTaskId"))))
    own = await locate_tasks(reader, owner, named) if named else {}
    if successor in own:
        shown["supersededBy"] = successor
    if cause.get("taskId") in own:
        shown["causedBy"] = {k: v for k, v in cause.items() if k != "rootTaskId" or v in own}
    return shown
