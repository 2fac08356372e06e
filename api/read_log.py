"""Logging who reads which context. It is off by default, since ids and owners' names are in it."""

import logging
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from contextvars import ContextVar
from typing import Any

from cachetools import LRUCache
from starlette.types import Scope

from eventstore import types
from eventstore.access.console_store import ConsoleStore, OwnedNote

logger = logging.getLogger("eventstore.reads")

Context = tuple[str, str | None]

# A stream of the feed may pass any number of contexts.
_REMEMBERED = 1000
_request: ContextVar[tuple[Scope, LRUCache[Context, bool]]] = ContextVar("request")


def begin_request(scope: Scope) -> None:
    _request.set((scope, LRUCache(_REMEMBERED)))


def _note(contexts: Iterable[Context], **more: str | None) -> None:
    """Once for each request."""
    scope, noted = _request.get()
    for owner, context_id in contexts:
        if (owner, context_id) not in noted:
            noted[owner, context_id] = True
            fields = {"tokenName": scope["state"]["token"].name, "route": scope["route"].path}
            fields |= {"owner": owner, "contextId": context_id, **more}
            logger.info("read", extra={"fields": fields})


def _of(items: Iterable[types.Event | types.Hit | types.TaskHeader | OwnedNote]) -> list[Context]:
    return [(item.owner, item.context_id) for item in items]


class ReadLoggingStore(ConsoleStore):
    """Every method through which a request can get content, before that is sent."""

    async def task(self, *given: Any, **options: Any) -> types.VersionedTask:
        found = await super().task(*given, **options)
        _note([(options["owner"], found.task.context_id)])
        return found

    async def event_page(self, **options: Any) -> types.Page[types.Event]:
        _note(_of((page := await super().event_page(**options)).items))
        return page

    async def first_events(self, *given: Any, **options: Any) -> list[types.Event]:
        _note(_of(events := await super().first_events(*given, **options)))
        return events

    async def time_travel(self, **options: Any) -> types.TimeTravel:
        _note(_of([(found := await super().time_travel(**options)).event]))
        return found

    async def task_at(self, *given: Any, **options: Any) -> types.TimeTravel:
        _note(_of([(found := await super().task_at(*given, **options)).event]))
        return found

    async def context_at(self, *given: Any, **options: Any) -> types.TimeTravel:
        _note(_of([(found := await super().context_at(*given, **options)).event]))
        return found

    async def tasks(self, **options: Any) -> types.TaskPage:
        page = await super().tasks(**options)
        _note(_of(header for header in page.items if header.reason))
        return page

    async def latest_notes(self, *given: Any, **options: Any) -> types.Page[OwnedNote]:
        _note(_of((page := await super().latest_notes(*given, **options)).items))
        return page

    async def branches(self, *given: Any, **options: Any) -> types.ContextBranches:
        found = await super().branches(*given, **options)
        _note([(found.owner, found.context_id)])
        return found

    async def compare(self, *given: Any, **options: Any) -> types.Comparison:
        found = await super().compare(*given, **options)
        _note((options["owner"], side.context_id) for side in (found.left, found.right))
        return found

    async def search(self, *given: Any, **options: Any) -> types.SearchPage:
        _note(_of((page := await super().search(*given, **options)).items))
        return page

    async def files(self, context_id: str, *, owner: str = "") -> types.Files:
        found = await super().files(context_id, owner=owner)
        _note([(owner, context_id)])
        return found

    async def open_file(
        self, context_id: str, sha256: str, owner: str
    ) -> tuple[types.FilePart, AsyncGenerator[bytes, None]]:
        found = await super().open_file(context_id, sha256, owner)
        _note([(owner, context_id)])
        return found

    async def export(self, context_id: str, **options: Any) -> types.Verification:
        found = await super().export(context_id, **options)
        _note([(options["owner"], context_id)])
        return found

    async def export_history(self, **options: Any) -> types.HistoryVerification:
        found = await super().export_history(**options)
        _note([(options["owner"], None)], subject=found.subject)
        return found

    async def feed_page(self, *given: Any, **options: Any) -> types.FeedPage:
        page = await super().feed_page(*given, **options)
        _note(_of(item.event for item in page.items))
        return page

    async def feed(self, *given: Any, **options: Any) -> AsyncGenerator[types.FeedItem, None]:
        async with aclosing(super().feed(*given, **options)) as items:
            async for item in items:
                _note(_of([item.event]))
                yield item

    async def follow_task(self, *given: Any, **options: Any) -> types.TaskSubscription:
        found = await super().follow_task(*given, **options)

        async def noting() -> AsyncGenerator[types.Event, None]:
            async with aclosing(found):
                async for event in found:
                    _note(_of([event]))
                    yield event

        return found if found.has_ended else types.TaskSubscription(noting())
