"""What a redaction is to remove from each context in its scope."""

from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import chain, groupby
from typing import Any, NamedTuple

from eventstore.commands.redaction_scopes import Cutoffs, Scope
from eventstore.commands.sql import SQL
from eventstore.errors import ConflictError, RecordDamagedError
from eventstore.ledger.subjects import Replies
from eventstore.log.archive.lending import lent
from eventstore.log.log import Log
from eventstore.model.document import Document, from_text, to_text
from eventstore.model.events import EventType
from eventstore.model.times import format_timestamp

_MOST_LISTED = 50


class Removal(NamedTuple):
    """One redaction event, and what goes with it."""

    task_id: str | None
    agent: str
    link: Document
    payloads: int = 0
    bytes: int = 0
    files: tuple[str, ...] = ()
    """The id of each file, once for each payload that uses it."""
    sites: tuple[str, ...] = ()
    """Those of its webhooks."""

    def in_pieces(self) -> list["Removal"]:
        """With no long list of events, which is read again for each of them.

        The latest come first. An earlier reply whose content is gone would hide those after it
        from a run that takes up an interrupted one.
        """
        listed = self.link.get("only", ())
        pieces = [listed[at : at + _MOST_LISTED] for at in range(0, len(listed), _MOST_LISTED)]
        links = [self.link | {"only": piece, "through": piece[-1]} for piece in reversed(pieces)]
        return [self._replace(link=link) for link in links] or [self]


class _Message(NamedTuple):
    sequence: int
    size: int
    files: list[str] | None
    type: str
    actor_kind: str
    actor: bytes | None
    subject: bytes | None
    body: str | None


async def contexts_in(log: Log, scope: Scope) -> AsyncIterator[list[dict[str, Any]]]:
    """Each with a row for each of its tasks, and last one for its events without a task."""
    before = scope.cutoffs.latest() if scope.cutoffs else None
    filters = {"owner": scope.owner, "subject": scope.subject, "before": before}
    after: tuple[Any, ...] = ("", b"")
    while True:
        if scope.context_id is not None:
            page: list[tuple[Any, ...]] = [(scope.context_id, scope.owner)]
        else:
            position = {"after_context": after[0], "after_owner": after[1]}
            page = await log.bulk.db.rows(SQL["contexts"], {**filters, **position})
        if not page:
            return
        wanted = scope.sql_parameters | {
            "context_ids": [context_id for context_id, _ in page],
            "owners": [owner for _, owner in page],
            "cutoffs": [_by_agent(scope.cutoffs, owner) for _, owner in page],
            "takes_loose": scope.name == "context" or bool(scope.messages),
            "names_sites": scope.cutoffs is None,
        }
        rows = await _tasks(log, wanted)
        for _, tasks in groupby(rows, key=lambda row: (row["context_id"], row["owner"])):
            yield list(tasks)
        if scope.context_id is not None:
            return
        after = page[-1]


async def _tasks(log: Log, wanted: dict[str, Any]) -> list[dict[str, Any]]:
    rows = await log.bulk.db.records(SQL["tasks"], wanted | {"lent_owners": [], "lent_tasks": []})
    split = [(row["owner"], row["task_id"]) for row in rows if row["is_split"]]
    wanted |= {"lent_owners": [one[0] for one in split], "lent_tasks": [one[1] for one in split]}
    again = await lent(log.bulk.archive, SQL["tasks"], wanted, split, payloads=lambda _: True)
    return await log.bulk.db.records(*again) if again else rows


def _by_agent(cutoffs: Cutoffs | None, owner: bytes) -> str:
    if cutoffs is None:
        return '{"*": ["infinity", "recorded"]}'
    found = {
        "*" if agent is None else f"={agent}": cutoffs.of(owner, agent)
        for agent in {None, *(agent for of, agent in cutoffs if of in (None, owner))}
    }
    return to_text(
        {
            key: [format_timestamp(before) if before else "-infinity", dates]
            for key, (before, dates) in found.items()
        }
    )


async def removals_of(log: Log, scope: Scope, tasks: list[dict[str, Any]]) -> list[Removal]:
    named = [task for task in tasks if task["task_id"] is not None or not scope.messages]
    chosen = [task for task in named if _is_chosen(scope, task)]
    for task in chosen:
        if task["has_moved"] and scope.cutoffs is None:
            task["sites"] = [*task["sites"], *await _archived_sites(log, task)]
    removals = [_removal(scope, task) for task in chosen] + await _listed_messages(log, scope)
    last = tasks[-1]
    if scope.subject and last["task_id"] is None and last["is_theirs"]:
        removals = await _replies(log, scope, scope.subject, last) + removals
    if scope.erases and all(task["task_id"] is not None for task in chosen):
        # Each context says for itself that the name is gone, so that its bundle can show it.
        nothing = {"task_id": None, "through": 0, "has_younger_between": False}
        removals.append(Removal(None, last["agent"], _link(scope, nothing)))
    return removals


def _is_chosen(scope: Scope, task: dict[str, Any]) -> bool:
    if not task["payloads"] or (scope.subject and not task["is_theirs"]):
        return False
    if scope.cutoffs is not None:
        return bool(task["is_over"] and task["has_aged"])
    if not task["is_over"]:
        raise ConflictError(
            f"Task {task['task_id']!r} of owner {task['owner_name']!r} has not ended, so it "
            "cannot be redacted. Cancel it first."
        )
    return True


async def _archived_sites(log: Log, task: dict[str, Any]) -> list[str]:
    """The webhooks that its requests named. A damaged file must not stop an erasure here."""
    archive, sites = log.bulk.archive, []
    with suppress(RecordDamagedError):
        for moved in (await archive.moved([(task["owner"], task["task_id"])])).values():
            async for event in archive.of_task(moved):
                if event.envelope.type == EventType.REQUEST_RECEIVED and event.is_sound:
                    configuration = from_text(event.body or "")["request"].get("configuration", {})
                    sites.append(configuration.get("taskPushNotificationConfig", {}).get("url"))
    return list(filter(None, sites))


def _removal(scope: Scope, task: dict[str, Any]) -> Removal:
    files, sites = tuple(chain(*task["files"] or ())), tuple(task["sites"] or ())
    extent = task["payloads"], task["bytes"], files, sites
    return Removal(task["task_id"], task["agent"], _link(scope, task), *extent)


def _link(scope: Scope, task: dict[str, Any]) -> Document:
    link: Document = {"scope": scope.name}
    if task["task_id"] is None or scope.cutoffs is not None:
        link["through"] = task["through"]
    if task["task_id"] is None and task["has_younger_between"]:
        link["only"] = task["sequences"]
    if task["task_id"] is None and scope.subject:
        link["subject"] = scope.subject.hex()
    if task["task_id"] is None and scope.erases:
        link["erases"] = scope.erases.hex()
    return link


async def _listed_messages(log: Log, scope: Scope) -> list[Removal]:
    wanted = {"owner": scope.owner, "context_id": scope.context_id, "messages": [*scope.messages]}
    rows = await log.bulk.db.rows(SQL["messages"], wanted) if scope.messages else []
    if not rows:
        return []
    sequences, sizes, files, agents = zip(*rows, strict=True)
    link = {"scope": scope.name, "through": sequences[-1], "only": list(sequences)}
    extent = len(rows), sum(sizes), tuple(chain(*filter(None, files)))
    return [Removal(None, agents[0], link, *extent)]


async def _replies(log: Log, scope: Scope, subject: bytes, place: dict[str, Any]) -> list[Removal]:
    replies, sizes, files, after = Replies(subject), dict[int, int](), list[str](), 0
    where = {"context_id": place["context_id"], "owner": place["owner"], "subject": subject}
    while rows := await log.bulk.db.rows(SQL["context_messages"], {**where, "after": after}):
        for message in map(_Message._make, rows):
            if replies.includes(message, message.body):
                sizes[message.sequence] = message.size
                files += message.files or ()
            after = message.sequence
    link = {"scope": scope.name, "through": max(sizes, default=0), "only": list(sizes)}
    extent = len(sizes), sum(sizes.values()), tuple(files)
    return [Removal(None, place["agent"], link, *extent)] if sizes else []
