"""`retention set`, `list`, `remove` and `apply`."""

from typing import Annotated, Any

import typer

from eventstore.cli import options
from eventstore.cli.archive import show_archived
from eventstore.cli.connect import checking_names, operator, repeat, with_store
from eventstore.cli.receipt import extent, say_what_is_held, show_tasks
from eventstore.cli.terminal import answer, say, show_json, show_rows
from eventstore.model.formatting import actor_text, count, dates_text, when
from eventstore.store import EventStore
from eventstore.store.retention import RetentionReport, RetentionRule

commands = typer.Typer(help="Rules for how long content is kept.", no_args_is_help=True)

Owner = Annotated[str | None, typer.Option(help="Whose. The default is every owner's.")]
Agent = Annotated[str | None, typer.Option(help="Which agent's. The default is every agent's.")]


@commands.command("set")
def set_rule(
    redact_after: Annotated[
        Any, options.age(help="Remove a task's content this long after its end.")
    ] = None,
    hide_after: Annotated[
        Any, options.age(help="Hide a task from servers this long after its end.")
    ] = None,
    archive_after: Annotated[
        Any, options.age(help="Move every owner's events to the archive when they are this old.")
    ] = None,
    archive_to: Annotated[str | None, options.archive_place()] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Do nothing, whatever a more general rule says.")
    ] = False,
    owner: Owner = None,
    agent: Agent = None,
    dates: options.DatedBy = "recorded",
    as_json: options.Json = False,
) -> None:
    """Store a rule, in place of the one for the same owner and agent. It removes nothing yet."""
    if keep == any(
        one is not None for one in (redact_after, hide_after, archive_after, archive_to)
    ):
        raise typer.BadParameter(
            "Give any of --redact-after, --hide-after and --archive-after, or else --keep."
        )
    rule = with_store(
        lambda store: store.set_retention(
            owner=owner,
            agent=agent,
            redact_after=redact_after,
            hide_after=hide_after,
            dates=dates,
            archive_after=archive_after,
            archive_to=archive_to,
            actor=operator(),
        )
    )
    if as_json:
        show_json(rule.to_json())
    else:
        _show_rules([rule])
        say(f"{dates_text(dates)} `eventstore retention apply --dry-run` shows what is due.")


@commands.command("list")
def list_them(owner: options.OwnerFilter = None, as_json: options.Json = False) -> None:
    """List the rules. Of those that fit a task, the most specific applies."""
    rules = with_store(checking_names(lambda store: store.retention_rules(owner=owner), owner))
    if rules and not as_json:
        _show_rules(rules)
    else:
        answer(rules, ["No rules."], as_json=as_json)


@commands.command()
def remove(owner: Owner = None, agent: Agent = None, as_json: options.Json = False) -> None:
    """Remove a rule. The next less specific one then applies."""
    rule = with_store(
        lambda store: store.remove_retention(owner=owner, agent=agent, actor=operator())
    )
    said = f"Removed the rule for owner {_any(owner)} and agent {_any(agent)}."
    answer(rule, [said], as_json=as_json)


@commands.command()
def apply(
    every: options.Every = None,
    owner: options.OwnerFilter = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Hide, redact and archive what is due, without asking. Legal holds are passed over."""

    async def once(store: EventStore) -> None:
        report = await store.apply_retention(owner=owner, actor=operator(), dry_run=dry_run)
        if as_json:
            show_json(report.to_json(), indent=2 if every is None else None)
        else:
            _show_report(report, dry_run=dry_run)

    with_store(checking_names(repeat(once, every), owner), outage_timeout=30)


def _show_report(report: RetentionReport, *, dry_run: bool) -> None:
    archived = report.archived if report.archived and report.archived.events else None
    if not report.rules:
        say("No rules. `eventstore retention set` makes one.")
    elif not (report.redacted.payloads or report.hidden or archived):
        say("Nothing is due.")
    if report.redacted.payloads:
        if dry_run:
            show_tasks(report.redacted)
        say(f"{'Would remove' if dry_run else 'Removed'} {extent(report.redacted)}.")
    if report.hidden:
        say(f"{'Would hide' if dry_run else 'Hid'} {count(report.hidden, 'task')} from servers.")
    if archived:
        show_archived(archived)
    say_what_is_held(report.redacted)
    if report.not_hidden:
        holds = ", ".join(report.holds)
        say(f"Did not hide {count(report.not_hidden, 'task')} under legal hold ({holds}).")


def _show_rules(rules: list[RetentionRule]) -> None:
    rows = [
        (
            *(_any(rule.owner), _any(rule.agent)),
            *(rule.redact_after or "never", rule.hide_after or "never", rule.dates),
            " in ".join(filter(None, (rule.archive_after, rule.archive_to))),
            *(when(rule.set_at), actor_text(rule.set_by, rule.database_role)),
        )
        for rule in rules
    ]
    show_rows(
        ("OWNER", "AGENT", "REDACT AFTER", "HIDE AFTER", "DATES", "ARCHIVE AFTER", "SET", "BY"),
        rows,
    )


def _any(name: str | None) -> str:
    return "(any)" if name is None else repr(name)
