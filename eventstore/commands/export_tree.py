"""Writing the bundles of a context and of those that it delegated to."""

import re
import tempfile
from pathlib import Path

from eventstore.audit.delegation_tree import DelegationTree, delegation_tree
from eventstore.commands.sql import SQL
from eventstore.errors import ContextNotFoundError, InvalidInputError
from eventstore.ledger.export_bundle import Owner, export_context, find_owner
from eventstore.ledger.report import Verification
from eventstore.log.log import Log
from eventstore.model.chain import erased_name
from eventstore.projections.rebuild import Progress


async def export_tree(
    log: Log, owner: str, context_id: str, key_file: Path, folder: Path, progress: Progress | None
) -> dict[str, Verification]:
    """The verification of each context's bundle. The folder appears whole, or not at all."""
    found = await find_owner(log, owner, context_id)
    tree = await _tree_of(log, found, context_id)
    contexts, written = [context_id, *tree.contexts_beside(context_id)], {}
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):  # noqa: ASYNC240
        raise InvalidInputError(f"{folder} exists already. The bundles need a new folder.")
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".export-") as scratch:
            (draft := Path(scratch, "bundles")).mkdir()
            for number, name in enumerate(contexts, start=1):
                readable = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60]
                file = draft / f"{number:0{len(str(len(contexts)))}}-{readable}.bundle.json"
                written[name] = await export_context(log, found, name, key_file, file, None)
                if progress is not None:
                    progress(number, len(contexts))
            draft.replace(folder)  # noqa: ASYNC240
    except OSError as error:
        raise InvalidInputError(f"Cannot write {folder}: {error.strerror}.") from None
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
