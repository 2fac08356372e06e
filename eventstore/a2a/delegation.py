"""An interceptor that makes the tasks which an executor starts its children."""

import asyncio
import time
from dataclasses import dataclass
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

from eventstore.a2a.handler import Call, Parent, executing, through_outages
from eventstore.a2a.payloads import card_identity
from eventstore.a2a.remote_task import (
    AT_REST,
    TaskRequest,
    ask,
    began_nothing,
    is_transient,
    pauses,
)
from eventstore.a2a.sdk_internals import calling_client, is_closed, report_failed_sends
from eventstore.a2a.to_json import state_name
from eventstore.a2a.to_proto import fill_struct
from eventstore.executions.remote_children import cascades_here, may_continue
from eventstore.logs import logger
from eventstore.model.delegation import linked_message_id
from eventstore.model.document import present
from eventstore.model.limits import check_name

_SLOWEST_POLL = 0.5
_AWAY_SECONDS = 30


class Delegation(ClientCallInterceptor):
    """For the SDK's client, inside an executor that `EventSourcedRequestHandler` runs.

    Each message that the client sends names the executor's task as its parent, and the task that it
    starts goes on the parent's record. Once the parent has ended, nothing is sent, and the call
    raises `TaskFinishedError`. After a task's 1,000th message, it raises `TaskFullError`.

    Args:
        cascade: Whether that task is canceled when its parent is canceled or fails.
    """

    def __init__(self, *, cascade: bool = True) -> None:
        self._cascade = cascade
        self._has_warned = False

    async def before(self, args: BeforeArgs) -> None:
        if not isinstance(request := args.input, pb.SendMessageRequest):
            return
        if (parent := executing.get(None)) is None:
            if not self._has_warned:
                logger.warning(
                    "Delegation links nothing here: the message is not sent from an executor of "
                    "EventSourcedRequestHandler, or is sent from a thread without its context."
                )
            self._has_warned = True
            return
        # A message that is passed on still has the link to the task above.
        if "delegatedFrom" in request.message.metadata:
            del request.message.metadata["delegatedFrom"]
        # To write to a task is not to own it. It may be the very one that this task works for.
        task_id = check_name("id of the task that is written to", request.message.task_id)
        is_child = not task_id or await through_outages(
            parent.log,
            lambda log: may_continue(log, parent.key, parent.context_id, task_id),
        )
        call = Call(_agent_name(args.agent_card), request.message.message_id)
        intent = {"agent": call.agent, "taskId": task_id, "cascade": is_child and self._cascade}
        intent["messageId"] = linked_message_id(call.message_id)
        await parent.announce(present(**intent))
        if not is_child:
            return
        link = {"contextId": parent.context_id, "taskId": parent.task_id}
        stamp = {"agent": parent.agent, **link, "cascade": self._cascade}
        # By this the two records name each other, even if no task id ever comes back.
        stamp["messageId"] = intent["messageId"]
        fill_struct(request.message.metadata, {"delegatedFrom": present(**stamp)})

        report_failed_sends(client := calling_client(), _failed)
        sent = _Sent(parent, call, client, args.agent_card, request.tenant, self._cascade)
        args.context = _Context.model_construct(**dict(args.context or ()), sent=sent)
        if task_id:
            await sent.begins(task_id, request.message.context_id, args.context)
            return
        if self._cascade:
            parent.sending(call)
        # A blocking call tells the task's id only when there is nothing left to cancel.
        if args.method == "send_message" and not request.configuration.return_immediately:
            sent.waits_for = pb.SendMessageConfiguration()
            sent.waits_for.CopyFrom(request.configuration)
            request.configuration.return_immediately = True

    async def after(self, args: AfterArgs) -> None:
        sent, event = getattr(args.context, "sent", None), args.result
        if isinstance(event, pb.StreamResponse | pb.SendMessageResponse):
            event = getattr(event, event.WhichOneof("payload") or "message")
        task_id = event.id if isinstance(event, pb.Task) else getattr(event, "task_id", "")
        if isinstance(sent, _Sent) and not sent.call.answered.is_set():
            if task_id and not isinstance(event, pb.Message):
                await sent.begins(task_id, event.context_id, args.context)
            sent.parent.answered(sent.call)
            if sent.waits_for is not None and isinstance(event, pb.Task):
                event.CopyFrom(await sent.wait(event, sent.waits_for, args.context))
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
    client: Client
    card: pb.AgentCard
    tenant: str
    cascade: bool
    waits_for: pb.SendMessageConfiguration | None = None
    """Set for a blocking call that was sent as one that returns at once."""

    async def begins(self, task_id: str, context_id: str, call: ClientCallContext | None) -> None:
        parent = self.parent
        names = {"taskId": task_id, "contextId": context_id, "tenant": self.tenant}
        for what, name in names.items():
            check_name(f"{what} of the delegated task", name)
        link = present(agent=self.call.agent, **names, cascade=self.cascade)
        is_owed = not await through_outages(
            parent.log, lambda log: cascades_here(log, parent.key, task_id, self.cascade)
        )

        async def through_client(request: TaskRequest) -> pb.Task:
            return await self._ask(request, call)

        await parent.started(link, through_client if is_owed else None)
        parent.answered(self.call)

    async def wait(
        self, task: pb.Task, asked: pb.SendMessageConfiguration, call: ClientCallContext | None
    ) -> pb.Task:
        request = pb.GetTaskRequest(id=task.id, tenant=self.tenant)
        if asked.HasField("history_length"):
            request.history_length = asked.history_length
        waits, heard_at = pauses(_SLOWEST_POLL), time.monotonic()
        try:
            async with asyncio.timeout(call.timeout if call else None):
                while task.status.state not in AT_REST:
                    await asyncio.sleep(next(waits))
                    try:
                        task = await self.client.get_task(request, context=call)
                        heard_at = time.monotonic()
                    except A2AClientError as error:
                        if not is_transient(error) or time.monotonic() - heard_at > _AWAY_SECONDS:
                            raise
        except TimeoutError:
            raise A2AClientTimeoutError(f"Task {task.id!r} did not finish in time.") from None
        return task

    async def _ask(self, request: TaskRequest, call: ClientCallContext | None) -> pb.Task:
        try:
            return await ask(self.client, request, call)
        except A2AClientError:
            if not is_closed(self.client):
                raise
        # An executor that raises has left its `async with`. The call's own headers are still here.
        config = ClientConfig(supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
        async with ClientFactory(config).create(self.card) as client:
            return await ask(client, request, call)


def _failed(context: ClientCallContext | None, error: Exception) -> None:
    if isinstance(sent := getattr(context, "sent", None), _Sent):
        if began_nothing(error):
            sent.parent.answered(sent.call)
        sent.call.has_failed = True


def _agent_name(card: pb.AgentCard) -> str:
    name: str = card_identity(card)["name"]
    return name
