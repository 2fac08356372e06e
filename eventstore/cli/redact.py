"""`redact`."""

from datetime import timedelta
from functools import partial
from typing import Annotated, Any

import typer

from eventstore.cli import options
from eventstore.cli.connect import on_task_or_context, operator, with_store
from eventstore.cli.terminal import complain, one_line, say, say_dates, show_json, show_rows
from eventstore.commands.redact import RedactionReport
from eventstore.model.formatting import count, when
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def redact(
    reason: Annotated[str, typer.Option(help="Why. This is kept for good: put no name in it.")],
    name: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A finished task, or else a context.")
    ] = None,
    context: Annotated[str | None, typer.Option(help="All of this context.")] = None,
    subject: Annotated[str | None, typer.Option(help="All for this subject, and the name.")] = None,
    older_than: Annotated[
        timedelta | None, options.duration(help="All that ended this long ago, such as 365d.")
    ] = None,
    whole_owner: Annotated[
        bool, typer.Option("--whole-owner", help="All of the --owner, and the name.")
    ] = False,
    owner: Annotated[
        str | None, typer.Option(help="Whose. An age otherwise reaches every owner's.")
    ] = None,
    all_owners: options.AllOwners = False,
    with_delegated: options.WithDelegated = False,
    dates: options.DatedBy = "recorded",
    dry_run: options.DryRun = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Remove content for good. States, times and branches remain."""
    if sum(given is not None for given in (name, context, subject, older_than)) + whole_owner != 1:
        raise typer.BadParameter(
            "Give one of ID, --context, --subject, --older-than, --whole-owner."
        )
    if whole_owner and owner is None:
        raise typer.BadParameter("--whole-owner needs --owner.")
    options.check_all_owners(all_owners, subject, has_owner=owner is not None)
    if dates != "recorded" and older_than is None:
        raise typer.BadParameter("--dates needs --older-than.")
    target: dict[str, Any] = {"context_id": context, "subject": subject, "older_than": older_than}
    target |= {"whole_owner": whole_owner, "owner": owner, "reason": reason, "actor": operator()}
    target["all_owners"] = all_owners

    async def work(store: EventStore, *, dry_run: bool) -> RedactionReport:
        run = partial(
            store.redact, **target, dry_run=dry_run, with_delegated=with_delegated, dates=dates
        )
        return await (run() if name is None else on_task_or_context(name, owner or "", run))

    if not (yes or dry_run):
        plan = with_store(partial(work, dry_run=True))
        if plan.payloads or plan.names:
            if not as_json:
                show_tasks(plan)
                _say_what_is_left(plan)
            confirm(extent(plan))
        if plan.cutoff is not None:
            # The cutoff that was agreed to must not move on while the question waits.
            target["older_than"] = plan.cutoff
    report = with_store(partial(work, dry_run=dry_run), outage_timeout=30)
    if as_json:
        show_json(report.to_json())
    elif not (report.payloads or report.names or report.files):
        say(f"There is nothing to remove{_cutoff(report)}.")
    elif dry_run:
        show_tasks(report)
        say(f"Would remove {extent(report)}.")
    else:
        say(f"Removed {extent(report)}.")
        say("Backups, WAL and exported bundles are out of reach, and still have it.")
    if not as_json:
        _say_what_is_left(report)


def confirm(what: str) -> None:
    try:
        typer.confirm(f"Remove {what} for good?", abort=True, err=True)
    except typer.Abort:
        complain("Nothing was removed. To go ahead without being asked, pass --yes.")
        raise typer.Exit(1) from None


def say_what_is_held(report: RedactionReport) -> None:
    if report.held:
        what = "task, or run of messages," if report.held == 1 else "tasks, or runs of messages,"
        say(f"Passed over {report.held:,} {what} under legal hold ({', '.join(report.holds)}).")


def _say_what_is_left(report: RedactionReport) -> None:
    say_what_is_held(report)
    if report.dates:
        say_dates(report.dates)
    if report.delegated_left:
        left = f"That leaves the content of {count(len(report.delegated_left), 'delegated task')}."
        if report.names and not report.dry_run:
            say(f"{left} The name that led to them is erased, so redact each by its id:")
            for task_id in report.delegated_left:
                say(f"  {one_line(task_id)}")
        else:
            say(f"{left} --with-delegated takes those along.")
    if report.delegated_elsewhere:
        tasks = count(report.delegated_elsewhere, "delegated task")
        say(f"It does not reach {tasks} on other stores or of other owners. `branches` names them.")


def show_tasks(report: RedactionReport) -> None:
    if report.examples:
        rows = [(task.task_id, task.context_id, task.owner) for task in report.examples]
        show_rows(("TASK", "CONTEXT", "OWNER"), rows)
    if report.tasks > len(report.examples):
        say(f"and {report.tasks - len(report.examples):,} more")


def extent(report: RedactionReport) -> str:
    content = f"{count(report.payloads, 'payload')} ({count(report.bytes, 'byte')})"
    more = [count(n, noun) for n, noun in ((report.files, "file"), (report.names, "name")) if n]
    where = f"{count(report.tasks, 'task')} in {count(report.contexts, 'context')}"
    return " and ".join([f"{content} of {where}", *more]) + _cutoff(report)


def _cutoff(report: RedactionReport) -> str:
    return f" from before {when(report.cutoff)}" if report.cutoff else ""
