"""The file parts of a context, by the hash of their bytes. A part's URL is never fetched."""

import hashlib
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import Any

from eventstore.audit.timeline import events_of
from eventstore.capacity.offload import collect
from eventstore.errors import NotFoundError
from eventstore.log.reader import Reader
from eventstore.model.document import Document
from eventstore.model.events import Event, Record
from eventstore.model.patch import Path
from eventstore.model.protocol import decode_raw

# Data, metadata and unknown fields may only look like parts.
_KEYS_ABOVE_A_FILE = {"task", "statusUpdate", "artifactUpdate", "artifact", "artifacts", "history"}
_KEYS_ABOVE_A_FILE |= {"status", "message", "parts", "raw"}


class FilePart(Record):
    sha256: str
    size: int
    filename: str
    media_type: str
    task_id: str | None
    sequence: int
    """The event that first had it."""


class Files(Record):
    items: list[FilePart]


async def find_file(
    reader: Reader, owner: str, context_id: str, sha256: str
) -> tuple[FilePart, bytes | Document]:
    """With its bytes or, if it is large, with the entry that says where they are."""
    async with aclosing(file_parts(reader, owner, context_id)) as files:
        async for file, source in files:
            if file.sha256 == sha256.lower():
                return file, source
    raise NotFoundError(f"Context {context_id!r} has no file with the SHA-256 {sha256[:64]!r}.")


async def with_file_placeholders(reader: Reader, event: Event) -> Event:
    """An event that was read without its large files, with a short placeholder for each."""
    entries = (event.payload or {}).get("files")
    if event.payload is None or not entries:
        return event
    # What only looks like a file is shown as it is.
    places = {tuple(path) for path, _, _ in _raw_parts(event.payload)}
    are_parts = all(tuple(entry["path"]) in places for entry in entries)
    payload = await reader.files.attach(event.owner, event.payload, placeholders=are_parts)
    return event.model_copy(update={"payload": payload})


async def file_parts(
    reader: Reader, owner: str, context_id: str
) -> AsyncGenerator[tuple[FilePart, bytes | Document], None]:
    async for event in events_of(reader._replace(with_files=False), owner, None, context_id):
        payload = event.payload or {}
        large = {tuple(entry["path"]): entry for entry in payload.get("files", ())}
        for path, part, text in await collect(reader.work, _raw_parts(payload), event.payload_size):
            source: bytes | Document
            if entry := large.get(tuple(path)):
                source, digest, size = entry, entry["sha256"], entry["size"]
            else:
                try:
                    source = decode_raw(text)
                except ValueError:
                    continue
                digest, size = hashlib.sha256(source).hexdigest(), len(source)
            file = FilePart(
                sha256=digest,
                size=size,
                filename=part.get("filename", ""),
                media_type=part.get("mediaType", ""),
                task_id=event.task_id,
                sequence=event.sequence,
            )
            yield file, source


def _raw_parts(payload: Document) -> Iterator[tuple[Path, Document, str]]:
    for key in ("frame", "request"):
        yield from _walk(payload.get(key), [key], [])
    for number, step in enumerate(payload.get("patch", ())):
        if "set" in step:
            yield from _walk(step["set"], ["patch", number, "set"], step["path"])
        yield from _walk(step.get("add"), ["patch", number, "add"], step["path"])


def _walk(
    value: Any, path: Path, place: Path, part: Document | None = None
) -> Iterator[tuple[Path, Document, str]]:
    """`path` is where the value is in the payload, and `place` where it belongs in a task."""
    if not all(isinstance(key, int) or key in _KEYS_ABOVE_A_FILE for key in place):
        return
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            holder = value if isinstance(value, dict) else None
            yield from _walk(item, [*path, key], [*place, key], holder)
    elif isinstance(value, str) and place[-3::2] == ["parts", "raw"]:
        yield path, part or {}, value
