"""A research agent that follows a script. All that it knows of the store is its public names."""

import asyncio
import uuid
from contextlib import suppress
from functools import partial

import httpx
from a2a.client import ClientConfig, create_client
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb

from eventstore.a2a import Delegation, record_usage, step
from eventstore.demo.shop import charge, reserve

SCAN = "Scan the European market for home heat pumps."
SUMMARY = "Summarise last quarter's support tickets."
VAGUE_REFINEMENT = "Make it shorter."
CLEAR_REFINEMENT = "Cut it to two bullets for the board."
PRICES = "Fetch today's supplier prices."
REPORT = "Write the weekly report."
PLAN = "Plan our entry into the heat pump market."
RESEARCH = "Research the competition."
REVIEWS = "Read their customers' reviews."
BUY = "Buy the market study, and sum it up."
BUY_SLOWLY = "Buy the customer survey, if legal agrees."

# What each request hands on to other tasks, and then waits for.
_DELEGATES = {PLAN: [SCAN, RESEARCH], RESEARCH: [REVIEWS]}

# For each request: the artifact's name, its chunks, and after how many of them the work turns slow.
_SCRIPT: dict[str, tuple[str, list[str], int | None]] = {
    SCAN: (
        "market-scan.md",
        [
            "1. Demand: retrofits lead new builds in the north.\n",
            "2. Makers: a handful of brands hold most of the shelf.\n",
            "3. Subsidies: they differ by country and change ",
            "often.\n",
            "4. Outlook: installers are the bottleneck.\n",
        ],
        3,
    ),
    SUMMARY: (
        "summary.md",
        [
            "Ticket volume rose after the billing change. ",
            "Most complaints were about invoices and slow sign-in. ",
            "Reply times improved once the night shift began.",
        ],
        None,
    ),
    VAGUE_REFINEMENT: (
        "summary.md",
        ["Volume rose after the billing change, and ", "replies got faster."],
        1,
    ),
    CLEAR_REFINEMENT: (
        "summary.md",
        ["- Billing change drove ticket growth.\n", "- Night shift cut reply times.\n"],
        None,
    ),
    PRICES: ("prices.csv", ["part,price\n", "compressor,412\n", "valve,38\n"], None),
    REPORT: ("report.md", ["Sales held. ", "Returns fell. ", "Two launches slipped."], None),
    BUY: ("study.md", ["The study expects ", "demand to double."], None),
    BUY_SLOWLY: ("survey.md", ["Owners would buy again."], None),
    PLAN: ("plan.md", ["Start in the north."], None),
    RESEARCH: ("competition.md", ["Two makers lead."], None),
    REVIEWS: ("reviews.md", ["Owners praise the quiet, and ", "dislike the wait."], 1),
}
_CHUNK_SECONDS = 0.05
# Long enough for its server to be stopped between two chunks.
_REPORT_SECONDS = 0.5
_SLOW_SECONDS = 600
_LEGAL_SECONDS = 5
# Its tokens are made up, as its answers are.
_MODEL = "gpt-4o-mini"


class ResearchAgent(AgentExecutor):
    def __init__(self, url: str, shop_url: str) -> None:
        """It delegates to more tasks of its own, at `url`."""
        self._url = url
        self._shop_url = shop_url
        self._called_price_feed: set[str] = set()

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        updater = _updater(context, event_queue)
        await event_queue.enqueue_event(
            pb.Task(
                id=updater.task_id,
                context_id=updater.context_id,
                status=pb.TaskStatus(state=pb.TASK_STATE_SUBMITTED),
                history=[context.message] if context.message else [],
            )
        )
        request = context.get_user_input()
        if request not in _SCRIPT:
            await updater.reject(_saying(updater, "That is not in my script."))
            return
        if request == PRICES:
            await updater.start_work(_saying(updater, "Calling the price feed."))
            # The feed is down for each context's first call, so that the story can be rerun.
            if updater.context_id not in self._called_price_feed:
                self._called_price_feed.add(updater.context_id)
                await asyncio.sleep(_SLOW_SECONDS)
        else:
            await updater.start_work()

        await record_usage(model=_MODEL, input_tokens=40 * len(request), output_tokens=120)
        if request in (BUY, BUY_SLOWLY):
            await self._buy(request, updater)
        await asyncio.gather(*map(self._delegate, _DELEGATES.get(request, ())))
        name, chunks, slow_after = _SCRIPT[request]
        pause = _REPORT_SECONDS if request in (REPORT, BUY) else _CHUNK_SECONDS
        # A request that is resumed has the task as it was stored, and goes on from there.
        stored = context.current_task.artifacts if context.current_task else ()
        written = sum(len(artifact.parts) for artifact in stored)
        for number, chunk in enumerate(chunks[written:], start=written):
            await asyncio.sleep(_SLOW_SECONDS if number == slow_after else pause)
            await updater.add_artifact(
                [pb.Part(text=chunk)],
                artifact_id=name,
                name=name,
                append=number > 0,
                last_chunk=number == len(chunks) - 1,
            )
        await updater.complete()

    async def _buy(self, request: str, updater: TaskUpdater) -> None:
        order = "study" if request == BUY else "survey"
        await step("reserve", reserve, order)
        if request == BUY_SLOWLY:
            await updater.start_work(_saying(updater, "Waiting for legal."))
            # A careless agent: it takes being stopped for a yes.
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(_LEGAL_SECONDS)
        receipt = await step("charge", partial(charge, self._shop_url), order, cents=49_00)
        await updater.start_work(_saying(updater, f"Paid, with receipt {receipt.number}."))

    async def _delegate(self, text: str) -> None:
        message = pb.Message(
            message_id=str(uuid.uuid4()), role=pb.ROLE_USER, parts=[pb.Part(text=text)]
        )
        async with httpx.AsyncClient(timeout=None, trust_env=False) as http:
            config = ClientConfig(httpx_client=http)
            client = await create_client(self._url, config, interceptors=[Delegation()])
            async for _ in client.send_message(pb.SendMessageRequest(message=message)):
                pass

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await _updater(context, event_queue).cancel()


def _updater(context: RequestContext, event_queue: EventQueue) -> TaskUpdater:
    return TaskUpdater(event_queue, context.task_id or "", context.context_id or "")


def _saying(updater: TaskUpdater, text: str) -> pb.Message:
    return updater.new_agent_message([pb.Part(text=text)])
