"""The pages of one thing: a context, a task, an event, or two tasks compared.

A page in the past passes its moment on in every link. `at` is a sequence number of the context,
and `time` is an instant, which means the same in every context.

A live page that is fetched again names in `pin` what its reader is using, which then stays on it.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query, Request, Response

from eventstore.access.serving import ServerReads
from eventstore.capacity.offload import in_thread
from eventstore.errors import NotFoundError
from eventstore.model.changed_words import ChangedWords
from eventstore.model.document import to_text
from eventstore.model.formatting import event_summary
from eventstore.types import Branch

from ..dependencies import CurrentService, Owner, Time
from . import graph
from .authorization import console_router
from .branch_selection import page_of_messages, select
from .event_rows import rows_of
from .filters import IdParameter
from .rendering import link, long_page

router = console_router()
Number = Annotated[int | None, Query(ge=1, lt=2**62)]

_ROWS = 100
_DRAWN_DELEGATES = 24
_PRINTED_DELEGATES = 500


@router.get("/context")
async def context(
    request: Request,
    context_id: IdParameter,
    service: CurrentService,
    owner: Owner,
    at: Number = None,
    time: Time | None = None,
    start: Number = None,
    task: str | None = None,
    message: Number = None,
    report: bool = False,
    pin: str = "",
) -> Response:
    store, lookups = service.audits, service.lookups
    # Read first, so that whatever comes while the page is made counts as news.
    state = await lookups.context_state(owner, context_id=context_id)
    if time:
        then = await lookups.context_at(context_id, owner, time)
    else:
        then = await store.time_travel(
            context_id=context_id, sequence=at, owner=owner, keep_events=True
        )
    moment = time or (None if then.event is then.events[-1] else then.event.recorded_at)
    selection = select(then, start, task, set() if moment else _numbers(pin), whole=report)
    whole_tree = (
        (await store.delegation_tree(context_id=context_id, owner=owner)).nodes
        if moment
        else then.context.delegations
    )
    most = _PRINTED_DELEGATES if report else _DRAWN_DELEGATES
    return await long_page(
        request,
        "context",
        then=then,
        moment=moment,
        position={"time": time} if time else {"at": at if moment else None},
        owner=owner,
        context_id=context_id,
        selection=selection,
        message_page=page_of_messages(then.context, message, whole=report),
        numbers={b.task_id: selection.numbers[b.task_id] for b in then.context.branches},
        known=await _known_tasks(lookups, owner, selection.shown, moment),
        report=report,
        is_editable=not (moment or report),
        news=None if report else link("news", context=context_id, owner=owner, after=state),
        graph=await in_thread(
            service.work, lambda: graph.draw(then, [*selection.places], whole_tree, moment, most)
        ),
        can_sign=service.settings.key_file is not None,
        now=datetime.now(UTC),
    )


@router.get("/task")
async def task(
    request: Request,
    task_id: IdParameter,
    service: CurrentService,
    owner: Owner,
    time: Time | None = None,
    kind: Annotated[str, Query(alias="type")] = "",
    q: str = "",
    first: Number = None,
    last: Number = None,
    start: Number = None,
    pin: str = "",
) -> Response:
    """`first` and `last` unfold the events between two sequence numbers."""
    lookups = service.lookups
    state = await lookups.context_state(owner, task_id=task_id)
    then = await lookups.task_at(task_id, owner, time)
    so_far = [event for event in then.events if event.sequence <= then.event.sequence]
    events = (
        event
        for event in so_far
        if kind in ("", event.type)
        and (first or 0) <= event.sequence <= (last or event.sequence)
        and (not q or q.casefold() in f"{event_summary(event)} {to_text(event.payload)}".casefold())
    )
    rows = await in_thread(
        service.work, lambda: list(rows_of(events, _numbers(pin), folded=not (first or q)))
    )
    skipped = min((start or 1) - 1, max(len(rows) - 1, 0))
    return await long_page(
        request,
        "task",
        branch=then.context.branches[0],
        delegations=then.context.delegations,
        context_id=then.context.context_id,
        owner=owner,
        moment=time,
        numbers={},
        known=await _known_tasks(lookups, owner, then.context.branches, time),
        is_editable=not time,
        lost_replica=None if time else await lookups.lost_replica(task_id, owner),
        webhooks=[]
        if time
        else await service.audits.failing_webhooks(task_id=task_id, owner=owner),
        now_link=await _now_link(
            lookups,
            owner,
            then.context.context_id,
            [task_id],
            link("task", id=task_id, owner=owner),
        )
        if time
        else None,
        news=None if time else link("news", id=task_id, owner=owner, after=state),
        total=len(so_far),
        first_sequence=so_far[0].sequence,
        kinds=sorted({event.type for event in so_far}),
        rows=rows[skipped : skipped + _ROWS],
        row_count=len(rows),
        first=skipped,
        size=_ROWS,
    )


@router.get("/event")
async def event(
    request: Request,
    context: str,
    sequence: Annotated[int, Query(ge=1, lt=2**62)],
    service: CurrentService,
    owner: Owner,
    time: Time | None = None,
) -> Response:
    store, lookups = service.audits, service.lookups
    found = await store.event_page(
        context_id=context, owner=owner, limit=1, cursor=str(sequence - 1), with_files=False
    )
    if not found.items:
        raise NotFoundError(f"Context {context!r} has no event {sequence} for owner {owner!r}.")
    [event], notes = found.items, await lookups.notes_around(context, owner, sequence)
    return await long_page(
        request,
        "event",
        event=event,
        owner=owner,
        context_id=context,
        known=await lookups.begun_tasks([event.task_id or ""], owner),
        notes=[note for note in notes if time is None or note.at <= time],
        moment=time,
        is_editable=not time,
    )


@router.get("/compare")
async def compare(
    request: Request,
    left: str,
    right: str,
    service: CurrentService,
    owner: Owner,
    time: Time | None = None,
) -> Response:
    found = await service.audits.compare(left, right, owner=owner, at=time)
    now = link("compare", left=left, right=right, owner=owner)
    now = await _now_link(service.lookups, owner, found.left.context_id, [left, right], now)
    return await long_page(
        request,
        "compare",
        found=found,
        words=ChangedWords(),
        owner=owner,
        moment=time,
        now_link=now,
    )


def _numbers(listed: str) -> set[int]:
    return {int(number) for number in re.findall("[0-9]{1,18}", listed)}


async def _now_link(
    lookups: ServerReads, owner: str, context_id: str, task_ids: list[str], same_page: str
) -> str:
    """A request that was answered without a task has a page only in the past."""
    begun = await lookups.begun_tasks(task_ids, owner)
    return same_page if begun.keys() >= {*task_ids} else link("context", id=context_id, owner=owner)


async def _known_tasks(
    lookups: ServerReads, owner: str, branches: list[Branch], moment: datetime | None
) -> set[str]:
    """Those that the branches name, and that had a page to link to by then."""
    named = {task_id for branch in branches for task_id in _named_by(branch) if task_id}
    begun = await lookups.begun_tasks(named, owner) if named else {}
    return {task_id for task_id, began in begun.items() if moment is None or began <= moment}


def _named_by(branch: Branch) -> Iterator[str | None]:
    yield from branch.references
    others = branch.superseded_by, branch.continued_by, branch.delegated_from, branch.rerun_of
    yield from (other.task_id for other in (*others, *branch.forks) if other)
    yield branch.cancellation.caused_by if branch.cancellation else None
