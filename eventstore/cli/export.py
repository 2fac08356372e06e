"""`export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from eventstore.cli import options
from eventstore.cli.connect import operator, with_store
from eventstore.cli.terminal import one_line, progress_bar, say
from eventstore.cli.verdicts import extent
from eventstore.commands.delegation.work import DelegatedWork
from eventstore.ledger.export_bundle import find_owner
from eventstore.ledger.history import INDEX, whose
from eventstore.model.formatting import count
from eventstore.store import EventStore, open_log
from eventstore.store.exports import delegated_from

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
    with_delegated: Annotated[
        bool, typer.Option("--with-delegated", help="Write a folder even if nothing was delegated.")
    ] = False,
    without_delegated: options.WithoutDelegated = False,
    owner: Annotated[
        str,
        typer.Option(help="Whose. A subject that one owner has needs none.", show_default=False),
    ] = "",
    all_owners: options.AllOwners = False,
    unrecorded: Annotated[
        bool, typer.Option("--unrecorded", help="Go ahead even if it cannot be put on record.")
    ] = False,
) -> None:
    """Write a context or a whole history, with delegated work, to verify with no database."""
    if (context_id is not None) + (subject is not None) + whole_owner != 1:
        raise typer.BadParameter("Give one of CONTEXT, --whole-owner, --subject.")
    source = context.get_parameter_source("owner")
    has_owner = source is not None and source.name != "DEFAULT"
    if whole_owner and not has_owner:
        raise typer.BadParameter("--whole-owner needs --owner.")
    options.check_all_owners(all_owners, subject, has_owner=has_owner)
    options.check_delegated(with_delegated, without_delegated)
    terms = {"key_file": key, "output": output, "actor": operator(), "unrecorded": unrecorded}
    if context_id is None:
        terms |= {"all_owners": all_owners, "with_delegated": not without_delegated}
        _export_history(owner if has_owner else None, subject, terms)
    else:
        is_told = with_delegated or without_delegated
        _export_context(
            context_id, owner, terms, with_delegated=with_delegated if is_told else None
        )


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
    context_id: str, owner: str, terms: dict[str, Any], *, with_delegated: bool | None
) -> None:
    """Unless told which, it writes a folder if there is delegated work, and else one file."""

    async def work(store: EventStore) -> tuple[str, DelegatedWork]:
        log = await open_log(store)
        found = await delegated_from(log, await find_owner(log, owner, context_id), context_id)
        if bool(found.reached) if with_delegated is None else with_delegated:
            bundles = await store.export_tree(context_id, owner=owner, progress=progress, **terms)
            events = sum(one.events for one in bundles.values())
            return f"{count(len(bundles), 'bundle')} with {count(events, 'event')}", found
        bundle = await store.export(context_id, owner=owner, progress=progress, **terms)
        return extent(bundle), found

    with progress_bar("Proving") as progress:
        written, delegated = with_store(work)
    say(one_line(f"Wrote {written} to {terms['output']}."))
    if with_delegated is False and delegated.reached:
        say(f"It leaves out {count(len(delegated.reached), 'delegated task')}.")
    if delegated.unreached:
        tasks = count(len(delegated.unreached), "delegation")
        say(f"It leaves out {tasks} that may be others' too, or that made no task.")
    if elsewhere := len(delegated.elsewhere):
        say(f"It has only the ids and outcomes of {count(elsewhere, 'delegated task')} elsewhere.")
