"""Signing checkpoints, with a key and a memory that are outside the database."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from eventstore.errors import ClocksDifferError, InvalidInputError, RecordDamagedError
from eventstore.ledger import entries, merkle
from eventstore.ledger.administration import record_act, record_if_allowed
from eventstore.ledger.keys import generate_key, last_checkpoint, memory_of, read_key, remember
from eventstore.ledger.local_files import read_note_file
from eventstore.ledger.signed_notes import Checkpoint, SigningKey, normalize_saved
from eventstore.ledger.sql import SQL
from eventstore.ledger.trust import TOLERANCE
from eventstore.log import read_ledger
from eventstore.log.log import Log
from eventstore.log.read_ledger import Entry
from eventstore.logs import logger
from eventstore.model.events import OPERATOR, Actor, EventType
from eventstore.projections.rebuild import Progress

# The rest of a verifier's tolerance is for commits that are under way.
_MOST_SKEW = TOLERANCE - timedelta(minutes=1)


async def sign_checkpoint(log: Log, key_file: Path, progress: Progress | None) -> str:
    """A signed checkpoint of all that is committed, if the log extends the last one signed."""
    key = read_key(key_file)
    async with _one_signer(key_file):
        remembered = last_checkpoint(key_file, key)
        place = str(memory_of(key_file)) if remembered else "the database"
        last = (
            Checkpoint.parse(remembered)
            if remembered
            else await _without_memory(log, key_file, key)
        )
        began = datetime.now(UTC)
        await log.sealer.drain()
        asked_at = datetime.now(UTC)
        [(size, incomplete_from, its_time)] = await log.db.rows(SQL["signable"])
        _compare_clocks(asked_at, its_time, datetime.now(UTC))
        refusal = RecordDamagedError(
            f"Refusing to sign: the log ({size:,} events) does not extend this key's last "
            f"checkpoint ({last.size:,} events), in {place}. It was rewritten, "
            "restored from a backup, or is another log."
        )
        if size < last.size:
            raise refusal
        frontier = await entries.frontier_at(log.archive, last.size)
        if frontier.root() != last.root:
            raise refusal
        await extend(log, frontier, size, progress)
        checkpoint = Checkpoint(key.verifier.name, size, frontier.root())
        # Others will be shown proofs that are made from the stored tree, so it must agree.
        if 0 < last.size < size:
            proof = await entries.StoredTree(log.archive).hashes(
                merkle.consistency_spans(last.size, size)
            )
            if not merkle.is_consistent(last.size, size, last.root, checkpoint.root, proof):
                raise refusal
        note = key.sign_checkpoint(checkpoint, min(began, incomplete_from or began))
        remember(key_file, note)
        if remembered is None:
            await _note_beginning(log, key, note, is_known=last.size > 0)
        elif key.verifier.cosigned_at(remembered) is None:
            # It has no signed time, so it is from before the store noted what was handed out.
            await _keep(log, key, remembered)
        return note


def _compare_clocks(asked_at: datetime, its_time: datetime, answered_at: datetime) -> None:
    """A signed time cannot be taken back, and the database's clock dates the events around it."""
    behind, ahead = asked_at - its_time, its_time - answered_at
    if (skew := max(behind, ahead)) > _MOST_SKEW:
        raise ClocksDifferError(
            f"Refusing to sign: the database's clock is {skew.total_seconds() / 60:,.0f} minutes "
            f"{'behind' if behind > ahead else 'ahead of'} this machine's, so `verify` would call "
            "sound events misdated. Set the clock that is wrong."
        )


async def _without_memory(log: Log, key_file: Path, key: SigningKey) -> Checkpoint:
    """The key is new, on a new machine, or restored. Only whoever runs it can tell which."""
    last = Checkpoint(key.verifier.name, 0, merkle.root_of([]))
    for (note,) in await log.bulk.db.rows(SQL["last_handed_out"], [str(key.verifier)]):
        with suppress(InvalidInputError):
            if (found := Checkpoint.parse(note)).is_from(key.verifier, note):
                last = found
                break
    logger.warning(
        "%s does not exist, so the signer cannot tell whether the log was rolled back. %s",
        memory_of(key_file),
        "THIS KEY HAS SIGNED BEFORE: verify the log against a checkpoint that an auditor kept."
        if last.size
        else "That is expected of a new key. For one that was restored, restore that file too.",
    )
    return last


async def _note_beginning(log: Log, key: SigningKey, note: str, *, is_known: bool) -> None:
    """A log's first key is no change of key."""
    if is_known or await log.bulk.db.rows(SQL["other_signers"], [str(key.verifier)]):
        kind = EventType.KEY_RESTARTED if is_known else EventType.KEY_ADDED
        facts = {"publicKey": str(key.verifier), "checkpointSize": Checkpoint.parse(note).size}
        await record_if_allowed(log, kind, OPERATOR, facts)
    await _keep(log, key, note)


async def hand_out(log: Log, key_file: Path, note: str) -> str:
    """Someone may keep this checkpoint, so later exports are to prove that they extend it."""
    await _keep(log, read_key(key_file), note)
    return note


async def _keep(log: Log, key: SigningKey, note: str) -> None:
    if await log.bulk.db.may_run("eventstore.keep_checkpoint"):
        kept = str(key.verifier), Checkpoint.parse(note).size, note
        await log.bulk.db.write(SQL["keep_checkpoint"], kept)


async def latest_checkpoint(log: Log, key_file: Path) -> str:
    """The last that this key signed, or else its first."""
    memory = memory_of(key_file)
    if memory.exists():
        return normalize_saved(read_note_file(memory))
    return await sign_checkpoint(log, key_file, None)


async def rotate_key(log: Log, key_file: Path, new_file: Path, actor: Actor) -> str:
    """The new key has the old one's name and memory, so it signs only what extends that."""
    old = read_key(key_file).verifier
    note = await sign_checkpoint(log, key_file, None)
    checkpoint, signed_at = Checkpoint.parse(note), old.cosigned_at(note) or datetime.now(UTC)
    public = generate_key(new_file, name=old.name)
    try:
        remember(new_file, read_key(new_file).sign_checkpoint(checkpoint, signed_at))
        facts = {"publicKey": public, "replaces": str(old), "checkpointSize": checkpoint.size}
        await record_act(log, EventType.KEY_ROTATED, actor, facts)
        await hand_out(log, new_file, await sign_checkpoint(log, new_file, None))
    except BaseException:
        for file in (new_file, memory_of(new_file)):
            file.unlink(missing_ok=True)
        raise
    return public


async def extend(
    log: Log,
    frontier: merkle.Frontier,
    size: int,
    progress: Progress | None,
    look_at: Callable[[Entry], None] = lambda _: None,
) -> None:
    """Add the events up to `size` to the tree, each hashed afresh from its envelope."""
    start = frontier.size
    async for page in read_ledger.pages_by_position(log.archive, start, size, payloads=False):
        for entry in page:
            entries.add_leaf(frontier, entry, log.id)
            look_at(entry)
        if progress:
            progress(frontier.size - start, size - start)
    if frontier.size != size:
        raise entries.missing_position(frontier.size)


@asynccontextmanager
async def _one_signer(key_file: Path) -> AsyncIterator[None]:
    # Only signing needs a Unix. Auditors verify on any system.
    import fcntl

    with key_file.open("rb") as opened:
        while True:
            try:
                fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(0.05)
        yield
