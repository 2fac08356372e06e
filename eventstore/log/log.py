"""An open log: its connections, and what works on them."""

from dataclasses import dataclass, replace

from eventstore.log.commit import CONNECTIONS, Committer
from eventstore.log.files import Files
from eventstore.log.hints import Hints
from eventstore.log.read import Reads
from eventstore.log.sealer import Sealer
from eventstore.log.wire import FileGoneError, Outcome
from eventstore.model.attachments import SMALLEST_TEXT
from eventstore.model.document import to_text
from eventstore.model.events import Draft
from eventstore.postgres.address import Address
from eventstore.postgres.pool import Pool
from eventstore.postgres.schema import LogIdentity


@dataclass(frozen=True)
class Options:
    address: Address
    listen_at: Address
    pool_size: int
    outage_timeout: float
    poll_interval: float
    files_url: str | None


class Log:
    def __init__(self, identity: LogIdentity, options: Options) -> None:
        self.id = identity.id
        self.poll_interval = options.poll_interval
        self.is_closed = False
        # Two pools, so that readers can never take the appends' connections.
        self.pool = Pool(options.address, options.pool_size, options.outage_timeout)
        self._writes = Pool(options.address, CONNECTIONS + 1, options.outage_timeout)
        self.files = Files(self.pool, options.files_url)
        self.reads = Reads(self.pool, self.files)
        self.hints = Hints(
            self._writes, options.listen_at, identity.hint_secret, options.poll_interval
        )
        self.sealer = Sealer(self._writes, self.hints.announce_sealed)
        self._committer = Committer(self._writes, self._answered)

    async def open(self) -> None:
        await self.pool.open()
        await self._writes.open()

    async def close(self) -> None:
        self.is_closed = True
        await self._committer.close()
        await self.sealer.close()
        await self.hints.close()
        await self._writes.close()
        await self.pool.close()
        # Whoever still waits now finds the store closed.
        self.hints.wake_all()

    async def commit(self, draft: Draft) -> Outcome:
        """Answer once the event is durable, or raise the reason why it was refused."""
        if draft.payload is None:
            return await self._committer.commit(draft, None)
        body = to_text(draft.payload)
        if len(body) < SMALLEST_TEXT:
            return await self._committer.commit(draft, body)
        del body
        while True:
            payload = await self.files.detach(draft.origin.owner, draft.payload)
            try:
                return await self._committer.commit(
                    replace(draft, payload=payload), to_text(payload)
                )
            except FileGoneError:
                continue

    def _answered(self, draft: Draft, outcome: Outcome, size: int) -> None:
        if outcome.verdict in ("stored", "repeated", "finished"):
            self.sealer.poke()
        if outcome.verdict in ("stored", "repeated"):
            self.hints.announce(draft, outcome, size)
