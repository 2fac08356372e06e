"""Who follows which task on this replica, and canceling a task that its client has left."""

import asyncio
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from cachetools import TTLCache

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.frames import Frames
from eventstore.a2a.handler.lifespan import server_is_closing_streams
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.origins import reaper_origin
from eventstore.capacity.background import Background
from eventstore.commands.cancel import cancel_task
from eventstore.errors import ConflictError, TaskFullError, TaskNotFoundError
from eventstore.executions.heartbeat import Beat
from eventstore.executions.sql import SQL
from eventstore.log.append_codec import mint_key
from eventstore.log.log import Log
from eventstore.log.read_tasks import read_task
from eventstore.model.append_request import TaskKey
from eventstore.model.drafts import Cause
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.executions import Terms
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL
from eventstore.model.times import format_duration
from eventstore.model.turns import Signal


class Absence(NamedTuple):
    owner: str
    task_id: str
    left_at: datetime
    allowed: timedelta
    began: float
    """By this process's monotonic clock, and if anything too early."""

    def is_overdue(self, beat: Beat) -> bool:
        """Nobody can come back during an outage. Each replica has a beat to say who came to it."""
        return max(self.left_at, beat.steady_since) + self.allowed + beat.pace * 1.5 <= beat.at


async def read_absences(log: Log, agent: str) -> list[Absence]:
    asked_at = time.monotonic()
    return [
        Absence(owner, task_id, left_at, allowed, asked_at - age)
        for owner, task_id, left_at, allowed, age in await log.untimed.db.rows(
            SQL["absences"], [agent]
        )
    ]


async def end_absence(log: Log, absence: Absence) -> None:
    await log.untimed.db.write(
        SQL["end_absence"], [absence.owner, absence.task_id, absence.left_at]
    )


# A visit is reported after the next beat. It is kept far longer, in case that is late.
_VISITS, _VISIT_SECONDS = 50_000, 60


@dataclass(eq=False)
class Follower:
    """A stream, or a caller who waits for an answer."""

    waits_for_agent: bool = True
    cut: asyncio.Future[int] = field(
        default_factory=lambda: asyncio.get_running_loop().create_future()
    )
    """Set at shutdown, to the last version that it is still to be sent."""

    def cuts_short(self, turn: TurnProgress) -> None:
        self.cut.add_done_callback(lambda cut: turn.signal(Signal.CUT, version=cut.result()))

    def was_sent(self, some: Frames) -> None:
        if some.is_reply:
            self.waits_for_agent = False
        elif state := some.state:
            self.waits_for_agent = state not in TERMINAL and state not in INTERRUPTED


class Audience:
    def __init__(self, config: HandlerConfig) -> None:
        self._config = config
        self._followers: dict[TaskKey, set[Follower]] = {}
        self._visits: TTLCache[TaskKey, float] = TTLCache(_VISITS, _VISIT_SECONDS)
        self._departures: TTLCache[TaskKey, float] = TTLCache(_VISITS, _VISIT_SECONDS)
        self._is_cut = False
        self.background = Background()

    def __len__(self) -> int:
        return sum(map(len, self._followers.values()))

    @property
    def waits_for_agents(self) -> bool:
        return any(f.waits_for_agent for group in self._followers.values() for f in group)

    def visited(self, key: TaskKey) -> None:
        self._visits[key] = time.monotonic()

    @contextmanager
    def following(self, key: TaskKey, leaving: Draft | None = None) -> Iterator[Follower]:
        """`leaving` is recorded if the follower goes while the agent owes it more."""
        follower = Follower()
        if self._is_cut:
            follower.cut.set_result(0)
        self._followers.setdefault(key, set()).add(follower)
        self.visited(key)
        try:
            yield follower
        except (GeneratorExit, asyncio.CancelledError):
            is_ours = self._config.closing.is_set() or server_is_closing_streams()
            if leaving is not None and follower.waits_for_agent and not is_ours:
                self._visits.pop(key, None)
                self._departures[key] = time.monotonic()
                self.background.start(self._record_leaving(leaving))
            raise
        finally:
            self._followers[key].discard(follower)
            if not self._followers[key]:
                del self._followers[key]

    def streaming(
        self, client: Origin, task_id: str, context_id: str
    ) -> AbstractContextManager[Follower]:
        if (allowed := self._config.cancel_on_disconnect) is not None:
            client = client.on(Terms(absence=timedelta(seconds=allowed)))
        leaving = Draft(client, EventType.CLIENT_DISCONNECTED, context_id, task_id, {})
        return self.following((client.owner, task_id), leaving)

    def cut(self, endings: Mapping[TaskKey, int]) -> None:
        """End every stream, but not before it has had its task's ending, if that is among these."""
        self._is_cut = True
        for key, followers in self._followers.items():
            for follower in followers:
                if not follower.cut.done():
                    follower.cut.set_result(endings.get(key, 0))

    async def look_at_absences(self, log: Log, beat: Beat | None) -> None:
        """End those that a client has come back to here. Cancel those that are overdue."""

        async def look_at(absence: Absence) -> None:
            if not self._has_come_back(absence):
                if beat is None or not absence.is_overdue(beat):
                    return
                await self._cancel(log, absence)
            await end_absence(log, absence)

        await asyncio.gather(*map(look_at, await read_absences(log, self._config.agent)))

    def _has_come_back(self, absence: Absence) -> bool:
        key, began = (absence.owner, absence.task_id), absence.began
        # A client that left here may have been back before its leaving was committed.
        if began - 1 < (departure := self._departures.get(key, began)) < began:
            began = departure
        return key in self._followers or self._visits.get(key, -math.inf) > began

    async def _record_leaving(self, leaving: Draft) -> None:
        leaving = replace(leaving, idempotency=Idempotency(mint_key(), None))
        with suppress(TaskNotFoundError, TaskFullError):
            await through_outages(self._config.log, lambda log: log.commit(leaving))

    async def _cancel(self, log: Log, absence: Absence) -> None:
        view = self._config.view
        head = await read_task(log.untimed, absence.owner, absence.task_id, after=None)
        if head and not view.has(head.agent):
            # It was nobody's when the client left.
            return
        origin = reaper_origin(view, absence.owner, cancelCode="disconnect")
        away = format_duration(absence.allowed)
        cause = Cause(f"The client disconnected, and nobody came back within {away}.")
        with suppress(ConflictError, TaskNotFoundError):
            await cancel_task(
                log, origin, absence.task_id, cause, idle_for=timedelta(0), spare_waiting=True
            )
