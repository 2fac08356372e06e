"""Signing checkpoints, with a key and a memory that are outside the database."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.ledger import entries, merkle, verify_chain
from eventstore.ledger.entries import Entry
from eventstore.ledger.local_files import atomic_write, disk_errors, read_note_file
from eventstore.ledger.signed_notes import Checkpoint, SigningKey, normalize_saved
from eventstore.log.log import Log
from eventstore.projections.rebuild import Progress


def generate_key(file: str | os.PathLike[str], *, name: str | None = None) -> str:
    """Write a new private key to a file that must not exist, and give its C2SP verifier key."""
    key = SigningKey.generate(f"a2a-eventstore/{secrets.token_hex(6)}" if name is None else name)
    if _memory_of(Path(file)).exists():
        raise InvalidInputError(f"{_memory_of(Path(file))} is another key's. Choose another name.")
    with disk_errors(file), open(file, "x", encoding="utf-8", opener=_only_for_me) as opened:
        opened.write(key.secret_text())
        opened.flush()
        os.fsync(opened.fileno())
    return str(key.verifier)


def read_key(file: Path) -> SigningKey:
    saved = read_note_file(file)
    try:
        return SigningKey.parse(normalize_saved(saved))
    except InvalidInputError as error:
        raise InvalidInputError(f"Cannot use the key {file}: {error}.") from None


async def sign_checkpoint(log: Log, key_file: Path, progress: Progress | None) -> str:
    """A signed checkpoint of all that is committed, if the log extends the last one signed."""
    key = read_key(key_file)
    async with _one_signer(key_file):
        last = _last_checkpoint(key_file, key)
        await log.sealer.drain()
        size = await entries.ledger_size(log.db)
        refusal = RecordDamagedError(
            f"Refusing to sign: the log ({size:,} events) does not extend this key's last "
            f"checkpoint ({last.size:,} events), in {_memory_of(key_file)}. It was rewritten, "
            "restored from a backup, or is another log."
        )
        if size < last.size:
            raise refusal
        frontier = await entries.frontier_at(log.db, last.size)
        if frontier.root() != last.root:
            raise refusal
        await extend(log, frontier, size, progress)
        checkpoint = Checkpoint(key.verifier.name, size, frontier.root())
        # Others will be shown proofs that are made from the stored tree, so it must agree.
        if 0 < last.size < size:
            proof = await entries.hashes_of(log.db, merkle.consistency_spans(last.size, size))
            if not merkle.is_consistent(last.size, size, last.root, checkpoint.root, proof):
                raise refusal
        note = key.sign(checkpoint.text())
        with atomic_write(_memory_of(key_file)) as memory:
            memory.write(note)
        return note


async def latest_checkpoint(log: Log, key_file: Path) -> str:
    """The last that this key signed, or else its first."""
    memory = _memory_of(key_file)
    if memory.exists():
        return normalize_saved(read_note_file(memory))
    return await sign_checkpoint(log, key_file, None)


async def extend(
    log: Log,
    frontier: merkle.Frontier,
    size: int,
    progress: Progress | None,
    look_at: Callable[[Entry], None] = lambda _: None,
) -> None:
    """Add the events up to `size` to the tree, each hashed afresh from its envelope."""
    start = frontier.size
    async for page in entries.pages_by_position(log.db, start, size, payloads=False):
        for entry in page:
            verify_chain.add_leaf(frontier, entry, log.id)
            look_at(entry)
        if progress:
            progress(frontier.size - start, size - start)
    if frontier.size != size:
        raise verify_chain.missing_position(frontier.size)


def _memory_of(key_file: Path) -> Path:
    return key_file.with_name(key_file.name + ".checkpoint")


def _last_checkpoint(key_file: Path, key: SigningKey) -> Checkpoint:
    file = _memory_of(key_file)
    if not file.exists():
        return Checkpoint(key.verifier.name, 0, merkle.root_of([]))
    try:
        note = normalize_saved(read_note_file(file))
        last = Checkpoint.parse(note)
    except InvalidInputError as error:
        raise InvalidInputError(f"Cannot use {file}: {error}.") from None
    if not last.is_from(key.verifier, note):
        raise InvalidInputError(f"{file} is not a checkpoint that this key signed.")
    return last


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


def _only_for_me(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
