"""Checkpoints, proofs, exports and verification."""

import os
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path

from eventstore.commands.export_tree import export_tree
from eventstore.commands.namesakes import owner_of_subject
from eventstore.commands.rebuild_views import rebuild_views
from eventstore.ledger import proofs, signer
from eventstore.ledger.export_bundle import Export, export
from eventstore.ledger.export_history import export_history
from eventstore.ledger.proofs import ConsistencyProof
from eventstore.ledger.report import HistoryVerification, Verification
from eventstore.ledger.trust import TOLERANCE, PublicKeys, Saved
from eventstore.ledger.verify import verify
from eventstore.ledger.verify_context import ContextVerification, verify_context
from eventstore.model.events import Actor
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
        log, by = await self._open(), actor or Actor("operator")
        return await signer.rotate_key(log, Path(key_file), Path(new_key_file), by)

    async def prove_event(
        self, context_id: str, sequence: int, *, key_file: str | os.PathLike[str], owner: str = ""
    ) -> str:
        """A C2SP tlog-proof that one event is in a signed checkpoint."""
        log = await self._open()
        return await proofs.prove_event(log, Path(key_file), owner, context_id, sequence)

    async def prove_consistency(self, old_size: int, new_size: int) -> ConsistencyProof:
        """The proof that a later checkpoint's log begins with an earlier one's."""
        return await proofs.prove_consistency(await self._open(), old_size, new_size)

    async def export(
        self,
        context_id: str,
        *,
        key_file: str | os.PathLike[str],
        output: str | os.PathLike[str],
        owner: str = "",
        progress: Progress | None = None,
        actor: Actor | None = None,
    ) -> Verification:
        """Write one context's record as a bundle that can be verified with no database."""
        log = await self._open()
        return await export(log, owner, context_id, _export(key_file, output, actor, progress))

    async def export_tree(
        self,
        context_id: str,
        *,
        key_file: str | os.PathLike[str],
        output: str | os.PathLike[str],
        owner: str = "",
        progress: Progress | None = None,
        actor: Actor | None = None,
    ) -> dict[str, Verification]:
        """Write a new folder, with the bundles of a context and of those that it delegated to."""
        log = await self._open()
        return await export_tree(log, owner, context_id, _export(key_file, output, actor, progress))

    async def export_history(
        self,
        *,
        key_file: str | os.PathLike[str],
        output: str | os.PathLike[str],
        owner: str | None = "",
        subject: str | None = None,
        progress: Progress | None = None,
        actor: Actor | None = None,
        all_owners: bool = False,
    ) -> HistoryVerification:
        """Write a new folder with all of an owner's record, or a subject's, signed as complete.

        For a subject, `owner=None` and `all_owners` are as in `redact`.
        """
        log, terms = await self._open(), _export(key_file, output, actor, progress)
        # The pass over the log has the last word, but a refusal need not wait for it.
        await owner_of_subject(log, subject, owner, all_owners=all_owners)
        whose = None if all_owners else owner
        return await export_history(log, whose, subject, terms, all_owners=all_owners)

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
        views = partial(rebuild_views, log.db, check=True, progress=None)
        return await verify(log, checkpoints, public_key, tolerance, views, progress)

    async def verify_context(
        self, context_id: str, *, owner: str = "", key_file: str | os.PathLike[str] | None = None
    ) -> ContextVerification:
        """Check one context and, given a key, that it is in that key's latest checkpoint."""
        key = None if key_file is None else Path(key_file)
        return await verify_context(await self._open(), owner, context_id, key)


def _export(
    key_file: str | os.PathLike[str],
    output: str | os.PathLike[str],
    actor: Actor | None,
    progress: Progress | None,
) -> Export:
    return Export(Path(key_file), Path(output), actor or Actor("operator"), progress)
