"""A folder on disk, with the methods of a `Bucket`."""

import os
import secrets
from collections.abc import AsyncGenerator, Callable, Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from eventstore.errors import BucketError
from eventstore.log.bucket import Range, threads_for_waiting
from eventstore.model.attachments import PIECE_BYTES

T = TypeVar("T")


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._threads = threads_for_waiting()
        self.url = str(path)

    async def put(self, name: str, pieces: Iterable[bytes]) -> None:
        """It appears whole, and is on disk. Only this user and its group can read it."""

        def write() -> None:
            file = self._path / name
            made = [folder for folder in file.parents if not folder.exists()]
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_name(f".{file.name}.{secrets.token_hex(6)}.part")
            try:
                with open(draft, "xb", opener=partial(os.open, mode=0o640)) as opened:
                    opened.writelines(pieces)
                    opened.flush()
                    os.fsync(opened.fileno())
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
            for entry in (file, *made):
                sync(entry.parent)

        await self._call(write)

    async def get(self, name: str) -> AsyncGenerator[bytes, None]:
        if (file := await self._call(lambda: self._open(name))) is not None:
            with file:
                while piece := await self._call(lambda: file.read(PIECE_BYTES)):
                    yield piece

    async def read(self, name: str, start: int, end: int | None = None) -> Range | None:
        def read() -> Range | None:
            if (file := self._open(name)) is None:
                return None
            with file:
                stat = os.fstat(file.fileno())
                first = file.seek(max(stat.st_size + start, 0) if start < 0 else start)
                data = file.read(-1 if end is None else end - first)
                return Range(data, first, f"{stat.st_ino} {stat.st_mtime_ns} {stat.st_size}")

        return await self._call(read)

    async def names(self, folder: str) -> list[str]:
        """Without hidden files, which no query engine reads either."""
        return await self._call(lambda: [file.name for file in (self._path / folder).glob("[!.]*")])

    async def delete(self, name: str) -> None:
        await self._call(lambda: (self._path / name).unlink(missing_ok=True))
        await self.delete_old_versions(name)

    async def delete_old_versions(self, name: str) -> None:
        """Here, those are the drafts of a process that was killed."""

        def remove() -> None:
            file = self._path / name
            # An unmounted disk must not pass for one from which all is gone.
            self._path.stat()
            for draft in file.parent.glob(f".{file.name}.*.part"):
                draft.unlink(missing_ok=True)
            if file.parent.exists():
                sync(file.parent)

        await self._call(remove)

    def _open(self, name: str) -> BinaryIO | None:
        try:
            return (self._path / name).open("rb")
        except FileNotFoundError:
            # If its folder is missing too, the disk is not mounted here.
            (self._path / name).parent.stat()
            return None

    async def _call(self, work: Callable[[], T]) -> T:
        try:
            return await self._threads.run(None, work)
        except OSError as error:
            raise BucketError(
                f"The folder {self.url} failed: {error.strerror or error}. It must be at that "
                "path on every machine that reads the archive."
            ) from error


def sync(path: Path) -> None:
    opened = os.open(path, os.O_RDONLY)
    try:
        os.fsync(opened)
    finally:
        os.close(opened)
