"""RFC 6962 Merkle trees. Pure: no I/O."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

Span = tuple[int, int]
"""The leaves from one position up to another."""


def leaf_hash(entry: bytes) -> bytes:
    return hashlib.sha256(b"\0" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\1" + left + right).digest()


def root_of(subtrees: Sequence[bytes]) -> bytes:
    """The hash over complete subtrees that stand side by side, the largest first."""
    if not subtrees:
        return hashlib.sha256().digest()
    root = subtrees[-1]
    for left in reversed(subtrees[:-1]):
        root = node_hash(left, root)
    return root


class Frontier:
    """All that is needed of a tree to add leaves to it: one hash for each bit set in its size."""

    def __init__(self, size: int = 0, subtrees: Sequence[bytes] = ()) -> None:
        self.size = size
        self._subtrees = list(subtrees)

    def add(self, leaf: bytes) -> list[bytes]:
        """Add a leaf's hash. Gives the subtrees that this completes, from the leaf itself up."""
        completed = [leaf]
        while self.size >> (len(completed) - 1) & 1:
            completed.append(node_hash(self._subtrees.pop(), completed[-1]))
        self._subtrees.append(completed[-1])
        self.size += 1
        return completed

    def root(self) -> bytes:
        return root_of(self._subtrees)


def subtree_hash(nodes: Iterable[bytes]) -> bytes:
    """The hash over nodes of one level."""
    tree = Frontier()
    for node in nodes:
        tree.add(node)
    return tree.root()


def complete_spans(start: int, end: int) -> Iterator[Span]:
    """The fewest complete subtrees that make up a range, in order."""
    while start < end:
        width = min(1 << ((end - start).bit_length() - 1), start & -start or end)
        yield start, start + width
        start += width


def inclusion_spans(index: int, size: int) -> list[Span]:
    """The nodes whose hashes prove a leaf, from its sibling up."""
    spans, start, end = [], 0, size
    while end - start > 1:
        middle = _middle(start, end)
        spans.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return spans[::-1]


def is_included(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    if not 0 <= index < size or not _are_hashes(leaf, *proof):
        return False
    spans = inclusion_spans(index, size)
    if len(spans) != len(proof):
        return False
    for (start, _), sibling in zip(spans, proof, strict=True):
        leaf = node_hash(leaf, sibling) if start > index else node_hash(sibling, leaf)
    return leaf == root


def consistency_spans(old: int, new: int) -> list[Span]:
    """The nodes whose hashes prove that a tree of `new` leaves extends one of `old`."""
    spans, start, end = [], 0, new
    while end != old:
        middle = _middle(start, end)
        spans.append((middle, end) if old <= middle else (start, middle))
        start, end = (start, middle) if old <= middle else (middle, end)
    # Where the old tree is one complete subtree, its root needs no sending.
    return ([(start, end)] if start else []) + spans[::-1]


def is_consistent(
    old: int, new: int, old_root: bytes, new_root: bytes, proof: Sequence[bytes]
) -> bool:
    if not 0 < old <= new or not _are_hashes(*proof):
        return False
    spans = consistency_spans(old, new)
    if len(spans) != len(proof):
        return False
    steps = list(zip(spans, proof, strict=True))
    before = after = steps.pop(0)[1] if steps and steps[0][0][1] == old else old_root
    for (start, _), sibling in steps:
        if start >= old:
            after = node_hash(after, sibling)
        else:
            before, after = node_hash(sibling, before), node_hash(sibling, after)
    return (before, after) == (old_root, new_root)


def _middle(start: int, end: int) -> int:
    return start + (1 << ((end - start - 1).bit_length() - 1))


def _are_hashes(*values: bytes) -> bool:
    return all(len(value) == 32 for value in values)
