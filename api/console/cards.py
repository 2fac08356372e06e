"""What stands together on a context's page, and on a branch's card."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any

from eventstore.types import Branch


def families(branches: list[Branch]) -> list[list[Branch]]:
    """Each task with those that it superseded, and that superseded it."""
    order = {branch.task_id: number for number, branch in enumerate(branches)}
    found = {branch.task_id: [branch] for branch in branches}
    for branch in branches:
        successor = branch.superseded_by.task_id if branch.superseded_by else branch.task_id
        own = found[branch.task_id]
        if (other := found.get(successor, own)) is not own:
            # A second one that the same task superseded goes on that one's other side.
            is_second = other[0].task_id != successor
            joined = [*other, *own[::-1]] if is_second else [*own, *other]
            found |= {member.task_id: joined for member in joined}
    distinct = {id(family): family for family in found.values()}.values()
    return sorted(distinct, key=lambda family: min(order[member.task_id] for member in family))


def remarks_of(*kinds: Sequence[Any]) -> Iterator[list[Any]]:
    """Refused writes, notes and redactions in order. One writer's refusals in a row are one."""

    def writer(remark: Any) -> object:
        return (remark.actor, remark.database_role) if hasattr(remark, "attempted") else id(remark)

    in_order = sorted(chain(*kinds), key=lambda remark: remark.sequence)
    return (list(run) for _, run in groupby(in_order, writer))
