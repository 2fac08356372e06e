"""Reading a task's payloads for the fold, with each run of plain chunks as one.

The chunks of a long answer differ only in their parts. To parse the rest of each again would take
most of a read's time.
"""

import re
from contextlib import suppress

from eventstore.model.document import Document, from_text

SEPARATOR = "\x01"
"""Between payloads. JSON cannot have it."""

_SHORTEST_RUN = 8
_TEXTS = r'(?:"\w+":"(?:[^"\\]|\\.)*+",)*+'
_OPENING = re.compile(
    rf'\{{"frame":\{{"artifactUpdate":\{{{_TEXTS}"artifact":\{{{_TEXTS}"parts":\['
)
_CLOSINGS = (']},"append":true}}}', ']},"append":true,"lastChunk":false}}}')


def parse_payloads(joined: str) -> tuple[list[Document], int]:
    """Payloads that fold to the same task as these, and how many these were."""
    bodies = joined.split(SEPARATOR) if joined else []
    payloads: list[Document] = []
    start, count = 0, len(bodies)
    while start < count:
        first, end = bodies[start], start + 1
        if first.endswith(_CLOSINGS) and (found := _OPENING.match(first)):
            opening, closing = found[0], next(filter(first.endswith, _CLOSINGS))
            while end < count and bodies[end].startswith(opening) and bodies[end].endswith(closing):
                end += 1
            if end - start >= _SHORTEST_RUN:
                payloads += _merged(bodies[start:end], len(opening), len(closing))
                start = end
                continue
        payloads += map(from_text, bodies[start:end])
        start = end
    return payloads, count


def _merged(run: list[str], opening: int, closing: int) -> list[Document]:
    # Were there anything but parts in between, a bracket would end this array too early.
    with suppress(ValueError):
        parts = from_text(f"[{','.join([body[opening:-closing] for body in run])}]")
        payload = from_text(run[0])
        payload["frame"]["artifactUpdate"]["artifact"]["parts"] = parts
        return [payload]
    return list(map(from_text, run))
