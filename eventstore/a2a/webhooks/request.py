"""Sending one notification. Neither its URL nor its credentials reach a log or an error."""

import asyncio
import contextvars
import logging
import time
from contextlib import suppress
from typing import Any, NamedTuple, cast

import httpx
from a2a.plugins import PluginManager, PushRequest, PushResult
from a2a.server.tasks import PushNotificationEvent
from a2a.types import a2a_pb2 as pb
from opentelemetry.trace import SpanKind, StatusCode

from eventstore.a2a.conversions import to_event
from eventstore.a2a.http_libraries import (
    NO_FREE_CONNECTION,
    NOT_CONNECTED,
    UNREADABLE,
    URLS,
    AsyncClient,
)
from eventstore.a2a.to_json import frame_json
from eventstore.a2a.to_proto import frame_proto
from eventstore.a2a.tracing import tracer
from eventstore.a2a.webhooks.addresses import AddressPolicy, connecting_to
from eventstore.a2a.webhooks.configs import Unsealed, site_of
from eventstore.model.document import Document
from eventstore.model.version_03 import to_03

_LONGEST_SECONDS: float = 30
_OWN_TIMEOUT = httpx.Timeout(10, connect=5)
# So much of an answer is read, which lets its connection be used again.
_ANSWER_BYTES = 64 * 1024

_is_calling = contextvars.ContextVar("is_calling_a_webhook", default=False)


class DeliveryError(Exception):
    """Its text is safe to show."""


def _without_secrets(record: logging.LogRecord) -> bool:
    """httpx logs the URL of each request, and a webhook's path or query often is a secret."""
    if _is_calling.get() and isinstance(record.args, tuple):
        record.args = tuple(site_of(x) if isinstance(x, URLS) else x for x in record.args)
    return True


for _name in ("httpx", "httpx2"):
    logging.getLogger(_name).addFilter(_without_secrets)
# At DEBUG these log an answer's headers, which may repeat the URL.
for _name in ("httpcore.http11", "httpcore.http2", "httpcore2.http11", "httpcore2.http2"):
    logging.getLogger(_name).addFilter(lambda _: not _is_calling.get())


class _Call(NamedTuple):
    url: httpx.URL
    request: PushRequest
    frame: Document
    speaks_0_3: bool
    time_limit: asyncio.Timeout

    def seconds_left(self) -> float:
        return (self.time_limit.when() or 0) - asyncio.get_running_loop().time()

    def allow(self, seconds: float) -> None:
        if not self.time_limit.expired():
            self.time_limit.reschedule(asyncio.get_running_loop().time() + seconds)


class Notifier:
    def __init__(
        self, client: "AsyncClient | None", policy: AddressPolicy, plugins: PluginManager
    ) -> None:
        self._client = client
        self._owns_client = client is None
        self._policy = policy
        self._plugins = plugins

    async def aclose(self) -> None:
        if self._owns_client and self._client is not None:
            await self._client.aclose()

    async def call(self, owner: str, webhook: Unsealed, frame: Document, version: int) -> None:
        """Run it as a task of its own, since it sets a context variable."""
        _is_calling.set(True)
        config, event = webhook.config, cast(PushNotificationEvent, await to_event(owner, frame))
        attributes = {"a2a.task.id": config.task_id, "server.address": httpx.URL(config.url).host}
        with tracer.start_as_current_span(
            "eventstore.webhook",
            kind=SpanKind.CLIENT,
            attributes=attributes,
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            try:
                async with asyncio.timeout(_LONGEST_SECONDS) as time_limit:
                    addresses = await self._policy.addresses(config.url, owner)
                    if addresses is None:
                        raise DeliveryError("The URL is not allowed")
                    request = PushRequest(config.task_id, config.url, _headers(config), event)
                    request.headers["Eventstore-Task-Version"] = str(version)
                    call = _Call(
                        httpx.URL(config.url), request, frame, webhook.speaks_0_3, time_limit
                    )
                    await self._send(call, addresses)
            except Exception as error:
                cause = str(error) if isinstance(error, DeliveryError) else type(error).__name__
                span.set_status(StatusCode.ERROR, cause)
                raise DeliveryError(cause) from None

    async def _send(self, call: _Call, addresses: list[str]) -> None:
        request, began, status, failure = call.request, time.monotonic(), None, None
        try:
            if self._plugins.has_push_hooks:
                await self._plugins.before_push_send(request)
                # Protobuf cannot hold every number and field, so it counts only if it was changed.
                if request.event != frame_proto(call.frame):
                    call = call._replace(frame=frame_json(request.event))
            if not request.skip:
                status = await self._post_to_any(call, addresses)
                if not httpx.codes.is_success(status):
                    raise DeliveryError(f"HTTP {status}")
        except BaseException as error:
            failure = error
            raise
        finally:
            if self._plugins.has_push_hooks:
                result = PushResult(
                    request, time.monotonic() - began, status, failure, request.skip
                )
                with suppress(Exception):
                    await self._plugins.on_push_sent(result)

    async def _post_to_any(self, call: _Call, addresses: list[str]) -> int:
        for address in addresses[:-1]:
            with suppress(*NOT_CONNECTED):
                return await self._post_when_free(call, address)
        return await self._post_when_free(call, addresses[-1] if addresses else None)

    async def _post_when_free(self, call: _Call, address: str | None) -> int:
        """A user's client may have few connections. To wait for one is no failure."""
        seconds = call.seconds_left()
        while True:
            with suppress(*NO_FREE_CONNECTION):
                return await self._post(call, address, seconds)
            call.allow(seconds)

    async def _post(self, call: _Call, address: str | None, seconds: float) -> int:
        """It has so many seconds, from when it gets a connection."""
        connect, is_waiting = connecting_to(call.url, address), True

        async def trace(event: str, arguments: dict[str, Any]) -> None:
            nonlocal is_waiting
            if is_waiting:
                is_waiting = False
                call.allow(seconds)
            await connect(event, arguments)

        # Only now, since it takes a while to make, and most agents never need it.
        self._client = self._client or httpx.AsyncClient(timeout=_OWN_TIMEOUT)
        own = self._client.timeout
        async with self._client.stream(
            "POST",
            str(call.url),
            json=to_03(call.frame) if call.speaks_0_3 else call.frame,
            headers=call.request.headers,
            # So that a wait for a connection ends before the call's time does, and is known as one.
            timeout=(own.connect, own.read, own.write, seconds / 2),
            follow_redirects=False,
            extensions={"trace": trace},
        ) as response:
            with suppress(*UNREADABLE):
                async for _ in response.aiter_raw():
                    if response.num_bytes_downloaded > _ANSWER_BYTES:
                        break
            return response.status_code


def _headers(config: pb.TaskPushNotificationConfig) -> dict[str, str]:
    headers = {"X-A2A-Notification-Token": config.token} if config.token else {}
    if (auth := config.authentication).scheme and auth.credentials:
        headers["Authorization"] = f"{auth.scheme} {auth.credentials}"
    return headers
