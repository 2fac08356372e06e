"""Writing a context's bundle."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, nullcontext, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TextIO

from pydantic.alias_generators import to_camel

from eventstore.capacity.budget import Work, reserve
from eventstore.capacity.offload import collect, in_thread
from eventstore.errors import (
    ContextNotFoundError,
    InvalidInputError,
    RecordBusyError,
    RecordDamagedError,
)
from eventstore.ledger import checks, entries, merkle
from eventstore.ledger.bundle import KIND, MAX_BUNDLE_BYTES, as_bundled, head_statement
from eventstore.ledger.entries import Entry
from eventstore.ledger.local_files import atomic_write
from eventstore.ledger.report import Verification
from eventstore.ledger.signed_notes import Checkpoint, Proof
from eventstore.ledger.signer import extend, read_key, sign_checkpoint
from eventstore.ledger.sql import SQL
from eventstore.ledger.verify_bundle import read_verified
from eventstore.log.files import Files
from eventstore.log.log import Log
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import Document, to_text
from eventstore.model.limits import check_name
from eventstore.postgres.snapshot import snapshot_of
from eventstore.projections.rebuild import Progress

_ATTEMPTS = 20
_PAUSE = 0.025


class Owner(NamedTuple):
    name: str
    digest: bytes
    """It is looked up once, since the name may be erased at any moment."""


class _AttemptError(Exception):
    """Part of the context is missing or wrong: by damage, or by a redaction made just now."""


async def export(
    log: Log, owner: str, context_id: str, key_file: Path, output: Path, progress: Progress | None
) -> Verification:
    """Write the bundle, and give its verification. One that would not pass is not written."""
    found = await find_owner(log, owner, context_id)
    return await export_context(log, found, context_id, key_file, output, progress)


async def find_owner(log: Log, owner: str, context_id: str) -> Owner:
    check_name("context id", context_id)
    for (digest,) in await log.db.rows(SQL["owner"], [check_name("owner", owner)]):
        return Owner(owner, digest)
    raise ContextNotFoundError(context_id, owner)


async def export_context(
    log: Log, owner: Owner, context_id: str, key_file: Path, output: Path, progress: Progress | None
) -> Verification:
    """If a redaction spoils the first attempt, the others read a snapshot, which none can reach.

    Only a file in a bucket can still go. The next checkpoint has that redaction, so no problem that
    a redaction caused is met twice.
    """
    if output.resolve() in (key_file.resolve(), Path(f"{key_file}.checkpoint").resolve()):  # noqa: ASYNC240
        raise InvalidInputError(f"The bundle would take the place of {output}, which signs it.")
    problems: set[str] = set()
    for attempt in range(_ATTEMPTS):
        await asyncio.sleep(attempt * _PAUSE)
        try:
            async with _as_of_signing(log) if attempt else nullcontext(log) as source:
                # Its memory is given back before it waits for a snapshot, whose holder may want it.
                with Work():
                    found = await _attempt(source, owner, context_id, key_file, output, progress)
            if found:
                return found
        except _AttemptError as error:
            if str(error) in problems:
                raise RecordDamagedError(f"No bundle was written. {error}") from None
            problems.add(str(error))
    raise RecordBusyError(
        f"The export could not finish: context {context_id!r} is being redacted, or has a "
        "redaction that is not sealed yet. No bundle was written. Run it again."
    )


@asynccontextmanager
async def _as_of_signing(log: Log) -> AsyncIterator[Log]:
    """The snapshot is taken by its first read, which is the signer's of the ledger's size."""
    async with snapshot_of(log.db) as db:
        frozen = copy(log)
        frozen.db, frozen.files = db, Files(db, None)
        yield frozen


async def _attempt(
    log: Log, owner: Owner, context_id: str, key_file: Path, output: Path, progress: Progress | None
) -> Verification | None:
    """None if the context has a redaction that the checkpoint does not."""
    key, digest = read_key(key_file), owner.digest
    note = await sign_checkpoint(log, key_file, progress)
    checkpoint = Checkpoint.parse(note)
    found = await log.db.rows(SQL["context_head"], (context_id, digest, checkpoint.size))
    if not found:
        raise ContextNotFoundError(context_id, owner.name)
    [(position, sequence)] = found
    head = await _prove_head(log, checkpoint, position, (digest, context_id), progress)
    place = {"context_id": context_id, "owner": digest, "head": sequence}
    if (await log.db.rows(SQL["is_redacted_after"], place))[0][0]:
        return None
    path = await entries.hashes_of(log.db, merkle.inclusion_spans(position, checkpoint.size))
    header = {
        "kind": KIND,
        "logId": log.id.hex(),
        "owner": digest.hex(),
        "contextId": context_id,
        "proof": Proof(position, path, note).text(),
        "head": key.sign(head_statement(checkpoint, sequence, head)),
    }
    with atomic_write(output) as file:
        owner_name, files = await _write_events(log, file, header, digest, checkpoint.size)
        verification = await _verify_without_files(file, str(key.verifier), files)
        if verification.problem is not None:
            raise _AttemptError(verification.problem.message)
        try:
            await _write_files(log, file, owner_name, files)
        except RecordDamagedError as error:
            raise _AttemptError(str(error)) from None
    return verification


async def _prove_head(
    log: Log,
    checkpoint: Checkpoint,
    position: int,
    context: tuple[bytes, str],
    progress: Progress | None,
) -> bytes:
    """The head's hash, once no later leaf of the signed tree has turned out to be the context's.

    To take the database's word for that would let whoever runs it hide a branch behind our key.
    """
    ours: list[Entry] = []

    def look_at(entry: Entry) -> None:
        if (entry.envelope.owner, entry.envelope.context_id) == context:
            ours.append(entry)

    frontier = await entries.frontier_at(log.db, position)
    await extend(log, frontier, checkpoint.size, progress, look_at)
    if frontier.root() != checkpoint.root or [entry.position for entry in ours] != [position]:
        raise RecordDamagedError(
            "No bundle was written: the log does not match the checkpoint from this context's "
            "last event on. Run `eventstore verify`."
        )
    return ours[0].hash or b""


async def _write_events(
    log: Log, file: TextIO, header: Document, owner: bytes, size: int
) -> tuple[str, dict[str, str]]:
    """One to a line. It gives the owner's name, and the hash of each of their files."""
    digests: set[bytes] = set()
    files: dict[str, str] = {}

    def lines(page: list[Entry]) -> Iterator[str]:
        for entry in page:
            fields = entry.envelope._asdict() | {"hash": entry.hash}
            fields |= {"salt": entry.salt, "body": entry.body}
            del fields["owner"], fields["context_id"]
            yield to_text({to_camel(key): as_bundled(value) for key, value in fields.items()})
            digests.update(digest for _, digest in checks.names_in(entry.envelope))
            # The verification says what is wrong with such a payload.
            with suppress(*SHAPE_ERRORS):
                used = checks.files_in(entry.envelope, entry.body)
                files.update({one["id"]: one["sha256"] for one in used})

    file.write(to_text(header)[:-1] + ',\n"events":[')
    separator, db = "\n", replace(log.db, is_budgeted=True)
    async for page in entries.pages_of_context(db, owner, header["contextId"], size):
        for line in await collect(lines(page), sum(len(entry.body or "") for entry in page)):
            file.writelines((separator, line))
            separator = ",\n"
        _check_size(file)
    names: dict[str, Document] = {
        digest.hex(): {"salt": as_bundled(salt), "name": name}
        for digest, salt, name, _ in await log.db.rows(SQL["names"], [list(digests)])
    }
    file.write(f'\n],\n"names":{to_text(names)},\n"files":{{')
    return names.get(owner.hex(), {}).get("name", ""), files


async def _verify_without_files(
    file: TextIO, public_key: str, files: dict[str, str]
) -> Verification:
    """The files are checked as they are written, so that none is ever in memory."""
    size = file.tell()
    file.write("}}")
    file.flush()
    await reserve(size)
    verification = await in_thread(lambda: read_verified(file.name, public_key, files)[1])
    file.truncate(file.seek(size))
    return verification


async def _write_files(log: Log, file: TextIO, owner: str, files: dict[str, str]) -> None:
    for number, (file_id, digest) in enumerate(files.items()):
        file.write(f'{"," if number else ""}\n{to_text(file_id)}:"')
        async with aclosing(log.files.base64(owner, {"id": file_id, "sha256": digest})) as texts:
            async for text in texts:
                file.write(text)
        file.write('"')
        _check_size(file)
    file.write("}}\n")


def _check_size(file: TextIO) -> None:
    if file.tell() > MAX_BUNDLE_BYTES:
        raise InvalidInputError(
            f"The bundle would be over the limit of {MAX_BUNDLE_BYTES:,} bytes."
        )
