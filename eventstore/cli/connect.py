"""Which database a command uses, and running a command against it."""

import asyncio
import getpass
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TYPE_CHECKING, TypeVar

import typer

from eventstore.cli.terminal import complain
from eventstore.errors import (
    BucketError,
    ContextNotFoundError,
    DatabaseUnavailableError,
    NotFoundError,
    SchemaIncompatibleError,
    SchemaMissingError,
    TaskNotFoundError,
)
from eventstore.log.log import Log
from eventstore.model.events import Actor
from eventstore.postgres.pool import Pool
from eventstore.settings import Settings
from eventstore.store import EventStore, describe_search, opened

if TYPE_CHECKING:
    from eventstore.postgres.local import LocalPostgres

T = TypeVar("T")


def local_postgres() -> "LocalPostgres":
    # It needs a Unix, which commands on another database or on a bundle do not.
    from eventstore.postgres.local import LocalPostgres, default_home

    return LocalPostgres(Settings().home or default_home())


def operator() -> Actor:
    try:
        return Actor("operator", getpass.getuser())
    except (KeyError, OSError):
        # A container may run under a user id that has no name.
        return Actor("operator")


def database_url() -> str:
    return Settings().database_url or local_postgres().start()


async def open_store(store: EventStore) -> None:
    """The private database is ours to migrate. Anyone else's waits for `eventstore migrate`."""
    try:
        await opened(store)
    except (SchemaMissingError, SchemaIncompatibleError):
        if Settings().database_url:
            raise
        await store.migrate()


def with_store(
    work: Callable[[EventStore], Awaitable[T]], *, agent: str = "", outage_timeout: float = 5
) -> T:
    async def run(store: EventStore) -> T:
        await open_store(store)
        async with store:
            try:
                return await work(store)
            except NotFoundError as error:
                raise NotFoundError(await describe_search(store, error)) from error

    files_url = Settings().files_url
    store = EventStore(
        database_url(), agent=agent, outage_timeout=outage_timeout, files_url=files_url
    )
    return asyncio.run(run(store))


def with_log(work: Callable[[Log], Awaitable[T]]) -> T:
    async def on_log(store: EventStore) -> T:
        return await work((await opened(store)).log)

    return with_store(on_log)


def with_pool(work: Callable[[Pool], Awaitable[T]]) -> T:
    return with_log(lambda log: work(log.pool))


def repeat(
    work: Callable[[EventStore], Awaitable[None]], every: timedelta
) -> Callable[[EventStore], Awaitable[None]]:
    """Do `work` until the process is stopped. A database that is down only costs a round."""
    if not every:
        raise typer.BadParameter("It must be more than zero.", param_hint="--every")

    async def forever(store: EventStore) -> None:
        while True:
            try:
                await work(store)
            except (DatabaseUnavailableError, BucketError) as error:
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
            ) from None
