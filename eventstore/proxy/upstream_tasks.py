"""The upstream's tasks: their ids, read from the record, and the proxy's own calls about them."""

import asyncio
import hmac
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, TypeVar

from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotFoundError
from cachetools import TLRUCache

from eventstore.a2a.handler import through_outages
from eventstore.a2a.payloads import cancel_metadata
from eventstore.a2a.remote_task import Ask, CancelPostponedError, TaskRequest
from eventstore.a2a.sealing import Sealing
from eventstore.a2a.to_json import struct_json
from eventstore.a2a.versions import Dialect
from eventstore.errors import DatabaseError
from eventstore.importing.shapes import fields
from eventstore.log.read_events import read_latest_event
from eventstore.model.append_request import TaskKey
from eventstore.model.document import Document, from_text
from eventstore.model.fold import state_of
from eventstore.model.limits import check_id, is_uuid
from eventstore.model.protocol import Role
from eventstore.postgres.pool import Priority
from eventstore.postgres.queries import load_queries
from eventstore.proxy.credentials import MOST_CALLERS, Credentials
from eventstore.proxy.dialects import CANCEL, GET, LIST, Method, task_of
from eventstore.proxy.headers import Affinity
from eventstore.proxy.identities import Caller
from eventstore.proxy.upstream import Reader, Upstream
from eventstore.proxy.upstream_errors import (
    AnsweredError,
    NoCredentialsError,
    SilenceError,
    UpstreamError,
)
from eventstore.store import EventStore, log_of, open_log

SQL = load_queries(__package__)
T = TypeVar("T")

_SEARCHED_TASKS = 100


@dataclass(slots=True)
class UpstreamTask:
    """The way to the agent's task that one of the proxy's stands for."""

    owner: str
    task_id: str
    context_id: str
    subject: str
    link: Document | None = None
    affinity: Affinity = field(default_factory=Affinity)
    caller: Caller | None = None
    """Who last called about it here."""

    @property
    def key(self) -> TaskKey:
        return self.owner, self.task_id


class Recorded(NamedTuple):
    task: UpstreamTask
    version: int
    state: str | None
    is_withdrawn: bool
    """Hidden or redacted."""
    is_leased: bool
    idle: float
    """Seconds since its last change."""


class _Wait(NamedTuple):
    seconds: float
    what: str


class UpstreamTasks:
    def __init__(self, store: EventStore, upstream: Upstream, credentials: Credentials) -> None:
        self._store = store
        self._upstream = upstream
        self._credentials = credentials
        self._sealing = Sealing()
        self._told_to_wait: TLRUCache[tuple[str, str], _Wait] = TLRUCache(
            MOST_CALLERS, lambda _, wait, now: now + wait.seconds
        )

    async def read(
        self, key: TaskKey, caller: Caller | None, priority: Priority = Priority.WRITE
    ) -> Recorded | None:
        rows = await self._rows("task", key[0], priority, task_id=key[1])
        for context_id, subject, link, sealed, *rest in rows:
            link, affinity = link and from_text(link), self._affinity(sealed)
            task = UpstreamTask(*key, context_id, subject or "", link, affinity, caller)
            return Recorded(task, *rest)
        return None

    async def upstream_ids(self, owner: str, task_ids: Sequence[str]) -> dict[str, str]:
        rows = await self._rows("task_links", owner, task_ids=list(task_ids)) if task_ids else []
        return {task_id: from_text(link)["taskId"] for task_id, link in rows if link}

    async def context(self, owner: str, context_id: str) -> tuple[str, Affinity]:
        """The upstream's id for a context that a caller has named, and the way to its replica."""
        [(known, sealed)] = await self._rows("context", owner, context_id=context_id)
        is_guessable = not is_uuid(context_id)
        if not owner:
            # These callers are strangers to each other, and a cookie may open a session.
            return known or context_id, self._affinity(None if is_guessable else sealed)
        if known is None or (known == context_id and is_guessable):
            # Two owners may choose one id, and the agent may take that for one conversation.
            secret = (await open_log(self._store)).secret
            digest = hmac.digest(secret, f"context\0{owner}\0{context_id}".encode(), "sha256")
            known = str(uuid.UUID(bytes=digest[:16], version=4))
        return known, self._affinity(sealed)

    async def keep_affinity(self, task: UpstreamTask) -> None:
        row = [*task.key, self._sealing.seal(bytes(task.affinity))]
        await through_outages(
            log_of(self._store), lambda log: log.untimed.db.write(SQL["set_affinity"], row)
        )

    async def snapshot(self, task: UpstreamTask, seconds: float) -> Document:
        """With the upstream's ids."""
        caller = task.owner, task.subject
        if wait := self._told_to_wait.get(caller):
            raise UpstreamError(wait.what, status=429)
        try:
            async with asyncio.timeout(seconds):
                return await self._ask(task, GET, {"id": (task.link or {})["taskId"]}, task_of)
        except TimeoutError:
            raise SilenceError(seconds) from None
        except AnsweredError as error:
            # These calls spend the caller's own rate limit.
            if error.retry_after:
                wait = _Wait(min(error.retry_after, self._upstream.timeout / 3), error.what)
                self._told_to_wait[caller] = wait
            raise

    async def begun_by(self, task: UpstreamTask, message: Document) -> Document | None:
        """The task of a message whose answer was lost, if the agent's list shows which it is.

        That list may have anyone's tasks, and two callers may send one id.
        """
        if not (self._upstream.lists and is_uuid(message["messageId"])):
            return None

        def having_it(page: Any, dialect: Dialect) -> list[Document]:
            listed = fields(page).get("tasks")
            tasks = [task_of(one, dialect) for one in listed] if isinstance(listed, list) else []
            return [one for one in tasks if _answers_only(one, message)]

        with suppress(UpstreamError, DatabaseError):
            found = await self._ask(task, LIST, {"pageSize": _SEARCHED_TASKS}, having_it)
            if len(found) == 1:
                ids = {"upstream_id": check_id("task id", found[0]["id"]), "task_id": task.task_id}
                ids["message_id"] = message["messageId"]
                [(has_rival,)] = await self._rows("has_rival", task.owner, Priority.WRITE, **ids)
                return None if has_rival else found[0]
        return None

    def asking(self, key: TaskKey, known: UpstreamTask | None = None) -> Ask:
        """For the handler, which sends the CancelTask."""

        async def ask(request: TaskRequest) -> pb.Task:
            task, params, is_recent = known, Document(id=request.id), True
            is_cancel = isinstance(request, pb.CancelTaskRequest)
            if isinstance(request, pb.CancelTaskRequest):
                params["metadata"] = struct_json(request.metadata)
            with suppress(DatabaseError):
                recorded = await self.read(key, known.caller if known else None)
                task = recorded.task if recorded else task
                is_recent = not is_cancel or await self._pass_on_reason(key, params["metadata"])
            if task is None:
                raise CancelPostponedError
            try:
                answer = await self._ask(task, CANCEL if is_cancel else GET, params, task_of)
            except UpstreamError as error:
                if is_cancel and is_recent and isinstance(error, NoCredentialsError):
                    raise CancelPostponedError from None
                raise error.kind() if error.kind else error from None
            return pb.Task(status=pb.TaskStatus(state=state_of(answer)))

        return ask

    async def _ask(
        self, task: UpstreamTask, method: Method, params: Document, reader: Reader[T]
    ) -> T:
        problem: UpstreamError = NoCredentialsError()
        for one in self._credentials.for_task(task.owner, task.subject, task.caller):
            headers = task.affinity.beside(one.headers)
            try:
                return await self._upstream.ask(method, params, headers, reader, task.owner)
            except UpstreamError as error:
                is_denial = error.kind is TaskNotFoundError and not one.is_subjects
                if not (error.refuses_caller or is_denial):
                    raise
                if error.status == 403 and one.is_subjects:
                    problem = error
        raise problem

    async def _pass_on_reason(self, key: TaskKey, metadata: Document) -> bool:
        """Gives whether the task has ended so lately that a credential may still come for it."""
        ending = await read_latest_event((await open_log(self._store)).untimed, *key)
        if ending is None:
            return False
        metadata |= cancel_metadata(ending.payload or {})
        successors = [ending.links["supersededBy"]] if "supersededBy" in ending.links else []
        for theirs in (await self.upstream_ids(key[0], successors)).values():
            metadata["supersededBy"] = theirs
        return ending.recorded_at > datetime.now(UTC) - timedelta(seconds=self._upstream.timeout)

    def _affinity(self, sealed: str | None) -> Affinity:
        return Affinity.loaded(self._sealing.unseal(sealed) if sealed else None)

    async def _rows(
        self, query: str, owner: str, priority: Priority = Priority.WRITE, **wanted: object
    ) -> list[Any]:
        wanted |= {"owner": owner, "agent": self._store.agent}
        with (await open_log(self._store)).reader_for(priority).step(owner) as reader:
            return await reader.db.rows(SQL[query], wanted, prepare=True)


def _answers_only(task: Document, message: Document) -> bool:
    """Nobody has the id of a task whose answer was lost, so it cannot have had a follow-up."""
    asked = [one for one in task.get("history", ()) if one.get("role") != Role.AGENT]
    return (
        {one.get("messageId") for one in asked} == {message["messageId"]}
        and message.get("contextId") in (None, task.get("contextId"))
        # As numbers compare, since the agent may have made doubles of them.
        and _contents(asked[0]) == _contents(message)
    )


def _contents(message: Document) -> list[list[object]]:
    parts = message.get("parts", ())
    return [[part.get(key) for key in ("text", "data", "url", "raw")] for part in parts]
