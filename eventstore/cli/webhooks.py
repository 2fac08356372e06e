"""`webhooks list` and `webhooks retry`."""

from functools import partial
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import checking_names, with_store
from eventstore.cli.terminal import say, show_json, show_rows
from eventstore.model.formatting import count, when
from eventstore.store import EventStore
from eventstore.store.monitoring import FailingWebhook

commands = typer.Typer(help="See and retry webhook deliveries that fail.", no_args_is_help=True)

_Task = Annotated[str | None, typer.Option("--task", metavar="ID", help="Only this task's.")]
_HEADINGS = ("TASK", "OWNER", "SITE", "BEHIND", "FAILING SINCE", "NEXT ATTEMPT", "ERROR")


@commands.command("list")
def list_failing(
    task_id: _Task = None,
    owner: options.OwnerFilter = None,
    agent: options.AgentFilter = None,
    limit: options.Limit = 50,
    as_json: options.Json = False,
) -> None:
    """List the webhooks whose last delivery failed, the oldest failure first."""
    read = partial(
        EventStore.failing_webhooks, task_id=task_id, owner=owner, agent=agent, limit=limit
    )
    failing = with_store(checking_names(read, owner, agent))
    if as_json:
        show_json({"items": [webhook.to_json() for webhook in failing]})
    elif not failing:
        say("No webhook is failing.")
    else:
        show_rows(_HEADINGS, list(map(_row, failing)))
        if len(failing) == limit:
            say("There may be more. Raise --limit, or narrow the list.")


@commands.command()
def retry(
    task_id: _Task = None,
    owner: options.OwnerFilter = None,
    agent: options.AgentFilter = None,
    as_json: options.Json = False,
) -> None:
    """Have failing webhooks called again now, also those that were given up."""
    work = partial(EventStore.retry_webhooks, task_id=task_id, owner=owner, agent=agent)
    retried = with_store(checking_names(work, owner, agent))
    if as_json:
        show_json({"retried": retried})
    elif retried:
        say(f"A running server will call {count(retried, 'webhook')} again.")
    else:
        say("No webhook is failing.")


def _row(webhook: FailingWebhook) -> tuple[str, ...]:
    return (
        webhook.task_id,
        webhook.owner,
        webhook.site,
        count(webhook.task_version - webhook.delivered_version, "version"),
        when(webhook.failing_since),
        when(webhook.next_attempt_at) if webhook.next_attempt_at else "given up",
        webhook.last_error or "",
    )
