"""`export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from eventstore.audit.delegation_tree import DelegationTree
from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import (
    one_line,
    progress_bar,
    say,
)
from eventstore.cli.verify import extent
from eventstore.model.formatting import count
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def export(
    context_id: options.ContextId,
    key: options.KeyFile,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="PATH", help="The bundle, or a new folder for several."
        ),
    ],
    with_delegated: options.WithDelegated = False,
    owner: options.Owner = "",
) -> None:
    """Write a context's record as a bundle that can be verified with no database."""

    async def work(store: EventStore) -> tuple[str, DelegationTree]:
        terms: dict[str, Any] = {
            "key_file": key,
            "output": output,
            "owner": owner,
            "progress": progress,
        }
        # Afterwards, the owner's name may have been erased.
        tree = await store.delegation_tree(context_id=context_id, owner=owner)
        if with_delegated:
            bundles = await store.export_tree(context_id, **terms)
            events = sum(found.events for found in bundles.values())
            what = f"{count(len(bundles), 'bundle')} with {count(events, 'event')}"
        else:
            what = extent(await store.export(context_id, **terms))
        return what, tree

    with progress_bar("Proving") as progress:
        written, tree = with_store(work)
    say(one_line(f"Wrote {written} to {output}."))
    if with_delegated:
        say("Each is a whole context, with any tasks in it that worked for others.")
    elif left := len(tree.contexts_beside(context_id)):
        say(
            f"It leaves out {count(left, 'delegated context')}. --with-delegated takes those along."
        )
    if elsewhere := sum(node.remote for node in tree.nodes):
        say(f"It has only the ids and outcomes of {count(elsewhere, 'delegated task')} elsewhere.")
