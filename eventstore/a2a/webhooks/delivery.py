"""Telling one webhook what it is owed, in order, while this replica has the claim on it."""

import asyncio
import random
import time
from contextlib import aclosing, suppress
from dataclasses import dataclass

from eventstore.a2a.webhooks.claims import Claim, Delivered, DueWebhook, Owed
from eventstore.a2a.webhooks.configs import UnreadableWebhookError, WebhookConfigs
from eventstore.a2a.webhooks.request import DeliveryError, Notifier
from eventstore.errors import BucketError, RecordDamagedError
from eventstore.log.log import Log
from eventstore.log.read_folded import JSON, read_folded
from eventstore.log.subscribe import follow_frames
from eventstore.logs import logger
from eventstore.model.document import Document
from eventstore.model.merging import is_token

_FIRST_PAUSE, _LONGEST_PAUSE = 1, 60
# After so many versions, or so long, it makes way for other webhooks.
_VERSIONS_AT_ONCE = 100
_TURN_SECONDS: float = 2


class _ClaimLostError(Exception):
    pass


@dataclass(frozen=True)
class DeliverySettings:
    configs: WebhookConfigs
    notifier: Notifier
    claim_seconds: float
    give_up_after: float


class Delivery:
    def __init__(self, log: Log, settings: DeliverySettings, webhook: DueWebhook) -> None:
        self._log = log
        self._settings = settings
        self._webhook = webhook
        self._claim = Claim(log.untimed.db, webhook, settings.claim_seconds)
        self._delivered: Delivered
        self._owed: Owed

    async def run(self) -> bool:
        """True if nothing failed. More may be owed."""
        owed = await self._claim.take()
        if owed is None:
            return False
        self._owed, self._delivered = owed, owed.after
        try:
            await self._send_through(min(owed.latest, owed.after.version + _VERSIONS_AT_ONCE))
        except (DeliveryError, UnreadableWebhookError) as error:
            await self._back_off(str(error))
            return False
        except (BucketError, RecordDamagedError) as error:
            await self._back_off(f"The event could not be read ({error.code})")
            return False
        except asyncio.CancelledError:
            # At shutdown, so that another replica need not wait for the claim to lapse.
            with suppress(Exception):
                await asyncio.wait_for(self._claim.release(self._delivered), 0.5)
            raise
        except _ClaimLostError:
            pass
        await self._claim.release(self._delivered)
        return True

    async def _send_through(self, last: int) -> None:
        until: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        until.set_result(last)
        owner, task_id = self._webhook.owner, self._webhook.task_id
        agent = self._webhook.agent or None
        after, turn_ends = self._delivered, None
        versions = follow_frames(self._log, owner, task_id, after.version, agent=agent, until=until)
        async with aclosing(versions):
            async for version, frames, *_ in versions:
                if version > last:
                    break
                extra = self._delivered.extra_frames
                for number in range(after.frames * (version == after.version + 1), len(frames)):
                    self._delivered = Delivered(version - 1, number, extra)
                    if turn_ends is not None:
                        if time.monotonic() > turn_ends:
                            return
                        await self._renew()
                    turn_ends = turn_ends or time.monotonic() + _TURN_SECONDS
                    # A receiver knows a repeat by this, so merged tokens count as a version each.
                    is_last = number == len(frames) - 1
                    await self._send(frames[number], version + extra + number, version * is_last)
                self._delivered = Delivered(version, 0, extra + len(frames) - 1)
        if last > self._delivered.version:
            self._delivered = Delivered(last, 0, self._delivered.extra_frames)

    async def _send(self, frame: Document, number: int, completes: int) -> None:
        """`completes` is the task's version if this is the last frame of it, and else 0."""
        webhook, owner = self._settings.configs.unseal(self._owed.settings), self._webhook.owner
        if webhook.speaks_0_3:
            # It is sent the whole task, which would be too much for each token.
            if not completes or "artifactUpdate" in frame or is_token(frame):
                return
            task_id = self._webhook.task_id
            found = await read_folded(self._log.untimed, owner, task_id, JSON, version=completes)
            if found is None:
                return
            frame = {"task": found.task}
        call = self._settings.notifier.call(owner, webhook, frame, number)
        calling = asyncio.create_task(call)
        try:
            while not (await asyncio.wait([calling], timeout=self._settings.claim_seconds / 3))[0]:
                await self._renew()
            calling.result()
        finally:
            if not calling.cancel() and not calling.cancelled():
                calling.exception()

    async def _renew(self) -> None:
        owed = await self._claim.renew(self._delivered)
        if owed is None:
            raise _ClaimLostError
        self._owed = owed

    async def _back_off(self, cause: str) -> None:
        webhook, failures = self._webhook, self._owed.failures
        pause = min(_FIRST_PAUSE * 2 ** min(failures, 10), _LONGEST_PAUSE) * random.uniform(0.5, 1)
        about = f"The webhook of task {webhook.task_id!r} at {webhook.site}"
        if await self._claim.release(self._delivered, cause, pause, self._settings.give_up_after):
            logger.error("%s is given up: %s. See `eventstore webhooks retry`.", about, cause)
        elif not failures:
            logger.warning("%s failed, and will be called again: %s.", about, cause)
