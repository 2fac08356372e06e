"""`token create`, `token list` and `token revoke`."""

from typing import Annotated

import typer

from eventstore.access.rules import Role
from eventstore.access.tokens import create_token, list_tokens, revoke_token
from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import one_line, say, show_json, show_rows
from eventstore.model.formatting import when

commands = typer.Typer(help="Tokens for the HTTP API and the console.", no_args_is_help=True)


@commands.command()
def create(
    role: Annotated[Role, typer.Option(help="What it may do.")],
    name: Annotated[str | None, typer.Option(help="The actor in the record.")] = None,
    owner: Annotated[str | None, typer.Option(help="Only this owner's data, and not all.")] = None,
) -> None:
    """Make a token, and print it. It cannot be shown again."""
    print(with_store(lambda store: create_token(store, role, name, owner)))


@commands.command("list")
def list_them(as_json: options.Json = False) -> None:
    """List the tokens by name."""
    tokens = with_store(list_tokens)
    rows = [
        (
            t.name,
            t.role.value,
            "(all)" if t.owner is None else repr(t.owner),
            when(t.created_at),
            when(t.revoked_at) if t.revoked_at else "",
        )
        for t in tokens
    ]
    if as_json:
        show_json([token.to_json() for token in tokens])
    elif rows:
        show_rows(("NAME", "ROLE", "OWNER", "CREATED", "REVOKED"), rows)
    else:
        say("No tokens.")


@commands.command()
def revoke(name: Annotated[str, typer.Argument(help="Its name, or the token itself.")]) -> None:
    """Revoke a token. Its open streams end within a second or so."""
    say(f"Revoked {one_line(with_store(lambda store: revoke_token(store, name)))}.")
