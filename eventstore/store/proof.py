"""Checkpoints, proofs and verification."""

import asyncio
import os
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.ledger import entries, merkle, signer
from eventstore.ledger.checks import BadEventError
from eventstore.ledger.report import ConsistencyProof, Verification, problem_of
from eventstore.ledger.signed_notes import Checkpoint, Proof, encode
from eventstore.ledger.trust import TOLERANCE, KeyRing, PublicKeys, Saved, read_kept
from eventstore.ledger.verify import Verifier, table_problems
from eventstore.ledger.verify_context import ContextVerification, verify_context
from eventstore.log import read_ledger
from eventstore.log.log import Log
from eventstore.log.read_owners import owner_digest
from eventstore.model.events import OPERATOR, Actor
from eventstore.model.limits import check_name, check_range
from eventstore.projections.rebuild import Progress
from eventstore.store.connection import Connected


class Proving(Connected):
    async def checkpoint(
        self, key_file: str | os.PathLike[str], *, progress: Progress | None = None
    ) -> str:
        """A signed C2SP checkpoint, if the log extends the last one that this key signed."""
        log, key = await self._open(), Path(key_file)
        return await signer.hand_out(log, key, await signer.sign_checkpoint(log, key, progress))

    async def latest_checkpoint(self, key_file: str | os.PathLike[str]) -> str:
        """The last checkpoint that this key signed, or else its first."""
        log, key = await self._open(), Path(key_file)
        return await signer.hand_out(log, key, await signer.latest_checkpoint(log, key))

    async def rotate_key(
        self,
        key_file: str | os.PathLike[str],
        new_key_file: str | os.PathLike[str],
        *,
        actor: Actor | None = None,
    ) -> str:
        """Write a new key that goes on from this one, and give its public half."""
        log, by = await self._open(), actor or OPERATOR
        return await signer.rotate_key(log, Path(key_file), Path(new_key_file), by)

    async def prove_event(
        self, context_id: str, sequence: int, *, key_file: str | os.PathLike[str], owner: str = ""
    ) -> str:
        """A C2SP tlog-proof that one event is in a signed checkpoint."""
        log, key = await self._open(), Path(key_file)
        check_range("event's sequence number", sequence, 1, 2**62)
        context = await owner_digest(log.db, owner) or b"", check_name("context id", context_id)
        await log.sealer.drain()
        if (position := await read_ledger.position_of(log.archive, context, sequence)) is not None:
            note = await signer.latest_checkpoint(log, key)
            if Checkpoint.parse(note).size <= position:
                note = await signer.sign_checkpoint(log, key, None)
            spans = merkle.inclusion_spans(position, Checkpoint.parse(note).size)
            return Proof(position, await entries.StoredTree(log.archive).hashes(spans), note).text()
        raise NotFoundError(
            f"Owner {owner!r} has no event {sequence} in context {context_id!r}.",
            context_id=context_id,
            owner=owner,
        )

    async def prove_consistency(self, old_size: int, new_size: int) -> ConsistencyProof:
        """The proof that a later checkpoint's log begins with an earlier one's."""
        log = await self._open()
        size = await read_ledger.ledger_size(log.db)
        if not 0 < old_size <= new_size <= size:
            raise InvalidInputError(
                f"The sizes must be in order, from 1 to the log's {size:,} events: "
                f"{old_size} and {new_size} are not."
            )
        hashes = await entries.StoredTree(log.archive).hashes(
            merkle.consistency_spans(old_size, new_size)
        )
        return ConsistencyProof(
            old_size=old_size, new_size=new_size, hashes=list(map(encode, hashes))
        )

    async def verify(
        self,
        *,
        checkpoints: Saved | Sequence[Saved] = (),
        public_key: PublicKeys = None,
        progress: Progress | None = None,
        tolerance: timedelta = TOLERANCE,
    ) -> Verification:
        """Check the whole record, and that it extends the checkpoints that an auditor kept.

        A checkpoint is its text, or the `Path` of its file or of a folder of them.
        """
        log = await self._open()
        keys = KeyRing.of(public_key)
        kept = await asyncio.to_thread(read_kept, checkpoints, keys)
        if any(keys) and not kept:
            raise InvalidInputError("A public key verifies a checkpoint. Give one with it.")
        # What this process has read of the archive says nothing of its files now.
        log.archive.cache.clear()
        verifier = Verifier(log, kept, tolerance)
        # Postgres checks the tables while we hash the events. A bad event is reported first.
        table_checks = asyncio.create_task(table_problems(log))
        try:
            await verifier.run(progress or (lambda *_: None))
            for error in await table_checks:
                verifier.report(error)
        finally:
            table_checks.cancel()
            await asyncio.gather(table_checks, return_exceptions=True)
        found, contents = verifier.findings, verifier.contents
        in_archive = await _verify_archive(log, verifier) if await log.archive.is_used() else []
        for error in (leftovers := await contents.leftovers() + in_archive):
            verifier.report(error)
        return Verification(
            **found.verdict(is_signed=bool(kept) and all(one.is_authentic for one in kept)),
            events=verifier.events,
            files=len(contents.files),
            checkpoint_size=kept[-1].checkpoint.size if kept else None,
            checkpoint_at=verifier.times.latest,
            redactions=list(contents.redactions.values()),
            leftovers=[problem_of(error, contents.owner_in(error)) for error in leftovers],
        )

    async def verify_context(
        self, context_id: str, *, owner: str = "", key_file: str | os.PathLike[str] | None = None
    ) -> ContextVerification:
        """Check one context and, given a key, that it is in that key's latest checkpoint."""
        key = None if key_file is None else Path(key_file)
        return await verify_context(await self._open(), owner, context_id, key)


async def _verify_archive(log: Log, verifier: Verifier) -> list[BadEventError]:
    """Gives what was redacted, and is in its files."""
    # Only now is pyarrow loaded.
    from eventstore.archiving.verify import ArchiveVerifier

    archive = ArchiveVerifier(log.archive, verifier.report)
    await archive.run()
    return await archive.leftovers()
