"""Checking a SendMessage request, and building what its executor is given."""

import copy
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from a2a.server.agent_execution import RequestContext, RequestContextBuilder
from a2a.server.context import ServerCallContext
from a2a.server.tasks import PushNotificationConfigStore
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError, TaskNotFoundError, UnsupportedOperationError
from a2a.utils.input_mode_validator import validate_input_modes
from a2a.utils.task import validate_history_length

from eventstore.a2a.conversions import from_proto
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.payloads import card_identity, request_params, request_payload
from eventstore.a2a.origins import agent_origin, caller_origin, recorded_context
from eventstore.a2a.to_json import message_json
from eventstore.a2a.visibility import visible_head, visible_tasks
from eventstore.a2a.webhooks.configs import WebhookConfigs
from eventstore.errors import TaskFinishedError
from eventstore.executions.leases import Lease
from eventstore.executions.requests import RecordedRequest, request_digest
from eventstore.model.document import Document
from eventstore.model.drafts import links_of
from eventstore.model.events import Draft, EventType, Origin
from eventstore.model.executions import Execution
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import check_id
from eventstore.store import open_log


@dataclass(frozen=True)
class Admitted:
    execution: Execution
    request: RequestContext
    origin: Origin
    """Of what the executor writes."""
    opening: Draft
    """The event that records the request, or its resume."""
    version: int
    """The task's, when the request came."""


@dataclass(frozen=True)
class Admission:
    config: HandlerConfig
    card: pb.AgentCard
    builder: RequestContextBuilder
    validates_input_modes: bool
    push_configs: PushNotificationConfigStore | None
    may_push_to: Callable[[str], Awaitable[bool]] | None

    async def digest_of(
        self, owner: str, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> str | None:
        """What a retry has in common with its first attempt."""
        if self.config.retry_window is None:
            return None
        store = self.config.store
        log, sender = await open_log(store), [owner, store.agent, context.tenant]
        return await from_proto(
            owner, lambda sent: request_digest(log, [*sender, message_json(sent)]), params.message
        )

    async def admit(
        self,
        owner: str,
        params: pb.SendMessageRequest,
        context: ServerCallContext,
        digest: str | None,
    ) -> Admitted:
        store = self.config.store
        validate_history_length(params.configuration)
        if self.validates_input_modes:
            validate_input_modes(params.message, self.card)
        riders: Document = {"replaces_lost": True} if self.config.orphans == "leave" else {}
        if digest is not None:
            riders |= {"digest": digest, "window": self.config.retry_window}
            # Building fills in the message's ids, and a caller in this process may send it again.
            params = copy.deepcopy(params)
        caller = caller_origin(store, owner, context)
        more = {**caller.more, "agentCard": card_identity(self.card)}
        caller = replace(caller, more=more, execution=riders)

        context_id, version = params.message.context_id, 0
        if params.message.task_id:
            context_id, version = await self._task_to_continue(caller, params)
        request = await self._build(owner, params, context, params.message.task_id, context_id)
        task_id = check_id("task id", request.task_id or "")
        context_id = check_id("context id", request.context_id or "")
        payload = await from_proto(
            owner, partial(request_payload, params), request.message or params.message
        )
        if webhook := await self._set_push_config(task_id, params, context):
            caller = replace(caller, execution={**riders, "webhook": webhook})

        links = links_of([payload["request"]["message"]])
        opening = Draft(
            caller, EventType.REQUEST_RECEIVED, context_id, task_id, payload, links=links
        )
        origin = agent_origin(store, owner, context)
        return Admitted(Execution(uuid.uuid4().hex), request, origin, opening, version)

    async def readmit(self, lease: Lease, recorded: RecordedRequest) -> Admitted:
        """A request whose execution was lost, to be run again."""
        execution = Execution(lease.request, lease.attempt + 1)
        context = recorded_context(lease.owner, recorded, attempt=execution.attempt)
        params = request_params(recorded.request or {})
        request = await self._build(lease.owner, params, context, lease.task_id, lease.context_id)
        origin = agent_origin(self.config.store, lease.owner, context)
        if trace_id := recorded.more.get("traceId"):
            origin = replace(origin, more={**origin.more, "traceId": trace_id})
        resumer = replace(origin, more={**origin.more, "agentCard": card_identity(self.card)})
        opening = Draft(resumer, EventType.EXECUTION_RESUMED, lease.context_id, lease.task_id, {})
        return Admitted(execution, request, origin, opening, recorded.version)

    async def withdraw(self, admitted: Admitted) -> None:
        """A first message turned out to be a retry, so the task that it was given will never be."""
        configuration = admitted.request.configuration
        has_push = configuration and configuration.HasField("task_push_notification_config")
        if self.push_configs and has_push and not isinstance(self.push_configs, WebhookConfigs):
            task_id = admitted.opening.task_id or ""
            await self.push_configs.delete_info(task_id, admitted.request.call_context)

    async def _build(
        self,
        owner: str,
        params: pb.SendMessageRequest,
        context: ServerCallContext,
        task_id: str,
        context_id: str,
    ) -> RequestContext:
        request = await self.builder.build(
            context=context,
            params=params,
            task_id=task_id or None,
            context_id=context_id or None,
            task=None,
        )
        named = {"referenceTaskIds": (request.message or params.message).reference_task_ids}
        references = links_of([named]).get("references", [])
        if not request.related_tasks:
            for task in await visible_tasks(self.config.store, owner, references):
                request.attach_related_task(task)
        return request

    async def _set_push_config(
        self, task_id: str, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> Document | None:
        """A webhook of `Webhooks` is given back, to be stored in the request's own commit."""
        configs, configuration = self.push_configs, params.configuration
        if configs is None or not configuration.HasField("task_push_notification_config"):
            return None
        push = configuration.task_push_notification_config
        if self.may_push_to is not None and not await self.may_push_to(push.url):
            raise InvalidParamsError("This server does not send notifications to that URL.")
        if isinstance(configs, WebhookConfigs):
            return await configs.prepare(task_id, push, context)
        await configs.set_info(task_id, push, context)
        return None

    async def _task_to_continue(
        self, caller: Origin, params: pb.SendMessageRequest
    ) -> tuple[str, int]:
        store, message = self.config.store, params.message
        head = await visible_head(store, caller.owner, message.task_id)
        if head is None:
            raise TaskNotFoundError(f"Task {message.task_id!r} not found.")
        if message.context_id not in ("", head.context_id):
            raise InvalidParamsError(
                f"Task {head.task_id!r} is in context {head.context_id!r}, "
                f"not {message.context_id!r}."
            )
        if head.state in TERMINAL:
            # Appended all the same, which puts its refusal on record, or shows it to be a retry.
            payload = await from_proto(caller.owner, partial(request_payload, params), message)
            late = Draft(caller, EventType.REQUEST_RECEIVED, head.context_id, head.task_id, payload)
            with suppress(TaskFinishedError):
                await (await open_log(store)).commit(late)
            raise UnsupportedOperationError(
                str(TaskFinishedError(head.task_id, head.state, head.version))
            )
        return head.context_id, head.version
