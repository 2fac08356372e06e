"""Exports: of a context, of its delegation tree, and of a whole history."""

import os
from pathlib import Path

from eventstore.audit.delegation_tree import DelegationTree, delegation_tree
from eventstore.commands.redaction_scopes import owner_of_subject
from eventstore.errors import ContextNotFoundError
from eventstore.ledger.export_bundle import Export, Owner, export_context, find_owner
from eventstore.ledger.export_history import export_history
from eventstore.ledger.history import bundle_name
from eventstore.ledger.local_files import atomic_folder
from eventstore.ledger.report import HistoryVerification, Verification
from eventstore.log.log import Log
from eventstore.log.read import owner_digest
from eventstore.model.chain import erased_name
from eventstore.model.events import OPERATOR, Actor
from eventstore.projections.rebuild import Progress
from eventstore.store.connection import Connected


class Exporting(Connected):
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
        log, terms = await self._open(), _export(key_file, output, actor, progress)
        return await export_context(
            log, await find_owner(log, owner, context_id), context_id, terms
        )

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
        log, terms = await self._open(), _export(key_file, output, actor, progress)
        found = await find_owner(log, owner, context_id)
        tree = await _tree_of(log, found, context_id)
        contexts, written = [context_id, *tree.contexts_beside(context_id)], {}
        with atomic_folder(terms.output) as folder:
            for number, name in enumerate(contexts, start=1):
                file = folder / bundle_name(number, len(contexts), name)
                one = terms._replace(output=file, progress=None)
                written[name] = await export_context(log, found, name, one)
                if terms.progress is not None:
                    terms.progress(number, len(contexts))
        return written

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


def _export(
    key_file: str | os.PathLike[str],
    output: str | os.PathLike[str],
    actor: Actor | None,
    progress: Progress | None,
) -> Export:
    return Export(Path(key_file), Path(output), actor or OPERATOR, progress)


async def _tree_of(log: Log, owner: Owner, context_id: str) -> DelegationTree:
    """It is read by the owner's name, so it comes out short if that is erased meanwhile."""
    try:
        tree = await delegation_tree(log.reader, owner.name, None, context_id, None)
    except ContextNotFoundError:
        if await owner_digest(log.db, owner.name) == owner.digest:
            raise
    else:
        if await owner_digest(log.db, owner.name) == owner.digest:
            return tree
    return await delegation_tree(log.reader, erased_name(owner.digest), None, context_id, None)
