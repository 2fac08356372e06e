"""How two lists of artifacts differ: text by line, data by key, files by digest."""

import difflib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import starmap
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import Field

from eventstore.model.document import same
from eventstore.model.events import Record
from eventstore.model.patch import common_prefix
from eventstore.model.placeholders import digest_and_size
from eventstore.model.protocol import Artifact, Part
from eventstore.model.reading import Block, Text, read, seams_of

T = TypeVar("T")
Change = Literal["same", "changed", "added", "removed"]

_AROUND = 3
# Matching lines takes the product of their numbers at worst. Past this, all count as replaced.
_MOST_PAIRS = 4_000_000
_ABSENT = object()


class Line(Record):
    change: Literal["same", "added", "removed"]
    left: int | None
    """Its number on that side, from 1."""
    right: int | None
    text: str
    """With its line end, if it has one."""
    seams: list[int] = Field(default_factory=list)
    """Where in it a part or a message begins that may not continue the one before."""


class _TextLine(NamedTuple):
    text: str
    seams: list[int]


class DataChange(Record):
    change: Change
    path: list[str | int]
    """From the number of the data part in its artifact, counted from 0, down to the key."""
    left: Any
    right: Any


class FileChange(Record):
    change: Change
    filename: str
    left: str | None
    """The SHA-256 of its bytes, or its URL."""
    right: str | None


class ArtifactDifference(Record):
    name: str
    change: Change
    lines: list[Line]
    """Those that differ, and a few around them."""
    data: list[DataChange]
    files: list[FileChange]


class Output(NamedTuple):
    """An artifact or an answer, as it is read."""

    name: str
    label: str
    """Its name, or else its id."""
    blocks: list[Block]

    @classmethod
    def of(cls, artifact: Artifact, breaks: Container[int] = ()) -> "Output":
        return cls(
            artifact.name, artifact.name or artifact.artifact_id, read(artifact.parts, breaks)
        )


Pair = tuple[Output | None, Output | None]


def artifact_differences(left: list[Artifact], right: list[Artifact]) -> list[ArtifactDifference]:
    return list(starmap(difference, by_name(*(map(Output.of, side) for side in (left, right)))))


def by_name(left: Iterable[Output], right: Iterable[Output]) -> list[Pair]:
    """Those of one name, or of none, are matched in order."""
    named = [(one.name, one) for one in left], [(one.name, one) for one in right]
    return [(old, new) for _, old, new in _pairs(*named)]


def difference(old: Output | None, new: Output | None) -> ArtifactDifference:
    sides = [one.blocks if one else [] for one in (old, new)]
    others = [[block for block in blocks if isinstance(block, Part)] for blocks in sides]
    lines = _lines(*map(_text_lines, sides))
    data_parts = ([p.data for p in parts if "data" in p.model_fields_set] for parts in others)
    data = list(_data([], *data_parts))
    files = [
        FileChange(change=_change(a, b, a == b), filename=filename, left=a, right=b)
        for filename, a, b in _pairs(*map(_files, others))
    ]
    labels = [one.label for one in (old, new) if one]
    is_renamed = old is not None and new is not None and old.name != new.name
    is_same = not lines and not data and all(file.change == "same" for file in files)
    return ArtifactDifference(
        name=" → ".join(labels) if is_renamed else labels[0],
        change=_change(old, new, is_same),
        lines=lines,
        data=data,
        files=files,
    )


def file_lines(files: Iterable[FileChange]) -> Iterator[tuple[str, str]]:
    """Each with its change, as a diff shows them."""
    for file in files:
        sides = {"removed": file.left, "added": file.right}
        for change, digest in ({"same": file.left} if file.change == "same" else sides).items():
            if digest is not None:
                yield change, f"file {file.filename} {digest}"


def _change(left: object, right: object, is_same: bool) -> Change:
    if left is None or right is None:
        return "added" if left is None else "removed"
    return "same" if is_same else "changed"


def _pairs(
    left: list[tuple[str, T]], right: list[tuple[str, T]]
) -> Iterator[tuple[str, T | None, T | None]]:
    def numbered(named: list[tuple[str, T]]) -> dict[tuple[str, int], T]:
        seen: Counter[str] = Counter()
        found = {}
        for name, item in named:
            seen[name] += 1
            found[name, seen[name]] = item
        return found

    old, new = numbered(left), numbered(right)
    return ((key[0], old.get(key), new.get(key)) for key in old | new)


def _files(parts: list[Part]) -> list[tuple[str, str]]:
    return [
        (part.filename, part.url or digest_and_size(part.raw or "")[0])
        for part in parts
        if part.raw is not None or part.url is not None
    ]


def _data(path: list[str | int], left: Any, right: Any) -> Iterator[DataChange]:
    if left is _ABSENT:
        yield DataChange(change="added", path=path, left=None, right=right)
    elif right is _ABSENT:
        yield DataChange(change="removed", path=path, left=left, right=None)
    elif type(left) is type(right) and isinstance(left, dict | list):
        old, new = (dict(enumerate(v)) if isinstance(v, list) else v for v in (left, right))
        for key in old | new:
            yield from _data([*path, key], old.get(key, _ABSENT), new.get(key, _ABSENT))
    elif not same(left, right):
        yield DataChange(change="changed", path=path, left=left, right=right)


def _text_lines(blocks: list[Block]) -> list[_TextLine]:
    """Each text begins on a line of its own."""
    lines: list[_TextLine] = []
    for text in (block for block in blocks if isinstance(block, Text)):
        if lines and not lines[-1].text.endswith("\n"):
            lines[-1] = lines[-1]._replace(text=lines[-1].text + "\n")
        seams, start = seams_of(text.segments), 0
        for line in text.exact.splitlines(keepends=True):
            within = seams[bisect_right(seams, start) : bisect_left(seams, start + len(line))]
            lines.append(_TextLine(line, [seam - start for seam in within]))
            start += len(line)
    return lines


def _lines(left: list[_TextLine], right: list[_TextLine]) -> list[Line]:
    """Where a text was cut into parts is no difference."""
    old, new = [line.text for line in left], [line.text for line in right]
    if old == new:
        return []
    head = common_prefix(old, new)
    tail = common_prefix(old[head:][::-1], new[head:][::-1])
    start, rest = max(head - _AROUND, 0), max(tail - _AROUND, 0)
    old, new = old[start : len(old) - rest], new[start : len(new) - rest]
    steps: list[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if len(old) * len(new) <= _MOST_PAIRS:
        groups = difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_AROUND)
        steps = [step for group in groups for step in group]
    lines = []
    for kind, i, i_end, j, j_end in steps:
        for n in range(start + i, start + i_end):
            beside = n + 1 + j - i if kind == "equal" else None
            change: Literal["same", "removed"] = "same" if beside else "removed"
            lines += [Line(change=change, left=n + 1, right=beside, **left[n]._asdict())]
        for n in range(start + j, start + j_end) if kind != "equal" else ():
            lines += [Line(change="added", left=None, right=n + 1, **right[n]._asdict())]
    return lines
