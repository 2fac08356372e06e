"""Files on this machine: clear errors, and never half of one."""

import os
import secrets
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from eventstore.errors import InvalidInputError
from eventstore.ledger.signed_notes import MAX_NOTE_BYTES
from eventstore.log.folder import sync

Readable = Path | zipfile.Path


@contextmanager
def disk_errors(file: str | os.PathLike[str] | Readable) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"Cannot use {file}: {error.strerror or error}.") from None


def read_note_file(file: Readable) -> bytes:
    """Enough of a key or a checkpoint to tell that it is too long, if it is."""
    with disk_errors(file), file.open("rb") as opened:
        return opened.read(MAX_NOTE_BYTES + 1)


def read_whole(file: Readable, most: int) -> bytes:
    with disk_errors(file), file.open("rb") as opened:
        size = (
            file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size
        )
        if size > most:
            raise InvalidInputError(f"it is over the limit of {most:,} bytes")
        # A pipe has no size.
        return opened.read(-1 if file.is_file() else most)


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """A new folder, which appears only when it is whole."""
    with disk_errors(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InvalidInputError(f"{folder} exists already. The bundles need a new folder.")
        folder = folder.resolve()
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".export-") as scratch:
            (draft := Path(scratch, "bundles")).mkdir()
            yield draft
            sync(draft)
            draft.replace(folder)
        sync(folder.parent)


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
        sync(file.parent)


def sync_files(folder: Path) -> None:
    for file in folder.iterdir():
        sync(file)
