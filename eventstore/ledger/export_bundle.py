"""Exporting one context."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from copy import copy
from pathlib import Path
from typing import NamedTuple, TypeVar

from eventstore.errors import (
    ContextNotFoundError,
    DatabaseError,
    InvalidInputError,
    RecordBusyError,
    RecordDamagedError,
)
from eventstore.ledger import entries
from eventstore.ledger.administration import (
    CANNOT_RECORD,
    can_record,
    record_act,
    record_if_allowed,
)
from eventstore.ledger.bundle import Selection
from eventstore.ledger.checks import Name, is_true_name
from eventstore.ledger.keys import memory_of, read_key
from eventstore.ledger.local_files import atomic_write
from eventstore.ledger.report import Verification
from eventstore.ledger.signed_notes import Checkpoint
from eventstore.ledger.signer import extend, sign_checkpoint
from eventstore.ledger.sql import SQL
from eventstore.ledger.write_bundle import BundleWriter, Head, SpoiledError
from eventstore.log.log import Log
from eventstore.log.read_ledger import Entry, context_head
from eventstore.log.read_owners import owner_digest
from eventstore.model.document import Document
from eventstore.model.events import Actor, EventType
from eventstore.model.limits import check_name
from eventstore.postgres.snapshot import snapshot_of
from eventstore.projections.rebuild import Progress

T = TypeVar("T")

_ATTEMPTS = 20
_PAUSE = 0.025


class Owner(NamedTuple):
    name: str
    digest: bytes
    """It is looked up once, since the name may be erased at any moment."""


class Export(NamedTuple):
    key_file: Path
    output: Path
    actor: Actor
    progress: Progress | None
    may_go_unrecorded: bool

    async def check(self, log: Log) -> None:
        """Before the work, which may take long."""
        if not (self.may_go_unrecorded or await can_record(log)):
            raise DatabaseError(
                f"Nothing was exported, since it could not be put on record: {CANNOT_RECORD}. "
                "Export from the primary, or pass --unrecorded (in Python, `unrecorded=True`)."
            )

    async def record(self, log: Log, kind: EventType, facts: Document) -> None:
        """Before the export appears, so that there is no copy without a record."""
        await (record_if_allowed if self.may_go_unrecorded else record_act)(
            log, kind, self.actor, facts
        )


async def find_owner(log: Log, owner: str, context_id: str) -> Owner:
    check_name("context id", context_id)
    if digest := await owner_digest(log.db, owner):
        return Owner(owner, digest)
    raise ContextNotFoundError(context_id, owner)


async def export_context(
    log: Log, owner: Owner, context_id: str, terms: Export, selection: Selection | None = None
) -> Verification:
    """Write the bundle, and give its verification. One that would not pass is not written."""
    if terms.output.resolve() in (terms.key_file.resolve(), memory_of(terms.key_file).resolve()):
        raise InvalidInputError(
            f"The bundle would take the place of {terms.output}, which signs it."
        )
    await terms.check(log)
    await _refuse_namesakes(log, owner, context_id)
    return await despite_redactions(
        log,
        f"context {context_id!r}",
        lambda source: _attempt(source, owner, context_id, terms, selection),
    )


async def despite_redactions(
    log: Log, what: str, attempt: Callable[[Log], Awaitable[T | None]], *, is_long: bool = False
) -> T:
    """If a redaction spoils the first attempt, the others read a snapshot, which none can reach.

    Only a file in a bucket or the archive can still go. The next checkpoint has that redaction, so
    no problem that a redaction caused is met twice. An attempt that `is_long` has a snapshot from
    the start.
    """
    problems: set[str] = set()
    for number in range(_ATTEMPTS):
        await asyncio.sleep(number * _PAUSE)
        try:
            async with _as_of_signing(log) if number or is_long else nullcontext(log) as source:
                found = await attempt(source)
            if found is not None:
                return found
        except SpoiledError as error:
            if str(error) in problems:
                raise RecordDamagedError(f"No bundle was written. {error}") from None
            problems.add(str(error))
    raise RecordBusyError(
        f"The export could not finish: {what} is being redacted, or has a redaction that is not "
        "sealed yet. No bundle was written. Run it again."
    )


@asynccontextmanager
async def _as_of_signing(log: Log) -> AsyncIterator[Log]:
    """The snapshot is taken by its first read, which is the signer's of the ledger's size."""
    async with snapshot_of(log.db) as db:
        frozen = copy(log)
        frozen.db, frozen.files = db, log.files.on(db)
        yield frozen


async def _refuse_namesakes(log: Log, owner: Owner, context_id: str) -> None:
    """A name's `scope` is not hashed. By changing it, a superuser gets a second digest."""
    wanted = {"name": owner.name, "owner": owner.digest, "context_id": context_id}
    for digest, salt, name, is_erased_on_record in await log.db.rows(SQL["namesakes"], wanted):
        is_true = is_true_name(digest, None if name is None else Name(salt, name))
        if name == owner.name or not is_true or not (salt or is_erased_on_record):
            raise RecordDamagedError(
                f"No bundle was written: the name {owner.name!r} has a second digest, or the name "
                "of another owner of that context id was changed. Run `eventstore verify`."
            )


async def _attempt(
    log: Log, owner: Owner, context_id: str, terms: Export, selection: Selection | None
) -> Verification | None:
    """None if the context has a redaction that the checkpoint does not."""
    note = await sign_checkpoint(log, terms.key_file, terms.progress)
    writer = BundleWriter(log, read_key(terms.key_file), note)
    size = writer.checkpoint.size
    context = owner.digest, context_id
    if (found := await context_head(log.archive, context, size)) is None:
        raise ContextNotFoundError(context_id, owner.name)
    position, sequence = found
    head_hash = await _prove_head(log, writer.checkpoint, position, context, terms.progress)
    place = {"context_id": context_id, "owner": owner.digest, "head": sequence}
    if (await log.db.rows(SQL["is_redacted_after"], place))[0][0]:
        return None
    with atomic_write(terms.output) as file:
        head = Head(*context, sequence, position, head_hash)
        verification = await writer.write(file, head, selection)
        # So that little is left to wait for on the event loop.
        await asyncio.to_thread(os.fsync, file.fileno())
        facts = {"owner": owner.digest, "contextId": context_id, "checkpointSize": size}
        await terms.record(
            log, EventType.EXPORT_CONTEXT, facts | (selection.facts() if selection else {})
        )
    return verification


async def _prove_head(
    log: Log,
    checkpoint: Checkpoint,
    position: int,
    context: tuple[bytes, str],
    progress: Progress | None,
) -> bytes:
    """The head's hash, once no later leaf of the signed tree has turned out to be the context's.

    To take the database's word for that would let whoever runs it hide a branch behind our key.
    """
    ours: list[Entry] = []

    def look_at(entry: Entry) -> None:
        if (entry.envelope.owner, entry.envelope.context_id) == context:
            ours.append(entry)

    frontier = await entries.frontier_at(log.archive, position)
    await extend(log, frontier, checkpoint.size, progress, look_at)
    if frontier.root() != checkpoint.root or [entry.position for entry in ours] != [position]:
        raise RecordDamagedError(
            "No bundle was written: the log does not match the checkpoint from this context's "
            "last event on. Run `eventstore verify`."
        )
    return ours[0].hash or b""
