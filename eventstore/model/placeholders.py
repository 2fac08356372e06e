"""Short texts that stand for large files within this process. They pass for base64.

Equal files of one owner have equal placeholders, so tasks that hold them can be compared.
"""

import hashlib
import hmac
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from eventstore.model.document import Document, canonical, from_text
from eventstore.model.protocol import decode_raw

MARK = "eventstoreLargeFile0"

# Each is signed, so that no content can pass for one.
_KEY = os.urandom(32)
_PATTERN = re.compile(f"{MARK}[0-9a-f]{{32}}((?:[0-9a-f]{{4}}){{1,2000}})zzzz")
_FACTS = "size", "sha256", "urlSafe", "unpadded"


class Placeholder(NamedTuple):
    owner: str
    entry: Document
    """The file's size, its hash, and how its base64 is spelled."""
    text: str


def placeholder(owner: str, entry: Document) -> Placeholder:
    facts: Document = {key: entry[key] for key in _FACTS if key in entry}
    named = canonical([owner, facts])
    return Placeholder(owner, facts, _signed((named + " " * (len(named) % 2)).encode().hex()))


def split_at_placeholders(text: str) -> Iterator[str | Placeholder]:
    end = 0
    for found in _PATTERN.finditer(text) if MARK in text else ():
        if hmac.compare_digest(found[0], _signed(found[1])):
            yield text[end : found.start()]
            owner, entry = from_text(bytes.fromhex(found[1]))
            yield Placeholder(owner, entry, found[0])
            end = found.end()
    yield text[end:]


def digest_and_size(raw: str) -> tuple[str, int]:
    """Of a part's bytes, or of the file that they are a placeholder for."""
    match list(split_at_placeholders(raw)):
        case ["", Placeholder(entry=entry), ""]:
            return entry["sha256"], entry["size"]
    content = decode_raw(raw)
    return hashlib.sha256(content).hexdigest(), len(content)


def _signed(digits: str) -> str:
    return f"{MARK}{hmac.digest(_KEY, digits.encode(), 'sha256').hex()[:32]}{digits}zzzz"
