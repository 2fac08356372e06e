"""The store as a server uses it, which must never hold a large file whole."""

from collections.abc import AsyncGenerator
from dataclasses import replace
from pathlib import Path
from typing import Any

from eventstore.access.sql import SQL
from eventstore.audit.files import FilePart, find_file
from eventstore.audit.timeline import event_page
from eventstore.errors import NotFoundError
from eventstore.ledger.signer import sign_checkpoint
from eventstore.model.events import Event
from eventstore.model.placeholders import Placeholder
from eventstore.projections.lookup import NearMatches, near_what_is_missing
from eventstore.search.index import unindexed_bytes
from eventstore.store import EventStore, open_log


class ServedStore(EventStore):
    """Its results have placeholders for large files, and it takes `uploads` in the same form."""

    def __init__(self, url: str, **options: Any) -> None:
        super().__init__(url, **options)
        self._options = replace(self._options, file_placeholders=True)

    async def file_text(self, file: Placeholder) -> AsyncGenerator[str, None]:
        """The base64 that a placeholder stands for."""
        return (await open_log(self)).files.base64(file.owner, file.entry)

    async def open_file(
        self, context_id: str, sha256: str, owner: str
    ) -> tuple[FilePart, AsyncGenerator[bytes, None]]:
        """`read_file`, with the bytes in pieces."""
        log = await open_log(self)
        file, source = await find_file(log.reader, owner, context_id, sha256)

        async def small(content: bytes) -> AsyncGenerator[bytes, None]:
            yield content

        return file, small(source) if isinstance(source, bytes) else log.files.pieces(owner, source)

    async def first_events(
        self, context_id: str, owner: str, count: int, largest: int
    ) -> list[Event]:
        """Those over `largest` bytes come without their payloads."""
        reader = (await open_log(self)).reader._replace(largest_payload=largest)
        return (await event_page(reader, owner, None, context_id, count, None)).items

    async def near_what_is_missing(self, error: NotFoundError) -> NearMatches:
        return await near_what_is_missing((await open_log(self)).db, error)

    async def sign(self, key_file: Path) -> None:
        """`checkpoint`, for one that nobody is given yet."""
        await sign_checkpoint(await open_log(self), key_file, None)

    async def largest_task(self, owner: str) -> int:
        """The stored bytes of the owner's largest task that is open, or ended within a day."""
        [(size,)] = await (await open_log(self)).db.rows(SQL["largest_task"], [owner])
        return int(size)

    async def unindexed_bytes(self, owner: str | None) -> tuple[int, int]:
        return await unindexed_bytes((await open_log(self)).db, owner)
