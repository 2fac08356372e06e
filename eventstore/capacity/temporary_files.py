"""Large bodies and answers wait in `TMPDIR`. When it is full, the server says so."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from eventstore.capacity.budget import LARGE
from eventstore.errors import InvalidInputError, NoTemporarySpaceError

_PROBE_BYTES = 256 * 1024
_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def temporary_file() -> IO[bytes]:
    """In memory for as long as it is small."""
    return SpooledTemporaryFile(LARGE)


def write(file: IO[bytes], content: bytes) -> None:
    """It closes a file that it could not write, whose buffer would fail again at the close."""
    try:
        file.write(content)
        file.flush()
    except OSError as error:
        with suppress(OSError):
            file.close()
        raise NoTemporarySpaceError(_cause(error)) from error


def check_temporary_space() -> None:
    """Only a write tells: a disk may have free space that a quota withholds."""
    with temporary_file() as file:
        write(file, bytes(_PROBE_BYTES))


@contextmanager
def in_temporary_space() -> Iterator[None]:
    """Around an export to `TMPDIR`, which takes a full disk for a fault of the path it is given."""
    try:
        yield
    except OSError as error:
        raise NoTemporarySpaceError(_cause(error)) from error
    except InvalidInputError as error:
        cause = error.__context__
        if isinstance(cause, sqlite3.OperationalError) or getattr(cause, "errno", None) in _FULL:
            raise NoTemporarySpaceError(_cause(cause)) from error
        raise


def _cause(error: BaseException | None) -> str:
    """Without the server's paths."""
    is_missing = isinstance(error, FileNotFoundError)
    return "No usable folder" if is_missing else getattr(error, "strerror", None) or str(error)
