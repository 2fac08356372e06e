"""A subject's name is unique only within an owner."""

from eventstore.commands.sql import SQL
from eventstore.errors import AmbiguousSubjectError, InvalidInputError, RecordDamagedError
from eventstore.log.log import Log
from eventstore.model.limits import check_name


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
