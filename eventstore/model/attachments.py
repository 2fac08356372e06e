"""Taking large files out of a payload, and putting them back exactly.

The payload keeps an empty string in each file's place, and lists the places under `files`.
"""

import base64
import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document
from eventstore.model.limits import MAX_FILE_BYTES
from eventstore.model.patch import Path, apply_patch
from eventstore.model.placeholders import Placeholder, split_at_placeholders
from eventstore.model.protocol import decode_slices, slices_of

SMALLEST_TEXT = 64 * 1024 * 4 // 3
"""The base64 of 64 KiB. Smaller files stay in their payload."""

PIECE_BYTES = 768 * 1024
"""A multiple of three, so that the pieces' base64 joins to that of the whole."""


class Upload(NamedTuple):
    """A large file on its way in."""

    entry: Document
    """Its size, its hash, and how its base64 was spelled."""
    slices: Callable[[], Iterator[str]]
    """Its base64, read anew at each call."""

    def pieces(self) -> Iterator[bytes]:
        return filter(None, decode_slices(self.slices()))


Uploads = Mapping[str, Upload]
"""By placeholder, the files of a request, which are not in memory."""


def as_upload(slices: Callable[[], Iterator[str]]) -> Upload | None:
    """None unless the text is base64 that can be spelled again exactly from its bytes."""
    digest, size, last, ending, length = hashlib.sha256(), 0, b"", "", 0
    signs: set[str] = set()

    def noted() -> Iterator[str]:
        nonlocal ending, length
        for text in slices():
            signs.update(sign for sign in "+/-_" if sign in text)
            ending, length = (ending + text[-4:])[-4:], length + len(text)
            yield text

    try:
        for last in decode_slices(noted()):
            digest.update(last)
            size += len(last)
    except ValueError:
        return None
    if size > MAX_FILE_BYTES:
        raise InvalidInputError(f"A file part has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}.")
    entry: Document = {"size": size}
    if signs & {"-", "_"}:
        entry["urlSafe"] = True
    if length % 4:
        entry["unpadded"] = True
    entry["sha256"] = digest.hexdigest()
    spelled = spell(entry, last)
    is_exact = ending.endswith(spelled) and length == (size - len(last)) // 3 * 4 + len(spelled)
    is_mixed = "urlSafe" in entry and signs & {"+", "/"}
    return Upload(entry, slices) if is_exact and not is_mixed and length >= SMALLEST_TEXT else None


def large_files(payload: Document, known: Uploads) -> list[tuple[Document, Upload]]:
    """Each with the entry that says where it is. What a step takes and gives has no file parts."""
    payload = {key: value for key, value in payload.items() if key not in ("arguments", "result")}
    found = (
        (
            path,
            known.get(text) if len(text) < SMALLEST_TEXT else as_upload(partial(slices_of, text)),
        )
        for path, text in _raw_texts(payload, [])
        if len(text) >= SMALLEST_TEXT or text in known
    )
    return [({"path": path, **upload.entry}, upload) for path, upload in found if upload]


def with_uploads(text: str, known: Uploads) -> Iterator[str]:
    """JSON as it would be with the uploads in place of their placeholders, in slices."""
    for part in split_at_placeholders(text) if known else [text]:
        if isinstance(part, str):
            yield from slices_of(part)
        else:
            yield from known[part.text].slices() if part.text in known else [part.text]


def without_files(payload: Document, entries: list[Document]) -> Document:
    if not entries:
        return payload
    return {
        **apply_patch(payload, [{"path": e["path"], "set": ""} for e in entries]),
        "files": entries,
    }


def with_files(payload: Document, contents: list[bytes | Placeholder]) -> Document:
    patch = [
        {"path": e["path"], "set": spell(e, file) if isinstance(file, bytes) else file.text}
        for e, file in zip(payload["files"], contents, strict=True)
    ]
    return apply_patch(payload, [*patch, {"path": ["files"], "unset": True}])


def placeholders_in(task: Document) -> list[tuple[Path, Placeholder]]:
    return [
        (path, part)
        for path, text in _raw_texts(task, [])
        for part in split_at_placeholders(text)
        if isinstance(part, Placeholder)
    ]


def is_raw(payload: Document, entry: Document) -> bool:
    """False for a long text that a patch sets, and that only happens to be base64."""
    path = entry["path"]
    is_step = len(path) == 3 and path[0] == "patch"
    return bool((payload["patch"][path[1]]["path"] if is_step else path)[-1] == "raw")


def spell(entry: Document, content: bytes) -> str:
    signs, view = b"-_" if entry.get("urlSafe") else None, memoryview(content)
    starts = range(0, len(content), PIECE_BYTES)
    texts = [base64.b64encode(view[at : at + PIECE_BYTES], signs).decode() for at in starts]
    if texts and entry.get("unpadded"):
        texts[-1] = texts[-1].rstrip("=")
    return "".join(texts)


def _raw_texts(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            yield from _raw_texts(item, [*path, key])
        # A part's `raw`, or a patch step that sets one.
        elif key in ("raw", "set") and isinstance(item, str):
            yield [*path, key], item
