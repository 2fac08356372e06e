"""Writing the bundles of a context and of those that it delegated to."""

from eventstore.audit.delegation_tree import DelegationTree, delegation_tree
from eventstore.commands.sql import SQL
from eventstore.errors import ContextNotFoundError
from eventstore.ledger.export_bundle import Export, Owner, export_context, find_owner
from eventstore.ledger.history import bundle_name
from eventstore.ledger.local_files import atomic_folder
from eventstore.ledger.report import Verification
from eventstore.log.log import Log
from eventstore.model.chain import erased_name


async def export_tree(
    log: Log, owner: str, context_id: str, terms: Export
) -> dict[str, Verification]:
    """The verification of each context's bundle. The folder appears whole, or not at all."""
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


async def _tree_of(log: Log, owner: Owner, context_id: str) -> DelegationTree:
    """It is read by the owner's name, so it comes out short if that is erased meanwhile."""
    try:
        tree = await delegation_tree(log.reader, owner.name, None, context_id, None)
    except ContextNotFoundError:
        if await _has_its_name(log, owner):
            raise
    else:
        if await _has_its_name(log, owner):
            return tree
    return await delegation_tree(log.reader, erased_name(owner.digest), None, context_id, None)


async def _has_its_name(log: Log, owner: Owner) -> bool:
    return await log.db.rows(SQL["owner"], [owner.name]) == [(owner.digest,)]
