"""`cancellations`."""

from datetime import datetime, timedelta
from typing import Annotated

import typer

from eventstore.audit.csv_export import report_csv
from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.tables import check_one_form, show_csv
from eventstore.cli.terminal import (
    say,
    say_dates,
    show_json,
    show_rows,
)
from eventstore.model.formatting import count, span, with_role

commands = typer.Typer()


@commands.command()
def cancellations(
    after: Annotated[datetime | None, options.time(help="Canceled then or later.")] = None,
    before: Annotated[datetime | None, options.time(help="Canceled before then.")] = None,
    agent: options.AgentFilter = None,
    owner: options.OwnerFilter = None,
    dates: options.DatedBy = "source",
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Count canceled tasks by reason, actor and day, with the time and output that they took."""
    check_one_form(as_json, as_csv)
    report = with_store(
        lambda store: store.cancellations(
            owner=owner, agent=agent, after=after, before=before, dates=dates
        )
    )
    if as_json:
        show_json(report.to_json())
    elif as_csv:
        show_csv(report_csv(report))
    else:
        total = report.total
        took = f"{span(timedelta(seconds=total.seconds))} and {count(total.output_bytes, 'byte')}"
        say(f"{count(total.tasks, 'canceled task')} took {took} of output.")
        groups = {"REASON": report.by_reason, "ACTOR": report.by_actor, "DAY": report.by_day}
        if report.by_cause:
            kinds = [report.causes, report.consequences]
            groups = {"KIND": kinds, "CONSEQUENCES OF": report.by_cause, **groups}
        for heading, works in groups.items() if total.tasks else ():
            rows = [
                (
                    f"{w.tasks:,}",
                    span(timedelta(seconds=w.seconds)),
                    f"{w.output_bytes:,}",
                    with_role(w.key, ", ".join(w.database_roles)),
                )
                for w in works
            ]
            say()
            show_rows(("TASKS", "TIME", "BYTES", heading), rows)
        say_dates(dates)
