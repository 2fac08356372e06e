"""How many streams may be open, with room kept for owners who have few."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from eventstore.errors import TooManyStreamsError


class StreamQuota:
    """Anyone may open the first `most`. A quarter as many again are for those with few open."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._few = max(most // 40, 1)
        self._open: Counter[Hashable] = Counter()
        self._count = 0

    @contextmanager
    def place(self, owner: Hashable) -> Iterator[None]:
        has_few = self._open[owner] < self._few
        if self._count >= (ceiling(self._most) if has_few else self._most):
            raise TooManyStreamsError(
                f"This server is at its limit of {self._most:,} open streams, and "
                f"{self._open[owner]:,} of them are yours. Close some, or try again later."
            )
        self._open[owner] += 1
        self._count += 1
        try:
            yield
        finally:
            self._count -= 1
            self._open[owner] -= 1
            if not self._open[owner]:
                del self._open[owner]


def ceiling(most: int) -> int:
    return most + max(most // 4, 1)
