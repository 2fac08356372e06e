"""Taking large files out of a payload, and putting them back exactly.

The payload keeps an empty string in each file's place, and lists the places under `files`.
"""

import base64
import hashlib
import os
from collections.abc import Iterator
from typing import Any

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document
from eventstore.model.limits import MAX_FILE_BYTES
from eventstore.model.patch import Path, apply_patch
from eventstore.model.protocol import decode_raw

SMALLEST_TEXT = 64 * 1024 * 4 // 3
"""The base64 of 64 KiB. Smaller files stay in their payload."""

# Random, so that no real file can pass for a placeholder.
_PLACEHOLDER = os.urandom(16)


def large_files(payload: Document) -> list[tuple[Document, bytes]]:
    """For each: where it is and how its base64 was spelled, and its bytes."""
    found = []
    for path, text in _long_texts(payload, []):
        try:
            content = decode_raw(text)
        except ValueError:
            continue
        if len(content) > MAX_FILE_BYTES:
            raise InvalidInputError(
                f"A file part has {len(content):,} bytes; the limit is {MAX_FILE_BYTES:,}."
            )
        entry: Document = {"path": path, "size": len(content)}
        if "-" in text or "_" in text:
            entry["urlSafe"] = True
        if len(text) % 4:
            entry["unpadded"] = True
        if _spell(entry, content) == text:
            found.append((entry, content))
    return found


def without_files(payload: Document, entries: list[Document]) -> Document:
    if not entries:
        return payload
    return {
        **apply_patch(payload, [{"path": e["path"], "set": ""} for e in entries]),
        "files": entries,
    }


def with_files(payload: Document, contents: list[bytes]) -> Document:
    pairs = zip(payload["files"], contents, strict=True)
    patch = [{"path": entry["path"], "set": _spell(entry, content)} for entry, content in pairs]
    return apply_patch(payload, [*patch, {"path": ["files"], "unset": True}])


def placeholder(entry: Document) -> bytes:
    """A few bytes that stand for a large file, where only its hash and its size are shown."""
    return _PLACEHOLDER + bytes.fromhex(entry["sha256"]) + int(entry["size"]).to_bytes(8)


def digest_and_size(raw: str) -> tuple[str, int]:
    """Of a part's bytes, or of the file that they are a placeholder for."""
    content = decode_raw(raw)
    if content.startswith(_PLACEHOLDER):
        return content[-40:-8].hex(), int.from_bytes(content[-8:])
    return hashlib.sha256(content).hexdigest(), len(content)


def _spell(entry: Document, content: bytes) -> str:
    text = base64.b64encode(content, b"-_" if entry.get("urlSafe") else None).decode()
    return text.rstrip("=") if entry.get("unpadded") else text


def _long_texts(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _long_texts(item, [*path, key])
    # A part's `raw`, or a patch step that sets one.
    elif isinstance(value, str) and len(value) >= SMALLEST_TEXT and path[-1] in ("raw", "set"):
        yield path, value
