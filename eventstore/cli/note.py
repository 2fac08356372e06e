"""`note`."""

from functools import partial
from typing import Annotated, Any

import typer

from eventstore.cli import options
from eventstore.cli.connect import on_task_or_context, operator, with_store
from eventstore.cli.terminal import answer

commands = typer.Typer()


@commands.command()
def note(
    task_or_context: options.TaskOrContext,
    text: Annotated[str, typer.Argument(help="The remark.")],
    event: Annotated[
        int | None, typer.Option(min=1, metavar="SEQ", help="The event that it is about.")
    ] = None,
    reply_to: Annotated[
        int | None, typer.Option(min=1, metavar="SEQ", help="The note that it answers.")
    ] = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Add a remark to a task, an event or a context. It changes nothing that it speaks of."""
    details: dict[str, Any] = {"event": event, "reply_to": reply_to, "owner": owner}
    added = with_store(
        lambda store: on_task_or_context(
            task_or_context, owner, partial(store.note, text, actor=operator(), **details)
        )
    )
    answer(
        added, [f"Added as note {added.sequence} of context {added.context_id}."], as_json=as_json
    )
