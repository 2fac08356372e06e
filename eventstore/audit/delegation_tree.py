"""The tasks that work for a task, at any depth, each with its outcome."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any

from eventstore.audit.sql import SQL
from eventstore.errors import ContextNotFoundError, InvalidInputError, TaskNotFoundError
from eventstore.log.archive.archive import Archive
from eventstore.log.archive.lending import lent
from eventstore.log.read_owners import owners_of
from eventstore.log.read_tasks import locate_tasks
from eventstore.log.reader import Reader
from eventstore.model.delegation import ENDS_CHILDREN, ChildOutcome, child_key
from eventstore.model.document import from_text
from eventstore.model.events import EventType, Instant, Record
from eventstore.model.lifecycle import TERMINAL, TaskState, state_label
from eventstore.model.limits import check_name
from eventstore.model.times import in_utc

_NOW = datetime.max.replace(tzinfo=UTC)
_OUTCOMES: dict[str | None, str] = {
    ChildOutcome.CANCELED: "canceled by CancelTask",
    ChildOutcome.REFUSED: "may run on: its agent did not cancel it",
    ChildOutcome.UNREACHABLE: "may run on: CancelTask did not reach it",
    ChildOutcome.UNANSWERED: "may run on: it gave no task id to cancel",
    ChildOutcome.UNSENT: "may run on: nobody was left to send CancelTask",
}


class TreeNode(Record):
    task_id: str
    """Empty for a remote child that never gave its id."""
    context_id: str | None
    agent: str
    parent_id: str | None
    depth: int
    state: TaskState | None
    """None for a request that made no task, and for a remote child that was not seen to end."""
    ended_at: Instant | None
    cascade: bool
    """Whether it is to end with its parent."""
    caused_by: str | None
    """The task whose ending canceled it."""
    hidden: bool
    remote: bool
    """It is not among this owner's tasks here. All that is known of it is from its parent."""
    outcome: ChildOutcome | None
    summary: str
    """Its outcome in words."""
    created_at: Instant | None = None

    @property
    def is_open(self) -> bool:
        """Whether this store can still cancel it."""
        return not (self.remote or self.hidden or self.state is None or self.state in TERMINAL)


class DelegationTree(Record):
    nodes: list[TreeNode]
    """Depth first: each task is followed by those below it. It is listed once, even in a loop."""

    def contexts_beside(self, *own: str) -> list[str]:
        """The delegated contexts that are on this store."""
        found = dict.fromkeys(node.context_id or "" for node in self.nodes if not node.remote)
        return [context_id for context_id in found if context_id not in own]

    def canceled_with_root(self, *, forced: bool) -> list[str]:
        """The tasks on this store that a cancel of the first would end, itself included."""
        if not self.nodes or not (
            self.nodes[0].is_open or self.nodes[0].state == TaskState.CANCELED
        ):
            return []
        ending = {self.nodes[0].task_id}
        for node in self.nodes[1:]:
            if forced or (node.is_open and node.cascade and node.parent_id in ending):
                ending.add(node.task_id)
        return [node.task_id for node in self.nodes if node.is_open and node.task_id in ending]


async def delegation_tree(
    reader: Reader, owner: str, task_id: str | None, context_id: str | None, at: datetime | None
) -> DelegationTree:
    """A task's tree, or the trees of all of a context's tasks."""
    if (task_id is None) == (context_id is None):
        raise InvalidInputError("Name either a task or a context.")
    check_name("owner", owner)
    if task_id is not None:
        if not await locate_tasks(reader, owner, [task_id]):
            raise TaskNotFoundError(task_id, owner)
        return await read_tree(reader.archive, owner, [task_id], at)
    context_id = check_name("context id", context_id or "")
    if not await owners_of(reader, None, context_id, only=owner):
        raise ContextNotFoundError(context_id, owner)
    rows = await reader.db.rows(SQL["tasks_in_context"], [context_id, owner])
    return await read_tree(reader.archive, owner, [task_id for (task_id,) in rows], at)


async def read_tree(
    archive: Archive, owner: str, roots: Collection[str], at: datetime | None = None
) -> DelegationTree:
    wanted = {"owner": owner, "task_ids": list(roots), "at": in_utc(at) if at else _NOW}
    found = await archive.db.records(SQL["tree"], wanted)
    tasks = [(owner, row["task_id"]) for row in found]
    if at and (again := await lent(archive, SQL["tree"], wanted, tasks, at=in_utc(at))):
        found = await archive.db.records(*again)
    rows = {row["task_id"]: row for row in found}
    children: dict[str, list[str]] = defaultdict(list)
    for task_id, row in rows.items():
        children[row["parent_id"]].append(task_id)
    asked = set(roots)
    # One that is below another comes in that one's tree, unless they are in a loop.
    tops = sorted((t for t in rows if t in asked), key=lambda t: rows[t]["parent_id"] in rows)
    nodes: list[TreeNode] = []
    stack, seen = [(task_id, 0) for task_id in reversed(tops)], set()
    while stack:
        task_id, depth = stack.pop()
        if task_id not in seen:
            seen.add(task_id)
            nodes.append(parent := _local(rows[task_id], depth))
            nodes += _remote(parent, rows[task_id]["delegations"], set(children[task_id]))
            stack += [(child, depth + 1) for child in reversed(children[task_id])]
    return DelegationTree(nodes=nodes)


def _local(row: dict[str, Any], depth: int) -> TreeNode:
    summary = state_label(row["state"]) if row["state"] else "answered without a task"
    if row["caused_by"]:
        summary += " with its parent" if row["caused_by"] == row["parent_id"] else " by a cascade"
    summary += ", and since hidden" * row["hidden"]
    own = {"depth": depth, "remote": False, "outcome": None, "summary": summary}
    return TreeNode.model_validate(row | own)


def _remote(parent: TreeNode, events: str | None, local: set[str]) -> Iterator[TreeNode]:
    latest = {}
    first_at: dict[str, Any] = {}
    for kind, link, more, at in from_text(events or "[]"):
        first_at.setdefault(child_key(link), at)
        latest[child_key(link)] = link, more if kind == EventType.DELEGATION_ENDED else {}, at
    for link, ending, at in latest.values():
        # A reply without a task has only a context.
        if link.get("taskId") in local or not ("taskId" in link or ending):
            continue
        outcome, state = ending.get("outcome"), ending.get("state")
        is_owed = parent.state in ENDS_CHILDREN and link.get("cascade", False)
        summary = "may run on: no CancelTask is on record" if is_owed else "not seen to end"
        yield TreeNode(
            task_id=link.get("taskId", ""),
            context_id=link.get("contextId"),
            agent=link.get("agent", ""),
            parent_id=parent.task_id,
            depth=parent.depth + 1,
            state=state,
            created_at=first_at[child_key(link)],
            ended_at=at if state in TERMINAL else None,
            cascade=link.get("cascade", False),
            caused_by=parent.task_id if outcome == ChildOutcome.CANCELED else None,
            hidden=False,
            remote=True,
            outcome=outcome,
            summary=_OUTCOMES.get(outcome) or (state_label(state) if state else summary),
        )
