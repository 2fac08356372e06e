"""The work that the tasks in a scope delegated, at any depth. It has copies of their content."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.commands.redaction_scopes import Scope
from eventstore.commands.sql import SQL
from eventstore.model.document import Document
from eventstore.model.events import EventType
from eventstore.postgres.database import Database

_Key = tuple[bytes, str]
"""An owner's digest, and a task's id."""

_AT_ONCE = 500


class Child(NamedTuple):
    """A task on this store."""

    owner: bytes
    owner_name: str
    context_id: str
    task_id: str
    agent: str
    has_content: bool
    parents: int

    @property
    def key(self) -> _Key:
        return self.owner, self.task_id


class ChildElsewhere(NamedTuple):
    """As its parent names it. An id is empty if the agent gave none."""

    agent: str
    context_id: str
    task_id: str


class DelegatedContext(NamedTuple):
    owner: bytes
    owner_name: str
    context_id: str
    task_ids: tuple[str, ...]
    is_whole: bool
    """Whether it has nothing else. A worker may keep one context for many callers."""


@dataclass
class DelegatedWork:
    reached: list[Child]
    unreached: list[Child]
    """Those with content that only one of two records names, or that the caller may not touch."""
    elsewhere: list[ChildElsewhere]
    is_spared: bool = False
    """Whether an erasure is to leave all of it."""

    @property
    def is_in_the_way(self) -> bool:
        """Whether an erasure cannot do all that it was asked to."""
        return bool(self.unreached) and not self.is_spared

    async def contexts(self, db: Database) -> list[DelegatedContext]:
        """Those of the tasks that are reached."""
        tasks: dict[tuple[bytes, str, str], list[str]] = defaultdict(list)
        for child in self.reached:
            tasks[child[:3]].append(child.task_id)
        wanted = [at[0] for at in tasks], [at[2] for at in tasks], list(map(len, tasks.values()))
        whole = {n for (n,) in await db.rows(SQL["unshared_contexts"], wanted)} if tasks else set()
        return [
            DelegatedContext(*place, tuple(task_ids), number in whole)
            for number, (place, task_ids) in enumerate(tasks.items(), start=1)
        ]


async def delegated_work(
    db: Database, scopes: list[Scope], *, other_owners: bool, only_theirs: bool = False
) -> DelegatedWork:
    """In an age's scope there is none: children go when their own time comes.

    Without `other_owners`, nothing shows of another owner but the children that work for these
    tasks by both records. `only_theirs` is for what a subject is shown: it leaves out what also
    worked for somebody else.
    """
    graph = _Graph(db, other_owners=other_owners)
    for scope in scopes:
        if scope.cutoffs is None:
            await graph.add_roots(scope, only_theirs=only_theirs)
    await graph.grow()
    owners = {scope.owner for scope in scopes}
    reached = graph.below(graph.roots, lambda child: other_owners or child.owner in owners)
    if only_theirs:
        inside = Counter(key for parent in (*graph.roots, *reached) for key in graph.works[parent])
        own = {key for key, child in reached.items() if child.parents <= inside[key]}
        reached = graph.below(graph.roots, lambda child: child.key in own)
    known = list(graph.elsewhere) if other_owners else [*graph.roots, *reached]
    next_to_known = {key for parent in known for key in graph.works[parent]}

    def is_left(child: Child) -> bool:
        if other_owners or child.owner in owners:
            return child.has_content
        return child.key in next_to_known and graph.leads_to_content(child)

    unreached = [one for key, one in graph.children.items() if key not in reached and is_left(one)]
    elsewhere = {
        one: None
        for parent in known
        for one in graph.elsewhere[parent]
        # A task may write to another one that is here, such as the one that it works for.
        if one.context_id or not graph.has((parent[0], one.task_id))
    }
    return DelegatedWork(list(reached.values()), unreached, list(elsewhere))


class _Graph:
    def __init__(self, db: Database, *, other_owners: bool) -> None:
        self._db = db
        self._other_owners = other_owners
        self._whole_owners: set[bytes] = set()
        self._in_scope: set[_Key] = set()
        self.roots: list[_Key] = []
        self.children: dict[_Key, Child] = {}
        """All that are not in scope themselves."""
        self.works: dict[_Key, list[_Key]] = defaultdict(list)
        """By parent, those of them that surely worked for it."""
        self.elsewhere: dict[_Key, list[ChildElsewhere]] = defaultdict(list)

    async def add_roots(self, scope: Scope, *, only_theirs: bool) -> None:
        owner = scope.owner or b""
        wanted = vars(scope) | {"task_ids": scope.task_ids and list(scope.task_ids)}
        rows = await self._db.rows(SQL["tasks_in_scope"], wanted)
        self._whole_owners |= {owner} if scope.name == "owner" else set()
        self._in_scope |= {(owner, task_id) for task_id, _ in rows}
        self.roots += [(owner, task) for task, is_others in rows if not (only_theirs and is_others)]

    async def grow(self) -> None:
        waiting = list(self.roots)
        while parents := waiting[:_AT_ONCE]:
            waiting = waiting[_AT_ONCE:] + await self._add_children(parents)

    def has(self, key: _Key) -> bool:
        return key in self._in_scope or key in self.children

    def below(self, tops: Iterable[_Key], admits: Callable[[Child], bool]) -> dict[_Key, Child]:
        found: dict[_Key, Child] = {}
        waiting = list(tops)
        for parent in waiting:
            for key in self.works[parent]:
                if key not in found and admits(self.children[key]):
                    found[key] = self.children[key]
                    waiting.append(key)
        return found

    def leads_to_content(self, top: Child) -> bool:
        below = self.below([top.key], lambda _: True).values()
        return any(child.has_content for child in (top, *below))

    async def _add_children(self, parents: list[_Key]) -> list[_Key]:
        """Gives those that are new."""
        wanted = [owner for owner, _ in parents], [task_id for _, task_id in parents]
        here: dict[int, set[str]] = defaultdict(set)
        new: list[_Key] = []
        for number, *fields, message_ids, is_confirmed in await self._db.rows(
            SQL["children"], wanted
        ):
            child, parent = Child._make(fields), parents[number - 1]
            if not (is_confirmed or self._other_owners or child.owner == parent[0]):
                continue
            here[number] |= {child.task_id, *filter(None, message_ids)}
            if child.key in self._in_scope or child.owner in self._whole_owners:
                continue
            if child.key not in self.children:
                self.children[child.key] = child
                new.append(child.key)
            if is_confirmed:
                self.works[parent].append(child.key)
        links: dict[int, list[tuple[str, Document]]] = defaultdict(list)
        for number, kind, link in await self._db.rows(SQL["delegations"], wanted):
            if here[number].isdisjoint({link.get("taskId"), link.get("messageId")}):
                links[number].append((kind, link))
        for number, found in links.items():
            self.elsewhere[parents[number - 1]] = _elsewhere(found)
        return new


def _elsewhere(links: list[tuple[str, Document]]) -> list[ChildElsewhere]:
    """A message may have arrived though no task is known to have come of it."""
    named: dict[ChildElsewhere, None] = {}
    written_to: dict[ChildElsewhere, None] = {}
    sent: Counter[str] = Counter()
    for kind, link in links:
        child = ChildElsewhere(*(link.get(key, "") for key in ("agent", "contextId", "taskId")))
        if kind != EventType.DELEGATION_REQUESTED:
            named[child] = None
        elif child.task_id:
            written_to[child] = None
        else:
            sent[child.agent] += 1
    unanswered = sent - Counter(child.agent for child in named)
    children = {child._replace(context_id="") for child in named}
    others = [task for task in written_to if task not in children]
    return [*named, *others, *(ChildElsewhere(agent, "", "") for agent in unanswered)]
