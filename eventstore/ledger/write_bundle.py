"""Writing one context's events, names and files, against a checkpoint that is already signed."""

from collections.abc import Callable, Iterator
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, TextIO

from pydantic.alias_generators import to_camel

from eventstore.capacity.budget import Work
from eventstore.capacity.offload import collect, offload
from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.ledger import checks, merkle
from eventstore.ledger.bundle import (
    KIND,
    MAX_BUNDLE_BYTES,
    Selection,
    as_bundled,
    head_statement,
    names_shown,
)
from eventstore.ledger.entries import StoredTree
from eventstore.ledger.report import Verification
from eventstore.ledger.signed_notes import Checkpoint, Proof, SigningKey
from eventstore.ledger.sql import SQL
from eventstore.ledger.subjects import Share
from eventstore.ledger.trust import KeyRing
from eventstore.ledger.verify_bundle import read_verified
from eventstore.log import read_ledger
from eventstore.log.log import Log
from eventstore.log.read_ledger import Entry
from eventstore.model.chain import Envelope
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import Document, to_text


class SpoiledError(Exception):
    """Part of the context is missing or wrong: by damage, or by a redaction made just now."""


class Head(NamedTuple):
    """A context's last event in the signed tree."""

    owner: bytes
    context_id: str
    sequence: int
    position: int
    hash: bytes


@dataclass
class BundleWriter:
    log: Log
    key: SigningKey
    note: str
    """The signed checkpoint."""

    def __post_init__(self) -> None:
        self.checkpoint = Checkpoint.parse(self.note)
        self.tree = StoredTree(self.log.archive)
        self._step = Work(outer=self.log.db.work)
        """Each bundle gives its memory back, so none is held while a snapshot is waited for."""

    async def write(
        self,
        file: TextIO,
        head: Head,
        selection: Selection | None = None,
        look_at: Callable[[Entry], None] = lambda _: None,
    ) -> Verification:
        """With a selection, it is an excerpt. `look_at` gets the events of what is shown."""
        path = await self.tree.hashes(merkle.inclusion_spans(head.position, self.checkpoint.size))
        header = {
            **({"kind": KIND} if selection is None else selection.header()),
            "logId": self.log.id.hex(),
            "owner": head.owner.hex(),
            "contextId": head.context_id,
            "proof": Proof(head.position, path, self.note).text(),
            "head": self.key.sign(head_statement(self.checkpoint, head.sequence, head.hash)),
        }
        file.write(to_text(header)[:-1] + ',\n"events":[')
        with self._step:
            owner_name, files = await self._write_events(file, head, selection, look_at)
            verification = await self._verify_without_files(file, files)
        if verification.problem is not None:
            raise SpoiledError(verification.problem.message)
        try:
            await self._write_files(file, owner_name, files)
        except RecordDamagedError as error:
            raise SpoiledError(str(error)) from None
        return verification

    async def _write_events(
        self,
        file: TextIO,
        head: Head,
        selection: Selection | None,
        look_at: Callable[[Entry], None],
    ) -> tuple[str, dict[str, str]]:
        """One to a line. It gives the owner's name, and the hash of each of their files."""
        digests = {head.owner}
        files: dict[str, str] = {}
        share = None if selection is None else await self._share_of(head, selection)

        def lines(page: list[Entry]) -> Iterator[str]:
            for entry in page:
                event = entry.envelope
                if share is None or share.includes(event.task_id, event, entry.body):
                    digests.update(digest for _, digest in names_shown(event, selection))
                    # The verification says what is wrong with such a payload.
                    with suppress(*SHAPE_ERRORS):
                        used = checks.files_in(event, entry.body)
                        files.update({one["id"]: one["sha256"] for one in used})
                    look_at(entry)
                    yield _line(entry)
                else:
                    withheld = entry._replace(salt=None, body=None)
                    if event.task_id in share.task_ids:
                        look_at(withheld)
                    yield _line(withheld)

        separator, db = "\n", replace(self.log.db, is_budgeted=True, work=self._step)
        place = (head.owner, head.context_id), self.checkpoint.size
        async for page in read_ledger.pages_of_context(self.log.archive.on(db), *place):
            for line in await collect(
                self._step, lines(page), sum(len(entry.body or "") for entry in page)
            ):
                file.writelines((separator, line))
                separator = ",\n"
            _check_size(file)
        names: dict[str, Document] = {
            digest.hex(): {"salt": as_bundled(salt), "name": name}
            for digest, salt, name, _ in await self.log.db.rows(SQL["names"], [list(digests)])
        }
        file.write(f'\n],\n"names":{to_text(names)},\n"files":{{')
        return names.get(head.owner.hex(), {}).get("name", ""), files

    async def _share_of(self, head: Head, selection: Selection) -> Share:
        """The verification works it out again, from the envelopes that it has hashed."""
        wanted = head.context_id, head.owner, head.sequence, selection.subject
        rows = await self.log.db.rows(SQL["tasks_of_subject"], wanted)
        return Share(selection.subject, (task_id for (task_id,) in rows), selection.delegated)

    async def _verify_without_files(self, file: TextIO, files: dict[str, str]) -> Verification:
        """The files are checked as they are written, so that none is ever in memory."""
        size = file.tell()
        file.write("}}")
        file.flush()
        await self._step.reserve(size)

        def verify() -> Verification:
            return read_verified(file.name, KeyRing([self.key.verifier], []), files)[1]

        verification = await offload(self._step, verify, size)
        file.truncate(file.seek(size))
        return verification

    async def _write_files(self, file: TextIO, owner: str, files: dict[str, str]) -> None:
        for number, (file_id, digest) in enumerate(files.items()):
            file.write(f'{"," if number else ""}\n{to_text(file_id)}:"')
            texts = self.log.files.base64(owner, {"id": file_id, "sha256": digest})
            async with aclosing(texts):
                async for text in texts:
                    file.write(text)
            file.write('"')
            _check_size(file)
        file.write("}}\n")


_KEYS = [to_camel(name) for name in (*Envelope._fields, "hash", "salt", "body")]


def _line(entry: Entry) -> str:
    values = map(as_bundled, (*entry.envelope, entry.hash, entry.salt, entry.body))
    fields = dict(zip(_KEYS, values, strict=True))
    del fields["owner"], fields["contextId"]
    return to_text(fields)


def _check_size(file: TextIO) -> None:
    if file.tell() > MAX_BUNDLE_BYTES:
        raise InvalidInputError(
            f"The bundle would be over the limit of {MAX_BUNDLE_BYTES:,} bytes."
        )
