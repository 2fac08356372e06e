"""One request's way to the upstream, and following the task there until it ends or waits."""

import asyncio
import copy
import time
from contextlib import aclosing, suppress
from datetime import timedelta

from a2a.server.agent_execution import RequestContext
from a2a.server.events import EventQueue
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, InvalidAgentResponseError, TaskNotFoundError

from eventstore.a2a.handler import Parent, RequestRefusedError
from eventstore.a2a.remote_task import AT_REST, pauses
from eventstore.a2a.to_json import status_json
from eventstore.a2a.to_proto import fill_struct
from eventstore.errors import InvalidInputError
from eventstore.model.times import format_duration
from eventstore.proxy.callers import Callers, passed_headers
from eventstore.proxy.mirror import Mirror
from eventstore.proxy.translation import Renaming, is_same_status
from eventstore.proxy.upstream import SLOWEST_POLL, Headers, Upstream, UpstreamError
from eventstore.proxy.upstream_tasks import asking, task_links, upstream_context
from eventstore.store import EventStore

NEW_CONTEXT = "eventstore.new_context"
"""In a call's state: whether the caller named no context, so that the upstream is to choose one."""

_UNREACHABLE_SECONDS = 30
# A stream that is read to its end leaves its connection fit for the next request.
_CLOSING_SECONDS = 0.05


class _EndedError(Exception):
    """The task is to fail, with this text."""


class RelayedTurn:
    def __init__(
        self,
        store: EventStore,
        upstream: Upstream,
        callers: Callers,
        parent: Parent,
        request: RequestContext,
        queue: EventQueue,
    ) -> None:
        self._store = store
        self._upstream = upstream
        self._callers = callers
        self.parent = parent
        self._request = request
        self._asked = request.message or pb.Message()
        self._credentials: Headers | None = request.call_context.state.get("credentials")
        self._renaming = Renaming(parent.task_id, parent.context_id, self._asked, {})
        ask = asking(store, upstream, callers, parent.key, self._credentials)
        self.mirror = Mirror(parent, request, queue, self._renaming, upstream.card, ask)
        self.is_canceled = False
        self.may_have_begun = False
        """Whether the upstream may have a task for this request, even if it has not named one."""

    async def run(self) -> None:
        try:
            await self._relay()
        except UpstreamError as error:
            await self._fail(self._silence() if error.is_silence else str(error))
        except _EndedError as error:
            await self._fail(str(error))
        except (InvalidInputError, InvalidAgentResponseError) as error:
            await self._fail(f"The upstream agent sent a frame that is not valid. {error}")

    async def _fail(self, why: str) -> None:
        if not self.is_canceled:
            await self.mirror.fail(why)

    def _silence(self) -> str:
        silence = format_duration(timedelta(seconds=self._upstream.timeout))
        return f"The upstream agent made no progress for {silence}."

    async def _relay(self) -> None:
        store, (owner, task_id) = self._store, self.parent.key
        stored, is_resumed = self._request.current_task, self._credentials is None
        named = [*self._asked.reference_task_ids, *[task_id] * bool(stored or is_resumed)]
        links = await task_links(store, owner, named)
        self._renaming.references.update({link["taskId"]: ours for ours, link in links.items()})
        if link := links.get(task_id):
            await self.mirror.follow(link)
        elif is_resumed:
            self.may_have_begun = True
            raise _EndedError(
                "The proxy stopped before the upstream agent had answered. The message was not "
                "sent again, since the agent may have acted on it."
            )
        if is_resumed:
            snapshot = await self._snapshot()
            has_message = any(m.message_id == self._asked.message_id for m in snapshot.history)
            if has_message or not self._still_waits(snapshot):
                await self._poll(snapshot)
                return
        message = copy.deepcopy(self._asked)
        references = message.reference_task_ids
        references[:] = [links.get(ours, {}).get("taskId", ours) for ours in references]
        message.task_id = link["taskId"] if link else ""
        if link:
            message.context_id = link.get("contextId", "")
        elif self._request.call_context.state.get(NEW_CONTEXT):
            message.context_id = ""
        elif known := await upstream_context(store, owner, message.context_id):
            message.context_id = known
        await self._send(message)

    async def _send(self, message: pb.Message) -> None:
        request, mirror = pb.SendMessageRequest(message=message), self.mirror
        if metadata := self._request.metadata:
            fill_struct(request.metadata, metadata)
        if asked := self._request.configuration:
            request.configuration.accepted_output_modes.extend(asked.accepted_output_modes)
        try:
            await self._stream(request)
        except UpstreamError as error:
            if mirror.is_at_rest:
                return
            if mirror.link is None:
                self.may_have_begun = not error.is_undelivered
                if error.is_refusal:
                    self.may_have_begun = False
                    raise self._refusal(error) from None
                raise
            if error.is_silence or not (error.is_transient or error.answer or error.status):
                raise
            await self._recover(error)
        if mirror.link is None and not mirror.has_replied:
            raise _EndedError("The upstream agent closed its stream without an answer.")
        if not mirror.is_at_rest:
            await self._poll(None)

    async def _stream(self, request: pb.SendMessageRequest) -> None:
        mirror, is_first, self.may_have_begun = self.mirror, True, True
        headers = {**passed_headers(self._request.call_context), **self._own_credentials()}
        async with aclosing(self._upstream.send(request, headers)) as frames:
            async for event in frames:
                may_be_stale = is_first and self._upstream.streams and bool(mirror.link)
                await mirror.take(event, may_be_stale=may_be_stale)
                is_first = False
                # Credentials may reach the upstream by another way, and then its stream goes on.
                if mirror.is_at_rest and mirror.state != pb.TASK_STATE_AUTH_REQUIRED:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_CLOSING_SECONDS):
                            await anext(frames, None)
                    return

    async def _recover(self, error: UpstreamError) -> None:
        """The call has broken off. The upstream's task says what became of the message."""
        is_untouched = self._request.current_task is not None and not self.mirror.changes
        if is_untouched and (error.is_undelivered or error.refuses_caller):
            raise self._refusal(error) from None
        snapshot = await self._snapshot()
        # That it has taken the message is no answer: an executor of a2a-sdk 0.3 raises after that.
        if is_untouched and self._still_waits(snapshot):
            raise self._refusal(error) from None
        if error.answer and snapshot.status.state not in AT_REST:
            await self.mirror.take(snapshot)
            raise error
        await self._poll(snapshot, after_break=True)

    async def _poll(self, snapshot: pb.Task | None, *, after_break: bool = False) -> None:
        """A subscription could repeat or skip a chunk, and in 0.3 does not say what came before."""
        mirror, waits = self.mirror, pauses(SLOWEST_POLL)
        changed_at = time.monotonic()
        while True:
            changes = mirror.changes
            await mirror.take(snapshot or await self._snapshot())
            if mirror.is_at_rest:
                return
            if mirror.changes > changes:
                changed_at, waits = time.monotonic(), pauses(SLOWEST_POLL, first=0.1)
            elif time.monotonic() - changed_at > self._upstream.timeout:
                # That is all there is to see when an executor of a2a-sdk 0.3 raises.
                raise _EndedError(self._silence() + " Its stream had broken off." * after_break)
            snapshot = None
            await asyncio.sleep(next(waits))

    async def _snapshot(self) -> pb.Task:
        link, timeout = self.mirror.link or {}, self._upstream.timeout
        request = pb.GetTaskRequest(id=link["taskId"])
        owner, began, waits = self.parent.owner, time.monotonic(), pauses(SLOWEST_POLL)
        while True:
            credentials = self._callers.credentials_of(owner) or self._own_credentials()
            try:
                return await self._upstream.get(request, credentials)
            except UpstreamError as error:
                awaits_owner = self._callers.may_bring_better(owner, credentials, error)
                if isinstance(error.answer, TaskNotFoundError) and not awaits_owner:
                    raise _EndedError("The upstream agent no longer knows this task.") from None
                patience = timeout if awaits_owner else min(timeout, _UNREACHABLE_SECONDS)
                if not (error.is_transient or awaits_owner):
                    raise
                if time.monotonic() - began > patience:
                    why = (
                        "The proxy had no valid credentials for this task, and its owner sent none."
                    )
                    raise _EndedError(why if awaits_owner else str(error)) from None
            await asyncio.sleep(next(waits))

    def _own_credentials(self) -> Headers:
        if self._credentials is not None:
            return self._credentials
        return self._callers.credentials_of(self.parent.owner) or {}

    def _still_waits(self, snapshot: pb.Task) -> bool:
        """Whether the upstream's task still has the status that this follow-up answers."""
        stored = self._request.current_task
        if stored is None or stored.status.state not in AT_REST:
            return False
        status = copy.deepcopy(snapshot)
        self._renaming.apply(status)
        return is_same_status(status_json(stored.status), status_json(status.status))

    def _refusal(self, error: UpstreamError) -> RequestRefusedError:
        return RequestRefusedError(error.answer or InternalError(str(error)))
