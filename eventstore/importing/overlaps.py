"""Streams of one task that were open at the same time, and so have some of the same updates."""

from collections.abc import Iterable, Iterator

from eventstore.importing.report import Report
from eventstore.importing.shapes import Item, fields
from eventstore.model.document import canonical


class Streams:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._updates: dict[str, list[int]] = {}
        """By task, the hashes of those so far."""
        self._open_until: dict[str, float] = {}

    def without_repeats(
        self, answer: Iterable[Item], during: tuple[float, float] | None
    ) -> Iterator[Item]:
        """Tokens repeat, so a repeat is known by its place among the others."""
        if during is None:
            yield from answer
            return
        items = list(answer)
        updates = [item for item in items if item.kind.endswith("Update")]
        repeats: set[int] = set()
        if updates:
            task = str(fields(updates[0].body).get("taskId"))
            hashes = [hash(canonical(item.body)) for item in updates]
            earlier, until = self._updates.setdefault(task, []), self._open_until.get(task, 0)
            shared = _shared(earlier, hashes) if during[0] < until else 0
            earlier += hashes[shared:]
            self._open_until[task] = max(until, during[1])
            repeats = set(map(id, updates[:shared]))
        if repeats:
            self._report.skipped["update that another stream has"] += len(repeats)
        yield from (item for item in items if id(item) not in repeats)


def _shared(earlier: list[int], later: list[int]) -> int:
    """How many of the later stream's first updates lie within the earlier one, or are its last."""
    letters = {update: chr(number % 0x110000) for number, update in enumerate({*earlier, *later})}
    old, new = ("".join(map(letters.__getitem__, some)) for some in (earlier, later))
    if new in old:
        return len(new)
    return next(n for n in range(min(len(old), len(new)), -1, -1) if old.endswith(new[:n]))
