"""From what a person names to what a redaction, or a hold, applies to."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from eventstore.commands.sql import SQL
from eventstore.errors import (
    AmbiguousSubjectError,
    ContextNotFoundError,
    InvalidInputError,
    NotFoundError,
    RecordDamagedError,
    TaskNotFoundError,
)
from eventstore.log.archive.archive import Archive
from eventstore.log.archive.lending import rows_with
from eventstore.log.log import Log
from eventstore.log.read_owners import owner_digest
from eventstore.log.read_tasks import locate_tasks
from eventstore.model.ages import Age, cutoff
from eventstore.model.events import ADMINISTRATION
from eventstore.model.limits import check_name
from eventstore.model.times import Dates, check_dates, in_utc
from eventstore.postgres.database import Database


class Cutoff(NamedTuple):
    before: datetime | None
    """None keeps everything."""
    dates: Dates


class Cutoffs(dict[tuple[bytes | None, str | None], Cutoff]):
    """By owner and agent, where None stands for any."""

    def of(self, owner: bytes, agent: str | None) -> Cutoff:
        """The most specific. What was agreed with an owner comes before an agent's rule."""
        keys = (owner, agent), (owner, None), (None, agent), (None, None)
        return next((self[key] for key in keys if key in self), Cutoff(None, "recorded"))

    def of_task(self, owner: bytes, stored: str, claimed_by: str) -> Cutoff:
        """One that a card took under the empty name goes by the card's rule, if there is one."""
        has_rule = (owner, claimed_by) in self or (None, claimed_by) in self
        return self.of(owner, claimed_by if has_rule else stored)

    def latest(self) -> datetime | None:
        """Nothing that was recorded from then on is old. None if there is no such time."""
        set_ones = [cutoff for cutoff in self.values() if cutoff.before]
        if any(cutoff.dates == "source" for cutoff in set_ones):
            return None
        return max((cutoff.before for cutoff in set_ones if cutoff.before), default=None)


@dataclass(frozen=True)
class Scope:
    name: str
    owner: bytes | None = None
    context_id: str | None = None
    task_ids: tuple[str, ...] | None = None
    """Of that context. With the name "context", its events without a task go too."""
    subject: bytes | None = None
    cutoffs: Cutoffs | None = None
    erases: bytes | None = None
    messages: tuple[int, ...] = ()
    """Of that context's without a task, by their sequence numbers."""

    @property
    def sql_parameters(self) -> dict[str, object]:
        """psycopg sends a list as an array, and a tuple as a record."""
        return vars(self) | {"task_ids": None if self.task_ids is None else list(self.task_ids)}


class Target(NamedTuple):
    """What a person names."""

    owner: str | None
    task_id: str | None = None
    context_id: str | None = None
    subject: str | None = None
    older_than: Age | datetime | None = None
    whole_owner: bool = False
    dates: Dates = "recorded"


async def scopes_of(log: Log, target: Target) -> list[Scope]:
    owner, task_id, context_id, subject, older_than, whole_owner, dates = target
    named = sum(given is not None for given in (task_id, context_id, subject, older_than))
    if named + whole_owner != 1:
        raise InvalidInputError("Name one thing: a task, a context, an owner, a subject or an age.")
    if check_dates(dates) != "recorded" and older_than is None:
        raise InvalidInputError("Only a redaction by age goes by dates.")
    if owner == ADMINISTRATION:
        raise InvalidInputError("What administrators did has no content, and is kept for good.")
    digest = await owner_digest(log.bulk.db, owner or "")
    if task_id is not None:
        if place := (await locate_tasks(log.bulk, owner or "", [task_id])).get(task_id):
            return [Scope("task", digest, place.context_id, (task_id,))]
        raise TaskNotFoundError(task_id, owner or "")
    if context_id is not None:
        if await log.bulk.db.rows(
            SQL["has_context"], (digest, check_name("context id", context_id))
        ):
            return [Scope("context", digest, context_id)]
        raise ContextNotFoundError(context_id, owner or "")
    if older_than is not None:
        if owner is not None and digest is None:
            raise NotFoundError(f"Owner {owner!r} has nothing here.")
        if isinstance(older_than, datetime):
            before = in_utc(older_than)
        else:
            before = cutoff((await log.bulk.db.rows(SQL["now"]))[0][0], older_than)
        cutoffs = Cutoffs({(None, None): Cutoff(before, dates)})
        return [Scope("retention", None if owner is None else digest, cutoffs=cutoffs)]

    if owner is None and whole_owner:
        raise InvalidInputError("Name the owner.")
    name = check_name("subject", subject) if subject is not None else owner
    if subject == "":
        raise InvalidInputError("The subject is empty.")
    if await log.bulk.db.rows(SQL["misfiled"], [name]):
        raise RecordDamagedError(
            f"The name {name!r}, or a name under it, has been moved to another scope, where it "
            "would be missed. Nothing was changed. Run `eventstore verify`."
        )
    if found := await named_scopes(log.bulk.db, owner, subject):
        return found
    raise NotFoundError(f"No {'owner' if whole_owner else 'subject'} is named {name!r}.")


async def rerun_scopes(db: Database, scopes: list[Scope]) -> list[Scope]:
    """The contexts of the forks and reruns that were given copies of these tasks, at any remove.

    In an age's scope there are none: they go when their own time comes.
    """
    found: list[Scope] = []
    for scope in (waiting := [one for one in scopes if one.cutoffs is None]):
        for owner, context_id in await db.rows(SQL["reruns"], scope.sql_parameters):
            is_covered = any(one.name == "owner" and one.owner == owner for one in waiting)
            if not is_covered and (copy := Scope("context", owner, context_id)) not in waiting:
                waiting.append(copy)
                found.append(copy)
    return found


async def given_scopes(archive: Archive, scopes: list[Scope]) -> list[Scope]:
    """The steps that these tasks were given, which are on record before there is a task."""
    found = []
    for scope in filter(lambda scope: scope.name == "task" and scope.task_ids, scopes):
        if not await archive.db.rows(SQL["has_given_steps"], scope.sql_parameters):
            continue
        tasks = [(scope.owner or b"", task_id) for task_id in scope.task_ids or ()]
        rows = await rows_with(archive, SQL["given_steps"], scope.sql_parameters, tasks)
        if given := tuple(at for (at,) in rows):
            found.append(replace(scope, task_ids=(), messages=given))
    return found


async def named_scopes(db: Database, owner: str | None, subject: str | None) -> list[Scope]:
    """A subject's or, given none, an owner's."""
    name = owner if subject is None else subject
    wanted = {"name": name, "owner": owner, "is_subject": subject is not None}
    # A subject who is their own owner has one name for both, and goes as an owner.
    return [
        Scope("owner", of, erases=of)
        if person == of
        else Scope("subject", of, subject=person, erases=person)
        for person, of in await db.rows(SQL["erasable"], wanted)
    ]


async def owner_of_subject(
    log: Log, subject: str | None, owner: str | None, *, all_owners: bool
) -> str | None:
    """The owner to go by. For a subject, that is None only if all owners were asked for."""
    if all_owners and (owner or subject is None):
        raise InvalidInputError("All owners can be asked for only with a subject, and no owner.")
    if all_owners:
        return None
    if subject is None or owner is not None:
        return owner
    wanted = {"name": check_name("subject", subject), "owner": None, "is_subject": True}
    owners = [name for (name,) in await log.bulk.db.rows(SQL["owners_with"], wanted)]
    if None in owners:
        raise RecordDamagedError(
            f"The name {subject!r} has been moved to another scope, or its owner's name is gone. "
            "Nothing was changed. Run `eventstore verify`."
        )
    if len(owners) > 1:
        raise AmbiguousSubjectError(subject, owners)
    # By name, so that a namesake who first writes from now on is not taken too.
    return owners[0] if owners else None
