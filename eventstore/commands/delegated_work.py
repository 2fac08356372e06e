"""The work that the tasks in a scope delegated, at any depth. It has copies of their content."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.commands.delegated_replies import replies_to
from eventstore.commands.redaction_scopes import Scope
from eventstore.commands.sql import SQL
from eventstore.model.document import Document
from eventstore.model.events import EventType
from eventstore.postgres.database import Database

_Key = tuple[bytes, str]
"""An owner's digest, and a task's id. A message without a task has an id that no task can."""

_AT_ONCE = 500


class Child(NamedTuple):
    """A task on this store, or a message without one."""

    owner: bytes
    owner_name: str
    context_id: str
    task_id: str
    message: int | None
    """Its sequence number."""
    has_content: bool

    @property
    def key(self) -> _Key:
        return self.owner, self.task_id or f"{self.context_id}\0{self.message}"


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
    messages: tuple[int, ...]
    is_whole: bool
    """Whether it has nothing else but notes. A worker may keep one context for many callers."""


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
        children: dict[tuple[bytes, str, str], list[Child]] = defaultdict(list)
        for child in self.reached:
            children[child[:3]].append(child)
        places = list(children)
        wanted = [at[0] for at in places], [at[2] for at in places], [*map(len, children.values())]
        whole = {n for (n,) in await db.rows(SQL["unshared_contexts"], wanted)} if places else set()
        return [
            DelegatedContext(
                *place,
                task_ids=tuple(child.task_id for child in found if child.task_id),
                messages=tuple(child.message for child in found if child.message),
                is_whole=number in whole,
            )
            for number, (place, found) in enumerate(children.items(), start=1)
        ]


async def delegated_work(
    db: Database, scopes: list[Scope], *, other_owners: bool, is_export: bool = False
) -> DelegatedWork:
    """In an age's scope there is none: children go when their own time comes.

    Without `other_owners`, nothing shows of another owner but the children that work for these
    tasks by both records. An export reaches no message without a task. If it is a subject's, or
    the task is another owner's, it reaches none in which anybody else took part.
    """
    graph = _Graph(db, other_owners=other_owners)
    for scope in scopes:
        if scope.cutoffs is None:
            await graph.add_roots(scope, only_theirs=is_export)
    await graph.grow()
    owners = {scope.owner for scope in scopes}
    reached = graph.below(graph.roots, lambda child: other_owners or child.owner in owners)
    if is_export:
        open_to_all = {scope.owner for scope in scopes if scope.subject is None}
        shared = await graph.shared([key for key in reached if key[0] not in open_to_all], reached)
        shown = {key for key, child in reached.items() if child.task_id and key not in shared}
        reached = graph.below(graph.roots, lambda child: child.key in shown)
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
    sure, doubtful = await _replies(db, reached.values())
    return DelegatedWork([*reached.values(), *sure], unreached + doubtful, list(elsewhere))


async def _replies(db: Database, children: Iterable[Child]) -> tuple[list[Child], list[Child]]:
    asked: dict[tuple[bytes, str, str], set[int]] = defaultdict(set)
    for child in children:
        if child.message:
            asked[child[:3]].add(child.message)
    found: tuple[list[Child], list[Child]] = [], []
    for place, messages in asked.items():
        replies = await replies_to(db, place[0], place[2], messages)
        for kind, sequences in zip(found, replies, strict=True):
            kind += [Child(*place, "", sequence, has_content=True) for sequence in sequences]
    return found


class _Graph:
    def __init__(self, db: Database, *, other_owners: bool) -> None:
        self._db = db
        self._other_owners = other_owners
        self._whole_owners: set[bytes] = set()
        self._with_messages: set[tuple[bytes, str | bytes | None]] = set()
        """The contexts and the subjects whose messages without a task are in scope themselves."""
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
        self._with_messages.add(
            (owner, scope.context_id if scope.name == "context" else scope.subject)
        )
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

    async def shared(self, keys: list[_Key], reached: Iterable[_Key]) -> set[_Key]:
        """Those that also worked for anything but the roots and what is reached."""
        inside = Counter(key for parent in (*self.roots, *reached) for key in self.works[parent])
        wanted = [owner for owner, _ in keys], [self.children[key].task_id for key in keys]
        rows = await self._db.rows(SQL["who_took_part"], wanted) if keys else []
        return {
            key
            for key, (parents, has_others) in zip(keys, rows, strict=True)
            if has_others or parents > inside[key]
        }

    def leads_to_content(self, top: Child) -> bool:
        below = self.below([top.key], lambda _: True).values()
        return any(child.has_content for child in (top, *below))

    async def _add_children(self, parents: list[_Key]) -> list[_Key]:
        """Gives those that are new."""
        wanted = [owner for owner, _ in parents], [task_id for _, task_id in parents]
        here: dict[int, set[str]] = defaultdict(set)
        new: list[_Key] = []
        for number, *fields, message_ids, people, is_confirmed in await self._db.rows(
            SQL["children"], wanted
        ):
            child, parent = Child._make(fields), parents[number - 1]
            if not (is_confirmed or self._other_owners or child.owner == parent[0]):
                continue
            here[number] |= set(filter(None, (child.task_id, *message_ids)))
            if child.key in self._in_scope or child.owner in self._whole_owners:
                continue
            places = {(child.owner, one) for one in (child.context_id, *filter(None, people))}
            if child.message and not places.isdisjoint(self._with_messages):
                continue
            if child.key not in self.children:
                self.children[child.key] = child
                new += [child.key] * bool(child.task_id)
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
