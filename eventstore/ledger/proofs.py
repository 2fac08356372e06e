"""Proofs about the log, for those who check them with their own code."""

from pathlib import Path

from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.ledger import entries, merkle
from eventstore.ledger.signed_notes import Checkpoint, Proof, encode
from eventstore.ledger.signer import latest_checkpoint, sign_checkpoint
from eventstore.ledger.sql import SQL
from eventstore.log.log import Log
from eventstore.model.events import Record
from eventstore.model.limits import check_name, check_range


class ConsistencyProof(Record):
    """That the tree of `new_size` events begins with the tree of `old_size`, as RFC 6962 has it."""

    old_size: int
    new_size: int
    hashes: list[str]
    """In base64."""


async def prove_event(log: Log, key_file: Path, owner: str, context_id: str, sequence: int) -> str:
    """A C2SP tlog-proof that the event is in a signed checkpoint."""
    check_range("event's sequence number", sequence, 1, 2**62)
    wanted = check_name("context id", context_id), sequence, check_name("owner", owner)
    await log.sealer.drain()
    for (position,) in await log.db.rows(SQL["position"], wanted):
        note = await latest_checkpoint(log, key_file)
        if Checkpoint.parse(note).size <= position:
            note = await sign_checkpoint(log, key_file, None)
        spans = merkle.inclusion_spans(position, Checkpoint.parse(note).size)
        return Proof(position, await entries.hashes_of(log.db, spans), note).text()
    raise NotFoundError(
        f"Owner {owner!r} has no event {sequence} in context {context_id!r}.",
        context_id=context_id,
        owner=owner,
    )


async def prove_consistency(log: Log, old_size: int, new_size: int) -> ConsistencyProof:
    size = await entries.ledger_size(log.db)
    if not 0 < old_size <= new_size <= size:
        raise InvalidInputError(
            f"The sizes must be in order, from 1 to the log's {size:,} events: "
            f"{old_size} and {new_size} are not."
        )
    hashes = await entries.hashes_of(log.db, merkle.consistency_spans(old_size, new_size))
    return ConsistencyProof(old_size=old_size, new_size=new_size, hashes=list(map(encode, hashes)))
