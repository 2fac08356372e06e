"""A store's options and its connections, which all of its jobs share."""

import asyncio
from copy import copy
from dataclasses import replace
from types import TracebackType
from typing import Self, TypeVar

from eventstore.capacity.budget import NOBODY, Work
from eventstore.errors import InvalidInputError
from eventstore.log.bucket import Bucket
from eventstore.log.lazy_log import LazyLog
from eventstore.log.log import Log, Options
from eventstore.log.read_ledger import ledger_size
from eventstore.model.attachments import Uploads
from eventstore.model.distribution import Distribution
from eventstore.model.events import OPERATOR, Actor, Origin
from eventstore.model.limits import check_name, check_range
from eventstore.postgres.address import Address
from eventstore.postgres.migrate import migrate
from eventstore.postgres.password import Password, PasswordFunction
from eventstore.postgres.schema import check_schema
from eventstore.postgres.urls import options_of

S = TypeVar("S", bound="Connected")


class Connected:
    def __init__(
        self,
        url: str,
        *,
        password: PasswordFunction | None = None,
        agent: str = "",
        replica: str | None = None,
        pool_size: int = 10,
        outage_timeout: float = 30,
        listen_url: str | None = None,
        poll_interval: float = 1,
        files_url: str | None = None,
        query_timeout: float | None = None,
    ) -> None:
        if not (outage_timeout >= 0 and poll_interval > 0):
            raise InvalidInputError("outage_timeout must be 0 or more, and poll_interval above 0.")
        if query_timeout is not None and not query_timeout > 0:
            raise InvalidInputError("query_timeout must be above 0, or None.")
        self._agent = check_name("agent", agent)
        address = listen_at = Address.parse(url, None if password is None else Password(password))
        if listen_url:
            has_its_own = "password" in options_of(listen_url)
            listen_at = Address.parse(listen_url, None if has_its_own else address.password)
        options = Options(
            address,
            listen_at,
            check_range("pool size", pool_size, 1, 10_000),
            outage_timeout,
            poll_interval,
            files_url and Bucket(files_url).url,
            query_timeout,
        )
        self._log = LazyLog(options, replica and check_name("replica", replica))
        self._work = NOBODY
        self._uploads: Uploads = {}

    @property
    def agent(self) -> str:
        return self._agent

    @property
    def replica(self) -> str:
        return self._log.replica

    @property
    def fast_path_errors(self) -> int:
        """How many batches of appends have failed since the store opened, and were retried."""
        return self._log.opened.committer.group.failed_batches if self._log.opened else 0

    async def __aenter__(self) -> Self:
        self._log.is_closed = False
        await self._open()
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        await self.close()

    async def close(self) -> None:
        """Finish the writes that were accepted, and give back the connections."""
        await self._log.close()

    async def migrate(self, *, prepare: bool = False) -> bool:
        """Create or upgrade the schema. False if there was nothing to do.

        With `prepare`, it takes only the slow steps, beside which the earlier release can run.
        """
        address = self._log.options.address
        if address.password:
            address.password.keep_to_this_loop()
        return await asyncio.to_thread(migrate, address, prepare=prepare)

    async def distribute(self, *, dry_run: bool = False) -> Distribution:
        """Spread the store over the Citus cluster whose coordinator it is on, by owner.

        Nothing else may be using the store. With `dry_run`, it only checks the cluster.
        """
        # It needs SQLAlchemy, which is slow to import.
        from eventstore.postgres.distribute import distribute

        address, was_closed = self._log.options.address, self._log.is_closed
        await check_schema(address)
        # It opens again on its next use, with the queries for a cluster.
        await self._log.close()
        self._log.is_closed = was_closed
        return await asyncio.to_thread(distribute, address, dry_run=dry_run)

    async def ping(self) -> None:
        """Raise a `DatabaseError` unless the database answers."""
        await ledger_size((await self._open()).db)

    def _operator(self, actor: Actor | None, owner: str = "") -> Origin:
        return Origin(owner, self._agent, actor or OPERATOR)

    async def _open(self) -> Log:
        log = await self._log.open()
        return log if self._work is NOBODY else log.doing(self._work)


# The rest is for this package's servers, adapters and commands. It is no part of the public API.


def log_of(store: Connected) -> LazyLog:
    return store._log


async def open_log(store: Connected) -> Log:
    return await store._open()


def with_placeholders(store: S) -> S:
    """For a new store in a server. Its results then have placeholders in place of large files."""
    store._log.options = replace(store._log.options, file_placeholders=True)
    return store


def doing(store: S, work: Work, uploads: Uploads | None = None) -> S:
    """The same store for one request, whose turns it takes, and whose files it is given."""
    view = copy(store)
    view._work, view._uploads = work, uploads or {}
    return view
