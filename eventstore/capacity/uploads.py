"""How slowly a body may arrive, and how large ones share `TMPDIR`."""

import asyncio
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager
from time import monotonic

from eventstore.capacity.budget import WAIT_SECONDS
from eventstore.capacity.fair_semaphore import Line
from eventstore.errors import InvalidInputError, OverloadedError, QueueFullError

UPLOAD_BYTES = 1024 * 1024
"""A body is an upload once more than this has come. Its socket may buffer as much anyway."""
LEAST_RATE = 8 * 1024
BEHIND_SECONDS: float = 60
"""How far a body may fall behind that many bytes a second. Being ahead of it saves no time up."""
UNKNOWN_BYTES = 1024 * 1024 * 1024
"""For the uploads of all callers who are not known."""
HURRIED_SECONDS: float = 10
"""How long in all an upload's client may take, while others wait for its room."""


class Arrival:
    """A body on its way in. Only the time spent waiting for its client counts against it."""

    def __init__(self) -> None:
        self.size = 0
        self._patience = BEHIND_SECONDS
        self._waited = 0.0
        self._others_waiting = 0
        self._since = 0.0
        self._wait: asyncio.Timeout | None = None

    async def next_chunk(self, stream: AsyncIterator[bytes]) -> bytes:
        """Empty at the end."""
        self._since = monotonic()
        try:
            async with asyncio.timeout(self._seconds_left()) as self._wait:
                chunk = await anext(stream, b"")
        except TimeoutError:
            if self._others_waiting:
                raise QueueFullError("Other uploads wait for the room of a slow one.") from None
            raise InvalidInputError(
                f"The body came too slowly: it fell {BEHIND_SECONDS:g} s behind the least rate, "
                f"which is {LEAST_RATE:,} bytes a second."
            ) from None
        finally:
            self._wait = None
        seconds = monotonic() - self._since
        self.size += len(chunk)
        self._waited += seconds
        self._patience = min(self._patience - seconds + len(chunk) / LEAST_RATE, BEHIND_SECONDS)
        return chunk

    @contextmanager
    def hurried(self) -> Iterator[None]:
        """While another waits for its room."""
        self._count_waiting(1)
        try:
            yield
        finally:
            self._count_waiting(-1)

    def _count_waiting(self, more: int) -> None:
        self._others_waiting += more
        if self._wait and not self._wait.expired():
            self._wait.reschedule(asyncio.get_running_loop().time() + self._seconds_left())

    def _seconds_left(self) -> float:
        left = self._patience
        if self._others_waiting:
            left = min(left, HURRIED_SECONDS - self._waited)
        return left - (monotonic() - self._since)


class UploadSpace:
    """Owners take turns at places. The owner None stands for all callers who are not known.

    Those get no place, which a few slow ones could keep from the rest. They hold only the bytes
    that have come. When there is no room for more, the oldest upload goes on alone, or gives way.
    """

    def __init__(self) -> None:
        self._places = Line("large bodies", 32, 8, WAIT_SECONDS)
        self._unknown: dict[Arrival, int] = {}
        """The bytes that each holds, oldest first."""
        self._held = 0
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def holding(self, owner: Hashable, upload: Arrival) -> AsyncIterator[None]:
        if owner is not None:
            async with self._places.turn(owner):
                yield
            return
        self._unknown[upload] = 0
        try:
            yield
        finally:
            self._held -= self._unknown.pop(upload)
            self._freed.set()
            self._freed.clear()

    async def make_room(self, upload: Arrival) -> None:
        """For all that has come of it."""
        if upload not in self._unknown:
            return
        more = upload.size - self._unknown[upload]
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                while self._held + more > UNKNOWN_BYTES:
                    if (oldest := next(iter(self._unknown))) is upload:
                        break
                    with oldest.hurried():
                        await self._freed.wait()
        except TimeoutError:
            raise OverloadedError("large bodies", WAIT_SECONDS) from None
        self._unknown[upload] += more
        self._held += more
