"""`redact`."""

from functools import partial
from typing import Annotated, Any

import typer

from eventstore.cli import options
from eventstore.cli.connect import on_task_or_context, operator, with_store
from eventstore.cli.receipt import extent, show_receipt
from eventstore.cli.terminal import complain, confirm, show_json
from eventstore.commands.receipt import RedactionReport
from eventstore.errors import ErasureIncompleteError
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def redact(
    reason: Annotated[str, typer.Option(help="Why. This is kept for good.")],
    name: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A finished task, or else a context.")
    ] = None,
    context: Annotated[str | None, typer.Option(help="All of this context.")] = None,
    subject: Annotated[str | None, typer.Option(help="All for this subject, and the name.")] = None,
    older_than: Annotated[
        Any, options.age(help="All that ended this long ago, such as 365d.")
    ] = None,
    whole_owner: Annotated[
        bool, typer.Option("--whole-owner", help="All of the --owner, and the name.")
    ] = False,
    owner: Annotated[
        str | None, typer.Option(help="Whose. An age otherwise reaches every owner's.")
    ] = None,
    all_owners: options.AllOwners = False,
    with_delegated: Annotated[bool, typer.Option("--with-delegated", hidden=True)] = False,
    without_delegated: options.WithoutDelegated = False,
    dates: options.DatedBy = "recorded",
    dry_run: options.DryRun = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Remove content for good, delegated work too. States, times and branches remain."""
    if sum(given is not None for given in (name, context, subject, older_than)) + whole_owner != 1:
        raise typer.BadParameter(
            "Give one of ID, --context, --subject, --older-than, --whole-owner."
        )
    if whole_owner and owner is None:
        raise typer.BadParameter("--whole-owner needs --owner.")
    options.check_all_owners(all_owners, subject, has_owner=owner is not None)
    options.check_delegated(with_delegated, without_delegated)
    if dates != "recorded" and older_than is None:
        raise typer.BadParameter("--dates needs --older-than.")
    target: dict[str, Any] = {"context_id": context, "subject": subject, "older_than": older_than}
    target |= {"whole_owner": whole_owner, "owner": owner, "reason": reason, "actor": operator()}
    target |= {"all_owners": all_owners, "with_delegated": not without_delegated, "dates": dates}

    async def work(store: EventStore, **how: Any) -> RedactionReport:
        run = partial(store.redact, **target, **how)
        return await (run() if name is None else on_task_or_context(name, owner or "", run))

    def show(report: RedactionReport) -> None:
        if as_json:
            show_json(report.to_json())
        else:
            show_receipt(report)

    if not (yes or dry_run):
        plan = with_store(partial(work, dry_run=True, is_attempt=True))
        if plan.payloads or plan.names:
            if not as_json:
                show_receipt(plan)
            confirm(f"Remove {extent(plan)} for good?", "removed")
        if plan.cutoff is not None:
            # The cutoff that was agreed to must not move on while the question waits.
            target["older_than"] = plan.cutoff
    try:
        show(with_store(partial(work, dry_run=dry_run), outage_timeout=30))
    except ErasureIncompleteError as error:
        show(error.report)
        complain("The erasure is not complete. Redact the tasks that are kept, and run it again.")
        raise typer.Exit(1) from None
