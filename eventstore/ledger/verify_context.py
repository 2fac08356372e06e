"""Verifying one context, at the cost of its own events."""

from pathlib import Path

from eventstore.errors import ContextNotFoundError, RecordDamagedError
from eventstore.ledger import entries, merkle, verify_chain
from eventstore.ledger.checks import BadEventError
from eventstore.ledger.entries import Entry
from eventstore.ledger.report import Problem, problem_of
from eventstore.ledger.signed_notes import Checkpoint
from eventstore.ledger.signer import latest_checkpoint
from eventstore.ledger.sql import SQL
from eventstore.ledger.verify_contents import ContentVerifier
from eventstore.log.log import Log
from eventstore.model.events import Record
from eventstore.model.limits import check_name


class ContextVerification(Record):
    problem: Problem | None
    events: int
    files: int
    redactions: int
    checkpoint_size: int | None
    """That of the key's latest checkpoint. None without a key."""
    signed_events: int
    """How many of the context's events are proved to be in it."""


async def verify_context(
    log: Log, owner: str, context_id: str, key_file: Path | None
) -> ContextVerification:
    wanted = {
        "owner": check_name("owner", owner),
        "context_id": check_name("context id", context_id),
    }
    found = await log.db.rows(SQL["context_extent"], wanted)
    if not found or not found[0][1]:
        raise ContextNotFoundError(context_id, owner)
    [(digest, known_events)] = found
    contents = ContentVerifier(log, None)
    count, signed, checkpoint, problem = 0, None, None, None
    try:
        checkpoint = Checkpoint.parse(await latest_checkpoint(log, key_file)) if key_file else None
        await log.sealer.drain()
        async for page in entries.pages_of_context(log.db, digest, context_id, 2**62):
            await contents.load(page)
            for entry in page:
                verify_chain.check_link(entry, log.id)
                await contents.check(entry)
                count += 1
                if checkpoint and (entry.position or 0) < checkpoint.size:
                    signed = entry
        if error := contents.unaccounted():
            raise error
        if count < known_events:
            raise RecordDamagedError(
                f"The context has had {known_events:,} events, and the ledger has {count:,}."
            )
        if checkpoint and signed:
            await _check_inclusion(log, signed, checkpoint)
    except RecordDamagedError as error:
        problem = problem_of(error, owner)
    return ContextVerification(
        problem=problem,
        events=count,
        files=len(contents.files),
        redactions=len(contents.redactions),
        checkpoint_size=checkpoint.size if checkpoint else None,
        signed_events=signed.envelope.sequence if signed and not problem else 0,
    )


async def _check_inclusion(log: Log, last: Entry, checkpoint: Checkpoint) -> None:
    """Its hash covers all the context's events before it."""
    position, leaf = last.position or 0, merkle.leaf_hash(last.hash or b"")
    path = await entries.hashes_of(log.db, merkle.inclusion_spans(position, checkpoint.size))
    if not merkle.is_included(leaf, position, checkpoint.size, path, checkpoint.root):
        raise BadEventError(
            last.envelope,
            position,
            "it does not lead to the signed checkpoint: the log was rewritten",
        )
