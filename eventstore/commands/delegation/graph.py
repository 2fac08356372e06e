"""Which tasks worked for which, from the tasks in a scope downwards, by what their records say."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from eventstore.commands.delegation.sql import SQL
from eventstore.commands.redaction_scopes import Scope
from eventstore.log.archive.archive import Archive
from eventstore.log.archive.lending import rows_with
from eventstore.model.document import Document
from eventstore.model.events import EventType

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


class DelegationGraph:
    def __init__(self, archive: Archive, *, other_owners: bool) -> None:
        self._archive = archive
        self._db = archive.db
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
        rows = await self._db.rows(SQL["tasks_in_scope"], scope.sql_parameters)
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
        task_ids = [self.children[key].task_id for key in keys]
        wanted = {"owners": [owner for owner, _ in keys], "task_ids": task_ids}
        rows = await self._db.rows(SQL["who_took_part"], wanted) if keys else []
        return {
            key
            for key, (_, parents, has_others) in zip(keys, rows, strict=True)
            if has_others or parents > inside[key]
        }

    def leads_to_content(self, top: Child) -> bool:
        below = self.below([top.key], lambda _: True).values()
        return any(child.has_content for child in (top, *below))

    async def _add_children(self, parents: list[_Key]) -> list[_Key]:
        """Gives those that are new."""
        wanted = {
            "owners": [owner for owner, _ in parents],
            "task_ids": [one for _, one in parents],
        }
        # Only their content can say whether these got a parent's message.
        unsure = await self._db.rows(SQL["unsure_children"], wanted)
        rows = await rows_with(
            self._archive,
            SQL["children"],
            wanted,
            unsure,
            payloads=lambda event: '"messageId":' in (event.body or ""),
        )
        here: dict[int, set[str]] = defaultdict(set)
        new: list[_Key] = []
        for number, *fields, message_ids, people, is_confirmed in rows:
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
                if child.task_id:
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
