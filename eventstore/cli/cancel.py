"""`cancel` and `reap`."""

from datetime import timedelta
from typing import Annotated

import typer

from eventstore.audit.delegation_tree import DelegationTree
from eventstore.cli import options
from eventstore.cli.branch_panels import show_tree
from eventstore.cli.connect import checking_names, operator, repeat, with_store
from eventstore.cli.lists import TASKS
from eventstore.cli.terminal import one_line, say, show_json, show_rows
from eventstore.model.events import Appended
from eventstore.model.formatting import count
from eventstore.store import EventStore, open_log

commands = typer.Typer()


@commands.command()
def cancel(
    task_id: options.TaskId,
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    superseded_by: Annotated[
        str | None, typer.Option(metavar="ID", help="The task that takes its place.")
    ] = None,
    cascade: Annotated[
        bool, typer.Option("--cascade", help="Also all that works for it, by plain links too.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show its tree, and what would be canceled.")
    ] = False,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Cancel a task for good. Its messages and artifacts stay."""
    if dry_run:
        tree = with_store(lambda store: store.delegation_tree(task_id=task_id, owner=owner))
        _show_plan(tree, cascade=cascade, as_json=as_json)
        return

    async def work(store: EventStore) -> tuple[Appended, DelegationTree]:
        appended = await store.cancel(
            task_id,
            owner=owner,
            actor=operator(),
            cascade=cascade,
            reason=reason,
            superseded_by=superseded_by,
        )
        await (await open_log(store)).cascades.settle()
        return appended, await store.delegation_tree(task_id=task_id, owner=owner)

    appended, tree = with_store(work)
    below = tree.nodes[1:]
    if as_json:
        show_json({"taskId": task_id, **appended.to_json(), **(tree.to_json() if below else {})})
        return
    outcome = "is canceled" if appended.stored else "was already canceled"
    say(f"Task {one_line(task_id)} {outcome} (version {appended.version}).")
    if reason and not appended.stored:
        say("The first cancel's reason stands, and yours is not recorded. `note` can add it.")
    if below:
        show_tree(tree.nodes)
    _say_what_is_left(sum(node.is_open for node in below))


def _show_plan(tree: DelegationTree, *, cascade: bool, as_json: bool) -> None:
    doomed = tree.canceled_with_root(forced=cascade)
    if as_json:
        show_json({"dryRun": True, "wouldCancel": doomed, **tree.to_json()})
        return
    show_tree(tree.nodes)
    say(f"Would cancel {count(len(doomed), 'task')} on this store.")
    if doomed:
        _say_what_is_left(sum(node.is_open for node in tree.nodes) - len(doomed))


def _say_what_is_left(tasks: int) -> None:
    if tasks:
        say(f"That leaves {count(tasks, 'open task')} below it. --cascade takes those too.")


@commands.command()
def reap(
    idle: Annotated[
        timedelta | None, options.duration(help="Those without progress for this long: 40m.")
    ] = None,
    orphaned: options.Orphaned = False,
    every: options.Every = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    include_waiting: options.IncludeWaiting = False,
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    agent: options.AgentFilter = None,
    owner: options.OwnerFilter = None,
    as_json: options.Json = False,
) -> None:
    """Cancel the tasks that have hung, or whose execution was lost."""
    if idle is None and not orphaned:
        raise typer.BadParameter("Say which tasks: give --idle, or --orphaned.")

    async def once(store: EventStore) -> None:
        reaped = await store.reap(
            idle,
            orphaned=orphaned,
            owner=owner,
            agent=agent,
            include_waiting=include_waiting,
            reason=reason,
            dry_run=dry_run,
        )
        if every is not None and not reaped:
            return
        if as_json:
            items = [header.to_json() for header in reaped]
            show_json({"dryRun": dry_run, "items": items}, indent=2 if every is None else None)
            return
        if reaped:
            show_rows(TASKS.headings, [TASKS.row(header) for header in reaped])
        tasks = count(len(reaped), "orphaned task" if orphaned else "idle task")
        say(f"{'Would cancel' if dry_run else 'Canceled'} {tasks}.")

    with_store(checking_names(repeat(once, every), owner, agent))
