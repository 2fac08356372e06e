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

    def has_room(self, owner: Hashable, size: int) -> bool:
        held = self._held[owner] + size
        return held <= self.each // 16 or (
            held <= self.each and self._total + size <= 2 * self.each
        )

    def try_take(self, owner: Hashable, size: int) -> bool:
        if has_room := self.has_room(owner, size):
            self._held[owner] += size
            self._total += size
        return has_room

    async def take(self, owner: Hashable, size: int) -> None:
        while not self.try_take(owner, size):
            await self._freed.wait()

    def give_back(self, owner: Hashable, size: int) -> None:
        self._held[owner] -= size
        self._total -= size
        if not self._held[owner]:
            del self._held[owner]
        self._freed.set()
        self._freed.clear()
