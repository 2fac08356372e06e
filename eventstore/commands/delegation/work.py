"""The work that the tasks in a scope delegated, at any depth. It has copies of their content."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.commands.delegation.graph import Child, ChildElsewhere, DelegationGraph
from eventstore.commands.delegation.replies import replies_to
from eventstore.commands.delegation.sql import SQL
from eventstore.commands.redaction_scopes import Scope
from eventstore.log.archive.archive import Archive
from eventstore.postgres.database import Database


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
    archive: Archive, scopes: list[Scope], *, other_owners: bool, is_export: bool = False
) -> DelegatedWork:
    """In an age's scope there is none: children go when their own time comes.

    Without `other_owners`, nothing shows of another owner but the children that work for these
    tasks by both records. An export reaches no message without a task. If it is a subject's, or
    the task is another owner's, it reaches none in which anybody else took part.
    """
    graph = DelegationGraph(archive, other_owners=other_owners)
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
    sure, doubtful = await _replies(archive.db, reached.values())
    return DelegatedWork([*reached.values(), *sure], unreached + doubtful, list(elsewhere))


async def _replies(db: Database, children: Iterable[Child]) -> tuple[list[Child], list[Child]]:
    asked: dict[tuple[bytes, str, str], set[int]] = defaultdict(set)
    for child in children:
        if child.message:
            asked[child[:3]].add(child.message)
    sure: list[Child] = []
    doubtful: list[Child] = []
    for place, messages in asked.items():
        surely, maybe = await replies_to(db, place[0], place[2], messages)
        sure += [Child(*place, "", sequence, has_content=True) for sequence in surely]
        doubtful += [Child(*place, "", sequence, has_content=True) for sequence in maybe]
    return sure, doubtful
