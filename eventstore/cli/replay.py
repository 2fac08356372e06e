"""`replay`, and reading the recording that it and `rerun` are given."""

import asyncio
import sys
import time
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from eventstore.audit.recording import Recording, Step
from eventstore.audit.task_history import happened_at
from eventstore.cli import options
from eventstore.cli.connect import on_task_or_context, read_by_id
from eventstore.cli.terminal import complain, one_line, say, show_json
from eventstore.model.document import Document, to_text
from eventstore.model.events import EventType
from eventstore.model.formatting import actor_text, count, event_summary
from eventstore.store import EventStore

commands = typer.Typer()

Id = Annotated[
    str | None, typer.Argument(metavar="ID", help="A task or a context. A bundle needs none.")
]
BundleFile = Annotated[
    Path | None, typer.Option("--bundle", metavar="FILE", help="Read this, and no database.")
]
Version = Annotated[int | None, typer.Option(min=1, help="Stop at this version of the task.")]
Until = Annotated[int | None, typer.Option(min=1, metavar="SEQ", help="Stop at this event.")]

_WIDTH = 160


@commands.command()
def replay(
    name: Id = None,
    bundle: BundleFile = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each event.")] = False,
    speed: Annotated[
        float | None, typer.Option(min=0.001, help="A multiple of the recorded pace, such as 1.")
    ] = None,
    version: Version = None,
    until: Until = None,
    serve: Annotated[bool, typer.Option("--serve", help="Play it to A2A clients.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The default is a free one.")] = 0,
    with_delegated: options.WithDelegated = False,
    agent: options.AgentFilter = None,
    owner: options.Owner = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
) -> None:
    """Print each event with what it changed, or play them to A2A clients."""
    if step and (serve or speed):
        raise typer.BadParameter("--step goes with neither --serve nor --speed.")
    if with_delegated and (serve or bundle):
        raise typer.BadParameter(
            "--with-delegated goes with neither --serve nor --bundle, which have one context."
        )
    recording, left_out, elsewhere = load_recording(
        name, bundle, owner, with_delegated=with_delegated, exact_id=as_json
    )
    recording = narrow(recording, agent, version, until)
    if left_out:
        advice = "" if bundle or serve else " --with-delegated takes those along."
        complain(f"This leaves out {count(left_out, 'delegated task')}.{advice}")
    if elsewhere:
        complain(f"This has only the ids of {count(elsewhere, 'delegated task')} elsewhere.")
    if serve:
        asyncio.run(_serve(recording, port, speed))
        return
    first, began = recording.events[0], time.monotonic()
    for played in recording.steps():
        event = played.event
        # Of an import, only some events have their source's time.
        is_timed = (event.source_at is None) == (first.source_at is None)
        offset = max(happened_at(event) - happened_at(first), timedelta(0)) if is_timed else None
        if speed and offset:
            time.sleep(max(began + offset.total_seconds() / speed - time.monotonic(), 0))
        if as_json:
            show_json({"event": event.to_json(), "changes": played.changes}, indent=None)
        else:
            _show_step(played, offset, first.context_id)
        if step and event is not recording.events[-1] and not _goes_on():
            return


def load_recording(
    name: str | None,
    bundle: Path | None,
    owner: str,
    *,
    exact_id: bool,
    with_delegated: bool = False,
) -> tuple[Recording, int, int]:
    """With the numbers of delegated tasks that it does not have: here, and elsewhere."""
    if bundle is not None:
        recording = Recording.from_bundle(bundle, task_id=name)
        started = [e for e in recording.events if e.type == EventType.DELEGATION_STARTED]
        named = {event.links["delegatedTo"].get("taskId") for event in started}
        return recording, len(named - {None} - {event.task_id for event in recording.events}), 0
    if name is None:
        raise typer.BadParameter("Give a task's or a context's ID, or --bundle.")

    async def read(store: EventStore, **which: Any) -> tuple[Recording, int, int]:
        recording = await store.recording(**which, owner=owner, with_delegated=with_delegated)
        tree = await store.delegation_tree(**which, owner=owner)
        here = {node.task_id for node in tree.nodes if not node.remote}
        left_out = here - {event.task_id for event in recording.events}
        elsewhere = sum(node.remote for node in tree.nodes)
        return recording, 0 if with_delegated else len(left_out), elsewhere

    return read_by_id(
        lambda store, meant: on_task_or_context(meant, owner, partial(read, store)),
        name,
        for_program=exact_id,
    )


def narrow(
    recording: Recording, agent: str | None, version: int | None, until: int | None
) -> Recording:
    if agent is not None:
        recording = recording.only(agent=agent)
    if version and len({event.task_id for event in recording.events if event.version}) > 1:
        raise typer.BadParameter("Each task has its own versions. Name one, or use --until SEQ.")
    return recording.until(version=version, sequence=until) if version or until else recording


async def _serve(recording: Recording, port: int, speed: float | None) -> None:
    from eventstore.replay.server import replay_server

    async with replay_server(recording, port=port, speed=speed) as url:
        say(f"Playing {count(len(recording.events), 'event')} to any A2A client at {url}")
        await asyncio.Event().wait()


def _goes_on() -> bool:
    print("Enter for the next, q to stop: ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() != "q"


def _show_step(step: Step, offset: timedelta | None, context_id: str) -> None:
    event = step.event
    task = f"  {event.task_id}" if event.task_id else ""
    task += f" v{event.version}" if event.version else ""
    task += f" in context {event.context_id}" if event.context_id != context_id else ""
    say(
        Text.assemble(
            (f"{event.sequence}  {event.type}", "bold"),
            one_line(f"{task}  by {actor_text(event.actor, event.database_role)}"),
            ("" if offset is None else f"  +{offset.total_seconds():.3f} s", "dim"),
        )
    )
    if summary := event_summary(event):
        say(f"    {one_line(summary, _WIDTH)}")
    for change in step.changes if event.version != 1 else ():
        say(Text(f"      {one_line(_change_text(change), _WIDTH)}", "cyan"))


def _change_text(change: Document) -> str:
    path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in change["path"])[1:]
    if "set" in change:
        return f"{path} = {to_text(change['set'])}"
    if "unset" in change:
        return f"{path} is removed"
    if "extend" in change:
        return f"{path} += {to_text(change['extend'])}"
    at, removed = change["splice"]
    loss = f" loses {removed} from {at}," if removed else ""
    return f"{path}{loss} += {to_text(change['add'])}"
