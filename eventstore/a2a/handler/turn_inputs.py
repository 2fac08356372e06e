"""What an executor is given to read: its message, its task, and the tasks that it refers to.

They count against the handler's memory while the turn runs. A turn that waits holds none of them.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler.admission import Admitted
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.turn_memory import SharedTask, checksum_of
from eventstore.a2a.memory_sizes import memory_of
from eventstore.a2a.payloads import request_params
from eventstore.a2a.proto_fold import PROTO
from eventstore.a2a.sdk_internals import replace_params
from eventstore.a2a.visibility import visible_heads, visible_tasks
from eventstore.capacity.budget import LARGE, WAIT_SECONDS, Work
from eventstore.capacity.garbage import note_content
from eventstore.capacity.offload import in_thread
from eventstore.errors import OverloadedError, TaskHiddenError, TooLargeError
from eventstore.executions.requests import recorded_request
from eventstore.log.log import Log
from eventstore.log.read_folded import Folded, read_folded
from eventstore.log.read_tasks import TaskHead


class NoRoomError(Exception):
    """The turn has to wait for memory."""


class TurnInputs:
    def __init__(self, config: HandlerConfig, admitted: Admitted) -> None:
        self._config = config
        self._memory = config.memory
        self._request = admitted.request
        self.sent = admitted.sent
        self._request_id = admitted.execution.request
        self._references = admitted.references
        self._message_size = admitted.size
        self._owner, self._task_id = admitted.origin.owner, admitted.opening.task_id or ""
        self._work = Work(self._owner)
        # Parents that fill the budget may all be waiting for their children.
        self._stretch = 2 if admitted.is_delegated else 1
        self._is_set_aside = False
        self._is_in_line = False
        self._size = 0
        """Of all that it has loaded."""
        self._taken = 0
        """Of the budget, apart from the tasks that it shares."""
        self._shared: list[SharedTask] = []

    @property
    def _line(self) -> asyncio.Lock:
        return self._memory.line_of(self._owner, self._stretch)

    def set_aside(self) -> None:
        """Before it waits. A large message is read from the log again afterwards."""
        request = self._request
        self.release()
        request.current_task = None
        if self._references:
            request.related_tasks.clear()
        if self._message_size >= LARGE and not self._is_set_aside:
            self._is_set_aside, self.sent = True, None
            replace_params(request, pb.SendMessageRequest(configuration=request.configuration))

    async def wait_for_room(self, load: Callable[[], Awaitable[None]]) -> None:
        """After `load` has found none. It is called again."""
        running = self._memory.running
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                # A small turn waits with nothing in hand, so it needs no place in the line.
                while running.is_small(size := self._size):
                    self.set_aside()
                    await running.take(self._owner, size, self._stretch)
                    self._took(size)
                    with suppress(NoRoomError):
                        return await load()
                self.set_aside()
                async with self._line:
                    self._is_in_line = True
                    await load()
        except TimeoutError:
            raise OverloadedError("the memory for running turns", WAIT_SECONDS) from None

    async def read_task(self, log: Log) -> Folded[pb.Task] | None:
        reader = log.untimed._replace(db=replace(log.untimed.db, is_budgeted=True))
        with reader.step(self._owner) as reader:
            return await read_folded(reader, self._owner, self._task_id, PROTO)

    async def load(self) -> None:
        """Once the request has its current task."""
        task = self._request.current_task
        size = self._message_size + (await memory_of(self._owner, task) if task else 0)
        # A task must be able to go on, however large it has become.
        await self._count(min(size, self._memory.running.each))
        if self._is_set_aside:
            await self._read_message()
        if self._references and not self._config.relays:
            wanted = self._config.view, self._owner, self._references
            for head in await through_outages(self._config.log, lambda _: visible_heads(*wanted)):
                if related := await self._related(head):
                    self._request.attach_related_task(related)

    def release(self) -> None:
        for shared in self._shared:
            shared.users -= 1
            self._taken += 0 if shared.users else shared.size
        if self._taken:
            self._memory.running.give_back(self._owner, self._taken)
        self._shared, self._size, self._taken = [], 0, 0

    async def _read_message(self) -> None:
        ids = self._owner, self._task_id, self._request_id
        recorded = await through_outages(self._config.log, lambda log: recorded_request(log, *ids))
        if recorded is None or recorded.request is None:
            raise TaskHiddenError(self._task_id, "has been redacted")
        params = await in_thread(self._work, partial(request_params, recorded.request))
        # The record has no webhook's secrets.
        params.configuration.CopyFrom(self._request.configuration or params.configuration)
        replace_params(self._request, params)
        self._is_set_aside, self.sent = False, recorded.request if self._config.relays else None

    async def _related(self, head: TaskHead) -> pb.Task | None:
        key = self._owner, head.task_id, head.version
        if not head.redacted and (shared := await self._share(key)):
            return shared
        wanted = self._config.view, self._owner, [head.task_id]
        for task in await through_outages(self._config.log, lambda _: visible_tasks(*wanted)):
            size = await memory_of(self._owner, task)
            checksum = (
                await in_thread(self._work, partial(checksum_of, task)) if size >= LARGE else 0
            )
            # Another turn may have read it meanwhile.
            if size >= LARGE and (shared := await self._share(key)):
                return shared
            await self._count(size)
            if size >= LARGE:
                self._memory.shared[key] = made = SharedTask(task, checksum, size, users=1)
                self._shared.append(made)
                self._taken -= size
            return task
        return None

    async def _share(self, key: tuple[str, str, int]) -> pb.Task | None:
        shared = self._memory.shared.get(key)
        if shared is None:
            return None
        if await in_thread(self._work, partial(checksum_of, shared.task)) != shared.checksum:
            return None
        if not shared.users:
            return None
        self._grow(shared.size)
        shared.users += 1
        self._shared.append(shared)
        return shared.task

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > (most := self._memory.running.each):
            raise TooLargeError(
                f"This message, its task and the tasks in its referenceTaskIds take over {most:,} "
                "bytes of memory. Refer to fewer tasks."
            )

    async def _count(self, size: int) -> None:
        self._grow(size)
        running, owner = self._memory.running, self._owner
        size = self._size - self._taken - sum(shared.size for shared in self._shared)
        if self._size < LARGE or size <= 0:
            return
        may_pass = running.is_small(self._size) or not self._line.locked()
        if self._is_in_line:
            await running.take(owner, size, self._stretch)
        elif not (may_pass and running.try_take(owner, size, self._stretch)):
            raise NoRoomError
        self._took(size)

    def _took(self, size: int) -> None:
        self._taken += size
        note_content(size)
