"""Which database a command uses, and running a command against it."""

import asyncio
import getpass
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

import typer

from eventstore.cli.terminal import complain
from eventstore.environment import database_url
from eventstore.errors import (
    BucketError,
    ClocksDifferError,
    ContextNotFoundError,
    DatabaseUnavailableError,
    NotFoundError,
    RecordBusyError,
    SchemaMissingError,
    TaskNotFoundError,
)
from eventstore.listening import listen
from eventstore.model.events import OPERATOR, Actor
from eventstore.postgres.address import OUTAGES, Address
from eventstore.postgres.schema import check_schema
from eventstore.projections.lookup import misspelled, near_what_is_missing
from eventstore.settings import Settings
from eventstore.store import EventStore, open_log

T = TypeVar("T")


def operator() -> Actor:
    try:
        return Actor("operator", getpass.getuser())
    except (KeyError, OSError):
        # A container may run under a user id that has no name.
        return OPERATOR


def with_store(
    work: Callable[[EventStore], Awaitable[T]],
    *,
    agent: str = "",
    outage_timeout: float = 5,
    may_create: bool = False,
) -> T:
    async def run(store: EventStore) -> T:
        async with store:
            try:
                return await work(store)
            except NotFoundError as error:
                raise NotFoundError(await _explain_not_found(store, url, error)) from error

    url, files_url = database_url(may_create=may_create), Settings().files_url
    store = EventStore(url, agent=agent, outage_timeout=outage_timeout, files_url=files_url)
    return asyncio.run(run(store))


def server_settings(**options: object) -> Settings:
    """The environment's, with the options that were given. What is wrong is reported now.

    A database that is not up, or not migrated yet, is not wrong: the server waits for it.
    """
    given = {name: value for name, value in options.items() if value is not None}
    settings = Settings(database_url=(url := database_url(may_create=True)), **given)
    if settings.metrics_port is not None:
        listen(settings.metrics_host, settings.metrics_port).close()
    try:
        asyncio.run(check_schema(Address.parse(url)))
    except (DatabaseUnavailableError, SchemaMissingError) as error:
        complain(f"Not ready, and waiting for the database. {error}")
    return settings


async def _explain_not_found(store: EventStore, url: str, error: NotFoundError) -> str:
    """For an operator, who may see across owners: where we looked, and who does have that id."""
    said, db = f"{error} Looked in {Address.parse(url).label}.", (await open_log(store)).db

    async def owners_of(name: str | None) -> str:
        ids = {"task_id": error.task_id and name, "context_id": error.context_id and name}
        return ", ".join(map(repr, await store.owners_of(**ids)))

    if owners := await owners_of(error.task_id or error.context_id):
        return f"{said} Owners that have this id: {owners} (use --owner)."
    if question := (await near_what_is_missing(db, error)).question:
        return said + question
    if meant := (await near_what_is_missing(db, error, of_any_owner=True)).only_one:
        return f"{said} Did you mean {meant!r} of {await owners_of(meant)} (use --owner)?"
    return said


def read_by_id(work: Callable[..., Awaitable[T]], *ids: str, for_program: bool) -> T:
    """For a read. `work` is given the store and the ids, or else the only ones that can be meant.

    A program is only told of near matches: it may be asking whether `task-1` exists.
    """

    async def trying(store: EventStore, names: tuple[str, ...] = ids) -> T:
        try:
            return await work(store, *names)
        except NotFoundError as error:
            typed = error.task_id or error.context_id
            if for_program or typed not in names or typed not in ids:
                raise
            meant = (await near_what_is_missing((await open_log(store)).db, error)).only_one
            if meant is None:
                raise
        complain(f"Taking {meant!r} for {typed!r}.")
        return await trying(store, tuple(meant if name == typed else name for name in names))

    return with_store(trying)


def checking_names(
    work: Callable[[EventStore], Awaitable[T]], owner: str | None, agent: str | None = None
) -> Callable[[EventStore], Awaitable[T]]:
    """Warn first of a filter on a mistyped name, which would silently find nothing."""

    async def checked(store: EventStore) -> T:
        for warning in await misspelled((await open_log(store)).db, owner, agent):
            complain(warning)
        return await work(store)

    return checked


def repeat(
    work: Callable[[EventStore], Awaitable[None]], every: timedelta | None
) -> Callable[[EventStore], Awaitable[None]]:
    """Do `work` once, or until the process is stopped. An outage only costs a round."""
    if every is None:
        return work
    if not every:
        raise typer.BadParameter("It must be more than zero.", param_hint="--every")

    async def forever(store: EventStore) -> None:
        while True:
            try:
                await work(store)
            except (*OUTAGES, BucketError, ClocksDifferError, RecordBusyError) as error:
                complain(str(error))
            await asyncio.sleep(every.total_seconds())

    return forever


async def on_task_or_context(name: str, owner: str, work: Callable[..., Awaitable[T]]) -> T:
    """Commands take one id for either. `work` is given it as `task_id`, or else as `context_id`."""
    try:
        return await work(task_id=name)
    except TaskNotFoundError:
        try:
            return await work(context_id=name)
        except ContextNotFoundError:
            raise NotFoundError(
                f"Task or context {name!r} not found for owner {owner!r}.",
                task_id=name,
                context_id=name,
                owner=owner,
            ) from None
