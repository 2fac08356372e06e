"""`cancellations`."""

import shlex
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated

import typer

from eventstore.audit.cancellations import CanceledWork, CancellationReport
from eventstore.audit.csv_export import report_csv
from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.filters import flag, why_empty
from eventstore.cli.prices import say_unpriced
from eventstore.cli.tables import check_one_form, show_csv
from eventstore.cli.terminal import one_line, say, say_dates, show_json, show_rows
from eventstore.model.formatting import count, span
from eventstore.model.periods import check_order
from eventstore.model.times import format_timestamp
from eventstore.projections.filters import Filters, narrowing
from eventstore.store import EventStore

commands = typer.Typer()

_HEADINGS = "TASKS", "SECONDS", "BYTES", "TOKENS", "COST", "GROUP"


@commands.command()
def cancellations(
    after: Annotated[datetime | None, options.time(help="Canceled then or later.")] = None,
    before: Annotated[datetime | None, options.time(help="Canceled before then.")] = None,
    agent: options.AgentFilter = None,
    owner: options.OwnerFilter = None,
    reruns: options.Reruns = "include",
    dates: options.DatedBy = "source",
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Count canceled tasks by reason, actor and day, with their time, output, tokens and cost."""
    check_one_form(as_json, as_csv)
    with options.as_usage_error():
        check_order(after, before, ("--after", "--before"))
    filters = Filters(agent=agent, ended_after=after, ended_before=before)
    filters |= {"dates": dates, "reruns": reruns}

    async def read(store: EventStore) -> tuple[CancellationReport, str]:
        report = await store.cancellations(
            owner=owner, agent=agent, after=after, before=before, dates=dates, reruns=reruns
        )
        if report.total.tasks or as_json or as_csv:
            return report, ""
        canceled = partial(store.tasks, state="canceled")
        return report, await why_empty(
            store, canceled, owner, filters, lambda name: flag(name.removeprefix("ended_"))
        )

    report, why = with_store(read)
    if as_json:
        show_json(report.to_json())
    elif as_csv:
        show_csv(report_csv(report))
    else:
        total = report.total
        took = f"{span(timedelta(seconds=total.seconds))} and {count(total.output_bytes, 'byte')}"
        say(one_line(f"{count(total.tasks, 'canceled task')} took {took} of output. {why}".strip()))
        if total.model_calls:
            say(f"With what worked for them, they made {total.spending_text}.")
        say_unpriced(total)
        groups = {"REASON": report.by_reason, "ACTOR": report.by_actor, "DAY": report.by_day}
        if report.by_cause:
            kinds = [report.causes, report.consequences]
            groups = {"KIND": kinds, "CONSEQUENCES OF": report.by_cause, **groups}
        for heading, works in groups.items() if total.tasks else ():
            say()
            show_rows((*_HEADINGS, heading), list(map(_row, works)))
        if total.tasks:
            say(f"\nA row's tasks: {_list_command(owner, filters)}")
        say_dates(dates)


def _row(work: CanceledWork) -> tuple[str, ...]:
    took = f"{work.tasks:,}", f"{work.seconds:,.3f}", f"{work.output_bytes:,}"
    tokens = f"{work.input_tokens + work.output_tokens:,}" if work.model_calls else ""
    return *took, tokens, work.cost_text, work.group or "", work.label


def _list_command(owner: str | None, filters: Filters) -> str:
    words = ["eventstore", "tasks"]
    for name, value in {"owner": owner, **narrowing(filters), "dates": filters["dates"]}.items():
        if value is not None:
            words += [flag(name), format_timestamp(value) if isinstance(value, datetime) else value]
    return one_line(shlex.join([*words, "--group", "GROUP"]))
