"""Large file parts: stored once per owner, before their event, and checked when read."""

import hashlib
import os
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from copy import copy
from dataclasses import dataclass

from eventstore.capacity.offload import in_thread
from eventstore.errors import RecordDamagedError
from eventstore.log.places import Places
from eventstore.log.sql import SQL
from eventstore.model.attachments import (
    PIECE_BYTES,
    Upload,
    Uploads,
    is_raw,
    large_files,
    spell,
    with_files,
)
from eventstore.model.document import Document
from eventstore.model.limits import check_name
from eventstore.model.placeholders import Placeholder, placeholder
from eventstore.postgres.connection import Connection, fetch
from eventstore.postgres.database import Database


@dataclass
class Attachment:
    """A large file of a draft."""

    owner: str
    entry: Document
    upload: Upload
    id: bytes = b""
    """One that no file has, unless it `is_stored`."""
    is_stored: bool = False
    known_as: bytes | None = None
    """The owner's digest, if they had one."""

    @property
    def sha256(self) -> bytes:
        return bytes.fromhex(self.entry["sha256"])

    def reference(self) -> Document:
        """What stands for it in the payload."""
        rest = {key: value for key, value in self.entry.items() if key != "sha256"}
        return {**rest, "id": self.id.hex(), "sha256": self.entry["sha256"]}


class FileStore:
    def __init__(self, db: Database, bucket_url: str | None, places: Places) -> None:
        self._db = db
        self._new_files_go_to = places[bucket_url] if bucket_url else None
        # Each file says where it is, so a reader needs no setting, and the setting may change.
        self._places = places

    def on(self, db: Database) -> "FileStore":
        """The same files, reached by other means."""
        other = copy(self)
        other._db = db
        return other

    async def detach(self, owner: str, payload: Document, uploads: Uploads) -> list[Attachment]:
        """The payload's large files. None is stored by this."""
        found = await in_thread(self._db.work, lambda: large_files(payload, uploads))
        attachments = [Attachment(check_name("owner", owner), *file) for file in found]
        for attachment in attachments:
            await self._look_for(attachment)
        return attachments

    async def store(self, attachment: Attachment) -> None:
        """Unless it is there already."""
        earlier = [attachment.id] * attachment.is_stored
        if earlier:
            # If its owner has been erased, then the draft is that of a new one of the same name.
            attachment.known_as = None
        await self._look_for(attachment)
        if not attachment.is_stored:
            await self.drop(earlier)
            attachment.id, attachment.is_stored = await self._put(attachment), True

    async def attach(
        self, owner: str, payload: Document, *, placeholders: bool = False
    ) -> Document | None:
        """The payload with its files back in it. None if it has been redacted since it was read."""
        if "files" not in payload:
            return payload
        contents: list[bytes | Placeholder] = []
        for entry in payload["files"]:
            if placeholders and is_raw(payload, entry):
                contents.append(placeholder(owner, entry))
                continue
            try:
                contents.append(await self.read(owner, entry))
            except RecordDamagedError:
                if (await self._db.rows(SQL["is_file_used"], [bytes.fromhex(entry["id"]), owner]))[
                    0
                ][0]:
                    raise
                return None
        if any(isinstance(content, bytes) for content in contents):
            return await in_thread(self._db.work, lambda: with_files(payload, contents))
        return with_files(payload, contents)

    async def read(self, owner: str, entry: Document) -> bytes:
        if self._db.is_budgeted:
            await self._db.work.reserve(entry["size"])
        return b"".join([piece async for piece in self.pieces(owner, entry)])

    async def pieces(self, owner: str, entry: Document) -> AsyncGenerator[bytes, None]:
        """The file's bytes. The last piece comes only once all have passed their hash.

        A placeholder's entry has no id, and is looked up by that hash.
        """
        digest, held = hashlib.sha256(), None
        async with aclosing(self._stored_pieces(owner, entry)) as stored:
            async for piece in stored:
                if held is not None:
                    yield held
                digest.update(held := piece)
        name = entry.get("id", entry["sha256"])
        if held is None:
            raise RecordDamagedError(f"File {name} is missing.")
        if digest.hexdigest() != entry["sha256"]:
            raise RecordDamagedError(f"File {name} does not have the bytes that were stored.")
        yield held

    async def base64(self, owner: str, entry: Document) -> AsyncGenerator[str, None]:
        """`pieces`, spelled as the entry says."""
        rest = b""
        async with aclosing(self.pieces(owner, entry)) as pieces:
            async for piece in pieces:
                whole = len(rest := rest + piece) // 3 * 3
                yield spell(entry, rest[:whole])
                rest = rest[whole:]
        yield spell(entry, rest)

    async def unused(self, owner: bytes | None) -> list[bytes]:
        return [file_id for (file_id,) in await self._db.rows(SQL["unused_files"], [owner])]

    async def drop(self, ids: list[bytes]) -> int:
        """Those of them that nothing uses."""
        dropped = await self._db.write(SQL["drop_unused_files"], [ids]) if ids else []
        for file_id, bucket in dropped:
            if bucket:
                await self._places[bucket].delete(file_id.hex())
                await self._db.write(SQL["forget_file"], [file_id])
        return len(dropped)

    async def _stored_pieces(self, owner: str, entry: Document) -> AsyncGenerator[bytes, None]:
        if "id" in entry:
            file_id = bytes.fromhex(entry["id"])
        elif not (file_id := (await self._find(owner, bytes.fromhex(entry["sha256"])))[1] or b""):
            return
        start = 0
        while rows := await self._db.rows(SQL["file"], (start + 1, PIECE_BYTES, file_id, owner)):
            [(bucket, piece, size)] = rows
            if bucket:
                async with aclosing(self._places[bucket].get(file_id.hex())) as pieces:
                    async for piece in pieces:
                        # It may have left for the archive while it was being read.
                        if (start := start - PIECE_BYTES) < 0:
                            yield piece
            elif piece is not None:
                yield piece
            if bucket or (start := start + PIECE_BYTES) >= (size or 0):
                return

    async def _find(
        self, owner: str, digest: bytes, *, in_archive: bool = True
    ) -> tuple[bytes | None, bytes | None]:
        """The owner's digest, and the file's id."""
        rows = await self._db.rows(SQL["find_file"], (digest, in_archive, owner))
        return (rows[0][0], rows[0][1]) if rows else (None, None)

    async def _look_for(self, attachment: Attachment) -> None:
        known_as, file_id = await self._find(attachment.owner, attachment.sha256, in_archive=False)
        attachment.known_as = known_as or attachment.known_as
        attachment.id, attachment.is_stored = file_id or os.urandom(16), file_id is not None

    async def _put(self, attachment: Attachment) -> bytes:
        new_id, pieces = attachment.id, attachment.upload.pieces
        whose = new_id, attachment.owner, attachment.known_as

        async def insert(with_digest: bytes | None, url: str) -> bytes:
            [(file_id,)] = await self._db.write(SQL["put_file"], (*whose, with_digest, url))
            return bytes(file_id)

        if self._new_files_go_to is None:
            pool = await self._db.pools.near(attachment.owner)
            return await pool.run(
                lambda connection: _send(connection, pieces(), *whose, attachment.sha256),
                owner=self._db.work.owner,
                priority=self._db.priority,
            )
        bucket = self._new_files_go_to
        await insert(None, bucket.url)
        await bucket.put(new_id.hex(), pieces())
        file_id = await insert(attachment.sha256, bucket.url)
        if file_id != new_id:
            # Another writer stored the same file meanwhile.
            await bucket.delete(new_id.hex())
        return file_id


async def _send(connection: Connection, pieces: Iterable[bytes], *file: object) -> bytes:
    """libpq would copy a whole parameter, and keep that buffer. So Postgres joins the pieces."""
    count = 0
    async with connection.transaction():
        for count, piece in enumerate(pieces, start=1):
            await fetch(connection, SQL["hold_piece"], count, piece)
        [(file_id,)] = await fetch(connection, SQL["put_pieces"], *file, count)
    return bytes(file_id)
