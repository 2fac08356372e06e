"""`hold add`, `hold list` and `hold release`."""

from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import checking_names, operator, with_store
from eventstore.cli.terminal import answer, show_rows
from eventstore.model.formatting import actor_text, when
from eventstore.store.holds import Hold

commands = typer.Typer(help="Legal holds, which stop redactions.", no_args_is_help=True)


@commands.command()
def add(
    reason: Annotated[str, typer.Option(help="Why. This is kept for good: put no name in it.")],
    context: Annotated[str | None, typer.Option(help="All of this context.")] = None,
    subject: Annotated[str | None, typer.Option(help="All that is this subject's.")] = None,
    whole_owner: Annotated[bool, typer.Option("--whole-owner", help="All of the --owner.")] = False,
    owner: Annotated[
        str | None, typer.Option(help="Whose. A subject is otherwise held under every owner.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Keep a context, a subject or an owner from being redacted, with all that they get later."""
    if (context is not None) + (subject is not None) + whole_owner != 1:
        raise typer.BadParameter("Give one of --context, --subject, --whole-owner.")
    if whole_owner and owner is None:
        raise typer.BadParameter("--whole-owner needs --owner.")
    placed = with_store(
        lambda store: store.add_hold(
            reason=reason,
            context_id=context,
            subject=subject,
            whole_owner=whole_owner,
            owner=owner,
            actor=operator(),
        )
    )
    answer(placed, (f"Placed hold {h.id} on {_target(h)}." for h in placed), as_json=as_json)


@commands.command("list")
def list_them(owner: options.OwnerFilter = None, as_json: options.Json = False) -> None:
    """List the holds that are in force."""
    holds = with_store(checking_names(lambda store: store.holds(owner=owner), owner))
    rows = [
        (h.id, _target(h), when(h.placed_at), actor_text(h.placed_by, h.database_role), h.reason)
        for h in holds
    ]
    if holds and not as_json:
        show_rows(("HOLD", "ON", "PLACED", "BY", "REASON"), rows)
    else:
        answer(holds, ["No holds."], as_json=as_json)


@commands.command()
def release(
    hold_id: Annotated[str, typer.Argument(metavar="HOLD", help="As `hold list` shows it.")],
    reason: Annotated[str | None, typer.Option(help="Why. This is kept for good.")] = None,
    as_json: options.Json = False,
) -> None:
    """End a hold."""
    hold = with_store(lambda store: store.release_hold(hold_id, reason=reason, actor=operator()))
    answer(hold, [f"Released hold {hold.id} on {_target(hold)}."], as_json=as_json)


def _target(hold: Hold) -> str:
    if hold.context_id is not None:
        return f"context {hold.context_id!r} of owner {hold.owner!r}"
    return (f"subject {hold.subject!r}" if hold.subject else "all") + f" of owner {hold.owner!r}"
