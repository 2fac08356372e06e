"""Logging who reads which context. It is off by default, since ids and owners' names are in it.

Every answer is shown to this on its way out. Whatever in it names a context counts as that
context's content, unless it is known to be a header. So a new kind of read is logged too.
"""

import dataclasses
import logging
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cachetools import LRUCache
from fastapi import Request
from pydantic import BaseModel

from eventstore.types import ContextHeader, Hold, TaskHeader, TreeNode

from .console.task_rows import TaskRow
from .middleware import caller_fields

logger = logging.getLogger("eventstore.reads")

# A stream of the feed may pass any number of contexts.
_REMEMBERED = 1000


class Read(NamedTuple):
    """For an answer that does not say itself whose it is, such as a file."""

    owner: str | None
    context_id: str | None
    """None for a whole history."""
    subject: str | None = None


class ReadLog:
    """One request's. It logs each context once."""

    def __init__(self, request: Request) -> None:
        self._token, self._route = request.state.token, request.scope["route"].path
        self._owner = self._token.owner or request.query_params.get("owner", "")
        self._noted: LRUCache[Read, bool] = LRUCache(_REMEMBERED)

    def note(self, answer: object) -> None:
        for read in _reads_in(answer, self._owner):
            if read not in self._noted:
                self._noted[read] = True
                fields = caller_fields(self._token) | {"route": self._route}
                fields |= {"owner": read.owner, "contextId": read.context_id}
                fields |= {"subject": read.subject} if read.context_id is None else {}
                logger.info("read", extra={"fields": fields})


def _reads_in(value: Any, owner: str) -> Iterator[Read]:
    if isinstance(value, Read):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _reads_in(item, owner)
    elif (
        isinstance(value, BaseModel | Mapping) or dataclasses.is_dataclass(value)
    ) and not _is_header(value):
        fields = _fields(value)
        if (context_id := fields.get("context_id")) is None:
            yield from _reads_in(list(fields.values()), owner)
        else:
            yield Read(fields.get("owner", owner), context_id)


def _fields(value: Any) -> Mapping[str, Any]:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(value)


def _is_header(value: object) -> bool:
    """A cancel's reason is content, and so is a title."""
    if isinstance(value, ContextHeader):
        return value.title is None
    if isinstance(value, TaskHeader | TaskRow):
        return not (value.reason if isinstance(value, TaskHeader) else value.why)
    return isinstance(value, Hold | TreeNode)
