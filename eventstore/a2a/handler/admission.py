"""Checking a SendMessage request, and building what its executor is given."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from a2a.server.agent_execution import RequestContext, RequestContextBuilder
from a2a.server.context import ServerCallContext
from a2a.server.tasks import PushNotificationConfigStore
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError, TaskNotFoundError, UnsupportedOperationError
from a2a.utils.input_mode_validator import validate_input_modes
from a2a.utils.task import validate_history_length

from eventstore.a2a.handler.payloads import request_payload
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.visibility import visible_task, visible_tasks
from eventstore.errors import TaskFinishedError
from eventstore.model.document import Document
from eventstore.model.drafts import links_of
from eventstore.model.events import Draft, EventType
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import check_id
from eventstore.store import EventStore, open_log


@dataclass(frozen=True)
class Admission:
    store: EventStore
    builder: RequestContextBuilder
    input_modes_of: pb.AgentCard | None
    push_configs: PushNotificationConfigStore | None
    may_push_to: Callable[[str], Awaitable[bool]] | None

    async def admit(
        self, owner: str, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> tuple[RequestContext, Document, int]:
        """The executor's context, the request as it is to be recorded, and the task's version."""
        validate_history_length(params.configuration)
        if self.input_modes_of is not None:
            validate_input_modes(params.message, self.input_modes_of)
        task_id, context_id, version = params.message.task_id, params.message.context_id, 0
        if task_id:
            context_id, version = await self._task_to_continue(owner, params, context)
        request = await self.builder.build(
            context=context,
            params=params,
            task_id=task_id or None,
            context_id=context_id or None,
            task=None,
        )
        task_id = check_id("task id", request.task_id or "")
        check_id("context id", request.context_id or "")
        payload = request_payload(params, request.message or params.message)
        references = links_of([payload["request"]["message"]]).get("references", [])
        if not request.related_tasks:
            for task in await visible_tasks(self.store, owner, references):
                request.attach_related_task(task)

        if self.push_configs and params.configuration.HasField("task_push_notification_config"):
            push = params.configuration.task_push_notification_config
            if self.may_push_to is not None and not await self.may_push_to(push.url):
                raise InvalidParamsError("This server does not send notifications to that URL.")
            await self.push_configs.set_info(task_id, push, context)
        return request, payload, version

    async def _task_to_continue(
        self, owner: str, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> tuple[str, int]:
        message = params.message
        head = await visible_task(self.store, owner, message.task_id, after=None)
        if head is None:
            raise TaskNotFoundError(f"Task {message.task_id!r} not found.")
        if message.context_id not in ("", head.context_id):
            raise InvalidParamsError(
                f"Task {head.task_id!r} is in context {head.context_id!r}, "
                f"not {message.context_id!r}."
            )
        if head.state in TERMINAL:
            # Appended all the same, which puts its refusal on record.
            origin, payload = (
                caller_origin(self.store, owner, context),
                request_payload(params, message),
            )
            with suppress(TaskFinishedError):
                await (await open_log(self.store)).commit(
                    Draft(
                        origin, EventType.REQUEST_RECEIVED, head.context_id, head.task_id, payload
                    )
                )
            raise UnsupportedOperationError(
                str(TaskFinishedError(head.task_id, head.state, head.version))
            )
        return head.context_id, head.version
