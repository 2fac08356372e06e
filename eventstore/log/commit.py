"""Committing drafts, and then sending the notifications.

A large file is stored only once Postgres has said that its draft would be. So a write that is
refused leaves neither a file nor its owner's name behind.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import psycopg

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.fair_semaphore import FairSemaphore
from eventstore.capacity.offload import in_thread, size_of
from eventstore.errors import DatabaseError
from eventstore.log.append_codec import encode, json_array
from eventstore.log.files import Attachment
from eventstore.log.group_commit import CONTENTION, GroupCommit, run_append
from eventstore.log.notifications import Notifications
from eventstore.log.reader import Reader
from eventstore.log.sealer import Sealer
from eventstore.log.sql import SQL
from eventstore.model.attachments import without_files
from eventstore.model.document import to_text
from eventstore.model.events import Draft
from eventstore.model.verdicts import Outcome, Verdict
from eventstore.postgres.connection import Connection
from eventstore.postgres.pool import Pool, Priority
from eventstore.postgres.pools import Pools

# A task id or key that was just taken gets a proper refusal next time.
_RACES = (*CONTENTION, psycopg.errors.UniqueViolation)


class Committer:
    def __init__(
        self,
        appends: Pools,
        batch_pools: Pools,
        reader: Reader,
        sealer: Sealer,
        notifications: Notifications,
        on_stored: Callable[[Draft], None],
    ) -> None:
        self.group = GroupCommit(appends, self._committed)
        self._batch_pools = batch_pools
        # Batches that wait for a lock must not take all of a pool's connections.
        self._batch_slots = defaultdict[Pool, FairSemaphore](
            lambda: FairSemaphore(max(batch_pools.main.size // 2, 1))
        )
        self._reader = reader
        self._sealer = sealer
        self._notifications = notifications
        self._on_stored = on_stored

    async def commit(self, draft: Draft) -> Outcome:
        """Answer once the event is durable. It shares its commit with whatever else is waiting."""
        files = await self._detach(draft)
        while True:
            [outcome] = await self.group.submit([await self._encode(draft, files)])
            if outcome.verdict is not Verdict.NEEDS_FILE:
                await self._discard_if_refused(draft, files, [outcome])
                return outcome
            await self._store(draft, files or [])

    async def commit_run(self, drafts: list[Draft]) -> list[Outcome]:
        """The same for drafts of one context, which go to Postgres together. It stores no file."""
        encoded = [await self._encode(draft, await self._detach(draft)) for draft in drafts]
        return await self.group.submit(encoded)

    async def commit_all(self, drafts: list[Draft]) -> list[Outcome]:
        """The same in a transaction of their own, where one refusal undoes them all."""
        detached = [(draft, await self._detach(draft)) for draft in drafts]
        files = [file for _, its_files in detached for file in its_files or ()]
        while True:
            encoded = [await self._encode(*pair) for pair in detached]
            outcomes = await self._commit_atomically(encoded, is_trial=False)
            if any(outcome.verdict is Verdict.NEEDS_FILE for outcome in outcomes):
                # That answer hides whether the drafts after it would be refused.
                bare = [await self._encode(*pair, names_files=False) for pair in detached]
                outcomes = await self._commit_atomically(bare, is_trial=True)
                if all(outcome.is_accepted for outcome in outcomes):
                    await self._store(drafts[0], files)
                    continue
            await self._discard_if_refused(drafts[0], files, outcomes)
            return outcomes

    def _reader_for(self, draft: Draft) -> Reader:
        return self._reader.doing(Work(draft.origin.owner))

    async def _detach(self, draft: Draft) -> list[Attachment] | None:
        """The draft's large files. None if it is small."""
        payload, origin = draft.payload, draft.origin
        if payload is None or (size_of(payload) < LARGE and not origin.uploads):
            return None
        return await self._reader_for(draft).files.detach(origin.owner, payload, origin.uploads)

    async def _store(self, draft: Draft, files: list[Attachment]) -> None:
        for file in files:
            await self._reader_for(draft).files.store(file)

    async def _discard_if_refused(
        self, draft: Draft, files: list[Attachment] | None, outcomes: list[Outcome]
    ) -> None:
        """The task may have been redacted during the upload. What is stale is drafted again."""
        if files and (refusal := next((o for o in outcomes if not o.is_accepted), None)):
            stored = [file.id for file in files if file.is_stored]
            if refusal.verdict is not Verdict.STALE:
                await self._reader_for(draft).files.drop(stored)

    async def _encode(
        self, draft: Draft, files: list[Attachment] | None, *, names_files: bool = True
    ) -> tuple[Draft, bytes]:
        """The draft with references in place of its files, also as text."""
        if draft.payload is None or files is None:
            return draft, encode(draft, None if draft.payload is None else to_text(draft.payload))
        payload = without_files(draft.payload, [file.reference() for file in files])
        draft = replace(draft, payload=payload)
        sent = draft if names_files else replace(draft, payload=None)
        return draft, await in_thread(
            Work(draft.origin.owner), lambda: encode(sent, to_text(payload))
        )

    async def _commit_atomically(
        self, encoded: list[tuple[Draft, bytes]], *, is_trial: bool
    ) -> list[Outcome]:
        batch = json_array([text for _, text in encoded])
        deadline = time.monotonic() + self._batch_pools.main.outage_timeout

        async def attempt(connection: Connection) -> list[Outcome]:
            outcomes = await run_append(connection, SQL["append_all"], batch, is_trial)
            # Here, because the pool sees this through even if the caller has left.
            if not is_trial and all(outcome.is_accepted for outcome in outcomes):
                for (draft, text), outcome in zip(encoded, outcomes, strict=True):
                    self._committed(draft, outcome, len(text))
            return outcomes

        owner = encoded[0][0].origin.owner
        pools = self._batch_pools
        pool = await pools.near(*pools.homes.needs_of(draft.origin for draft, _ in encoded))
        while True:
            try:
                async with self._batch_slots[pool].turn(owner):
                    return await pool.run(attempt, owner=owner, priority=Priority.WRITE)
            except DatabaseError as error:
                if not isinstance(error.__cause__, _RACES) or time.monotonic() >= deadline:
                    raise

    def _committed(self, draft: Draft, outcome: Outcome, size: int) -> None:
        # Those who wait are told first. A refused write, and a key that is kept, are sealed too.
        if outcome.is_stored:
            self._notifications.announce(draft, outcome, size)
            self._on_stored(draft)
        if outcome.is_accepted or outcome.verdict in (Verdict.FINISHED, Verdict.LOST):
            self._sealer.poke()
