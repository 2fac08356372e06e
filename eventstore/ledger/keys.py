"""A signing key's file, and beside it the signer's memory of its last checkpoint."""

import os
import secrets
from datetime import UTC, datetime
from pathlib import Path

from eventstore.errors import InvalidInputError
from eventstore.ledger import merkle
from eventstore.ledger.local_files import atomic_write, disk_errors, read_note_file
from eventstore.ledger.signed_notes import Checkpoint, SigningKey, normalize_saved


def generate_key(file: str | os.PathLike[str], *, name: str | None = None) -> str:
    """Write a new private key to a file that must not exist, and give its C2SP verifier key."""
    key = SigningKey.generate(f"a2a-eventstore/{secrets.token_hex(6)}" if name is None else name)
    if memory_of(Path(file)).exists():
        raise InvalidInputError(f"{memory_of(Path(file))} is another key's. Choose another name.")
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


def memory_of(key_file: Path) -> Path:
    return key_file.with_name(key_file.name + ".checkpoint")


def remember(key_file: Path, note: str) -> None:
    with atomic_write(memory_of(key_file)) as memory:
        memory.write(note)


def remember_as_new(key_file: Path) -> None:
    """For a key that is known never to have signed, so that its signer has nothing to warn of."""
    key = read_key(key_file)
    nothing = Checkpoint(key.verifier.name, 0, merkle.root_of([]))
    remember(key_file, key.sign_checkpoint(nothing, datetime.now(UTC)))


def read_checkpoint(file: Path) -> str:
    """The note in the file, which has the form of a checkpoint. No signature is checked."""
    try:
        Checkpoint.parse(note := normalize_saved(read_note_file(file)))
    except InvalidInputError as error:
        raise InvalidInputError(f"Cannot use {file}: {error}.") from None
    return note


def last_checkpoint(key_file: Path, key: SigningKey) -> str | None:
    file = memory_of(key_file)
    if not file.exists():
        return None
    note = read_checkpoint(file)
    if not Checkpoint.parse(note).is_from(key.verifier, note):
        raise InvalidInputError(f"{file} is not a checkpoint that this key signed.")
    return note


def _only_for_me(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
