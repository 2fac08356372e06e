"""An open log: its connections, its committer and its hints."""

from eventstore.log.commit import CONNECTIONS, Committer
from eventstore.log.hints import Hints
from eventstore.postgres.address import Address
from eventstore.postgres.pool import Pool
from eventstore.postgres.schema import LogIdentity


class Log:
    def __init__(
        self,
        address: Address,
        identity: LogIdentity,
        *,
        listen_at: Address,
        pool_size: int,
        outage_timeout: float,
        poll_interval: float,
    ) -> None:
        self.id = identity.id
        self.is_closed = False
        # Two pools, so that readers can never take the writers' connections.
        self.reads = Pool(address, pool_size, outage_timeout)
        self._writes = Pool(address, CONNECTIONS + 1, outage_timeout)
        self.hints = Hints(self._writes, listen_at, identity.hint_secret, poll_interval)
        self._committer = Committer(self._writes, self.hints.announce)
        self.commit = self._committer.commit

    async def open(self) -> None:
        await self.reads.open()
        await self._writes.open()

    async def close(self) -> None:
        self.is_closed = True
        await self._committer.close()
        await self.hints.close()
        await self._writes.close()
        await self.reads.close()
        # Whoever still waits now finds the store closed.
        self.hints.wake_all()
