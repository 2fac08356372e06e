"""Large file parts: stored once per owner, before their event, and checked when read."""

import asyncio
import hashlib
import os

from eventstore.errors import RecordDamagedError
from eventstore.log.bucket import Bucket
from eventstore.log.sql import SQL
from eventstore.model.attachments import large_files, with_files, without_files
from eventstore.model.document import Document
from eventstore.model.limits import check_name
from eventstore.postgres.database import Database


class Files:
    def __init__(self, db: Database, bucket_url: str | None) -> None:
        self._db = db
        self._new_files_go_to = Bucket(bucket_url) if bucket_url else None
        # Each file says where it is, so a reader needs no setting, and the setting may change.
        self._buckets: dict[str, Bucket] = {}

    async def detach(self, owner: str, payload: Document) -> Document:
        """Store the payload's large files, and give it with references in their place."""
        entries = []
        for entry, content in await asyncio.to_thread(large_files, payload):
            digest = await _sha256(content)
            file_id = await self._put(check_name("owner", owner), digest, content)
            entries.append({**entry, "id": file_id.hex(), "sha256": digest.hex()})
        return without_files(payload, entries)

    async def attach(self, owner: str, payload: Document) -> Document | None:
        """The payload with its files back in it. None if it has been redacted since it was read."""
        if "files" not in payload:
            return payload
        contents = []
        for entry in payload["files"]:
            try:
                contents.append(await self.read(owner, entry))
            except RecordDamagedError:
                if (await self._db.rows(SQL["is_file_used"], [bytes.fromhex(entry["id"])]))[0][0]:
                    raise
                return None
        return await asyncio.to_thread(with_files, payload, contents)

    async def read(self, owner: str, entry: Document) -> bytes:
        content: bytes | None = None
        for bucket, stored in await self._db.rows(SQL["file"], [bytes.fromhex(entry["id"]), owner]):
            content = await self._bucket(bucket).get(entry["id"]) if bucket else stored
        if content is None:
            raise RecordDamagedError(f"File {entry['id']} is missing.")
        if (await _sha256(content)).hex() != entry["sha256"]:
            raise RecordDamagedError(
                f"File {entry['id']} does not have the bytes that were stored."
            )
        return content

    async def drop_unused(self, owner: bytes | None) -> int:
        dropped = await self._db.write(SQL["drop_unused_files"], [owner])
        for file_id, bucket in dropped:
            if bucket:
                await self._bucket(bucket).delete(file_id.hex())
                await self._db.write(SQL["forget_file"], [file_id])
        return len(dropped)

    async def _put(self, owner: str, digest: bytes, content: bytes) -> bytes:
        async def insert(with_digest: bytes | None, url: str | None, inline: bytes | None) -> bytes:
            rows = await self._db.write(SQL["put_file"], (new_id, owner, with_digest, url, inline))
            return bytes(rows[0][0])

        for (stored_id,) in await self._db.rows(SQL["find_file"], (digest, owner)):
            return bytes(stored_id)
        new_id = os.urandom(16)
        if self._new_files_go_to is None:
            return await insert(digest, None, content)
        bucket = self._new_files_go_to
        await insert(None, bucket.url, None)
        await bucket.put(new_id.hex(), content)
        file_id = await insert(digest, bucket.url, None)
        if file_id != new_id:
            # Another writer stored the same file meanwhile.
            await bucket.delete(new_id.hex())
        return file_id

    def _bucket(self, url: str) -> Bucket:
        if url not in self._buckets:
            self._buckets[url] = Bucket(url)
        return self._buckets[url]


async def _sha256(content: bytes) -> bytes:
    return await asyncio.to_thread(lambda: hashlib.sha256(content).digest())
