"""An open log: its connections, and what works on them."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

from eventstore.capacity.budget import Work
from eventstore.log.append import Appender
from eventstore.log.archive.archive import Archive
from eventstore.log.cascades import Cascades
from eventstore.log.commit import Committer
from eventstore.log.files import FileStore
from eventstore.log.group_commit import CONNECTIONS
from eventstore.log.group_read import GroupRead
from eventstore.log.notifications import Notifications
from eventstore.log.places import Places
from eventstore.log.read_cache import ReadCache
from eventstore.log.reader import Reader
from eventstore.log.sealer import Sealer
from eventstore.model.events import Draft
from eventstore.model.verdicts import Outcome, raise_if_refused
from eventstore.postgres.address import Address
from eventstore.postgres.database import Database
from eventstore.postgres.homes import Homes
from eventstore.postgres.pool import Pool, Priority
from eventstore.postgres.pools import Pools
from eventstore.postgres.schema import LogIdentity

_SLOWEST_COMMIT = 5
_RESERVED_CONNECTIONS = 2


@dataclass(frozen=True)
class Options:
    address: Address
    listen_at: Address
    pool_size: int
    outage_timeout: float
    poll_interval: float
    files_url: str | None
    query_timeout: float | None
    file_placeholders: bool = False


class Log:
    def __init__(self, identity: LogIdentity, options: Options, replica: Callable[[], str]) -> None:
        self.id = identity.id
        self.secret = identity.secret
        self.poll_interval = options.poll_interval
        self.is_closed = False
        pool, patience = partial(Pool, options.address, identity), options.outage_timeout
        self._homes = Homes(pool(1, 0))
        # Apart, so that readers can never take the appends' connections.
        reads = Pools(
            self._homes, partial(pool, options.pool_size, patience, reserved=_RESERVED_CONNECTIONS)
        )
        # A commit that waits for a standby which has gone would otherwise never answer.
        longest = max(patience, _SLOWEST_COMMIT)
        appends = Pools(self._homes, partial(pool, CONNECTIONS + 1, patience, longest=longest))
        self._pools = appends, reads

        cache, segments, places = ReadCache(), ReadCache(), Places()

        def reader(db: Database) -> Reader:
            files, archive = FileStore(db, options.files_url, places), Archive(db, places, segments)
            return Reader(db, files, archive, cache, placeholders=options.file_placeholders)

        self.db = Database(reads, options.query_timeout)
        self.reader = reader(replace(self.db, is_budgeted=True))
        self.files = self.reader.files
        self.bulk = reader(Database(reads))
        """For long jobs, such as a redaction, which `query_timeout` must not stop."""
        self.untimed = reader(Database(reads, priority=Priority.WRITE))
        """For the reads that are part of a write. They do not wait behind other reads."""
        self.for_cancels = reader(Database(reads, priority=Priority.CANCEL))
        self.group_read = GroupRead(self.untimed)
        self.notifications = Notifications(
            Database(appends), options.listen_at, identity.secret, options.poll_interval
        )
        self.sealer = Sealer(Database(appends), self.notifications)
        self.committer = Committer(
            appends,
            reads,
            self.untimed,
            self.sealer,
            self.notifications,
            lambda draft: self.cascades.notice(draft),
        )
        self.cascades: Cascades = Cascades(
            self.for_cancels, self.committer, replica, options.poll_interval
        )
        self.appender = Appender(self.untimed, self.committer)

    def doing(self, work: Work) -> "Log":
        """The same log, whose reads take this work's turns and memory."""
        view = copy(self)
        view.db = replace(self.db, work=work)
        view.reader, view.bulk = self.reader.doing(work), self.bulk.doing(work)
        view.untimed, view.for_cancels = self.untimed.doing(work), self.for_cancels.doing(work)
        view.files = view.reader.files
        return view

    @property
    def archive(self) -> Archive:
        return self.reader.archive.on(self.db)

    def forget_content(self) -> None:
        """All that this process has cached."""
        self.reader.cache.clear()
        self.archive.cache.clear()

    def reader_for(self, priority: Priority) -> Reader:
        return (self.reader, self.untimed, self.for_cancels)[priority]

    async def open(self) -> None:
        await self._homes.open()
        for pools in self._pools:
            await pools.main.open()

    async def close(self) -> None:
        self.is_closed = True
        await self.cascades.close()
        await self.committer.group.close()
        await self.sealer.close()
        await self.notifications.close()
        for pools in self._pools:
            await pools.close()
        await self._homes.close()
        self.forget_content()
        # Whoever still waits now finds the store closed.
        self.notifications.wake_all()

    async def flush(self) -> None:
        """For a process that is about to end without `close`: cascade, seal and notify."""
        await self.cascades.settle()
        await self.sealer.flush()
        await self.notifications.flush()

    async def commit(self, draft: Draft) -> Outcome:
        """Answer once the event is durable, or raise the reason why it was refused."""
        outcome = await self.committer.commit(draft)
        raise_if_refused(draft, outcome)
        return outcome
