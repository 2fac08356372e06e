"""`token create`, `token list` and `token revoke`."""

from datetime import datetime, timedelta
from typing import Annotated, Any

import typer

from eventstore.access.rates import Rate, parse_rate
from eventstore.access.rules import Role
from eventstore.access.tokens import create_token, expiry_time, list_tokens, revoke_token
from eventstore.cli import options
from eventstore.cli.connect import operator, with_store
from eventstore.cli.terminal import answer, complain, one_line, say, show_rows
from eventstore.commands.redaction_scopes import owner_of_subject
from eventstore.errors import AmbiguousSubjectError, InvalidInputError
from eventstore.model.formatting import when
from eventstore.model.periods import parse_time
from eventstore.model.times import AmbiguousDurationError, parse_duration
from eventstore.store import EventStore, open_log

commands = typer.Typer(help="Tokens for the HTTP API and the console.", no_args_is_help=True)


def _parse_expiry(text: str) -> datetime | timedelta:
    if text.lstrip().startswith("-"):
        raise typer.BadParameter("It must be more than zero.")
    try:
        duration = parse_duration(text)
    except AmbiguousDurationError as error:
        raise typer.BadParameter(str(error)) from None
    except InvalidInputError as error:
        # It could be a number of seconds as well as a year or a date.
        if text.strip().isdecimal():
            raise typer.BadParameter(f"{error} Or give a time like 2026-01-31.") from None
        try:
            return parse_time(text)
        except InvalidInputError as as_time:
            raise typer.BadParameter(f"{error} {as_time}") from None
    if not duration:
        raise typer.BadParameter("It must be more than zero. For no expiry, leave it out.")
    return duration


async def _owner_of(store: EventStore, subject: str) -> str | None:
    """The only one who has such a subject. None if nobody has."""
    try:
        return await owner_of_subject(await open_log(store), subject, None, all_owners=False)
    except AmbiguousSubjectError as error:
        raise InvalidInputError(
            f"{len(error.owners):,} owners have a subject named {subject!r}, who may be different "
            "people. Name one with --owner."
        ) from None


@commands.command()
def create(
    role: Annotated[Role, typer.Option(help="What it may do.")],
    name: Annotated[str | None, typer.Option(help="The actor in the record.")] = None,
    owner: Annotated[str | None, typer.Option(help="Only this owner's data, and not all.")] = None,
    subject: Annotated[
        str | None, typer.Option(help="Only this subject's tasks and messages, and no console.")
    ] = None,
    rate: Annotated[
        Rate | None,
        typer.Option(
            "--rate",
            parser=options.as_parser(parse_rate),
            metavar="RATE",
            help="The most requests to each server, such as 100/s or 5/10s.",
        ),
    ] = None,
    # Typer takes no union of two types.
    expires: Annotated[
        Any,
        typer.Option(
            parser=_parse_expiry, metavar="WHEN", help="After a duration such as 30d, or at a time."
        ),
    ] = None,
) -> None:
    """Make a token, and print it. It cannot be shown again."""

    async def work(store: EventStore) -> None:
        at = None if expires is None else await expiry_time(store, expires)
        whose = owner if subject is None or owner is not None else await _owner_of(store, subject)
        print(
            await create_token(
                store, role, name, whose, subject=subject, rate=rate, expires=at, actor=operator()
            )
        )
        if whose != owner:
            complain(one_line(f"The token is for the subject {subject!r} of the owner {whose!r}."))
        if at is not None:
            complain(f"The token expires at {when(at)}.")

    with_store(work, may_create=True)


@commands.command("list")
def list_them(as_json: options.Json = False) -> None:
    """List the tokens by name."""
    tokens = with_store(list_tokens)
    rows = [
        (
            t.name,
            t.role.value,
            "(all)" if t.owner is None else repr(t.owner),
            "" if t.subject is None else repr(t.subject),
            str(t.rate or ""),
            when(t.created_at),
            when(t.expires_at) if t.expires_at else "",
            when(t.revoked_at) if t.revoked_at else "",
        )
        for t in tokens
    ]
    if tokens and not as_json:
        headings = "NAME", "ROLE", "OWNER", "SUBJECT", "RATE", "CREATED", "EXPIRES", "REVOKED"
        show_rows(headings, rows)
    else:
        answer(tokens, ["No tokens."], as_json=as_json)


@commands.command()
def revoke(name: Annotated[str, typer.Argument(help="Its name, or the token itself.")]) -> None:
    """Revoke a token. Its open streams end within a second or so."""
    revoked = with_store(lambda store: revoke_token(store, name, actor=operator()))
    say(f"Revoked {one_line(revoked)}.")
