"""Checking a SendMessage request, and building what its executor is given."""

import asyncio
import copy
import inspect
import uuid
from collections.abc import Awaitable, Callable, Sequence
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

from eventstore.a2a.agent_view import Action
from eventstore.a2a.authorization import (
    permit,
    permit_context,
    permit_link,
    permit_resume,
    readable,
)
from eventstore.a2a.callers import Caller, recorded_caller
from eventstore.a2a.conversions import from_proto
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.memory_sizes import memory_of
from eventstore.a2a.origins import agent_origin, caller_origin
from eventstore.a2a.payloads import card_identity, request_params, request_payload
from eventstore.a2a.to_proto import task_proto
from eventstore.a2a.visibility import visible_head, visible_heads
from eventstore.a2a.webhooks.configs import WebhookConfigs
from eventstore.errors import TaskFinishedError
from eventstore.executions.leases import Lease
from eventstore.executions.requests import RecordedRequest, is_repeated
from eventstore.executions.steps import awaits_request
from eventstore.log.read_tasks import TaskHead
from eventstore.model.delegation import linked_message_id
from eventstore.model.document import Document
from eventstore.model.drafts import links_of
from eventstore.model.events import Actor, Draft, EventType, Origin
from eventstore.model.executions import Execution, NewWebhook, RepeatedRequestError, Retry, Terms
from eventstore.model.given_steps import NOT_GIVEN, asks_for_steps, request_for
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import check_id
from eventstore.model.usage import CLAIMS, reports_in


@dataclass(frozen=True)
class Admitted:
    execution: Execution
    request: RequestContext
    origin: Origin
    """Of what the executor writes."""
    sender: Actor
    opening: Draft
    """The event that records the request, or its resume."""
    version: int
    """The task's, when the request came."""
    references: Sequence[str]
    """The tasks that its executor is to be given, once it runs."""
    size: int
    """The memory that its message takes."""
    is_delegated: bool
    confirm: Callable[[], Awaitable[object]] | None = None
    """Raises if the request, now that it has its place in the context, may not run after all."""
    sent: Document | None = None
    """For a relay: the request as it is recorded."""
    has_given_steps: bool = False


@dataclass(frozen=True)
class Admission:
    config: HandlerConfig
    card: pb.AgentCard
    builder: RequestContextBuilder
    validates_input_modes: bool
    push_configs: PushNotificationConfigStore | None
    may_push_to: Callable[[str], Awaitable[bool]] | None

    async def admit(
        self,
        caller: Caller,
        params: pb.SendMessageRequest,
        retry: Retry | None,
        size: int,
        sent: Document | None,
    ) -> Admitted:
        view, owner, context = self.config.view, caller.owner, caller.context
        validate_history_length(params.configuration)
        if self.validates_input_modes:
            validate_input_modes(params.message, self.card)
        if retry:
            # The first run may have changed what `authorize` says.
            log = await view.log.open()
            if view.authorize and await is_repeated(log, owner, retry.digest):
                raise RepeatedRequestError
            # Building fills in the message's ids, and a caller in this process may send it again.
            params = copy.deepcopy(params)
        terms = Terms(retry=retry, replaces_lost=self.config.orphans.is_loss_final)
        sender = caller_origin(view, caller).noting(agentCard=card_identity(self.card)).on(terms)

        context_id, version, head = params.message.context_id, 0, None
        if params.message.task_id:
            head, sender = await self._task_to_continue(caller, sender, params, sent)
            context_id, version = head.context_id, head.version
        elif context_id and await permit_context(view, caller, check_id("context id", context_id)):
            sender = sender.noting(opensContext=True)
        if self.config.relays:
            sender = sender.noting(relayedMessageId=linked_message_id(params.message.message_id))
        request = await self._build(params, context, params.message.task_id, context_id)
        task_id = check_id("task id", request.task_id or "")
        context_id = check_id("context id", request.context_id or "")
        payload = await from_proto(
            owner, partial(request_payload, params, sent), request.message or params.message
        )
        links = links_of([payload["request"]["message"]])
        if link := links.get("delegatedFrom"):
            await permit_link(view, caller, link, head)
        if claims := reports_in([{"message": payload["request"]["message"]}]):
            sender = sender.noting(**{CLAIMS: claims})
        given_to = None if self.config.relays else await self._given_to(owner, context_id, payload)
        named = [] if request.related_tasks else links.get("references", [])
        if named and view.authorize is not None:
            heads = await visible_heads(view, owner, named)
            bare = [task_proto(head.without_content({})) for head in heads]
            named = [task.id for task in await readable(view, caller, bare)]
            # A resume has no caller to ask about.
            sender = sender.noting(relatedTasks=named)
        if webhook := await self._set_push_config(task_id, params, context):
            sender = sender.on(terms._replace(webhook=webhook))

        opening = Draft(
            sender, EventType.REQUEST_RECEIVED, context_id, task_id, payload, links=links
        )
        origin = agent_origin(view, caller, sender.subject)
        execution = Execution(given_to or uuid.uuid4().hex)
        # Two callers may have found one context empty. The first on record has it.
        is_unsure = "opensContext" in sender.more
        confirm = partial(permit_context, view, caller, context_id, task_id) if is_unsure else None
        return Admitted(
            execution,
            request,
            origin,
            sender.actor,
            opening,
            version,
            named,
            size,
            bool(link),
            confirm,
            sent and payload["request"],
            has_given_steps=bool(given_to),
        )

    async def readmit(self, lease: Lease, recorded: RecordedRequest) -> Admitted:
        """A request whose execution was lost, to be run again."""
        view, execution = self.config.view, Execution(lease.request, lease.attempt + 1)
        if "opensContext" in recorded.more:
            await permit_resume(view, lease, recorded.subject or "")
        caller = recorded_caller(lease.owner, recorded, attempt=execution.attempt)
        if self.config.resume_credentials is not None:
            found = self.config.resume_credentials(caller)
            async with asyncio.timeout(self.config.lease):
                headers = await found if inspect.isawaitable(found) else found
            caller.context.state["headers"] = {k.lower(): v for k, v in (headers or {}).items()}
        params = request_params(recorded.request or {})
        request = await self._build(params, caller.context, lease.task_id, lease.context_id)
        links = links_of([(recorded.request or {})["message"]])
        named, is_delegated = links.get("references", []), "delegatedFrom" in links
        allowed = recorded.more.get("relatedTasks", [] if view.authorize else named) or []
        named = [] if request.related_tasks else allowed
        origin = agent_origin(view, caller, recorded.subject)
        if trace_id := recorded.more.get("traceId"):
            origin = origin.noting(traceId=trace_id)
        resumer = origin.noting(agentCard=card_identity(self.card))
        opening = Draft(resumer, EventType.EXECUTION_RESUMED, lease.context_id, lease.task_id, {})
        sender = Actor("client", caller.subject)
        size = await memory_of(lease.owner, params)
        admitted = Admitted(
            execution, request, origin, sender, opening, recorded.version, named, size, is_delegated
        )
        return replace(admitted, sent=recorded.request) if self.config.relays else admitted

    async def withdraw(self, admitted: Admitted) -> None:
        """A first message turned out to be a retry, so the task that it was given will never be."""
        configuration = admitted.request.configuration
        has_push = configuration and configuration.HasField("task_push_notification_config")
        if self.push_configs and has_push and not isinstance(self.push_configs, WebhookConfigs):
            task_id = admitted.opening.task_id or ""
            await self.push_configs.delete_info(task_id, admitted.request.call_context)

    async def _given_to(self, owner: str, context_id: str, payload: Document) -> str | None:
        """The id that a request has by an operator's word, if its message asks for given steps.

        Anyone can ask. Only an operator can have recorded them, and only one request gets them.
        """
        message = payload["request"]["message"]
        if not asks_for_steps(message):
            return None
        request, log = request_for(message["messageId"]), await self.config.log.open()
        if not await awaits_request(log, owner, context_id, request):
            raise InvalidParamsError(f"{NOT_GIVEN} Only `fork` and `rerun` can give it those.")
        return request

    async def _build(
        self,
        params: pb.SendMessageRequest,
        context: ServerCallContext,
        task_id: str,
        context_id: str,
    ) -> RequestContext:
        return await self.builder.build(
            context=context,
            params=params,
            task_id=task_id or None,
            context_id=context_id or None,
            task=None,
        )

    async def _set_push_config(
        self, task_id: str, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> NewWebhook | None:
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
        self, caller: Caller, sender: Origin, params: pb.SendMessageRequest, sent: Document | None
    ) -> tuple[TaskHead, Origin]:
        """The origin comes back with the task's subject."""
        view, message = self.config.view, params.message
        head = await visible_head(view, caller.owner, message.task_id)
        if head is None:
            raise TaskNotFoundError
        actions: list[Action] = ["send"]
        if params.configuration.HasField("task_push_notification_config"):
            actions.append("webhooks")
        subject = await permit(view, caller, head.task_id, head.state, *actions)
        sender = replace(sender, subject=subject or None)
        if message.context_id not in ("", head.context_id):
            raise InvalidParamsError(
                f"Task {head.task_id!r} is in context {head.context_id!r}, "
                f"not {message.context_id!r}."
            )
        if head.state in TERMINAL:
            # Appended all the same, which puts its refusal on record, or shows it to be a retry.
            payload = await from_proto(
                caller.owner, partial(request_payload, params, sent), message
            )
            late = Draft(sender, EventType.REQUEST_RECEIVED, head.context_id, head.task_id, payload)
            with suppress(TaskFinishedError):
                await (await view.log.open()).commit(late)
            raise UnsupportedOperationError(
                str(TaskFinishedError(head.task_id, head.state, head.version))
            )
        return head, sender
