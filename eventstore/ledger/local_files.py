"""Files on this machine: clear errors, and never half of one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from eventstore.errors import InvalidInputError
from eventstore.ledger.signed_notes import MAX_NOTE_BYTES


@contextmanager
def disk_errors(file: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"Cannot use {file}: {error.strerror or error}.") from None


def read_note_file(file: Path) -> bytes:
    """Enough of a key or a checkpoint to tell that it is too long, if it is."""
    with disk_errors(file), file.open("rb") as opened:
        return opened.read(MAX_NOTE_BYTES + 1)


@contextmanager
def atomic_write(file: Path) -> Iterator[TextIO]:
    """Write beside the file, and take its place only when all is on disk."""
    if file.exists() and not file.is_file():
        raise InvalidInputError(f"Cannot write {file}: it is not a regular file.")
    draft = file.with_name(f".{secrets.token_hex(6)}.part")
    with disk_errors(file):
        try:
            with draft.open("x", encoding="utf-8", newline="\n") as opened:
                yield opened
                opened.flush()
                os.fsync(opened.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
