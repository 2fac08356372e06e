"""`migrate`, `distribute`, `roles` and `rebuild`."""

import logging
from functools import partial
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import confirm, one_line, progress_bar, say, show_json, show_rows
from eventstore.environment import database_to_migrate, local_postgres, named_database
from eventstore.model.formatting import count
from eventstore.postgres.address import Address
from eventstore.postgres.migrate import migrate
from eventstore.postgres.roles import create_roles
from eventstore.projections.rebuild import RebuildReport
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command("migrate")
def migrate_command(
    prepare: Annotated[
        bool, typer.Option("--prepare", help="Only take the slow steps, while servers still run.")
    ] = False,
) -> None:
    """Create or upgrade the schema. If it is interrupted, run it again."""
    _tell_steps()
    changed = migrate(Address.parse(database_to_migrate(may_create=not prepare)), prepare=prepare)
    if prepare:
        say("Prepared. What is left for `eventstore migrate` is quick.")
    else:
        say("Migrated." if changed else "The schema is up to date.")


@commands.command()
def distribute(
    dry_run: options.DryRun = False, yes: options.Yes = False, as_json: options.Json = False
) -> None:
    """Spread the store over a Citus cluster, by owner. If it is interrupted, run it again."""
    found = with_store(partial(EventStore.distribute, dry_run=True))
    layout = f"{count(found.shards, 'shard')} on {', '.join(found.workers)}"
    if not (found.is_distributed or dry_run):
        if not yes:
            confirm(one_line(f"Spread the store over {layout}, for good?"), "distributed")
        _tell_steps()
        found = with_store(EventStore.distribute)
    if as_json:
        show_json(found.to_json())
    elif found.changed:
        say(one_line(f"Distributed, as {layout}."))
    elif found.is_distributed:
        say(one_line(f"The store is distributed already, as {layout}."))
    else:
        say(one_line(f"The cluster is ready. The store would get {layout}."))


def _tell_steps() -> None:
    """Work on a large database takes a while."""
    steps = logging.getLogger("eventstore.migrate")
    steps.addHandler(logging.StreamHandler())
    steps.setLevel(logging.INFO)


@commands.command()
def roles(
    prefix: Annotated[str, typer.Option(help="Roles belong to a whole cluster.")] = "eventstore",
) -> None:
    """Create the least-privilege writer, auditor and redactor roles, or renew their grants."""
    with_store(EventStore.ping)
    url = named_database() or local_postgres().url(user="postgres")
    say(f"Ready to be granted: {', '.join(create_roles(Address.parse(url), prefix))}")


@commands.command()
def rebuild(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit 1 if they have drifted.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Rebuild the task and context projections from the events, while writers write."""

    async def work(store: EventStore) -> RebuildReport:
        with progress_bar("Checking" if check else "Rebuilding") as progress:
            return await store.rebuild(check=check, progress=progress)

    report = with_store(work, outage_timeout=30)
    if as_json:
        show_json(report.to_json())
    elif not report.drifted:
        say(f"The projections agree with all {count(report.events, 'event')}.")
    else:
        rows = [(d.context_id, d.task_id or "", d.owner or "", d.problem) for d in report.examples]
        show_rows(("CONTEXT", "TASK", "OWNER", "PROBLEM"), rows)
        outcome = "Run `eventstore rebuild` to repair." if check else "Repaired."
        found = f"{count(report.drifted, 'row')} of the projections differed from the"
        say(one_line(f"{found} {count(report.events, 'event')}. {outcome}"))
    if check and report.drifted:
        raise typer.Exit(1)
