"""Calls to the upstream agent, in whichever version and binding it speaks."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, TypeVar

from eventstore.a2a.versions import Dialect
from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import in_thread, offload, size_of
from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, to_bytes, to_text
from eventstore.proxy.card import Interface, UpstreamCard
from eventstore.proxy.dialects import STREAM, Method, call_of, frame_of
from eventstore.proxy.headers import EXTENSIONS, Headers, naming_extensions
from eventstore.proxy.transport import Exchange, Transport, parsed
from eventstore.proxy.upstream_errors import InvalidAnswerError

T = TypeVar("T")
Reader = Callable[[Any, Dialect], T]


class Heard(NamedTuple):
    frame: Document
    size: int


class Answer:
    """To one call."""

    def __init__(self, exchange: Exchange, dialect: Dialect, work: Work) -> None:
        self.exchange = exchange
        self._dialect = dialect
        self._work = work
        self._is_read = False

    async def result(self, reader: Reader[T]) -> T:
        body = await self.exchange.read()
        self.exchange.check(body, is_rpc=self._dialect.is_rpc)
        return await self._read(body, reader)

    async def next_frame(self, seconds: float | None) -> Heard | InvalidAnswerError | None:
        """None after the last. One frame of a stream may be invalid, and the next one sound."""
        if not self.exchange.is_stream:
            if self._is_read:
                return None
            self._is_read = True
            return Heard(await self.result(frame_of), len(self.exchange.body))
        if (data := await self.exchange.next_event(seconds)) is None:
            return None
        try:
            return Heard(await self._read(data, frame_of), len(data))
        except InvalidAnswerError as error:
            return error

    async def ends_within(self, seconds: float) -> bool:
        return not self.exchange.is_stream or await self.exchange.ends_within(seconds)

    async def _read(self, text: bytes, reader: Reader[T]) -> T:
        is_rpc = self._dialect.is_rpc

        def read() -> T:
            try:
                answer = parsed(text)
                # A task of the REST binding may have such a field too.
                if isinstance(answer, dict) and answer.get("error") and "contextId" not in answer:
                    raise self.exchange.answered(answer, text, is_rpc=is_rpc)
                is_wrapped = isinstance(answer, dict) and "result" in answer
                return reader(answer["result"] if is_wrapped else answer, self._dialect)
            except (InvalidInputError, RecursionError) as error:
                raise self.exchange.invalid(error, text) from None

        return await offload(self._work, read, len(text))


class Upstream:
    def __init__(self, transport: Transport, found: UpstreamCard) -> None:
        self._transport = transport
        self._interfaces = found.interfaces
        self.card = found.card
        self.timeout = transport.timeout
        self.streams: bool = found.card.capabilities.streaming
        self.tenant = found.interfaces[0].tenant
        self.lists = not found.interfaces[0].dialect.is_0_3
        extensions = found.card.capabilities.extensions
        self._required = naming_extensions(one.uri for one in extensions if one.required)

    async def ask(
        self, method: Method, params: Document, headers: Headers, reader: Reader[T], owner: str = ""
    ) -> T:
        """A call of the proxy's own. It names the extensions that the card requires."""
        headers = {**self._required, **headers}
        async with self.calling(method, params, headers, None, owner, self.timeout) as answer:
            return await answer.result(reader)

    @asynccontextmanager
    async def calling(
        self,
        method: Method,
        params: Document,
        headers: Headers,
        client: Dialect | None,
        owner: str,
        seconds: float | None,
    ) -> AsyncIterator[Answer]:
        """In the client's own version and binding, as far as the agent offers those."""
        interface, work = self._interface_for(client), Work(owner)

        def request() -> tuple[Any, ...]:
            verb, url, body = call_of(method, params, interface, client)
            return verb, url, body and (to_text(body).encode() if is_large else to_bytes(body))

        is_large = size_of(params) >= LARGE
        verb, url, body = await in_thread(work, request) if is_large else request()
        headers = {
            **headers,
            "accept": "text/event-stream" if method is STREAM else "application/json",
            "content-type": "application/json",
            "a2a-version": "0.3" if interface.dialect.is_0_3 else "1.0",
        }
        if interface.dialect.is_0_3 and EXTENSIONS[0] in headers:
            headers[EXTENSIONS[1]] = headers[EXTENSIONS[0]]
        async with self._transport.exchange(verb, url, headers, body, seconds) as exchange:
            del body
            yield Answer(exchange, interface.dialect, work)

    def _interface_for(self, client: Dialect | None) -> Interface:
        def likeness(way: Interface) -> tuple[bool, bool]:
            assert client is not None
            return way.dialect.is_0_3 == client.is_0_3, way.dialect.is_rpc == client.is_rpc

        return max(self._interfaces, key=likeness) if client else self._interfaces[0]
