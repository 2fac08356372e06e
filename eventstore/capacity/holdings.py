"""The budget for memory that is held for long, such as while an agent works.

It is apart from the budget for parsing, which would else be closed to everyone for that long.
"""

import asyncio
from collections import Counter
from collections.abc import Hashable


class Holdings:
    """An owner may hold `each` bytes, and all owners twice that.

    An owner who holds at most a sixteenth of `each` has room whatever the others hold.
    """

    def __init__(self, each: int) -> None:
        self.each = each
        self._held: Counter[Hashable] = Counter()
        self._total = 0
        self._freed = asyncio.Event()

    def is_small(self, size: int) -> bool:
        """Such a need is not to be kept out by a few large ones."""
        return size <= self.each // 256

    def try_take(self, owner: Hashable, size: int, stretch: int = 1) -> bool:
        """With `stretch`, the limits are so many times as high."""
        held, each = self._held[owner] + size, self.each * stretch
        has_room = held <= each // 16 or (held <= each and self._total + size <= 2 * each)
        if has_room:
            self._held[owner] += size
            self._total += size
        return has_room

    async def take(self, owner: Hashable, size: int, stretch: int = 1) -> None:
        while not self.try_take(owner, size, stretch):
            await self._freed.wait()

    def give_back(self, owner: Hashable, size: int) -> None:
        self._held[owner] -= size
        self._total -= size
        if not self._held[owner]:
            del self._held[owner]
        self._freed.set()
        self._freed.clear()
