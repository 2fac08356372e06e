"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from eventstore.cli.terminal import complain
from eventstore.errors import InvalidInputError
from eventstore.log.places import place_at
from eventstore.model.ages import Age, parse_age
from eventstore.model.formatting import when
from eventstore.model.lifecycle import parse_states
from eventstore.model.limits import MAX_PAGE_SIZE
from eventstore.model.periods import is_iso, parse_time
from eventstore.model.times import Dates, parse_duration
from eventstore.projections import filters

T = TypeVar("T")
Command = Callable[..., None]


@contextmanager
def as_usage_error(option: str | None = None) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None


def as_parser(parse: Callable[[str], T]) -> Callable[[str], T]:
    return as_usage_error()(parse)


def shared(name: str, make: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command the options of `make`, whose result takes the place of one parameter."""

    def decorate(command: Command) -> Command:
        common, own = (dict(inspect.signature(f).parameters) for f in (make, command))
        del own[name]

        @wraps(command)
        def decorated(**given: Any) -> None:
            command(**{name: make(**{key: given.pop(key) for key in common})}, **given)

        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (own | common).values()]
        decorated.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return decorated

    return decorate


def duration(*names: str, help: str, parse: Callable[[str], Age] = parse_duration) -> Any:  # noqa: A002
    return typer.Option(*names, parser=as_parser(parse), metavar="DURATION", help=help)


def age(*, help: str) -> Any:  # noqa: A002
    return duration(help=help, parse=parse_age)


def archive_place() -> Any:
    return typer.Option(
        parser=as_parser(lambda text: place_at(text).url),
        metavar="FOLDER_OR_BUCKET",
        help="Where the files go: a folder that every server can read, or s3://bucket/folder.",
    )


def time(*names: str, help: str) -> Any:  # noqa: A002
    return typer.Option(*names, parser=as_parser(echoed_time), metavar="TIME", help=help)


def echoed_time(text: str) -> datetime:
    instant = parse_time(text)
    if not is_iso(text):
        complain(f"{text.strip()!r} is read as {when(instant)}.")
    return instant


def check_all_owners(all_owners: bool, subject: str | None, *, has_owner: bool) -> None:
    if all_owners and (has_owner or subject is None):
        raise typer.BadParameter("--all-owners goes with --subject, and in place of --owner.")


def check_delegated(with_delegated: bool, without_delegated: bool) -> None:
    if with_delegated and without_delegated:
        raise typer.BadParameter("Give --with-delegated or --without-delegated, and not both.")


TaskId = Annotated[str, typer.Argument(metavar="ID", help="The task's id.")]
TaskOrContext = Annotated[str, typer.Argument(metavar="ID", help="A task or a context.")]
ContextId = Annotated[str, typer.Argument(metavar="CONTEXT", help="The context's id.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV, of every page.")]
Owner = Annotated[str, typer.Option(help="Whose it is. The default is the unauthenticated caller.")]
OwnerFilter = Annotated[
    str | None, typer.Option("--owner", help="Only this owner's. The default is every owner's.")
]
AgentFilter = Annotated[str | None, typer.Option("--agent", help="Only this agent's.")]
StateFilter = Annotated[
    list[str] | None,
    typer.Option(
        "--state",
        parser=as_parser(lambda text: ",".join(parse_states(text))),
        metavar="STATE",
        help="Such as working, or any of canceled,failed.",
    ),
]
Limit = Annotated[int, typer.Option(min=1, max=MAX_PAGE_SIZE, help="Rows on a page.")]
Cursor = Annotated[str | None, typer.Option(help="Where the last page said to go on.")]
IncludeWaiting = Annotated[
    bool, typer.Option("--include-waiting", help="Count tasks that wait for a person as idle too.")
]
Orphaned = Annotated[bool, typer.Option("--orphaned", help="Those whose execution was lost.")]
KeyFile = Annotated[Path, typer.Option(metavar="FILE", help="The private key from `keygen`.")]
WithDelegated = Annotated[
    bool, typer.Option("--with-delegated", help="Also what worked for it, at any depth.")
]
WithoutDelegated = Annotated[
    bool, typer.Option("--without-delegated", help="Leave out the tasks that worked for it.")
]
DatedBy = Annotated[
    Dates,
    typer.Option("--dates", help="Date imported history by its import, or by its source's times."),
]
Reruns = Annotated[
    filters.Reruns, typer.Option(help="What to do with the tasks that `rerun` made.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")]
PublicKeys = Annotated[
    list[str] | None,
    typer.Option(
        "--public-key", metavar="KEY", help="What `keygen` printed, or a file with it. Repeatable."
    ),
]
MetricsPort = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Serve /metrics there, with no credentials.")
]
MetricsHost = Annotated[str | None, typer.Option(help="Its address. The default is 127.0.0.1.")]
OidcIssuer = Annotated[
    str | None, typer.Option(metavar="URL", help="Know callers by the JWTs that it signs.")
]
OidcAudience = Annotated[
    str | None, typer.Option(metavar="NAME", help="Whom those tokens must be made for.")
]
AllOwners = Annotated[
    bool, typer.Option("--all-owners", help="Take the subject under every owner who has that name.")
]
At = Annotated[datetime | None, time(help="As it was then, in UTC unless it has a zone.")]
Every = Annotated[timedelta | None, duration(help="Keep running, and do it this often.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
