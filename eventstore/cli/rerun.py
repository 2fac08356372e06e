"""`rerun` and `fork`."""

import asyncio
import shlex
import sys
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.text import Text

from eventstore.cli import options
from eventstore.cli.connect import operator
from eventstore.cli.differences import show_difference
from eventstore.cli.replay import BundleFile, Id, Until, load_recording, narrow
from eventstore.cli.terminal import one_line, say, show_json
from eventstore.errors import AgentUnreachableError
from eventstore.ledger.local_files import atomic_write
from eventstore.model.formatting import count, span
from eventstore.model.lifecycle import state_label

if TYPE_CHECKING:
    from eventstore.replay.forking import ForkReport
    from eventstore.replay.report import RerunReport

commands = typer.Typer()

Against = Annotated[str, typer.Option(metavar="URL", help="A live agent. It will really run.")]
TimeLimit = Annotated[
    timedelta | None, options.duration("--time-limit", "--timeout", help="The default is 60s.")
]
Headers = Annotated[
    list[str] | None, typer.Option("--header", "-H", help="Such as 'Authorization: Bearer …'.")
]
AsOwner = Annotated[
    str | None,
    typer.Option(help="Whom the agent takes these calls for, if not the recording's owner."),
]

_TIME_LIMIT = timedelta(seconds=60)


@commands.command()
def rerun(
    against: Against,
    name: Id = None,
    bundle: BundleFile = None,
    expect: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[TASK=]STATE",
            help="Where the tasks that went wrong, or that task, should stop now. Repeatable.",
        ),
    ] = None,
    compare: Annotated[
        Literal["output", "states"],
        typer.Option(help="States and output, or only states, for an agent whose words vary."),
    ] = "output",
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the result as JUnit XML.")
    ] = None,
    repeat_steps: Annotated[
        bool,
        typer.Option("--repeat-steps", help="Run recorded steps again, even if not idempotent."),
    ] = False,
    time_limit: TimeLimit = None,
    headers: Headers = None,
    as_owner: AsOwner = None,
    until: Until = None,
    agent: options.AgentFilter = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Send the recorded messages and cancels to a live agent. Exit 1 if it behaves otherwise."""
    # The SDK takes long to import.
    from eventstore.replay import rerunning
    from eventstore.replay.expectations import expected_states, parse_expect
    from eventstore.replay.junit import junit_xml
    from eventstore.replay.report import went_wrong

    sent = _parse_headers(headers or [])
    with options.as_usage_error("--expect"):
        parse_expect(expect or ())
    if junit and bundle and junit.resolve() == bundle.resolve():
        raise typer.BadParameter("That would overwrite the bundle.", param_hint="--junit")
    # The agent acts on what it is sent, so a near match is only named.
    recording = narrow(load_recording(name, bundle, owner, exact_id=True)[0], agent, None, until)
    conversation = rerunning.sendable(recording)
    expected = expected_states(conversation, expect or ())
    limit = time_limit or _TIME_LIMIT
    outcome: RerunReport | AgentUnreachableError
    with atomic_write(junit) if junit else nullcontext() as xml:
        gifts = {} if repeat_steps else rerunning.rerun_gifts(recording, conversation, expected)
        _warn(
            against,
            limit,
            sum("runsAgain" not in one.more for some in gifts.values() for one in some),
        )
        running = rerunning.rerun(
            recording,
            against,
            time_limit=limit.total_seconds(),
            headers=sent,
            expect=expected,
            compare=compare,
            repeat_steps=repeat_steps,
            as_owner=as_owner,
            actor=operator(),
        )
        try:
            outcome = asyncio.run(running)
        except AgentUnreachableError as error:
            outcome = error
        if xml:
            xml.write(junit_xml(conversation, outcome))
    if isinstance(outcome, AgentUnreachableError):
        raise outcome
    if as_json:
        show_json(outcome.to_json())
    else:
        _show_report(outcome)
        _show_hints(outcome, {n for n, part in conversation.parts.items() if went_wrong(part)})
    if not outcome.same:
        raise typer.Exit(1)


@commands.command()
def fork(
    at: Annotated[int, typer.Option(min=1, metavar="SEQ", help="The last event that is kept.")],
    against: Against,
    name: Id = None,
    message: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Send this in place of the recorded one.")
    ] = None,
    bundle: BundleFile = None,
    time_limit: TimeLimit = None,
    headers: Headers = None,
    as_owner: AsOwner = None,
    agent: options.AgentFilter = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Go on from a recorded moment in a new context. Steps until then give their results."""
    from eventstore.replay import forking

    sent, limit = _parse_headers(headers or []), time_limit or _TIME_LIMIT
    recording = narrow(load_recording(name, bundle, owner, exact_id=True)[0], agent, None, None)
    _warn(against, limit, sum(map(len, forking.ForkPlan(recording, at, message).gifts.values())))
    running = forking.fork(
        recording,
        against,
        at=at,
        message=message,
        time_limit=limit.total_seconds(),
        headers=sent,
        as_owner=as_owner,
        actor=operator(),
    )
    report = asyncio.run(running)
    if as_json:
        show_json(report.to_json())
    else:
        _show_fork(report, owner if as_owner in (None, owner) else None)
    if report.timed_out or report.error:
        raise typer.Exit(1)


def _warn(url: str, limit: timedelta, reused: int) -> None:
    but = f" but {count(reused, 'recorded step')}" if reused else ""
    warning = f"The agent at {url} will really run, with all its side effects{but}"
    print(one_line(f"{warning}, for up to {span(limit)}."), file=sys.stderr, flush=True)


def _show_fork(report: "ForkReport", shared_owner: str | None) -> None:
    if report.task_id and report.state:
        where = f"Task {report.task_id}, in context {report.context_id},"
        say(
            one_line(f"{where} went on from event {report.at}, and is {state_label(report.state)}.")
        )
    elif not (report.error or report.timed_out):
        say(one_line(f"The agent replied without a task, in context {report.context_id}."))
    if report.error:
        say(one_line(f"The agent answered with an error: {report.error}"))
    if report.timed_out:
        say("The time was up, so it was canceled. --time-limit gives it more.")
    if report.task_id and report.original_task_id and shared_owner is not None:
        words = [
            report.original_task_id,
            report.task_id,
            *["--owner", shared_owner] * bool(shared_owner),
        ]
        say(one_line(f"Side by side: eventstore compare {shlex.join(words)}"))


def _parse_headers(headers: list[str]) -> dict[str, str]:
    sent: dict[str, str] = {}
    for name, colon, value in (header.partition(":") for header in headers):
        if not colon:
            raise typer.BadParameter("A header is written 'Name: value'.", param_hint="--header")
        if not (name + value).isascii() or not (name + value.strip()).isprintable():
            # Without the value, which is a secret as a rule.
            problem = f"Header {name!r} has a line break, or a character that is not ASCII."
            raise typer.BadParameter(problem, param_hint="--header")
        # HTTP reads a repeated header as one, with its values in a list.
        key = name.strip().lower()
        separator = "; " if key == "cookie" else ", "
        sent[key] = separator.join(filter(None, (sent.get(key), value.strip())))
    return sent


def _show_report(report: "RerunReport") -> None:
    context = f" in context {report.context_id}" if report.context_id else ""
    say(one_line(f"It ran {count(len(report.tasks), 'task')}{context}."))
    for number, found in enumerate(report.differences):
        where = f"event {found.sequence}" + (f", task {found.task_id}" if found.task_id else "")
        heading = f"{'Also' if number else 'First difference'}, at {where}: "
        say(Text.assemble("\n", (one_line(heading), "bold"), one_line(f"{found.what}.")))
        for artifact in found.artifacts:
            show_difference(artifact)
    for task_id in report.unfinished:
        say(one_line(f"Task {task_id} is unfinished as recorded, and compared only so far."))
    differing = {found.task_id for found in report.differences}
    for task_id, state in report.expected.items():
        if task_id not in differing:
            say(one_line(f"Task {task_id} is {state_label(state)}, as expected."))
    if report.same:
        what = "States and artifacts" if report.compared == "output" else "States"
        say(f"{what} are {'otherwise ' if report.expected else ''}as recorded.")
    elif report.timed_out:
        say("\nThe time was up. --time-limit gives it more.")
    for found_nothing in report.inconclusive:
        say(Text(f"\n{one_line(found_nothing.message)}", "yellow"))


def _show_hints(report: "RerunReport", incidents: set[str]) -> None:
    """A mended agent differs from its recording, and so does a language model."""
    unjudged = incidents - report.expected.keys()
    if any(found.task_id in unjudged for found in report.differences):
        say(
            "\nThe recording has a task that went wrong, so a mended agent differs from it. "
            "Say what should happen now, as in --expect completed"
        )
    elif any(found.artifacts for found in report.differences):
        say("\nIf the agent's words vary from run to run, use --compare states.")
