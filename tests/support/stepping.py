"""Agents that take steps, and a deploy that hands their request to another replica."""

import asyncio
import uuid
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from types import SimpleNamespace

import httpx
from a2a.client import ClientConfig, ClientFactory
from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import MessageToDict

from eventstore.a2a import Delegation, EventSourcedRequestHandler, step
from eventstore.a2a.handler import executing
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import state_label
from tests.support.calls import on_record, start
from tests.support.scripted import ChosenIds, attempt_of, card


class Doing(AgentExecutor):
    """Runs `body(turn)`, and completes unless that gives False. It keeps what each run gave."""

    def __init__(self, body):
        self.body = body
        self.gave = []
        self.is_stuck = asyncio.Event()

    async def execute(self, context, event_queue):
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        ids = {"id": context.task_id, "context_id": context.context_id}
        status = pb.TaskStatus(state=pb.TASK_STATE_WORKING)
        task = pb.Task(**ids, status=status, history=[context.message])
        await event_queue.enqueue_event(context.current_task or task)

        async def stick():
            if attempt_of(context) == 1:
                await executing.get().flush()
                self.is_stuck.set()
                await asyncio.Event().wait()

        def say(text):
            message = updater.new_agent_message([pb.Part(text=text)])
            return updater.update_status(pb.TASK_STATE_WORKING, message)

        turn = SimpleNamespace(context=context, updater=updater, stick=stick, say=say)
        turn.attempt, turn.text = attempt_of(context), context.get_user_input()
        try:
            self.gave.append(await self.body(turn))
        except Exception as error:
            self.gave.append(error)
            raise
        if self.gave[-1] is not False:
            await updater.complete()

    async def cancel(self, context, event_queue):
        pass


async def through_a_deploy(make, store, body, *, ends="completed", **options):
    """Runs `body` until `turn.stick()`, and again on another replica. Gives what it gave there."""
    agent = Doing(body)
    first = make(agent=agent, orphans="resume", **options)
    start(first, "go")
    await asyncio.wait_for(agent.is_stuck.wait(), 30)
    await first.aclose()
    make(agent=agent, orphans="resume", **options)
    await on_record(store, ends)
    return next(reversed(agent.gave), None)


async def steps_of(store, task_id="t", context_id="c", **options):
    branches = (await store.branches(context_id, **options)).branches
    return next(branch.steps for branch in branches if branch.task_id == task_id)


def outcomes(steps):
    return [(step.name, str(step.outcome)) for step in steps]


@asynccontextmanager
async def handlers(store):
    """Gives what makes them."""
    async with AsyncExitStack() as stack:

        def make(agent, **options):
            made = EventSourcedRequestHandler(
                agent, store, card(), request_context_builder=ChosenIds(), **options
            )
            stack.push_async_callback(made.aclose)
            return made

        yield make


async def canceled_purchase(make, store):
    async def body(turn):
        await step("reserve", lambda _: "r-77", "walnut desk\x1b<b>")
        with suppress(asyncio.CancelledError):
            await step("charge", turn.stick)
        await step("ship", print)

    start(make(agent=(agent := Doing(body))), "go")
    await agent.is_stuck.wait()
    await store.cancel("t")
    await on_record(store, "execution.stopped")


async def resumed_draft(make, store):
    async def body(turn):
        draft = [pb.Part(text=f"Draft {turn.attempt}")]
        await turn.say("Writing")
        await turn.updater.add_artifact(draft, name="new")
        await turn.updater.add_artifact(draft, "grown", "grown", append=turn.attempt > 1)
        await turn.updater.add_artifact(draft, "replaced", "replaced")
        await step("flush", int)
        await turn.stick()

    await through_a_deploy(make, store, body)


async def quoting(turn):
    """A worker that asks for payment, and then books."""
    await turn.updater.add_artifact(
        [pb.Part(text=turn.text)], "log", append=bool(turn.context.current_task)
    )
    if turn.context.current_task:
        return None
    await turn.updater.requires_input(turn.updater.new_agent_message([pb.Part(text="Pay 100")]))
    return False


async def ask(url, text, *, streaming=False, **fields):
    """Through `Delegation`. Gives the child as this call left it."""
    message = {"message_id": str(uuid.uuid4()), "role": pb.ROLE_USER, "parts": [{"text": text}]}
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=30) as http:
        config = ClientConfig(streaming=streaming, httpx_client=http)
        client = ClientFactory(config).create(card(("JSONRPC", url)), [Delegation()])
        folded = Fold()
        async for frame in client.send_message(pb.SendMessageRequest(message=message | fields)):
            folded.apply({"frame": MessageToDict(frame)})
    said = [part["text"] for one in folded.task.get("artifacts", ()) for part in one["parts"]]
    return SimpleNamespace(id=folded.task["id"], seen=(state_label(state_of(folded.task)), said))
