"""Exports: of a context, of its delegation tree, and of a whole history."""

import os
from pathlib import Path

from eventstore.commands.delegation.work import DelegatedWork, delegated_work
from eventstore.commands.redaction_scopes import Scope, named_scopes, owner_of_subject
from eventstore.ledger.bundle import Selection
from eventstore.ledger.export_bundle import Export, Owner, export_context, find_owner
from eventstore.ledger.export_history import export_history
from eventstore.ledger.history import bundle_name
from eventstore.ledger.history_scan import Delegated
from eventstore.ledger.local_files import atomic_folder
from eventstore.ledger.report import HistoryVerification, Verification
from eventstore.log.log import Log
from eventstore.model.events import OPERATOR, Actor
from eventstore.postgres.database import Database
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
        unrecorded: bool = False,
    ) -> Verification:
        """Write one context's record as a bundle that can be verified with no database.

        An export that cannot be put on record, as on a standby, is refused unless `unrecorded`.
        """
        log, terms = await self._open(), _export(key_file, output, actor, progress, unrecorded)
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
        other_owners: bool = True,
        unrecorded: bool = False,
    ) -> dict[str, Verification]:
        """Write a new folder, with the bundles of a context and of those that it delegated to.

        Of a context that has others' work too, it has an excerpt. The result is by context id, or
        for another owner's context by `OWNER/CONTEXT`. `other_owners` is as in `redact`.
        """
        log, terms = await self._open(), _export(key_file, output, actor, progress, unrecorded)
        found = await find_owner(log, owner, context_id)
        work = await delegated_from(log, found, context_id, other_owners=other_owners)
        contexts: list[tuple[Owner, str, Selection | None]] = [(found, context_id, None)]
        for one in await work.contexts(log.db):
            selection = None if one.is_whole else Selection(delegated=one.task_ids)
            contexts.append((Owner(one.owner_name, one.owner), one.context_id, selection))
        written = {}
        with atomic_folder(terms.output) as folder:
            for number, (whose, name, selection) in enumerate(contexts, start=1):
                file = folder / bundle_name(number, len(contexts), name)
                its_terms = terms._replace(output=file, progress=None)
                key = name if whose.digest == found.digest else f"{whose.name}/{name}"
                written[key] = await export_context(log, whose, name, its_terms, selection)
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
        with_delegated: bool = True,
        other_owners: bool = True,
        unrecorded: bool = False,
    ) -> HistoryVerification:
        """Write a new folder with all of an owner's record, or a subject's, signed as complete.

        `owner=None`, `all_owners`, `with_delegated` and `other_owners` are as in `redact`.
        """
        log, terms = await self._open(), _export(key_file, output, actor, progress, unrecorded)
        # The pass over the log has the last word, but a refusal need not wait for it.
        await owner_of_subject(log, subject, owner, all_owners=all_owners)
        whose = None if all_owners else owner

        async def find_delegated(db: Database) -> Delegated:
            scopes = await named_scopes(db, whose, subject) if with_delegated else []
            work = await delegated_work(
                log.archive.on(db), scopes, other_owners=other_owners, is_export=True
            )
            return {(one.owner, one.context_id): one.task_ids for one in await work.contexts(db)}

        return await export_history(
            log, whose, subject, terms, find_delegated, all_owners=all_owners
        )


def _export(
    key_file: str | os.PathLike[str],
    output: str | os.PathLike[str],
    actor: Actor | None,
    progress: Progress | None,
    unrecorded: bool,
) -> Export:
    return Export(Path(key_file), Path(output), actor or OPERATOR, progress, unrecorded)


async def delegated_from(
    log: Log, owner: Owner, context_id: str, *, other_owners: bool = True
) -> DelegatedWork:
    scope = Scope("context", owner.digest, context_id)
    return await delegated_work(log.archive, [scope], other_owners=other_owners, is_export=True)
