"""An open log: its connections, and what works on them."""

import asyncio
from dataclasses import dataclass, replace

from eventstore.log.append_codec import FileGoneError, Outcome, encode, is_accepted
from eventstore.log.files import Files
from eventstore.log.group_commit import CONNECTIONS, Committer, send_whole
from eventstore.log.notifications import Notifications
from eventstore.log.read import Reader
from eventstore.log.sealer import Sealer
from eventstore.log.sql import SQL
from eventstore.model.attachments import SMALLEST_TEXT
from eventstore.model.document import to_text
from eventstore.model.events import Draft
from eventstore.postgres.address import Address
from eventstore.postgres.pool import Pool
from eventstore.postgres.schema import LogIdentity

_SLOWEST_COMMIT = 5


@dataclass(frozen=True)
class Options:
    address: Address
    listen_at: Address
    pool_size: int
    outage_timeout: float
    poll_interval: float
    files_url: str | None
    query_timeout: float | None


class Log:
    def __init__(self, identity: LogIdentity, options: Options) -> None:
        self.id = identity.id
        self.poll_interval = options.poll_interval
        self.is_closed = False
        # Two pools, so that readers can never take the appends' connections.
        self.pool = Pool(
            options.address,
            options.pool_size,
            options.outage_timeout,
            query_timeout=options.query_timeout,
        )
        # A commit that waits for a standby which has gone would otherwise never answer.
        longest = max(options.outage_timeout, _SLOWEST_COMMIT)
        self._writes = Pool(
            options.address, CONNECTIONS + 1, options.outage_timeout, longest=longest
        )
        self.files = Files(self.pool, options.files_url)
        self.reader = Reader(self.pool, self.files)
        self.notifications = Notifications(
            self._writes, options.listen_at, identity.hint_secret, options.poll_interval
        )
        self.sealer = Sealer(self._writes, self.notifications.announce_sealed)
        self._whole_lanes = asyncio.Semaphore(max(options.pool_size // 2, 1))
        self._committer = Committer(self._writes, self._answered)

    async def open(self) -> None:
        await self.pool.open()
        await self._writes.open()

    async def close(self) -> None:
        self.is_closed = True
        await self._committer.close()
        await self.sealer.close()
        await self.notifications.close()
        await self._writes.close()
        await self.pool.close()
        # Whoever still waits now finds the store closed.
        self.notifications.wake_all()

    async def commit(self, draft: Draft) -> Outcome:
        """Answer once the event is durable, or raise the reason why it was refused."""
        while True:
            try:
                return await self._committer.commit(*await self._ready(draft))
            except FileGoneError:
                continue

    async def commit_all(self, drafts: list[Draft]) -> list[Outcome]:
        """Store all of them in one transaction, or none if any outcome is a refusal."""
        while True:
            ready = [await self._ready(draft) for draft in drafts]
            texts = [encode(draft, body) for draft, body in ready]
            outcomes = await send_whole(self.pool, self._whole_lanes, texts)
            if all(outcome.verdict != "file_gone" for outcome in outcomes):
                break
        if all(map(is_accepted, drafts, outcomes)):
            for (draft, _), outcome, text in zip(ready, outcomes, texts, strict=True):
                self._answered(draft, outcome, len(text))
        return outcomes

    async def may_run(self, function: str) -> bool:
        return bool((await self.pool.rows(SQL["may_run"], [function]))[0][0])

    async def _ready(self, draft: Draft) -> tuple[Draft, str | None]:
        """The draft without its large files, which are now stored, and its payload as text."""
        if draft.payload is None:
            return draft, None
        body = to_text(draft.payload)
        if len(body) < SMALLEST_TEXT:
            return draft, body
        del body
        payload = await self.files.detach(draft.origin.owner, draft.payload)
        return replace(draft, payload=payload), to_text(payload)

    def _answered(self, draft: Draft, outcome: Outcome, size: int) -> None:
        if outcome.verdict in ("stored", "repeated", "finished", "unchanged"):
            self.sealer.poke()
        if outcome.verdict in ("stored", "repeated"):
            self.notifications.announce(draft, outcome, size)
