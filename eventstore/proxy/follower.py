"""Following the upstream's open tasks between turns: through their pauses, and until they end.

It holds no lease. A write is refused if the task has changed since it was read, or a turn has it.
So any number of replicas may follow one task, and each that has a credential for it does.
"""

import asyncio
import random
import time
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial

from a2a.utils.errors import TaskNotFoundError

from eventstore.a2a.handler import Seen, Unattended
from eventstore.capacity.background import Background
from eventstore.capacity.offload import offload, size_of
from eventstore.errors import DatabaseError, InvalidInputError
from eventstore.log.read_folded import JSON, read_folded
from eventstore.logs import logger
from eventstore.model.append_request import TaskKey
from eventstore.model.document import Document
from eventstore.model.drafts import requested_task
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import INTERRUPTED, RESTING, TERMINAL, TaskState
from eventstore.postgres.pool import Priority
from eventstore.proxy.followed import Followed
from eventstore.proxy.identities import Caller
from eventstore.proxy.renaming import Renaming
from eventstore.proxy.snapshots import CatchingUp
from eventstore.proxy.unknown import FORGOTTEN, unknown_outcome
from eventstore.proxy.upstream_errors import SilenceError, UpstreamError
from eventstore.proxy.upstream_tasks import Recorded, UpstreamTasks
from eventstore.store import EventStore, open_log

_LOOK_SECONDS = 60
_LOOKS_AT_ONCE = 64
_LONGEST_PAUSE = 3600
# Behind a balancer, only one of the agent's replicas may have the task.
MOST_MISSES = 40
# For so long, an open stream may bring what a look has found. It has more than a snapshot has.
_STREAM_SECONDS = 1.5


def pause_after(idle: float, age: float, *, is_question: bool) -> float:
    """Until the next look. `idle` is the time without a change, and `age` that since a call."""
    if is_question:
        # Only its client is expected to move it on.
        return min(max(2, idle / 4), _LONGEST_PAUSE)
    return min(max(0.02, min(age / 3, 0.25), min(idle / 3, 1), idle / 60), _LONGEST_PAUSE)


class Follower:
    _unattended: Unattended
    """The handler's, which is made later."""

    def __init__(self, store: EventStore, tasks: UpstreamTasks, timeout: float) -> None:
        self._store = store
        self._tasks = tasks
        self._timeout = timeout
        self._followed: dict[TaskKey, Followed] = {}
        self._places = asyncio.Semaphore(_LOOKS_AT_ONCE)
        self._background = Background()
        self._is_closed = False

    def start(self, unattended: Unattended, lease: float) -> None:
        self._unattended = unattended
        self._background.start(self._take_over(lease))

    async def aclose(self) -> None:
        self._is_closed = True
        for followed in self._followed.values():
            if followed.timer is not None:
                followed.timer.cancel()
        if stopping := self._background.abandon():
            await asyncio.wait(stopping)

    def follow(
        self, key: TaskKey, caller: Caller | None, state: str | None, *, is_streamed: bool = False
    ) -> None:
        """After a turn, or a pause in one. `state` is the last that the turn has written."""
        followed = self._entry(key, caller)
        followed.called_at = followed.changed_at = followed.working_since = time.monotonic()
        followed.expects_news, followed.version = state not in INTERRUPTED, None
        followed.is_streamed, followed.state = is_streamed, None
        self._schedule(followed, pause_after(0, 0, is_question=state == TaskState.INPUT_REQUIRED))

    async def refresh(self, key: TaskKey, caller: Caller | None, seconds: float) -> int:
        """Bring the task up to date for a client, unless that takes longer. Gives its version."""
        followed, asked_at = self._entry(key, caller), time.monotonic()
        followed.is_claimed = False
        while not self._is_closed:
            # One that is under way may have asked the agent before the client asked here.
            looking, began_at = self._begin_look(followed, is_awaited=True), followed.looked_at
            left = min(began_at, asked_at) + seconds - time.monotonic()
            if not (await asyncio.wait([looking], timeout=max(left, 0)))[0] or began_at >= asked_at:
                break
        return followed.version or 0

    async def prepare_for_message(self, key: TaskKey, caller: Caller, seconds: float) -> None:
        """A message's stream must go on from where the record is. A question has not moved on."""
        followed = self._followed.get(key)
        with suppress(DatabaseError):
            if (recorded := await self._tasks.read(key, caller)) and not recorded.is_leased:
                is_question = recorded.state == TaskState.INPUT_REQUIRED
                if not is_question or (followed and followed.expects_news):
                    await self.refresh(key, caller, seconds)

    def _entry(self, key: TaskKey, caller: Caller | None) -> Followed:
        followed = self._followed.get(key) or self._followed.setdefault(key, Followed(key))
        followed.caller = caller or followed.caller
        return followed

    async def _take_over(self, lease: float) -> None:
        while True:
            await asyncio.sleep(min(lease, 1))
            with suppress(DatabaseError):
                while claimed := await self._unattended.claim():
                    for key in set(claimed) - self._followed.keys():
                        self._entry(key, None).is_claimed = True
                        self._schedule(self._followed[key], 0)
            await asyncio.sleep(max(lease - 1, 0))

    def _schedule(self, followed: Followed, seconds: float) -> None:
        if followed.timer is not None:
            followed.timer.cancel()
        if not self._is_closed:
            begin = partial(self._begin_look, followed, is_awaited=False)
            followed.timer = asyncio.get_running_loop().call_later(seconds, begin)

    def _begin_look(self, followed: Followed, *, is_awaited: bool) -> asyncio.Task[None]:
        """Unless one is under way."""
        if followed.looking is None:
            followed.looked_at, followed.is_read = time.monotonic(), is_awaited
            place = nullcontext() if is_awaited else self._places
            followed.looking = self._background.start(self._look_and_go_on(followed, place))
        return followed.looking

    async def _look_and_go_on(
        self, followed: Followed, place: AbstractAsyncContextManager[None]
    ) -> None:
        pause: float | None = 1
        try:
            async with place:
                pause = await self._look(followed)
        except DatabaseError as error:
            logger.debug("Task %r is looked at again later: %s", followed.key[1], error)
        finally:
            followed.looking = None
            if pause is not None:
                self._schedule(followed, pause)
            elif followed.called_at <= followed.looked_at:
                self._forget(followed)

    def _forget(self, followed: Followed) -> None:
        if followed.timer is not None:
            followed.timer.cancel()
        if self._followed.get(followed.key) is followed:
            del self._followed[followed.key]

    async def _look(self, followed: Followed) -> float | None:
        """Gives the pause until the next. None if there is nothing more to follow."""
        recorded = await self._tasks.read(followed.key, followed.caller, Priority.READ)
        if recorded is None or recorded.is_withdrawn or recorded.task.link is None:
            return None
        now = time.monotonic()
        if recorded.version != followed.version or recorded.is_leased:
            followed.expects_news &= followed.version is None or recorded.is_leased
            followed.version, followed.changed_at = recorded.version, now
        if recorded.state in TERMINAL:
            return None
        if recorded.state in INTERRUPTED or recorded.is_leased:
            followed.working_since = now
        age = now - followed.called_at
        idle = min(recorded.idle, age) if followed.expects_news else recorded.idle
        if recorded.state != followed.state:
            followed.state, followed.state_since = recorded.state, now
        if recorded.state in INTERRUPTED:
            # One that changes with every look, while it waits, is not looked at more for that.
            idle = max(idle, now - followed.state_since)
        is_question = recorded.state == TaskState.INPUT_REQUIRED and not followed.expects_news
        was_claimed, followed.is_claimed = followed.is_claimed, False
        if recorded.is_leased:
            return pause_after(min(idle, 3), age, is_question=False)
        if was_claimed and is_question:
            # After a deploy, the agent is not asked about all of them at once.
            return random.uniform(0, pause_after(idle, age, is_question=True))
        if state := await self._follow_agent(followed, recorded):
            followed.expects_news = False
            if state != recorded.state or state not in INTERRUPTED:
                idle, is_question = 0, False
        elif followed.misses and recorded.state not in RESTING:
            return 0.25
        # A large task, or a slow agent, takes no more than a quarter of the time.
        return max(
            pause_after(idle, age, is_question=is_question), 3 * min(time.monotonic() - now, 3)
        )

    async def _follow_agent(self, followed: Followed, recorded: Recorded) -> str | None:
        """Gives the task's state if the task has changed."""
        task, new_state, is_lost = recorded.task, None, False
        seen = Seen(*task.key, task.context_id, task.subject or None, recorded.version)
        why = str(SilenceError(self._timeout))
        try:
            snapshot = await self._tasks.snapshot(task, _LOOK_SECONDS)
            followed.has_seen(snapshot)
            if await self._write(followed, seen, task.link or {}, snapshot):
                new_state = state_of(snapshot)
        except SilenceError:
            pass
        except UpstreamError as error:
            is_missed = error.kind is TaskNotFoundError
            followed.misses = followed.misses + 1 if is_missed else 0
            is_lost, why = followed.misses >= MOST_MISSES, FORGOTTEN if is_missed else str(error)
        except InvalidInputError as error:
            is_lost, why = True, f"The upstream agent's task cannot be stored. {error}"
        # A task that waits for its client can wait for long. The next message will find out.
        if (new_state or recorded.state) not in RESTING:
            now = time.monotonic()
            if is_lost or (not new_state and now - followed.changed_at > self._timeout):
                return TaskState.FAILED if await self._end_unknown(seen, why) else None
            await self._unattended.enforce_time_limit(seen, now - followed.working_since)
        return new_state

    async def _write(
        self, followed: Followed, seen: Seen, link: Document, snapshot: Document
    ) -> bool:
        """Gives whether the snapshot had anything new, even if another has written that first."""
        snapshot = Renaming(seen.task_id, seen.context_id).task(snapshot)
        frames, then = CatchingUp([{"task": snapshot}], None)
        with (await open_log(self._store)).reader.step(seen.owner) as reader:
            version = seen.version or None
            if found := await read_folded(reader, *followed.key, JSON, version=version):
                work_out = partial(followed.catching_up, found.task, snapshot)
                frames, then = await offload(reader.work, work_out, size_of(snapshot))
        if frames and followed.is_streamed:
            await asyncio.sleep(_STREAM_SECONDS)
        if frames and (state := state_of(snapshot)) in TERMINAL:
            await self._unattended.finished(seen, link, state)
        if frames and await self._unattended.write(seen, frames, then):
            followed.version, followed.changed_at = seen.version + len(frames), time.monotonic()
            followed.is_streamed = False
        return bool(frames)

    async def _end_unknown(self, seen: Seen, why: str) -> bool:
        frame = unknown_outcome(seen.task_id, seen.context_id, why)
        if not seen.version:
            status = frame["statusUpdate"]["status"]
            frame = {"task": requested_task(seen.task_id, seen.context_id, None, status)}
        return await self._unattended.write(seen, [frame], None)
