"""The tasks and contexts whose id is what was searched for, or begins with it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from eventstore.errors import InvalidInputError
from eventstore.model.limits import check_id

from ..service import Service


class Found(NamedTuple):
    kind: str
    id: str
    owner: str


class ById(NamedTuple):
    found: Sequence[Found] = ()
    has_more: bool = False
    is_filtered_out: bool = False


async def by_id(service: Service, text: str, owner: str | None, widest: str | None) -> ById:
    """`owner` is the filter, and `widest` all that the reader may see."""
    scopes = list(dict.fromkeys([owner, widest]))
    with suppress(InvalidInputError):
        named = [("task", check_id("id", text)), ("context", text)]
        for scope in scopes:
            if found := await _located(service, named, scope):
                return ById(found, is_filtered_out=scope != owner)
    for scope in scopes:
        near = await service.lookups.near_matches(["task", "context"], text, scope)
        if found := await _located(service, near.found, scope):
            return ById(found, near.has_more, is_filtered_out=scope != owner)
    return ById()


async def _located(
    service: Service, named: Sequence[tuple[str, str]], owner: str | None
) -> list[Found]:
    # A request that was answered without a task has an id, and no page.
    return [
        Found(kind, name, of)
        for kind, name in named
        for of in await service.audits.owners_of(**{f"{kind}_id": name}, owner=owner)
        if kind == "context" or await service.lookups.begun_tasks([name], of)
    ]
