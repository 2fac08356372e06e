"""Calls to the upstream agent, in whichever version and binding it speaks."""

import asyncio
import copy
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from time import monotonic

import httpx
from a2a.client import ClientCallContext, ClientConfig, ClientFactory
from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import A2AError, InternalError, InvalidAgentResponseError

from eventstore.a2a import remote_task
from eventstore.a2a.remote_task import TaskRequest
from eventstore.proxy.card import BINDINGS

Headers = Mapping[str, str]

SLOWEST_POLL = 1
_CALL_SECONDS = 10
_REFUSAL_SECONDS = 0.5
_ERROR_CHARACTERS = 2000
# Sent with a call, and no secret.
PASSED_HEADERS = ("A2A-Extensions", "traceparent", "tracestate")


class UpstreamError(Exception):
    """Its text says what the upstream did, and is fit for callers and for the record."""

    def __init__(self, error: BaseException, headers: Headers) -> None:
        self.answer: A2AError | None = None
        """The upstream's own error, if it sent one."""
        why = remote_task.describe(error)
        if isinstance(error, A2AError) and remote_task.is_protocol_error(error):
            said = _without_secrets(str(error), headers)[:_ERROR_CHARACTERS]
            self.answer, why = type(error)(said), f"{why}: {said}"
        super().__init__(f"The upstream agent {why.removesuffix('.')}.")
        self.is_silence = isinstance(error, TimeoutError)
        self.is_transient = remote_task.is_transient(error)
        self.status = remote_task.http_status(error)
        response = getattr(error.__cause__, "response", None)
        self.challenge = response.headers.get("www-authenticate") if response else None
        self.is_undelivered = remote_task.is_undelivered(error)

    @property
    def is_refusal(self) -> bool:
        """Whether the upstream has turned the request down, and not failed at it."""
        if self.answer is not None:
            return not isinstance(self.answer, InternalError | InvalidAgentResponseError)
        return 400 <= (self.status or 0) < 500

    @property
    def refuses_caller(self) -> bool:
        return self.status in (401, 403)


class Upstream:
    def __init__(self, http: httpx.AsyncClient, card: pb.AgentCard, timeout: float) -> None:
        """The card's addresses must have been pinned. `timeout` is the silence that it may keep."""
        self.card = card
        self.timeout = timeout
        self.streams: bool = card.capabilities.streaming
        config = ClientConfig(httpx_client=http, supported_protocol_bindings=list(BINDINGS))
        self._clients = ClientFactory(config)
        self._client = self._clients.create(card)

    async def send(
        self, request: pb.SendMessageRequest, headers: Headers
    ) -> AsyncGenerator[Event, None]:
        """Each frame of the answer. An agent that does not stream gives one."""
        message = request.message
        # A new task's id is needed at once, to cancel it. To a follow-up, an answer that came at
        # once could still have the question in it.
        request.configuration.return_immediately = not (self.streams or message.task_id)
        frames = self._client.send_message(request, context=_context(headers))
        async with aclosing(frames):  # type: ignore[type-var]
            if message.task_id and not self.streams:
                async with aclosing(self._while_blocked(frames, message.task_id, headers)) as seen:
                    async for snapshot in seen:
                        yield snapshot
            while (event := await self._next(frames, headers)) is not None:
                yield event

    async def _while_blocked(
        self, frames: AsyncIterator[pb.StreamResponse], task_id: str, headers: Headers
    ) -> AsyncGenerator[Event, None]:
        """A blocking call's answer, and before it what polling shows of the work."""
        reading = asyncio.ensure_future(anext(frames))
        waits, known, changed_at = remote_task.pauses(SLOWEST_POLL, first=0.1), None, monotonic()
        try:
            if not (await asyncio.wait([reading], timeout=_REFUSAL_SECONDS))[0]:
                working = pb.TaskStatus(state=pb.TASK_STATE_WORKING)
                yield pb.TaskStatusUpdateEvent(task_id=task_id, status=working)
            while not (await asyncio.wait([reading], timeout=next(waits)))[0]:
                with suppress(UpstreamError):
                    task = await self.get(pb.GetTaskRequest(id=task_id), headers)
                    # One that waits may still have the question that this message answers.
                    if task != known and task.status.state not in remote_task.AT_REST:
                        known, changed_at = copy.deepcopy(task), monotonic()
                        yield task
                if monotonic() - changed_at > self.timeout:
                    raise UpstreamError(TimeoutError(), headers)
            async with self._calling(headers):
                answer = _event(reading.result())
            yield answer
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)

    async def ask(self, request: TaskRequest, headers: Headers) -> pb.Task:
        """Its errors are the SDK's."""
        return await remote_task.ask(self._client, request, _context(headers))

    async def get(self, request: pb.GetTaskRequest, headers: Headers) -> pb.Task:
        async with self._calling(headers):
            return await self.ask(request, headers)

    async def lists_tasks(self, headers: Headers) -> bool:
        """Whether it shows this caller any task at all."""
        try:
            async with self._calling(headers):
                request = pb.ListTasksRequest(page_size=1, history_length=0)
                listed = await self._client.list_tasks(request, context=_context(headers))
        except UpstreamError:
            return False
        return bool(listed.tasks)

    async def extended_card(self, headers: Headers) -> pb.AgentCard:
        # A client goes by the last card that it got, so one caller's must not reach the shared one.
        client, request = self._clients.create(self.card), pb.GetExtendedAgentCardRequest()
        async with self._calling(headers):
            return await client.get_extended_agent_card(request, context=_context(headers))

    async def _next(
        self, frames: AsyncIterator[pb.StreamResponse], headers: Headers
    ) -> Event | None:
        async with self._calling(headers, self.timeout):
            frame = await anext(frames, None)
            return None if frame is None else _event(frame)

    @asynccontextmanager
    async def _calling(self, headers: Headers, seconds: float | None = None) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds or min(_CALL_SECONDS, self.timeout)):
                yield
        # Whatever the SDK's client makes of an answer that is not A2A is the upstream's doing.
        except Exception as error:
            raise UpstreamError(error, headers) from None


def _event(frame: pb.StreamResponse) -> Event:
    event: Event = getattr(frame, frame.WhichOneof("payload") or "")
    return event


def _context(headers: Headers) -> ClientCallContext:
    return ClientCallContext(service_parameters=dict(headers))


def _without_secrets(text: str, headers: Headers) -> str:
    for name, value in headers.items():
        if name not in PASSED_HEADERS:
            # Also a token without its scheme, and a cookie's value without its name.
            pieces = value.replace(";", " ").split()
            pieces += [piece.partition("=")[2] for piece in pieces]
            for secret in [value, *(piece for piece in pieces if len(piece) > 6)]:
                text = text.replace(secret, "[credential]")
    return text
