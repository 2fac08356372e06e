"""The upstream's tasks: their ids, read from the record, and reaching one to cancel it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import A2AError

from eventstore.a2a.payloads import cancel_metadata
from eventstore.a2a.remote_task import Ask, CancelPostponedError, TaskRequest
from eventstore.a2a.to_proto import fill_struct
from eventstore.errors import DatabaseError
from eventstore.log.read import read_latest_event
from eventstore.model.append_request import TaskKey
from eventstore.model.document import Document, from_text
from eventstore.model.events import Event
from eventstore.postgres.queries import load_queries
from eventstore.proxy.callers import Callers
from eventstore.proxy.upstream import Headers, Upstream, UpstreamError
from eventstore.store import EventStore, open_log

SQL = load_queries(__package__)


async def task_links(store: EventStore, owner: str, task_ids: Sequence[str]) -> dict[str, Document]:
    if not task_ids:
        return {}
    wanted = {"owner": owner, "agent": store.agent, "task_ids": list(task_ids)}
    rows = await (await open_log(store)).untimed.db.rows(SQL["task_links"], wanted)
    return {task_id: from_text(link) for task_id, link in rows}


async def upstream_context(store: EventStore, owner: str, context_id: str) -> str | None:
    wanted = {"owner": owner, "agent": store.agent, "context_id": context_id}
    rows = await (await open_log(store)).untimed.db.rows(SQL["context_link"], wanted)
    return rows[0][0] if rows else None


def asking(
    store: EventStore, upstream: Upstream, callers: Callers, key: TaskKey, sent_with: Headers | None
) -> Ask:
    """With the owner's latest credentials, or else those of the message."""

    async def ask(request: TaskRequest) -> pb.Task:
        ending, owner = None, key[0]
        if isinstance(request, pb.CancelTaskRequest):
            with suppress(DatabaseError):
                ending = await _pass_on_reason(store, key, request)
        credentials = callers.credentials_of(owner) or sent_with or {}
        try:
            return await upstream.ask(request, credentials)
        except A2AError as error:
            since = datetime.now(UTC) - timedelta(seconds=upstream.timeout)
            is_recent = ending is not None and ending.recorded_at > since
            if is_recent and callers.may_bring_better(
                owner, credentials, UpstreamError(error, credentials)
            ):
                raise CancelPostponedError from None
            raise

    return ask


async def _pass_on_reason(
    store: EventStore, key: TaskKey, request: pb.CancelTaskRequest
) -> Event | None:
    """Gives the event that ended the task."""
    ending = await read_latest_event((await open_log(store)).untimed, *key)
    if ending is None:
        return None
    metadata = cancel_metadata(ending.payload or {})
    successors = [ending.links["supersededBy"]] if "supersededBy" in ending.links else []
    for link in (await task_links(store, key[0], successors)).values():
        metadata["supersededBy"] = link["taskId"]
    fill_struct(request.metadata, metadata)
    return ending
