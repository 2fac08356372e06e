"""An interceptor that makes the tasks which an executor starts its children."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable
from dataclasses import dataclass
from functools import partial
from typing import Any

from a2a.client import (
    A2AClientError,
    A2AClientTimeoutError,
    Client,
    ClientCallContext,
    ClientCallInterceptor,
    ClientConfig,
    ClientFactory,
)
from a2a.client.interceptors import AfterArgs, BeforeArgs
from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import TERMINAL_TASK_STATES
from a2a.utils.errors import A2AError

from eventstore.a2a.delegation_step import DelegationStep, delegation_arguments
from eventstore.a2a.handler import Call, Parent, executing, on_loop
from eventstore.a2a.payloads import card_identity
from eventstore.a2a.remote_task import (
    TaskRequest,
    ask,
    began_nothing,
    snapshots,
)
from eventstore.a2a.sdk_internals import calling_client, is_closed, watch_sends
from eventstore.a2a.to_json import state_name
from eventstore.a2a.to_proto import fill_struct
from eventstore.errors import StepError
from eventstore.executions.remote_children import cascades_here, may_continue
from eventstore.executions.steps import is_borrowed
from eventstore.logs import logger
from eventstore.model.delegation import linked_message_id
from eventstore.model.document import present
from eventstore.model.events import EventType
from eventstore.model.limits import check_name


class Delegation(ClientCallInterceptor):
    """For the SDK's client, inside an executor that `EventSourcedRequestHandler` runs.

    Each message that the client sends names the executor's task as its parent, and the task that it
    starts goes on the parent's record. Once the parent has ended, nothing is sent, and the call
    raises `TaskFinishedError`. After a task's 1,000th message, it raises `TaskFullError`.

    Each message is a step. A resumed executor that sends it again is answered by the same child.

    Args:
        cascade: Whether that task is canceled when its parent is canceled or fails.
        idempotent: Whether a message that may or may not have arrived is sent again on a resume,
            under the same id. Otherwise, that raises `StepInterruptedError`.
    """

    def __init__(self, *, cascade: bool = True, idempotent: bool = False) -> None:
        self._idempotent = bool(idempotent)
        self._cascade = cascade
        self._has_warned = False

    async def before(self, args: BeforeArgs) -> None:
        request, parent = args.input, executing.get(None)
        if parent is not None and isinstance(request, pb.CancelTaskRequest):
            await _refuse_if_borrowed(parent, check_name("task id", request.id))
        if not isinstance(request, pb.SendMessageRequest):
            return
        if parent is None:
            if not self._has_warned:
                logger.warning(
                    "Delegation links nothing here: the message is not sent from an executor of "
                    "EventSourcedRequestHandler, or is sent from a thread without its context."
                )
            self._has_warned = True
            return
        # A message that is passed on still has the links of the task above.
        metadata = request.message.metadata
        for key in ("delegatedFrom", "rerunOf"):
            if key in metadata:
                del metadata[key]
        agent, client, context = _agent_name(args.agent_card), calling_client(), args.context
        task_id = check_name("id of the task that is written to", request.message.task_id)
        arguments = delegation_arguments(request.message)
        calling = parent.steps.call(
            f"message to {agent}", arguments, kind="delegation", idempotent=self._idempotent
        )
        step = DelegationStep(
            parent,
            await on_loop(parent.loop, calling),
            lambda id_: client.get_task(
                pb.GetTaskRequest(id=id_, tenant=request.tenant), context=context
            ),
        )
        await step.recall(request.message)
        # To write to a task is not to own it. It may be the very one that this task works for.
        is_child = not step.call.is_given and (
            not task_id
            or await parent.read(
                lambda log: may_continue(log, parent.key, parent.context_id, task_id)
            )
        )
        call, answer = Call(agent, request.message.message_id), step.answer
        cascade, message_id = is_child and self._cascade, linked_message_id(call.message_id)
        if answer is None:
            if not is_child:
                await _refuse_if_borrowed(parent, task_id)
            intent = present(agent=agent, taskId=task_id, cascade=cascade, messageId=message_id)
            starting = parent.steps.start(
                step.call, EventType.DELEGATION_REQUESTED, {"delegatedTo": intent}
            )
            await on_loop(parent.loop, starting)
        watch_sends(client)
        sent = _Sent(
            parent, call, step, client, args.agent_card, request.tenant, context, cascade, is_child
        )
        args.context = _Context.model_construct(**dict(context or ()), sent=sent)
        if is_child:
            link = {
                "contextId": parent.context_id,
                "taskId": parent.task_id,
                "step": step.call.current.key,
            }
            # By the message's id the two records name each other, even if no task id comes back.
            stamp = present(agent=parent.agent, **link, cascade=cascade, messageId=message_id)
            fill_struct(metadata, {"delegatedFrom": stamp})
        if is_child and task_id:
            await sent.begins(task_id, request.message.context_id)
        elif cascade and answer is None:
            parent.sending(call)
        # A blocking call tells the task's id only when there is nothing left to cancel.
        is_blocking = args.method == "send_message" and not request.configuration.return_immediately
        if is_blocking and (answer or not task_id):
            sent.waits_for = pb.SendMessageConfiguration()
            sent.waits_for.CopyFrom(request.configuration)
            request.configuration.return_immediately = True

    async def after(self, args: AfterArgs) -> None:
        sent, event = getattr(args.context, "sent", None), args.result
        if isinstance(event, pb.StreamResponse | pb.SendMessageResponse):
            event = getattr(event, event.WhichOneof("payload") or "message")
        task_id = event.id if isinstance(event, pb.Task) else getattr(event, "task_id", "")
        if isinstance(sent, _Sent):
            await sent.heard(event, task_id, is_last=args.method == "send_message")
        parent = sent.parent if isinstance(sent, _Sent) else executing.get(None)
        has_status = isinstance(event, pb.Task | pb.TaskStatusUpdateEvent)
        if parent and has_status and event.status.state in TERMINAL_TASK_STATES:
            link = {"agent": _agent_name(args.agent_card), "taskId": task_id}
            parent.finished(present(**link), state_name(event.status.state))


class _Context(ClientCallContext):
    """The one thing that `before` and `after` of a call share."""

    sent: Any = None


@dataclass
class _Sent:
    parent: Parent
    call: Call
    step: DelegationStep
    client: Client
    card: pb.AgentCard
    tenant: str
    context: ClientCallContext | None
    """The caller's own."""
    cascade: bool
    is_child: bool
    waits_for: pb.SendMessageConfiguration | None = None
    """Set for a blocking call that was sent as one that returns at once."""

    async def heard(self, event: Any, task_id: str, *, is_last: bool) -> None:
        if self.is_child and not self.call.answered.is_set():
            if task_id and not isinstance(event, pb.Message):
                await self.begins(task_id, event.context_id)
            self.parent.answered(self.call)
        if self.waits_for is not None and isinstance(event, pb.Task):
            try:
                event.CopyFrom(await self._wait(event, self.waits_for))
            except (A2AError, asyncio.CancelledError) as error:
                self.step.failed(error)
                raise
        self.step.heard(event, task_id)
        if is_last:
            self.step.closed()

    def stream_closed(self) -> None:
        self.step.closed()

    def failed(self, error: BaseException) -> None:
        self.step.failed(error)
        if not isinstance(error, Exception):
            return
        if began_nothing(error):
            self.parent.answered(self.call)
        self.call.has_failed = True

    def single_answer(self) -> Awaitable[pb.SendMessageResponse] | None:
        return self.step.single_answer() if self.step.answer else None

    def streamed_answer(self) -> AsyncGenerator[pb.StreamResponse, None] | None:
        return self.step.streamed_answer() if self.step.answer else None

    async def begins(self, task_id: str, context_id: str) -> None:
        parent = self.parent
        names = {"taskId": task_id, "contextId": context_id, "tenant": self.tenant}
        for what, name in names.items():
            check_name(f"{what} of the delegated task", name)
        link = present(agent=self.call.agent, **names, cascade=self.cascade)
        is_owed = not await parent.read(
            lambda log: cascades_here(log, parent.key, task_id, self.cascade)
        )

        await parent.started(link, self._ask if is_owed else None, self.step.call.current.key)
        parent.answered(self.call)

    async def _wait(self, task: pb.Task, asked: pb.SendMessageConfiguration) -> pb.Task:
        request = pb.GetTaskRequest(id=task.id, tenant=self.tenant)
        if asked.HasField("history_length"):
            request.history_length = asked.history_length
        look = partial(self.client.get_task, request, context=self.context)
        try:
            async with asyncio.timeout(self.context.timeout if self.context else None):
                async for latest in snapshots(self.step.look if self.step.answer else look, task):
                    task = latest
        except TimeoutError:
            raise A2AClientTimeoutError(f"Task {task.id!r} did not finish in time.") from None
        return task

    async def _ask(self, request: TaskRequest) -> pb.Task:
        try:
            return await ask(self.client, request, self.context)
        except A2AClientError:
            if not is_closed(self.client):
                raise
        # An executor that raises has left its `async with`. The call's own headers are still here.
        config = ClientConfig(supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
        async with ClientFactory(config).create(self.card) as client:
            return await ask(client, request, self.context)


async def _refuse_if_borrowed(parent: Parent, task_id: str) -> None:
    wanted = parent.owner, parent.context_id, task_id
    if await parent.read(lambda log: is_borrowed(log, *wanted)):
        raise StepError(
            f"Task {task_id!r} works for the original of this fork or rerun, which may only read "
            "it. Fork before the delegation that began it, or rerun with --repeat-steps."
        )


def _agent_name(card: pb.AgentCard) -> str:
    name: str = card_identity(card)["name"]
    return name
