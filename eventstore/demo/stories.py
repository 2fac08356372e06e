"""Cancels, a cascade, a deploy, a crash and two payments, played by the SDK's client over HTTP."""

import asyncio
import logging
import os
import sys
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass

import httpx
from a2a.client import A2AClientError, Client, ClientConfig, create_client
from a2a.types import a2a_pb2 as pb

from eventstore.demo import agent as script
from eventstore.demo.replica import DemoProcess, replica
from eventstore.demo.server import CALLER_HEADER
from eventstore.demo.shop import charges_of
from eventstore.errors import EventStoreError
from eventstore.model.formatting import count
from eventstore.model.lifecycle import TaskState, state_label
from eventstore.store import EventStore

Say = Callable[[str], None]


class _Stream:
    """One streaming call, read a frame at a time."""

    def __init__(
        self, client: Client, context_id: str, text: str, *references: str, message_id: str = ""
    ) -> None:
        self.message_id = message_id or str(uuid.uuid4())
        message = pb.Message(
            message_id=self.message_id,
            context_id=context_id,
            role=pb.ROLE_USER,
            parts=[pb.Part(text=text)],
            reference_task_ids=references,
        )
        self._frames = client.send_message(pb.SendMessageRequest(message=message))
        self.task_id = ""
        self.state = ""
        self.chunks = 0
        self.has_said = False

    async def read_until(self, is_enough: Callable[["_Stream"], bool]) -> "_Stream":
        async for frame in self._frames:
            if frame.HasField("artifact_update"):
                self.chunks += len(frame.artifact_update.artifact.parts)
            else:
                update = frame.task if frame.HasField("task") else frame.status_update
                self.state = state_label(pb.TaskState.Name(update.status.state))
                self.has_said = update.status.HasField("message")
                self.task_id = self.task_id or frame.task.id
            if is_enough(self):
                break
        return self

    async def ending(self) -> str:
        await self.read_until(lambda _: False)
        return f"its stream closed on {self.state}; chunks received: {self.chunks}"


@dataclass(frozen=True)
class _Stage:
    orchestrator: Client
    shop_url: str
    agent_name: str
    database_url: str
    say: Say
    deployed: DemoProcess
    crashing: DemoProcess


async def run_stories(
    agent_url: str,
    agent_name: str,
    database_url: str,
    say: Say,
    show_branches: Callable[[str], Awaitable[None]],
) -> list[str]:
    """Play each story in a context of its own, and give the contexts' ids."""
    run = agent_name.rpartition("-")[2]
    context_ids = []
    async with (
        _client(agent_url, "orchestrator") as orchestrator,
        replica(database_url, agent_name, "replica-b", agent_url) as deployed,
        replica(database_url, agent_name, "replica-c", agent_url) as crashing,
    ):
        stage = _Stage(orchestrator, agent_url, agent_name, database_url, say, deployed, crashing)
        for number, (title, story) in enumerate(_STORIES.items(), start=1):
            context_ids.append(f"{title.lower().replace(' ', '-')}-{run}")
            say(f"\n{number}. {title}")
            with _saying_the_log(say):
                await story(stage, context_ids[-1])
            say("")
            await show_branches(context_ids[-1])
    return context_ids


async def _abandoned_research(stage: _Stage, context_id: str) -> None:
    scan = _Stream(stage.orchestrator, context_id, script.SCAN)
    await scan.read_until(lambda stream: stream.chunks == 3)
    await _cancel(stage.orchestrator, scan.task_id, reason="The client dropped this market.")
    stage.say(f"   The orchestrator canceled the scan: {await scan.ending()}.")


async def _superseded_refinement(stage: _Stage, context_id: str) -> None:
    first = _Stream(stage.orchestrator, context_id, script.SUMMARY)
    stage.say(f"   The first task ran to its end: {await first.ending()}.")
    vague = _Stream(stage.orchestrator, context_id, script.VAGUE_REFINEMENT, first.task_id)
    await vague.read_until(lambda stream: stream.chunks == 1)
    clear = _Stream(stage.orchestrator, context_id, script.CLEAR_REFINEMENT, first.task_id)
    await clear.read_until(lambda stream: bool(stream.task_id))
    await _cancel(
        stage.orchestrator,
        vague.task_id,
        reason="A better-worded request followed.",
        supersededBy=clear.task_id,
    )
    stage.say(f"   The vague refinement was canceled: {await vague.ending()}.")
    stage.say(f"   The better one went on: {await clear.ending()}.")


async def _hung_worker(stage: _Stage, context_id: str) -> None:
    hung = _Stream(stage.orchestrator, context_id, script.PRICES)
    await hung.read_until(lambda stream: stream.state == "working")
    await asyncio.sleep(1)
    arguments = ["reap", "--idle", "1s", "--agent", stage.agent_name]
    reaper = await asyncio.create_subprocess_exec(
        *[sys.executable, "-m", "eventstore", *arguments],
        env={**os.environ, "EVENTSTORE_DATABASE_URL": stage.database_url},
        stdout=asyncio.subprocess.PIPE,
    )
    said = (await reaper.communicate())[0].decode(errors="replace").strip().splitlines()
    if reaper.returncode != 0:
        raise EventStoreError(f"`eventstore reap` exited with status {reaper.returncode}.")
    stage.say(f"   In another process, `eventstore {' '.join(arguments)}` said: {said[-1]}")
    stage.say(f"   The client saw the hung task end: {await hung.ending()}.")
    again = _Stream(stage.orchestrator, context_id, script.PRICES)
    stage.say(f"   With the price feed back, a new task ran: {await again.ending()}.")


async def _cascade(stage: _Stage, context_id: str) -> None:
    plan = _Stream(stage.orchestrator, context_id, script.PLAN)
    await plan.read_until(lambda stream: stream.state == "working")
    async with EventStore(stage.database_url) as store, asyncio.timeout(30):

        async def until_the_tree_is(state: TaskState) -> None:
            while True:
                nodes = (await store.delegation_tree(task_id=plan.task_id)).nodes
                if [node.state for node in nodes] == [state] * 4:
                    return
                await asyncio.sleep(0.05)

        await until_the_tree_is(TaskState.WORKING)
        stage.say("   The plan delegated to two tasks, and one of those to a third.")
        await _cancel(stage.orchestrator, plan.task_id, reason="The board chose another market.")
        stage.say(f"   The orchestrator canceled the plan alone: {await plan.ending()}.")
        await until_the_tree_is(TaskState.CANCELED)
    stage.say("   All three tasks that worked for it were canceled with it.")


async def _deploy(stage: _Stage, context_id: str) -> None:
    async with _client(await stage.deployed.url(), "orchestrator") as client:
        report = _Stream(client, context_id, script.REPORT)
        await report.read_until(lambda stream: stream.chunks == 1)
        stage.deployed.process.terminate()
        stage.say(f"   After the first chunk, {stage.deployed.name} got SIGTERM.")
        stage.say(f"   It let the report finish: {await report.ending()}.")
    await stage.deployed.process.wait()
    stage.say("   Then it exited.")


async def _crash(stage: _Stage, context_id: str) -> None:
    async with _client(await stage.crashing.url(), "orchestrator") as client:
        study = _Stream(client, context_id, script.BUY)
        await study.read_until(lambda stream: stream.chunks == 1)
        stage.crashing.process.kill()
        with suppress(A2AClientError):
            await study.ending()
    stage.say("   The agent paid for a study, and began to sum it up.")
    stage.say(f"   After the first chunk, {stage.crashing.name} got kill -9, and the stream broke.")
    stage.say("   The client sent the same message again, to replica-a.")
    again = _Stream(stage.orchestrator, context_id, script.BUY, message_id=study.message_id)
    ending = await again.ending()
    which = "the same task" if again.task_id == study.task_id else "another task"
    stage.say(f"   The retry joined {which}: {ending}.")
    charged = await charges_of(stage.shop_url, "study")
    stage.say(f"   The shop has {count(charged, 'charge')} for the study.")


async def _prevented_payment(stage: _Stage, context_id: str) -> None:
    survey = _Stream(stage.orchestrator, context_id, script.BUY_SLOWLY)
    await survey.read_until(lambda stream: stream.has_said)
    await _cancel(stage.orchestrator, survey.task_id, reason="Legal said no.")
    stage.say(f"   The orchestrator canceled a purchase: {await survey.ending()}.")
    async with EventStore(stage.database_url) as store, asyncio.timeout(30):
        while not (await store.branches(context_id)).branches[0].refused_writes:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    stage.say("   The agent ignored that, and went on to pay. The store refused the step.")
    charged = await charges_of(stage.shop_url, "survey")
    stage.say(f"   The shop has {count(charged, 'charge')} for the survey.")


_STORIES = {
    "Abandoned research": _abandoned_research,
    "Superseded refinement": _superseded_refinement,
    "Hung worker": _hung_worker,
    "Cascade": _cascade,
    "Deploy": _deploy,
    "Crash": _crash,
    "Prevented payment": _prevented_payment,
}


@contextmanager
def _saying_the_log(say: Say) -> Iterator[None]:
    class Saying(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            say(f"   replica-a logged: {record.getMessage()}")

    logger, handler = logging.getLogger("eventstore"), Saying(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


async def _cancel(client: Client, task_id: str, **metadata: str) -> None:
    await client.cancel_task(pb.CancelTaskRequest(id=task_id, metadata=metadata))


@asynccontextmanager
async def _client(url: str, caller: str) -> AsyncIterator[Client]:
    # No proxy from the environment: the server is on loopback.
    # No idle connections: the server may close one between two stories, just as it is used again.
    fresh = httpx.Limits(max_keepalive_connections=0)
    async with httpx.AsyncClient(
        headers={CALLER_HEADER: caller}, timeout=30, trust_env=False, limits=fresh
    ) as http:
        yield await create_client(url, ClientConfig(httpx_client=http))
