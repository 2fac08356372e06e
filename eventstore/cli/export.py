"""`export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from eventstore.audit.delegation_tree import DelegationTree
from eventstore.cli import options
from eventstore.cli.connect import operator, with_store
from eventstore.cli.terminal import one_line, progress_bar, say
from eventstore.cli.verdicts import extent
from eventstore.ledger.history import INDEX, whose
from eventstore.model.formatting import count
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def export(
    context: typer.Context,
    key: options.KeyFile,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="PATH", help="The bundle, or a new folder for several."
        ),
    ],
    context_id: Annotated[str | None, typer.Argument(metavar="[CONTEXT]", help="Its id.")] = None,
    whole_owner: Annotated[
        bool, typer.Option("--whole-owner", help="All of the --owner, signed as complete.")
    ] = False,
    subject: Annotated[
        str | None, typer.Option(help="All that erasing them would remove, signed as complete.")
    ] = None,
    with_delegated: options.WithDelegated = False,
    owner: Annotated[
        str,
        typer.Option(help="Whose. A subject that one owner has needs none.", show_default=False),
    ] = "",
    all_owners: options.AllOwners = False,
) -> None:
    """Write a context, or a whole history, so that it can be verified with no database."""
    if (context_id is not None) + (subject is not None) + whole_owner != 1:
        raise typer.BadParameter("Give one of CONTEXT, --whole-owner, --subject.")
    source = context.get_parameter_source("owner")
    has_owner = source is not None and source.name != "DEFAULT"
    if whole_owner and not has_owner:
        raise typer.BadParameter("--whole-owner needs --owner.")
    options.check_all_owners(all_owners, subject, has_owner=has_owner)
    if with_delegated and context_id is None:
        raise typer.BadParameter("--with-delegated is for one context.")
    terms = {"key_file": key, "output": output, "actor": operator()}
    if context_id is None:
        _export_history(owner if has_owner else None, subject, terms | {"all_owners": all_owners})
    else:
        _export_context(context_id, owner, terms, with_delegated=with_delegated)


def _export_history(owner: str | None, subject: str | None, terms: dict[str, Any]) -> None:
    with progress_bar("Exporting") as progress:
        found = with_store(
            lambda store: store.export_history(
                owner=owner, subject=subject, progress=progress, **terms
            ),
            outage_timeout=30,
        )
    what = f"{count(found.contexts, 'context')} with {extent(found)}"
    say(one_line(f"Wrote the whole history of {whose(owner, subject)}: {what}."))
    if found.owners > 1:
        say(f"{found.owners:,} owners have such a subject, who may be several people.")
    say(one_line(f"Begin with {terms['output'] / INDEX}."))


def _export_context(
    context_id: str, owner: str, terms: dict[str, Any], *, with_delegated: bool
) -> None:
    async def work(store: EventStore) -> tuple[str, DelegationTree]:
        # Afterwards, the owner's name may have been erased.
        tree = await store.delegation_tree(context_id=context_id, owner=owner)
        if with_delegated:
            bundles = await store.export_tree(context_id, owner=owner, progress=progress, **terms)
            events = sum(found.events for found in bundles.values())
            return f"{count(len(bundles), 'bundle')} with {count(events, 'event')}", tree
        return extent(await store.export(context_id, owner=owner, progress=progress, **terms)), tree

    with progress_bar("Proving") as progress:
        written, tree = with_store(work)
    say(one_line(f"Wrote {written} to {terms['output']}."))
    if with_delegated:
        say("Each is a whole context, with any tasks in it that worked for others.")
    elif left := len(tree.contexts_beside(context_id)):
        say(
            f"It leaves out {count(left, 'delegated context')}. --with-delegated takes those along."
        )
    if elsewhere := sum(node.remote for node in tree.nodes):
        say(f"It has only the ids and outcomes of {count(elsewhere, 'delegated task')} elsewhere.")
