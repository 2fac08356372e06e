"""Which database a command uses, and running a command against it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from eventstore.errors import NotFoundError, SchemaIncompatibleError, SchemaMissingError
from eventstore.postgres.local import LocalPostgres, default_home
from eventstore.settings import Settings
from eventstore.store import EventStore, describe_search, opened

T = TypeVar("T")


def local_postgres() -> LocalPostgres:
    return LocalPostgres(Settings().home or default_home())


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


def with_store(work: Callable[[EventStore], Awaitable[T]], *, outage_timeout: float = 5) -> T:
    async def run(store: EventStore) -> T:
        await open_store(store)
        async with store:
            try:
                return await work(store)
            except NotFoundError as error:
                raise NotFoundError(await describe_search(store, error)) from error

    return asyncio.run(run(EventStore(database_url(), outage_timeout=outage_timeout)))
