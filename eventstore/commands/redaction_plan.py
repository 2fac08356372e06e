"""What a redaction is to remove from each context in its scope, and from delegated tasks."""

from collections import defaultdict
from collections.abc import AsyncIterator
from itertools import groupby
from typing import Any, NamedTuple

from eventstore.audit.delegation_tree import TreeNode, read_tree
from eventstore.commands.redaction_scopes import Cutoffs, Scope
from eventstore.commands.sql import SQL
from eventstore.errors import ConflictError
from eventstore.ledger.subjects import Replies
from eventstore.log.log import Log
from eventstore.model.document import Document, to_text
from eventstore.model.times import format_timestamp


class Removal(NamedTuple):
    """One redaction event, and what goes with it."""

    task_id: str | None
    agent: str
    link: Document
    payloads: int = 0
    bytes: int = 0


class _Message(NamedTuple):
    sequence: int
    size: int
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
        wanted = {
            "context_ids": [context_id for context_id, _ in page],
            "owners": [owner for _, owner in page],
            "cutoffs": [_by_agent(scope.cutoffs, owner) for _, owner in page],
            "subject": scope.subject,
            "task_id": scope.task_id,
        }
        rows = await log.bulk.db.records(SQL["tasks"], wanted)
        for _, tasks in groupby(rows, key=lambda row: (row["context_id"], row["owner"])):
            yield list(tasks)
        if scope.context_id is not None:
            return
        after = page[-1]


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
    chosen = [task for task in tasks if _is_chosen(scope, task)]
    removals = [
        Removal(t["task_id"], t["agent"], _link(scope, t), t["payloads"], t["bytes"])
        for t in chosen
    ]
    last = tasks[-1]
    if scope.subject and last["task_id"] is None and last["is_theirs"]:
        removals = await _replies(log, scope, scope.subject, last) + removals
    if scope.erases and all(task["task_id"] is not None for task in chosen):
        # Each context says for itself that the name is gone, so that its bundle can show it.
        nothing = {"task_id": None, "through": 0, "only": None}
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


def _link(scope: Scope, task: dict[str, Any]) -> Document:
    link: Document = {"scope": scope.name, "through": task["through"]}
    if task["task_id"] is None and task["only"]:
        link["only"] = task["only"]
    if task["task_id"] is None and scope.subject:
        link["subject"] = scope.subject.hex()
    if task["task_id"] is None and scope.erases:
        link["erases"] = scope.erases.hex()
    return link


async def _replies(log: Log, scope: Scope, subject: bytes, place: dict[str, Any]) -> list[Removal]:
    replies, sizes, after = Replies(subject), dict[int, int](), 0
    where = {"context_id": place["context_id"], "owner": place["owner"], "subject": subject}
    while rows := await log.bulk.db.rows(SQL["context_messages"], {**where, "after": after}):
        for message in map(_Message._make, rows):
            if replies.includes(message, message.body):
                sizes[message.sequence] = message.size
            after = message.sequence
    link = {"scope": scope.name, "through": max(sizes, default=0), "only": list(sizes)}
    return [Removal(None, place["agent"], link, len(sizes), sum(sizes.values()))] if sizes else []


async def delegated_scopes(log: Log, scopes: list[Scope]) -> tuple[list[Scope], int]:
    """With the number of children elsewhere.

    An owner's scope has its children already, and in an age's they go when their own time comes.
    """
    found: list[Scope] = []
    elsewhere = 0
    for scope in scopes:
        if scope.name in ("task", "context", "subject"):
            nodes = await _nodes_below(log, scope)
            found += await _scopes_of(log, scope.owner, [n for n in nodes if not n.remote])
            elsewhere += sum(node.remote for node in nodes)
    return found, elsewhere


async def tasks_with_content(log: Log, scopes: list[Scope]) -> list[str]:
    return [
        task["task_id"]
        for scope in scopes
        async for tasks in contexts_in(log, scope)
        for task in tasks
        if task["task_id"] and task["payloads"]
    ]


async def _nodes_below(log: Log, scope: Scope) -> list[TreeNode]:
    roots = {
        task["task_id"]: task["owner_name"]
        async for tasks in contexts_in(log, scope)
        for task in tasks
        if task["task_id"] and (task["is_theirs"] or not scope.subject)
    }
    if not roots:
        return []
    tree = await read_tree(log.bulk.db, next(iter(roots.values())), roots)
    return [node for node in tree.nodes if node.remote or node.task_id not in roots]


async def _scopes_of(log: Log, owner: bytes | None, nodes: list[TreeNode]) -> list[Scope]:
    by_context: dict[str | None, set[str]] = defaultdict(set)
    for node in nodes:
        by_context[node.context_id].add(node.task_id)
    found = []
    for context_id, delegated in by_context.items():
        whole = Scope("context", owner, context_id)
        held = {task["task_id"] async for tasks in contexts_in(log, whole) for task in tasks}
        # A worker may keep one context for many callers. Then the others' tasks stay.
        if held - {None} == delegated:
            found.append(whole)
        else:
            found += [Scope("task", owner, context_id, name) for name in sorted(delegated)]
    return found
