"""Telling an interceptor of a send that failed, which the SDK's client does not."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any

from a2a.client import Client, ClientCallContext
from a2a.client.transports import ClientTransport
from a2a.types import a2a_pb2 as pb

OnFailure = Callable[[ClientCallContext | None, Exception], None]


def report_failed_sends(client: Client, on_failure: OnFailure) -> None:
    """The transport is not exported. A client without one reports nothing, and works as before."""
    if isinstance(transport := getattr(client, "_transport", None), ClientTransport):
        vars(client)["_transport"] = _Reporting(transport, on_failure)


class _Reporting:
    def __init__(self, transport: ClientTransport, on_failure: OnFailure) -> None:
        self._transport = transport
        self._on_failure = on_failure

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    async def send_message(
        self, request: pb.SendMessageRequest, *, context: ClientCallContext | None = None
    ) -> pb.SendMessageResponse:
        try:
            return await self._transport.send_message(request, context=context)
        except Exception as error:
            self._on_failure(context, error)
            raise

    async def send_message_streaming(
        self, request: pb.SendMessageRequest, *, context: ClientCallContext | None = None
    ) -> AsyncGenerator[pb.StreamResponse, None]:
        frames = self._transport.send_message_streaming(request, context=context)
        try:
            async with aclosing(frames):
                async for frame in frames:
                    yield frame
        except Exception as error:
            self._on_failure(context, error)
            raise
