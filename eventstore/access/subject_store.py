"""A store as one subject may use it. Another subject's task is not there."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from eventstore.audit.branch import ContextBranches
from eventstore.audit.delegation_tree import DelegationTree, TreeNode
from eventstore.capacity.offload import offload
from eventstore.errors import ContextNotFoundError, ForbiddenError, NotFoundError, TaskNotFoundError
from eventstore.log.log import Log
from eventstore.log.read_cache import ReadCache
from eventstore.log.read_tasks import locate_tasks
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import canonical
from eventstore.model.drafts import links_of, messages_in
from eventstore.model.events import Actor, Appended, Origin, Page
from eventstore.model.executions import Terms
from eventstore.model.limits import check_id
from eventstore.projections.lists import ContextHeader, TaskPage
from eventstore.store import EventStore
from eventstore.store.reads import VersionedTask

# Any other filter may go by what others did, as `mixed` and `group` do.
_LIST_OPTIONS = {"owner", "limit", "cursor", "order", "dates", "reruns", "context_id", "subject"}
_LIST_OPTIONS |= {"agent", "seen_by", "state", "idle", "include_waiting", "orphaned"}
_LIST_OPTIONS |= {"canceled_by", "reason", "failing_webhook"}
_LIST_OPTIONS |= {f"{a}_{b}" for a in ("created", "active", "ended") for b in ("after", "before")}


class SubjectStore(EventStore):
    """A view of a store, on its connections.

    Events, files and streams are narrowed by its reader, and the rest by the methods here. Any
    other method sees the whole owner, so a route is closed to subjects unless it says otherwise.
    """

    def __init__(self, store: EventStore, subject: str) -> None:
        vars(self).update(vars(store))
        self._subject = subject

    async def task(self, task_id: str, *, owner: str = "", **options: Any) -> VersionedTask:
        await self._require_own(owner, task_id)
        return await super().task(task_id, owner=owner, **options)

    async def tasks(self, **options: Any) -> TaskPage:
        return await super().tasks(**self._narrowed(options))

    async def count_tasks(self, **options: Any) -> int:
        return await super().count_tasks(**self._narrowed(options))

    async def contexts(self, **options: Any) -> Page[ContextHeader]:
        options = self._narrowed(options)
        # Its reader narrows it. As a filter, the subject would leave out contexts without a task.
        del options["subject"]
        return await super().contexts(**options)

    async def delegation_tree(self, *, owner: str = "", **options: Any) -> DelegationTree:
        tree = await super().delegation_tree(owner=owner, **options)
        return DelegationTree(nodes=await self._own_nodes(owner, tree.nodes))

    async def branches(
        self, context_id: str, *, owner: str = "", **options: Any
    ) -> ContextBranches:
        found = await super().branches(context_id, owner=owner, **options)
        nodes = await self._own_nodes(owner, found.delegations)
        parents = {node.parent_id for node in nodes if node.depth}
        own = {node.task_id for node in nodes if not node.remote}
        branches = [
            branch.model_copy(
                update={
                    "delegated_to": [one for one in branch.delegated_to if one.task_id in own],
                    "spending": None,
                }
            )
            for branch in found.branches
        ]
        trees = [node for node in nodes if node.depth or node.task_id in parents]
        return found.model_copy(update={"branches": branches, "delegations": trees})

    async def append(self, frame: Any, **options: Any) -> Appended:
        return await super().append(frame, **self._with_own_key(options))

    async def append_all(self, frames: Sequence[Any], **options: Any) -> list[Appended]:
        return await super().append_all(frames, **self._with_own_key(options))

    async def put_task(self, task: Any, **options: Any) -> Appended:
        return await super().put_task(task, **self._with_own_key(options))

    async def cancel(self, task_id: str, *, owner: str = "", **options: Any) -> Appended:
        if options.get("cascade"):
            raise ForbiddenError(
                "A token for one subject cannot cancel with `cascade`, which may reach others' "
                "tasks. Without it, the children whose links ask for it still follow."
            )
        await self._require_own(owner, task_id)
        return await super().cancel(task_id, owner=owner, **self._with_own_key(options))

    async def _open(self) -> Log:
        log = copy(await super()._open())
        # What the process keeps of a context has everyone's events.
        log.reader = log.reader._replace(subject=self._subject, cache=ReadCache())
        return log

    def _writer(
        self, owner: str, agent: str | None, actor: Actor | None, subject: str | None
    ) -> Origin:
        origin = super()._writer(owner, agent, actor, self._own_name(subject))
        return replace(origin, terms=Terms(if_own_task=True))

    async def _permit(self, requests: Sequence[AppendRequest]) -> None:
        """Postgres checks again, since another's task may begin meanwhile."""
        owner = requests[0].origin.owner
        written = {key[1] for request in requests if (key := request.task_key)}
        parents = await offload(self._work, lambda: _parents_in(requests))
        found = await locate_tasks((await self._open()).untimed, owner, [*written, *parents])
        for task_id in sorted(written | parents):
            place = found.get(task_id)
            if place.subject != self._subject if place else task_id not in written:
                raise TaskNotFoundError(task_id, owner)
        entering = (one for one in requests if not (one.task_key and one.task_key[1] in found))
        for context_id in sorted(_contexts_of(entering)):
            is_taken = await self.owners_of(context_id=context_id, owner=owner)
            if is_taken and not (await self.contexts(owner=owner, context_id=context_id)).items:
                raise ContextNotFoundError(context_id, owner)

    async def _require_own(self, owner: str, task_id: str) -> None:
        reader = (await self._open()).for_cancels._replace(subject=self._subject)
        if not await locate_tasks(reader, owner, [task_id]):
            raise TaskNotFoundError(task_id, owner)

    async def _own_nodes(self, owner: str, nodes: list[TreeNode]) -> list[TreeNode]:
        """Without another's task, and all below that."""
        named = {name for n in nodes for name in (n.task_id, n.parent_id, n.caused_by) if name}
        own = await locate_tasks((await self._open()).reader, owner, list(named))
        kept: list[TreeNode] = []
        hidden_at: int | None = None
        for node in nodes:
            if hidden_at is not None and node.depth > hidden_at:
                continue
            hidden_at = None if node.remote or node.task_id in own else node.depth
            if hidden_at is None:
                others = [f for f in ("parent_id", "caused_by") if getattr(node, f) not in own]
                kept.append(node.model_copy(update=dict.fromkeys(others)))
        return kept

    def _narrowed(self, options: Mapping[str, Any]) -> dict[str, Any]:
        for name in options.keys() - _LIST_OPTIONS:
            if options[name] not in (None, False):
                raise ForbiddenError(f"A token for one subject cannot filter by {name!r}.")
        return {**options, "subject": self._own_name(options.get("subject"))}

    def _own_name(self, asked: str | None) -> str:
        if asked not in (None, self._subject):
            raise NotFoundError("Not found: this token is for another subject.")
        return self._subject

    def _with_own_key(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """An owner's idempotency keys are shared, so another subject may have used this one."""
        if (key := options.get("idempotency_key")) is not None:
            scoped = canonical([self._subject, check_id("idempotency key", key)])
            key = hashlib.sha256(scoped.encode()).hexdigest()
        return {**options, "idempotency_key": key}


def _contexts_of(requests: Iterable[AppendRequest]) -> set[str]:
    """Those that new tasks, and messages without a task, go into."""
    contexts: dict[object, str] = {}
    for number, request in enumerate(requests):
        [body], key = request.frame.values(), request.task_key
        contexts.setdefault(key or number, body.get("contextId") or (key[1] if key else ""))
    return set(contexts.values()) - {""}


def _parents_in(requests: Sequence[AppendRequest]) -> set[str]:
    """A child follows its parent's cancel, and holds up its erasure."""
    messages = [one for request in requests for one in messages_in({"frame": request.frame})]
    links = (links_of([message]).get("delegatedFrom") for message in messages)
    return {link["taskId"] for link in links if link}
