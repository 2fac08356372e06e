"""The SDK's `PushNotificationConfigStore`, on the store."""

import json
import re
import zlib
from typing import NamedTuple

import httpx
from a2a.server.context import ServerCallContext
from a2a.server.tasks import PushNotificationConfigStore
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, InvalidParamsError

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.versions import speaks_0_3
from eventstore.a2a.webhooks.addresses import AddressPolicy, UrlValidator
from eventstore.a2a.webhooks.options import Webhooks
from eventstore.a2a.webhooks.sql import SQL
from eventstore.model.executions import NewWebhook
from eventstore.model.limits import MAX_WEBHOOK_BYTES, MAX_WEBHOOKS, check_id, check_name

_OF_0_3 = "0.3:"
_HEADER_VALUE = re.compile(r"([!-~]([ -~]*[!-~])?)?")


class UnreadableWebhookError(InternalError):
    def __init__(self) -> None:
        super().__init__("The webhook was encrypted with a key that this server does not have.")


class Unsealed(NamedTuple):
    config: pb.TaskPushNotificationConfig
    speaks_0_3: bool
    """Whether the client that set it did."""


class WebhookConfigs(PushNotificationConfigStore):
    def __init__(
        self, options: Webhooks, view: AgentView, handlers_validator: UrlValidator | None
    ) -> None:
        self._sealing = options._sealing
        self.view = view
        validator = options._url_validator or handlers_validator
        self.policy = AddressPolicy(validator, options._private_hosts)

    async def prepare(
        self, task_id: str, config: pb.TaskPushNotificationConfig, context: ServerCallContext
    ) -> NewWebhook:
        """Check a webhook, and give it as it is to be stored."""
        config = _of_task(task_id, config)
        url = _check(config)
        if await self.policy.addresses(config.url, self.view.owner_of(context)) is None:
            raise InvalidParamsError("This server does not send notifications to that URL.")
        with as_protocol_errors():
            check_id("webhook id", config.id)
            others = {known for known, _ in await self._rows(task_id, context)} - {config.id}
        if len(others) >= MAX_WEBHOOKS:
            raise InvalidParamsError(f"A task may have {MAX_WEBHOOKS} webhooks. Delete one first.")
        return NewWebhook(
            config.id,
            site_of(url),
            zlib.crc32(site_of(url).encode() + url.raw_path) % 2**20,
            _OF_0_3 * speaks_0_3(context) + self._sealing.seal(config.SerializeToString()),
        )

    def unseal(self, settings: str) -> Unsealed:
        plain = self._sealing.unseal(settings.removeprefix(_OF_0_3))
        if plain is None:
            raise UnreadableWebhookError
        config = pb.TaskPushNotificationConfig.FromString(plain)
        return Unsealed(config, settings.startswith(_OF_0_3))

    async def set_info(
        self,
        task_id: str,
        notification_config: pb.TaskPushNotificationConfig,
        context: ServerCallContext,
    ) -> pb.TaskPushNotificationConfig:
        webhook = json.dumps((await self.prepare(task_id, notification_config, context))._asdict())
        with as_protocol_errors():
            db = (await self.view.log.open()).db
            owner = self.view.owner_of(context)
            [(is_set,)] = await db.write(SQL["set"], [owner, task_id, self.view.agent, webhook])
        if not is_set:
            raise InvalidParamsError(f"Task {task_id!r} was redacted, and takes no webhook.")
        return _of_task(task_id, notification_config)

    async def get_info(
        self, task_id: str, context: ServerCallContext
    ) -> list[pb.TaskPushNotificationConfig]:
        with as_protocol_errors():
            rows = await self._rows(task_id, context)
        return [self.unseal(settings).config for _, settings in rows]

    async def delete_info(
        self, task_id: str, context: ServerCallContext, config_id: str | None = None
    ) -> None:
        with as_protocol_errors():
            check_name("webhook id", config_id or "")
            db = (await self.view.log.open()).db
            await db.write(SQL["delete"], [self.view.owner_of(context), task_id, config_id])

    async def _rows(self, task_id: str, context: ServerCallContext) -> list[tuple[str, str]]:
        db = (await self.view.log.open()).db
        return await db.rows(
            SQL["settings"], [task_id, self.view.owner_of(context), self.view.agent]
        )


def site_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _of_task(task_id: str, config: pb.TaskPushNotificationConfig) -> pb.TaskPushNotificationConfig:
    """As in the SDK, one without an id has its task's."""
    named = pb.TaskPushNotificationConfig()
    named.CopyFrom(config)
    named.task_id, named.id = task_id, config.id or task_id
    return named


def _check(config: pb.TaskPushNotificationConfig) -> httpx.URL:
    """No message quotes what it refuses, which may be a secret."""
    if config.ByteSize() > MAX_WEBHOOK_BYTES:
        raise InvalidParamsError(f"A webhook's settings may have {MAX_WEBHOOK_BYTES:,} bytes.")
    secrets = config.token, config.authentication.scheme, config.authentication.credentials
    if not all(map(_HEADER_VALUE.fullmatch, secrets)):
        raise InvalidParamsError(
            "A webhook's token and credentials go into HTTP headers. They must be printable "
            "ASCII, with no space or line break at either end."
        )
    try:
        url = httpx.URL(config.url)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise InvalidParamsError("A webhook's URL must be a whole http:// or https:// URL.")
