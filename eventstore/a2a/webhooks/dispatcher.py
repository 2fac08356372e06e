"""Finding the webhooks that are owed something, and sharing the connections among owners."""

import asyncio
import time
from collections import Counter
from weakref import WeakValueDictionary

from a2a.plugins import PluginManager
from cachetools import LRUCache

from eventstore.a2a.webhooks.claims import DueWebhook, due_webhooks
from eventstore.a2a.webhooks.configs import WebhookConfigs
from eventstore.a2a.webhooks.delivery import Delivery, DeliverySettings
from eventstore.a2a.webhooks.options import Webhooks
from eventstore.a2a.webhooks.request import Notifier
from eventstore.capacity.background import Background
from eventstore.capacity.fair_semaphore import FairSemaphore
from eventstore.errors import DatabaseError
from eventstore.logs import logger

# Requests under way at once, and how many of those may be one owner's. httpx has 100 connections.
_IN_ALL = 96, 64
_PER_SITE = 32, 24
_PER_ENDPOINT = 10, 8
# The same for one owner's requests, which take turns by their site.
_PER_OWNER = _IN_ALL[1], _PER_SITE[1]
_WAITING_PER_ENDPOINT = 1000
_KNOWN_TASKS = 10_000
_PACE = 0.05
# Looking at all of them takes a twentieth of the time at most, however many there are.
_REST_FACTOR = 20


class Dispatcher:
    def __init__(
        self, options: Webhooks, configs: WebhookConfigs, plugins: PluginManager, lease: float
    ) -> None:
        self._log = configs.view.log
        self.notifier = Notifier(options._client, configs.policy, plugins)
        self._settings = DeliverySettings(configs, self.notifier, lease, options._give_up_after)
        self._changed: set[str] = set()
        self._with_webhooks: LRUCache[str, bool] = LRUCache(_KNOWN_TASKS)
        self._wants_all = False
        self._rested_at = 0.0
        self._looking = Background()
        self._deliveries = Background()
        self._under_way: set[tuple[bytes, str, str]] = set()
        self._waiting: Counter[tuple[str, int]] = Counter()
        self._connections = FairSemaphore(*_IN_ALL)
        self._shares: WeakValueDictionary[object, FairSemaphore] = WeakValueDictionary()
        self._is_closed = False

    def look_at(self, task_id: str, *, is_chunk: bool = False) -> None:
        """This replica has changed the task.

        Most tasks have no webhook, so a chunk counts only once one has been found.
        """
        if not is_chunk or task_id in self._with_webhooks:
            self._changed.add(task_id)
            self._start_looking()

    def look_at_all(self) -> None:
        """For what others changed, what is due again, and what a dead replica had claimed."""
        if time.monotonic() >= self._rested_at:
            self._wants_all = True
            self._start_looking()

    async def flush(self) -> None:
        """Send all that is due now. What fails is left to the other replicas."""
        self._rested_at, self._wants_all = float("inf"), True
        self._start_looking()
        while self._looking.tasks or self._deliveries.tasks:
            await self._looking.finish()
            await self._deliveries.finish()

    def abandon(self) -> list[asyncio.Task[object]]:
        self._is_closed = True
        return self._looking.abandon() + self._deliveries.abandon()

    def _start_looking(self) -> None:
        if not self._is_closed and all(task.done() for task in self._looking.tasks):
            self._looking.start(self._look())

    async def _look(self) -> None:
        while self._changed or self._wants_all:
            task_ids = None if self._wants_all else self._changed
            self._changed, self._wants_all = set(), False
            began = time.monotonic()
            try:
                db = (await self._log.open()).untimed.db
                view = self._settings.configs.view
                for webhook in await due_webhooks(db, view.agent, view.seen, task_ids):
                    self._dispatch(webhook)
            except DatabaseError as error:
                logger.debug("Webhooks are looked at again after the next beat: %s", error)
            if task_ids is None:
                rest = min((time.monotonic() - began) * _REST_FACTOR, 5)
                self._rested_at = max(self._rested_at, began + rest)
            await asyncio.sleep(_PACE)

    def _dispatch(self, webhook: DueWebhook) -> None:
        key = webhook.owner_digest, webhook.task_id, webhook.id
        line = webhook.owner, webhook.endpoint
        self._with_webhooks[webhook.task_id] = True
        if key not in self._under_way and self._waiting[line] < _WAITING_PER_ENDPOINT:
            self._under_way.add(key)
            self._waiting[line] += 1
            self._deliveries.start(self._deliver(key, webhook))

    async def _deliver(self, key: tuple[bytes, str, str], webhook: DueWebhook) -> None:
        owner, site, line = webhook.owner, webhook.site, (webhook.owner, webhook.endpoint)
        try:
            async with (
                self._share((site, webhook.endpoint), _PER_ENDPOINT).turn(owner),
                self._share(webhook.owner_digest, _PER_OWNER).turn(site),
                self._share(site, _PER_SITE).turn(owner),
                self._connections.turn(owner),
            ):
                if await Delivery(await self._log.open(), self._settings, webhook).run():
                    self.look_at(webhook.task_id)
        except DatabaseError as error:
            logger.debug("A delivery goes on once its claim has lapsed: %s", error)
        finally:
            self._under_way.discard(key)
            self._waiting[line] -= 1
            if not self._waiting[line]:
                del self._waiting[line]

    def _share(self, key: object, limits: tuple[int, int]) -> FairSemaphore:
        return self._shares.setdefault(key, FairSemaphore(*limits))
