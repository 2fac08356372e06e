"""The memory budget: how much JSON the requests of one event loop may have parsed at once.

Requests share a fixed amount. One that does not fit waits until it may be the single oversize
request, which then takes whatever it needs. That one never waits for memory, so all finish.
"""

import asyncio
from collections import Counter
from collections.abc import Hashable
from weakref import WeakKeyDictionary

from eventstore.capacity.fair_semaphore import FairSemaphore
from eventstore.errors import OverloadedError

LARGE = 64 * 1024
"""From this size on, content counts against the budget, and is worked on off the event loop."""
SHARED_BYTES = 16 * 1024 * 1024
OWNER_BYTES = SHARED_BYTES // 2
WAIT_SECONDS: float = 300


class _Budget:
    def __init__(self) -> None:
        self.shared: Counter[Hashable] = Counter()
        self.oversize = FairSemaphore(1)


_budgets: WeakKeyDictionary[asyncio.AbstractEventLoop, _Budget] = WeakKeyDictionary()


class Work:
    """Whose turns are taken at connections and threads, and the memory that they have reserved.

    It reserves only inside `with`, whose end frees it all. With `outer`, it is a step of that one.
    """

    def __init__(self, owner: Hashable = None, outer: "Work | None" = None) -> None:
        self.owner: Hashable = owner if outer is None or outer.owner is None else outer.owner
        self._outer = None if outer is None or outer.is_over else outer
        self.is_large = False
        self.is_over: bool = True
        self.was_kept_waiting = False
        """Whether it was still waiting for memory when it was stopped."""
        self._shared = 0
        self._is_oversize = False
        self._waiting = asyncio.Lock()

    def __enter__(self) -> "Work":
        self.is_over, self.is_large = False, bool(self._outer and self._outer.is_large)
        return self

    def __exit__(self, *_: object) -> None:
        self.is_over, self.is_large = True, False
        self._free_shared()
        self._end_oversize()

    def try_reserve(self, size: int) -> bool:
        if size < LARGE or self.is_over:
            return True
        self.is_large = True
        if self._takes_what_it_needs():
            return True
        budget = _budget()
        fits = budget.shared[self.owner] + size <= OWNER_BYTES
        if fits and budget.shared.total() + size <= SHARED_BYTES:
            budget.shared[self.owner] += size
            self._shared += size
            return True
        if budget.oversize.try_acquire(self.owner):
            self._become_oversize()
        return self._is_oversize

    async def reserve(self, size: int) -> None:
        """Wait for room for this much more content."""
        if size < LARGE or self.is_over:
            return
        async with self._waiting:
            if self.try_reserve(size):
                return
            self._note_waiting(True)
            try:
                async with asyncio.timeout(WAIT_SECONDS):
                    await _budget().oversize.acquire(self.owner)
            except TimeoutError:
                raise OverloadedError("large content", WAIT_SECONDS) from None
            self._note_waiting(False)
            self._become_oversize()

    def _note_waiting(self, is_waiting: bool) -> None:
        self.was_kept_waiting = is_waiting
        if self._outer:
            self._outer._note_waiting(is_waiting)

    def _takes_what_it_needs(self) -> bool:
        outer = self._outer and not self._outer.is_over and self._outer._takes_what_it_needs()
        return self._is_oversize or bool(outer)

    def _become_oversize(self) -> None:
        self._is_oversize = True
        self._free_shared()
        # A task that the work had started may have waited on after it.
        if self.is_over:
            self._end_oversize()

    def _end_oversize(self) -> None:
        if self._is_oversize:
            self._is_oversize = False
            _budget().oversize.release(self.owner)

    def _free_shared(self) -> None:
        if self._shared:
            _budget().shared -= Counter({self.owner: self._shared})
            self._shared = 0


NOBODY = Work()
"""That of callers who are not told apart, and whose memory is not counted."""


def _budget() -> _Budget:
    loop = asyncio.get_running_loop()
    return _budgets.get(loop) or _budgets.setdefault(loop, _Budget())
