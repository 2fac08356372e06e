"""How two lists of artifacts differ: text by line, data by key, files by digest."""

import difflib
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal, TypeVar

from eventstore.model.document import same
from eventstore.model.events import Record
from eventstore.model.patch import common_prefix
from eventstore.model.placeholders import digest_and_size
from eventstore.model.protocol import Artifact, joined_text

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


def artifact_differences(left: list[Artifact], right: list[Artifact]) -> list[ArtifactDifference]:
    """Artifacts are matched by name, and those of one name, or of none, in order."""
    differences = []
    for name, old, new in _pairs([(a.name, a) for a in left], [(a.name, a) for a in right]):
        sides = (old or Artifact()).parts, (new or Artifact()).parts
        lines = _lines(*map(joined_text, sides))
        data_parts = ([p.data for p in parts if "data" in p.model_fields_set] for parts in sides)
        data = list(_data([], *data_parts))
        files = [
            FileChange(change=_change(a, b, a == b), filename=filename, left=a, right=b)
            for filename, a, b in _pairs(_files(old), _files(new))
        ]
        is_same = not lines and not data and all(file.change == "same" for file in files)
        differences.append(
            ArtifactDifference(
                name=name or (old or new or Artifact()).artifact_id,
                change=_change(old, new, is_same),
                lines=lines,
                data=data,
                files=files,
            )
        )
    return differences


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


def _files(artifact: Artifact | None) -> list[tuple[str, str]]:
    return [
        (part.filename, part.url or digest_and_size(part.raw or "")[0])
        for part in (artifact.parts if artifact else ())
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


def _lines(left: str, right: str) -> list[Line]:
    if left == right:
        return []
    old, new = left.splitlines(keepends=True), right.splitlines(keepends=True)
    head = common_prefix(old, new)
    tail = common_prefix(old[head:][::-1], new[head:][::-1])
    start, rest = max(head - _AROUND, 0), max(tail - _AROUND, 0)
    old, new = old[start : len(old) - rest], new[start : len(new) - rest]
    steps: list[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if len(old) * len(new) <= _MOST_PAIRS:
        groups = difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_AROUND)
        steps = [step for group in groups for step in group]
    lines = []
    first = start + 1
    for kind, i, i_end, j, j_end in steps:
        for n in range(i, i_end):
            if kind == "equal":
                lines += [Line(change="same", left=first + n, right=first + j + n - i, text=old[n])]
            else:
                lines += [Line(change="removed", left=first + n, right=None, text=old[n])]
        for n in range(j, j_end) if kind != "equal" else ():
            lines += [Line(change="added", left=None, right=first + n, text=new[n])]
    return lines
