"""Verifying one context, at the cost of its own events."""

from collections.abc import AsyncIterator
from pathlib import Path

from eventstore.errors import ContextNotFoundError, RecordDamagedError
from eventstore.ledger import entries, merkle
from eventstore.ledger.checks import BadEventError
from eventstore.ledger.report import Problem, problem_of
from eventstore.ledger.signed_notes import Checkpoint
from eventstore.ledger.signer import latest_checkpoint
from eventstore.ledger.sql import SQL
from eventstore.ledger.verify_contents import ContentVerifier
from eventstore.log import read_ledger
from eventstore.log.log import Log
from eventstore.log.read_ledger import Entry
from eventstore.model.events import Record
from eventstore.model.limits import check_name


class ContextVerification(Record):
    problem: Problem | None
    events: int
    files: int
    redactions: int
    checkpoint_size: int | None
    """That of the key's latest checkpoint. None without a key."""
    signed_events: int
    """How many of the context's events are proved to be in it."""


async def verify_context(
    log: Log, owner: str, context_id: str, key_file: Path | None
) -> ContextVerification:
    wanted = {
        "owner": check_name("owner", owner),
        "context_id": check_name("context id", context_id),
    }
    found = await log.db.rows(SQL["context_extent"], wanted)
    if not found or not found[0][1]:
        raise ContextNotFoundError(context_id, owner)
    [(digest, known_events)] = found
    contents = ContentVerifier(log, None)
    count, signed, checkpoint, problem = 0, None, None, None
    chain = _Chain(log, digest, context_id)
    try:
        checkpoint = Checkpoint.parse(await latest_checkpoint(log, key_file)) if key_file else None
        await log.sealer.drain()
        async for page in chain.pages():
            await contents.load(page)
            for entry in page:
                chain.add(entry)
                await contents.check(entry)
                count += 1
                if checkpoint and entry.position is not None and entry.position < checkpoint.size:
                    signed = entry
        if count < known_events:
            raise RecordDamagedError(
                f"The context has had {known_events:,} events, and the ledger has {count:,}."
            )
        if checkpoint and signed:
            await _check_inclusion(log, signed, checkpoint)
        await contents.check_late_redactions(chain.read_on, _stop_at)
        for leftover in await contents.leftovers():
            raise leftover
    except RecordDamagedError as error:
        problem = problem_of(error, owner)
    return ContextVerification(
        problem=problem,
        events=count,
        files=len(contents.files),
        redactions=len(contents.redactions),
        checkpoint_size=checkpoint.size if checkpoint else None,
        signed_events=signed.envelope.sequence if signed and not problem else 0,
    )


def _stop_at(error: BadEventError) -> None:
    raise error


class _Chain:
    """A context's events, as far as they have been found to follow one another."""

    def __init__(self, log: Log, owner: bytes, context_id: str) -> None:
        self._log = log
        self._context = owner, context_id
        self._last, self._last_hash = 0, log.id

    def add(self, entry: Entry) -> None:
        event = entry.envelope
        entries.check_link(entry, self._log.id)
        if event.sequence != self._last + 1:
            problem = f"the ledger has it right after event {self._last}"
            raise BadEventError(event, entry.position, problem)
        if entry.previous_hash not in (None, self._last_hash):
            raise BadEventError(event, entry.position, "it does not follow the event before it")
        self._last, self._last_hash = event.sequence, entry.hash or b""

    async def pages(self) -> AsyncIterator[list[Entry]]:
        """They come to an end however fast others write. The caller adds each of their events."""
        size = await read_ledger.ledger_size(self._log.db)
        async for page in read_ledger.pages_of_context(
            self._log.reader.archive, self._context, size
        ):
            yield page
        yield await read_ledger.rest_of_context(self._log.archive, self._context, self._last)

    async def read_on(self) -> list[Entry]:
        page = await read_ledger.rest_of_context(self._log.archive, self._context, self._last)
        for entry in page:
            self.add(entry)
        return page


async def _check_inclusion(log: Log, last: Entry, checkpoint: Checkpoint) -> None:
    """Its hash covers all the context's events before it."""
    position, leaf = last.position or 0, merkle.leaf_hash(last.hash or b"")
    path = await entries.StoredTree(log.archive).hashes(
        merkle.inclusion_spans(position, checkpoint.size)
    )
    if not merkle.is_included(leaf, position, checkpoint.size, path, checkpoint.root):
        raise BadEventError(
            last.envelope,
            position,
            "it does not lead to the signed checkpoint: the log was rewritten",
        )
