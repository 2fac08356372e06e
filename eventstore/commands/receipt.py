"""What an erasure took, what it kept and why, and what lies out of its reach."""

from collections import Counter, defaultdict
from typing import Any, Literal

from pydantic import Field

from eventstore.commands.delegation.graph import Child, ChildElsewhere
from eventstore.commands.delegation.work import DelegatedWork
from eventstore.commands.redaction_plan import Removal
from eventstore.commands.redaction_scopes import Scope
from eventstore.commands.sql import SQL
from eventstore.model.events import Actor, Instant, Record
from eventstore.model.formatting import actor_text, count, when
from eventstore.model.times import Dates
from eventstore.postgres.database import Database

_EXAMPLES = 20
_MOST_OF_A_KIND = 1000
_COUNTS = "contexts", "tasks", "payloads", "bytes", "files", "names"


class RedactedTask(Record):
    owner: str
    context_id: str
    task_id: str


class Kept(Record):
    """Something that stays in the store."""

    kind: Literal["task", "name", "held", "files", "envelopes"]
    what: str
    why: str
    task_id: str | None = None
    context_id: str | None = None
    owner: str | None = None


class OutOfReach(Record):
    """Something outside the store that may have a copy."""

    kind: Literal["task", "webhook", "export", "consumer", "backups"]
    what: str
    task_id: str | None = None
    context_id: str | None = None
    agent: str | None = None


class RedactionReport(Record):
    dry_run: bool
    contexts: int
    tasks: int
    payloads: int
    bytes: int
    files: int
    """Removed, because nothing uses them any more."""
    names: int
    """Owners and subjects whose name is erased."""
    examples: list[RedactedTask]
    complete: bool = True
    """False if delegated work on this store still has a copy."""
    kept: list[Kept] = Field(default_factory=list)
    out_of_reach: list[OutOfReach] = Field(default_factory=list)
    erasure: str | None = None
    """Its id among the administrators' acts. None if it removed nothing."""
    at: Instant | None = None
    cutoff: Instant | None = None
    """For an age: what ended before this time goes."""
    delegated_left: list[str] = Field(default_factory=list)
    """The tasks on this store that worked for these, have content, and were not taken along.

    For a message without a task, it has the context's id.
    """
    delegated_elsewhere: int = 0
    """Those that are not known to be on this store, and so are out of reach."""
    dates: Dates | None = None
    """For an age: what imported history was dated by."""
    held: int = 0
    """For an age: the tasks, and contexts' events without a task, that legal holds kept."""
    holds: list[str] = Field(default_factory=list)
    """The ids of those holds."""

    @property
    def extent(self) -> str:
        """For display."""
        content = f"{count(self.payloads, 'payload')} ({count(self.bytes, 'byte')})"
        more = [count(n, noun) for n, noun in ((self.files, "file"), (self.names, "name")) if n]
        where = f"{count(self.tasks, 'task')} in {count(self.contexts, 'context')}"
        return " and ".join([f"{content} of {where}", *more])


def only_counts(report: RedactionReport) -> str:
    """As JSON, without any name or address."""
    without_examples = report.model_copy(update={"examples": []})
    return without_examples.model_dump_json(exclude_unset=True, exclude={"kept", "out_of_reach"})


def held_text(held: int) -> str:
    return "1 task, or run of messages" if held == 1 else f"{held:,} tasks, or runs of messages"


class Tally:
    def __init__(self) -> None:
        self.by_owner: dict[bytes | None, Counter[str]] = defaultdict(Counter)
        self._contexts: set[tuple[bytes, str]] = set()
        self.covered: dict[bytes, set[tuple[str, str]]] = defaultdict(set)
        """By owner, the contexts and tasks in scope, also those whose content went earlier."""
        self.examples: list[RedactedTask] = []
        self.file_uses: Counter[str] = Counter()
        self.sites: set[str] = set()
        self.held = 0
        self.holds: set[str] = set()

    def cover(self, place: dict[str, Any], tasks: list[dict[str, Any]]) -> None:
        self.covered[place["owner"]] |= {(t["context_id"], t["task_id"] or "") for t in tasks}

    def add(self, place: dict[str, Any], removals: list[Removal]) -> None:
        counts, context = self.by_owner[place["owner"]], (place["owner"], place["context_id"])
        if context not in self._contexts and any(one.payloads for one in removals):
            self._contexts.add(context)
            counts["contexts"] += 1
        for removal in removals:
            is_task = removal.task_id is not None
            counts.update(tasks=int(is_task), payloads=removal.payloads, bytes=removal.bytes)
            self.file_uses.update(removal.files)
            self.sites.update(filter(None, removal.sites))
            if removal.task_id is not None and len(self.examples) < _EXAMPLES:
                where = {"owner": place["owner_name"], "context_id": place["context_id"]}
                self.examples.append(RedactedTask(**where, task_id=removal.task_id))

    def totals(self, *owners: bytes) -> dict[str, Any]:
        """Of these owners, or else of all."""
        chosen = owners or list(self.by_owner)
        return {name: sum(self.by_owner[owner][name] for owner in chosen) for name in _COUNTS}

    def report(self, *, dry_run: bool) -> RedactionReport:
        held: dict[str, Any] = {"held": self.held, "holds": sorted(self.holds)} if self.held else {}
        return RedactionReport(dry_run=dry_run, examples=self.examples, **self.totals(), **held)


async def receipt(
    db: Database,
    scopes: list[Scope],
    tally: Tally,
    work: DelegatedWork,
    namesakes: list[str],
    *,
    dry_run: bool,
    other_owners: bool,
) -> RedactionReport:
    report, owners = tally.report(dry_run=dry_run), {scope.owner for scope in scopes}
    uses = await db.rows(SQL["file_uses"], [list(map(bytes.fromhex, tally.file_uses))])
    shared = sum(users > dry_run * tally.file_uses[file.hex()] for file, users in uses)

    spared = [child for child in work.reached if child.has_content and work.is_spared]
    kept = [_kept_task(child, "Delegated work was to be left out.") for child in spared]
    for child in work.unreached:
        if other_owners or child.owner in owners:
            kept.append(_kept_task(child, _UNCONFIRMED if child.task_id else _UNSURE))
        else:
            kept.append(_kept_task(child, _ANOTHERS, names_owner=False))
    kept = kept[:_MOST_OF_A_KIND]
    if work.is_in_the_way and any(scope.erases for scope in scopes):
        why = "It leads to what is left, so that this erasure can be run again."
        kept.append(Kept(kind="name", what="The name", why=why))
    for owner in namesakes:
        why = "That may be another person. If not, erase the name there too."
        what = f"The same name at owner {owner!r}, who did some of the work"
        kept.append(Kept(kind="name", what=what, why=why, owner=owner))
    if tally.held:
        why = f"They are under legal hold ({', '.join(report.holds)})."
        kept.append(Kept(kind="held", what=held_text(tally.held), why=why))
    if shared:
        why = "Content that stays has the very same bytes."
        kept.append(Kept(kind="files", what=count(shared, "file"), why=why))
    kept.append(_ENVELOPES)

    outside = [_task_elsewhere(child) for child in work.elsewhere[:_MOST_OF_A_KIND]]
    if all(scope.cutoffs is None for scope in scopes):
        outside += await _copies(db, scopes, tally, with_consumers=other_owners)
    more: dict[str, Any] = {"kept": kept, "out_of_reach": [*outside, _BACKUPS]}
    more["complete"] = not (spared or work.unreached)
    if dry_run:
        more["files"] = report.files + len(uses) - shared
    if spared or work.unreached or work.elsewhere:
        more["delegated_left"] = [
            child.task_id or child.context_id for child in (*spared, *work.unreached)
        ]
        more["delegated_elsewhere"] = len(work.elsewhere)
    return report.model_copy(update=more)


_UNCONFIRMED = (
    "It may have a copy, but the two records do not name each other. If it has, redact it by its "
    "id."
)
_UNSURE = "It may be a copy or a reply, or somebody else's. It can go only with its context."
_ANOTHERS = "It has another owner, so only a caller who may act for both can take it."
_ENVELOPES = Kept(
    kind="envelopes",
    what="Each event's ids, state, time, agent and tenant, and the reasons for erasures and holds",
    why="They prove that nothing else was changed.",
)
_BACKUPS = OutOfReach(
    kind="backups",
    what="Backups, WAL and deleted rows' bytes on disk, and what clients, agents and webhooks kept",
)


def _kept_task(child: Child, why: str, *, names_owner: bool = True) -> Kept:
    what = f"Task {child.task_id!r}" if child.task_id else f"Message {child.message}"
    what += f" in context {child.context_id!r}"
    what += f" of owner {child.owner_name!r}" if names_owner else ""
    whose = {"owner": child.owner_name} if names_owner else {}
    return Kept(
        kind="task",
        what=what,
        why=why,
        task_id=child.task_id or None,
        context_id=child.context_id,
        **whose,
    )


def _task_elsewhere(child: ChildElsewhere) -> OutOfReach:
    what = f"Task {child.task_id!r} of" if child.task_id else "A message that was sent to"
    what += f" agent {child.agent!r}"
    if child.context_id:
        what += f", in context {child.context_id!r}"
    ids = {name: value for name, value in child._asdict().items() if value}
    return OutOfReach(kind="task", what=what, **ids)


async def _copies(
    db: Database, scopes: list[Scope], tally: Tally, *, with_consumers: bool
) -> list[OutOfReach]:
    """Those who are known to have been given some of it. Consumers are the whole store's."""
    subjects = {scope.owner: scope.subject for scope in scopes}
    exports: list[OutOfReach] = []
    consumers: set[str] = set()
    for owner, covered in tally.covered.items():
        ids = {"context_ids": [c for c, _ in covered], "task_ids": [task for _, task in covered]}
        wanted = {"owner": owner, "subject": subjects.get(owner), **ids}
        for at, context_id, kind, actor in await db.rows(SQL["exports"], wanted):
            what = "a whole history" if context_id is None else f"context {context_id!r}"
            by = actor_text(Actor(kind, actor or ""), None)
            exports.append(
                OutOfReach(kind="export", what=f"The export of {what} at {when(at)}, by {by}")
            )
        if with_consumers:
            consumers.update(name for (name,) in await db.rows(SQL["consumers"], wanted))
    sites = sorted(tally.sites)[:_MOST_OF_A_KIND]
    return [
        *(OutOfReach(kind="webhook", what=f"The webhook at {site}") for site in sites),
        *exports[-_MOST_OF_A_KIND:],
        *(
            OutOfReach(kind="consumer", what=f"The feed's consumer {n!r}")
            for n in sorted(consumers)
        ),
    ]
