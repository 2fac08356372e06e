"""Those in this process who wait on one task, and the reads that they share."""

import asyncio
import contextvars
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from dataclasses import dataclass, field
from typing import Any

from eventstore.log.read_tasks import Change, Changes

_INBOX_CHANGES = 64
_INBOX_BYTES = 1024 * 1024
_SHARED_PAGES = 4


@dataclass(eq=False)
class Watch:
    topic: "Topic"
    version: int | None
    """The last version that the reader has seen, kept up by the reader. None to await the end."""
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    must_read: bool = True
    """Whether the log may have something that the inbox has not."""
    inbox: deque[tuple[Change, int]] = field(default_factory=deque)
    """This process's own writes and their sizes, handed over to save a read."""

    def wake(self, change: Change | None = None, size: int = 0) -> None:
        has_room = len(self.inbox) < _INBOX_CHANGES and (
            size + sum(held for _, held in self.inbox) <= _INBOX_BYTES
        )
        if change is not None and has_room:
            self.inbox.append((change, size))
        else:
            self.must_read = True
        self.woken.set()


class Topic:
    def __init__(self, owner: str, task_id: str) -> None:
        self.owner = owner
        self.task_id = task_id
        self.watches: set[Watch] = set()
        self._pages: dict[Hashable, asyncio.Task[Changes]] = {}
        """The reads that began after the last wake. Whatever they lack will cause another."""

    def add(self, version: int | None) -> Watch:
        self.watches.add(watch := Watch(self, version))
        return watch

    def wake(self, change: Change | None, size: int) -> None:
        self._pages.clear()
        for watch in self.watches:
            watch.wake(change, size)

    def wake_those_behind(self, version: int | None, *, is_over: bool) -> None:
        """A task without a version has yet to be made, or has been erased with its owner."""
        for watch in self.watches:
            if version is None:
                is_behind = watch.version != 0
            else:
                is_behind = is_over or (watch.version is not None and version > watch.version)
            if is_behind:
                self._pages.clear()
                watch.wake()

    def share(
        self, key: Hashable, read: Callable[[], Coroutine[Any, Any, Changes]]
    ) -> Awaitable[Changes]:
        """One query for all who ask with this key. None of them may change what it gives."""
        if len(self.watches) == 1:
            return read()
        page = self._pages.get(key)
        if page is None or (page.done() and (page.cancelled() or page.exception())):
            page = self._pages[key] = asyncio.create_task(read(), context=contextvars.Context())
            # Its readers may all have left.
            page.add_done_callback(lambda done: done.cancelled() or done.exception())
            if len(self._pages) > _SHARED_PAGES:
                del self._pages[next(iter(self._pages))]
        return asyncio.shield(page)
