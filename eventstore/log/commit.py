"""Committing drafts: their large files first, then the events, then the notifications."""

import time
from collections.abc import Callable
from dataclasses import replace

import psycopg

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.fair_semaphore import FairSemaphore
from eventstore.capacity.offload import in_thread, size_of
from eventstore.log.append_codec import encode, json_array
from eventstore.log.group_commit import CONTENTION, GroupCommit, run_append
from eventstore.log.notifications import Notifications
from eventstore.log.read import Reader
from eventstore.log.sealer import Sealer
from eventstore.log.sql import SQL
from eventstore.model.document import to_text
from eventstore.model.events import Draft
from eventstore.model.verdicts import Outcome, Verdict
from eventstore.postgres.connection import Connection
from eventstore.postgres.pool import Pool, Priority


class Committer:
    def __init__(
        self,
        group_pool: Pool,
        batch_pool: Pool,
        reader: Reader,
        sealer: Sealer,
        notifications: Notifications,
        on_stored: Callable[[Draft], None],
    ) -> None:
        self.group = GroupCommit(group_pool, self._committed)
        self._batch_pool = batch_pool
        # Batches that wait for a lock must not take all of that pool's connections.
        self._batch_slots = FairSemaphore(max(batch_pool.size // 2, 1))
        self._reader = reader
        self._sealer = sealer
        self._notifications = notifications
        self._on_stored = on_stored

    async def commit(self, draft: Draft) -> Outcome:
        """Answer once the event is durable. It shares its commit with whatever else is waiting."""
        while True:
            [outcome] = await self.group.submit([await self._encode(draft)])
            # A redaction may have removed a file that was found stored. It is then stored anew.
            if outcome.verdict is not Verdict.FILE_GONE:
                return outcome

    async def commit_run(self, drafts: list[Draft]) -> list[Outcome]:
        """The same for drafts of one context, which go to Postgres together."""
        return await self.group.submit([await self._encode(draft) for draft in drafts])

    async def commit_all(self, drafts: list[Draft]) -> list[Outcome]:
        """The same in a transaction of their own, where one refusal undoes them all."""
        while True:
            outcomes = await self._commit_atomically([await self._encode(d) for d in drafts])
            if all(outcome.verdict is not Verdict.FILE_GONE for outcome in outcomes):
                return outcomes

    async def _encode(self, draft: Draft) -> tuple[Draft, bytes]:
        """Store the draft's large files, and give it without them, also as text."""
        if (payload := draft.payload) is None:
            return draft, encode(draft, None)
        owner, uploads = draft.origin.owner, draft.origin.uploads
        if size_of(payload) < LARGE and not uploads:
            return draft, encode(draft, to_text(payload))
        reader = self._reader.doing(Work(owner))
        draft = replace(draft, payload=await reader.files.detach(owner, payload, uploads))
        return draft, await in_thread(reader.work, lambda: encode(draft, to_text(draft.payload)))

    async def _commit_atomically(self, encoded: list[tuple[Draft, bytes]]) -> list[Outcome]:
        batch = json_array([text for _, text in encoded])
        deadline = time.monotonic() + self._batch_pool.outage_timeout

        async def attempt(connection: Connection) -> list[Outcome] | None:
            try:
                outcomes = await run_append(connection, SQL["append_all"], batch)
            # A task id or key that was just taken gets a proper refusal next time.
            except (*CONTENTION, psycopg.errors.UniqueViolation):
                if time.monotonic() >= deadline:
                    raise
                return None
            # Here, because the pool sees this through even if the caller has left.
            if all(outcome.is_accepted for outcome in outcomes):
                for (draft, text), outcome in zip(encoded, outcomes, strict=True):
                    self._committed(draft, outcome, len(text))
            return outcomes

        owner = encoded[0][0].origin.owner
        while True:
            await self._batch_slots.acquire(owner)
            try:
                run = self._batch_pool.run(attempt, owner=owner, priority=Priority.WRITE)
                if outcomes := await run:
                    return outcomes
            finally:
                self._batch_slots.release(owner)

    def _committed(self, draft: Draft, outcome: Outcome, size: int) -> None:
        # Those who wait are told first. A refused write, and a key that is kept, are sealed too.
        if outcome.is_stored:
            self._notifications.announce(draft, outcome, size)
            self._on_stored(draft)
        if outcome.is_accepted or outcome.verdict in (Verdict.FINISHED, Verdict.LOST):
            self._sealer.poke()
