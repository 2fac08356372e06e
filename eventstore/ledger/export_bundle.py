"""Writing a context's bundle."""

import asyncio
from pathlib import Path
from typing import TextIO

from pydantic.alias_generators import to_camel

from eventstore.errors import ContextNotFoundError, InvalidInputError, RecordDamagedError
from eventstore.ledger import checks, entries, merkle
from eventstore.ledger.bundle import KIND, MAX_BUNDLE_BYTES, as_bundled, head_statement
from eventstore.ledger.entries import Entry
from eventstore.ledger.local_files import atomic_write
from eventstore.ledger.report import Verification
from eventstore.ledger.signed_notes import Checkpoint, Proof, encode
from eventstore.ledger.signer import extend, read_key, sign_checkpoint
from eventstore.ledger.sql import SQL
from eventstore.ledger.verify_bundle import verify_bundle
from eventstore.log.log import Log
from eventstore.model.document import Document, to_text
from eventstore.model.limits import check_name
from eventstore.projections.rebuild import Progress


async def export(
    log: Log, owner: str, context_id: str, key_file: Path, output: Path, progress: Progress | None
) -> Verification:
    """Write the bundle, and give its verification. One that would not pass is not written."""
    wanted = {
        "owner": check_name("owner", owner),
        "context_id": check_name("context id", context_id),
    }
    key = read_key(key_file)
    if output.resolve() in (key_file.resolve(), Path(f"{key_file}.checkpoint").resolve()):  # noqa: ASYNC240
        raise InvalidInputError(f"The bundle would take the place of {output}, which signs it.")
    note = await sign_checkpoint(log, key_file, progress)
    checkpoint = Checkpoint.parse(note)
    found = await log.db.rows(SQL["context_head"], {**wanted, "size": checkpoint.size})
    if not found:
        raise ContextNotFoundError(context_id, owner)
    [(position, sequence, digest)] = found
    head = await _prove_head(log, checkpoint, position, (digest, context_id), progress)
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
        await _write(log, file, header, digest, checkpoint.size)
        file.flush()
        verification = await asyncio.to_thread(
            verify_bundle, file.name, public_key=str(key.verifier)
        )
        if verification.problem is not None:
            raise RecordDamagedError(f"No bundle was written. {verification.problem.message}")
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


async def _write(log: Log, file: TextIO, header: Document, owner: bytes, size: int) -> None:
    """One event or file to a line, so that the whole is never in memory."""
    digests: set[bytes] = set()
    files: dict[str, Document] = {}
    file.write(to_text(header)[:-1] + ',\n"events":[')
    separator = "\n"
    async for page in entries.pages_of_context(log.db, owner, header["contextId"], size):
        for entry in page:
            fields = entry.envelope._asdict() | {"hash": entry.hash}
            fields |= {"salt": entry.salt, "body": entry.body}
            del fields["owner"], fields["context_id"]
            file.write(separator + to_text({to_camel(k): as_bundled(v) for k, v in fields.items()}))
            separator = ",\n"
            digests.update(digest for _, digest in checks.names_in(entry.envelope))
            files |= {used["id"]: used for used in checks.files_in(entry.envelope, entry.body)}
        _check_size(file)
    names: dict[str, Document] = {
        digest.hex(): {"salt": as_bundled(salt), "name": name}
        for digest, salt, name, _ in await log.db.rows(SQL["names"], [list(digests)])
    }
    file.write(f'\n],\n"names":{to_text(names)},\n"files":{{')
    for number, used in enumerate(files.values()):
        content = encode(await log.files.read(names[owner.hex()]["name"], used))
        file.write(f'{"," if number else ""}\n{to_text(used["id"])}:"{content}"')
        _check_size(file)
    file.write("}}\n")


def _check_size(file: TextIO) -> None:
    if file.tell() > MAX_BUNDLE_BYTES:
        raise InvalidInputError(
            f"The bundle would be over the limit of {MAX_BUNDLE_BYTES:,} bytes."
        )
