"""The form of a whole history: a folder of bundles, and a signed statement that it is complete."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.errors import InvalidInputError
from eventstore.ledger.signed_notes import HASH, NUMBER, Checkpoint, encode, split_note

KIND = "a2a-eventstore/history/v1"

STATEMENT = "statement.txt"
CHECKPOINT = "checkpoint.txt"
CONTEXTS = "contexts.jsonl"
CONSISTENCY = "consistency.jsonl"
INDEX = "index.txt"
OWN_FILES = (STATEMENT, CHECKPOINT, CONTEXTS, CONSISTENCY, INDEX)

_STATEMENT = re.compile(
    rf"{re.escape(KIND)}\n(.+)\n({NUMBER})\n({HASH})\n"
    rf'owner (null|".*")\nsubject (null|".*")\n((?:digests [0-9a-f]{{32}} [0-9a-f]{{32}}\n)*)'
    rf"contexts ({NUMBER}) ({HASH})\nindex ({HASH})\n"
)


class Listed(NamedTuple):
    """A line of the list of contexts."""

    owner: str
    context_id: str
    sequence: int
    hash: str
    payloads: int
    """How many its bundle shows. In an excerpt, nothing else would tell that a reply was cut."""
    file: str

    def line(self) -> str:
        return json.dumps(self, separators=(",", ":")) + "\n"


@dataclass(frozen=True)
class Statement:
    checkpoint: Checkpoint
    owner: str | None
    """None for a subject of any owner."""
    subject: str | None
    digests: dict[bytes, bytes]
    """For each owner's digest, the subject's. Where it is the same, all of that owner is here."""
    contexts: int
    contexts_hash: bytes
    index_hash: bytes

    def text(self) -> str:
        digests = sorted(self.digests.items())
        return (
            f"{KIND}\n{self.checkpoint.text()}"
            f"owner {json.dumps(self.owner)}\nsubject {json.dumps(self.subject)}\n"
            + "".join(f"digests {owner.hex()} {person.hex()}\n" for owner, person in digests)
            + f"contexts {self.contexts} {encode(self.contexts_hash)}\n"
            f"index {encode(self.index_hash)}\n"
        )

    @classmethod
    def parse(cls, note: str) -> "Statement":
        found = _STATEMENT.fullmatch(split_note(note)[0])
        if found is None:
            raise InvalidInputError(f"it is not in the form {KIND}")
        origin, size, root, owner, subject, digests, count, listed, index = found.groups()
        pairs = (map(bytes.fromhex, line.split()[1:]) for line in digests.splitlines())
        return cls(
            Checkpoint(origin, int(size), base64.b64decode(root)),
            json.loads(owner),
            json.loads(subject),
            {of: person for of, person in pairs},  # noqa: C416
            int(count),
            base64.b64decode(listed),
            base64.b64decode(index),
        )


def text_hash(lines: Iterable[bytes]) -> bytes:
    """It is the same after an editor or a version control system has changed the line ends."""
    digest = hashlib.sha256()
    for number, line in enumerate(lines):
        digest.update(
            (line if number else line.removeprefix(b"\xef\xbb\xbf")).replace(b"\r\n", b"\n")
        )
    return digest.digest()


def bundle_name(number: int, count: int, context_id: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9_-]", "_", context_id)[:60]
    return f"{number:0{len(str(count))}}-{readable}.bundle.json"


def whose(owner: str | None, subject: str | None) -> str:
    if subject is None:
        return f"owner {owner!r}"
    return f"subject {subject!r}, of " + ("any owner" if owner is None else f"owner {owner!r}")
