"""The feed, and streams."""

from typing import Annotated, Any

from fastapi import Header, Query, Request, Response

from eventstore.access.rules import Action
from eventstore.model.events import EventType
from eventstore.types import Activity, FeedPage

from ..dependencies import CurrentService, Id, Limit, Owner, Owners
from ..event_stream import EventStream
from ..responses import as_json
from .authorization import authorized_router, needs

router = authorized_router("Live")
_AUDIT = needs(Action.AUDIT)
_STREAM: dict[str, Any] = {"response_class": Response}
_EVENTS: dict[str, Any] = {"content": {"text/event-stream": {}}}

LastEventId = Annotated[str | None, Header(description="It takes the place of `cursor`.")]
After = Annotated[str | None, Query(description="Go on after the event that had this id.")]
Types = Annotated[list[EventType] | None, Query(alias="type", description="It can be repeated.")]


@router.get(
    "/tasks/{task_id}/stream",
    **_STREAM,
    responses={200: _EVENTS, 204: {"description": "The client has had the task's ending"}},
    openapi_extra=needs(Action.READ, for_subjects=True),
)
async def stream_task(
    task_id: Id,
    service: CurrentService,
    request: Request,
    owner: Owner,
    cursor: After = None,
    last_event_id: LastEventId = None,
) -> Response:
    """A task's events from its first, as they come. It closes after the terminal one."""
    events = await service.live.follow_task(task_id, owner=owner, cursor=last_event_id or cursor)
    if events.has_ended:
        return Response(status_code=204)
    return EventStream(service, request, aiter(events), lambda event: event.sequence)


@router.get("/feed", response_model=FeedPage, openapi_extra=_AUDIT)
async def read_feed(
    service: CurrentService,
    owner: Owners,
    types: Types = None,
    limit: Limit = 200,
    cursor: After = None,
) -> Response:
    """A page of all events, in their one global order."""
    return await as_json(
        service, await service.live.feed_page(cursor, owner=owner, types=types, limit=limit)
    )


@router.get("/feed/stream", **_STREAM, responses={200: _EVENTS}, openapi_extra=_AUDIT)
async def stream_feed(
    service: CurrentService,
    request: Request,
    owner: Owners,
    types: Types = None,
    cursor: After = None,
    last_event_id: LastEventId = None,
) -> Response:
    """The same, catching up and then following."""
    if cursor := last_event_id or cursor:
        await service.live.check_cursor(cursor)
    items = service.live.feed(cursor, owner=owner, types=types)
    return EventStream(service, request, items, lambda item: item.cursor)


@router.get("/activity", response_model=Activity, openapi_extra=_AUDIT)
async def get_activity(service: CurrentService, owner: Owners) -> Response:
    """The open tasks, and the cursor from which the feed tells what happens to them next."""
    return await as_json(service, await service.live.activity(owner=owner))
