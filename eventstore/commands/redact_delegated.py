"""What a redaction would have to take along: the tasks that worked for those in its scope."""

from collections import defaultdict

from eventstore.audit.delegation_tree import TreeNode, read_tree
from eventstore.commands.redaction_plan import contexts_in
from eventstore.commands.redaction_scopes import Scope
from eventstore.log.log import Log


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
