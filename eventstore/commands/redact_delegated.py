"""What a redaction would have to take along: the tasks that worked for those in its scope."""

from collections import defaultdict

from eventstore.audit.delegation_tree import read_tree
from eventstore.commands.redact import Scope, contexts_in
from eventstore.log.log import Log


async def delegated_scopes(log: Log, scopes: list[Scope]) -> list[Scope]:
    """An owner's scope has them already, and in an age's they go when their own time comes."""
    found: list[Scope] = []
    for scope in scopes:
        if scope.name in ("task", "context", "subject"):
            found += await _below(log, scope)
    return found


async def count_tasks(log: Log, scopes: list[Scope]) -> int:
    """Those that still have content."""
    return sum(
        [
            bool(task["task_id"] and task["payloads"])
            for scope in scopes
            async for tasks in contexts_in(log, scope)
            for task in tasks
        ]
    )


async def _below(log: Log, scope: Scope) -> list[Scope]:
    roots = {
        task["task_id"]: task["owner_name"]
        async for tasks in contexts_in(log, scope)
        for task in tasks
        if task["task_id"] and (task["is_theirs"] or not scope.subject)
    }
    if not roots:
        return []
    by_context: dict[str | None, set[str]] = defaultdict(set)
    for node in (await read_tree(log.untimed.db, next(iter(roots.values())), roots)).nodes:
        if not node.remote and node.task_id not in roots:
            by_context[node.context_id].add(node.task_id)
    found = []
    for context_id, delegated in by_context.items():
        whole = Scope("context", scope.owner, context_id)
        held = {task["task_id"] async for tasks in contexts_in(log, whole) for task in tasks}
        # A worker may keep one context for many callers. Then the others' tasks stay.
        if held - {None} == delegated:
            found.append(whole)
        else:
            found += [Scope("task", scope.owner, context_id, name) for name in sorted(delegated)]
    return found
