"""The disk that a token takes when it comes from Google's ADK, which sends it as a status."""

import asyncio
import logging
import time
import warnings
from collections.abc import AsyncGenerator

import psycopg
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import RequestHandler

from benchmarks.figures import STORED_BYTES, Figures
from benchmarks.handlers import OURS, UNMERGED, open_handler
from benchmarks.talker import CALLER, TOKENS_A_SECOND, asking, text
from tests.support.postgres import Server, value

DISK = "Disk for a token, from ADK (bytes)"

# Few enough that ADK keeps its pace. Tokens that came late would be merged more.
_AGENTS, _TOKENS, _ANSWERS = 10, 200, 3


def _executor() -> AgentExecutor:
    """ADK's own, with a model that says random words. ADK takes seconds to import."""
    warnings.filterwarnings("ignore", ".*EXPERIMENTAL")
    logging.getLogger("google_adk").setLevel(logging.ERROR)
    from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor
    from google.adk.agents import LlmAgent
    from google.adk.models import BaseLlm, LlmResponse
    from google.adk.runners import InMemoryRunner
    from google.genai.types import ModelContent

    class Scripted(BaseLlm):
        async def generate_content_async(self, *_: object, **__: object) -> AsyncGenerator:
            words, began = [text(1) for _ in range(_TOKENS)], time.time()
            for number, word in enumerate(words):
                await asyncio.sleep(began + number / TOKENS_A_SECOND - time.time())
                yield LlmResponse(content=ModelContent(word), partial=True)
            yield LlmResponse(content=ModelContent("".join(words)))

    agent = LlmAgent(name="talker", model=Scripted(model="scripted"))
    return A2aAgentExecutor(runner=InMemoryRunner(agent))


async def _answers(handler: RequestHandler, count: int) -> None:
    for _ in range(count):
        frames = [frame async for frame in handler.on_message_send_stream(asking(0), CALLER)]
        # The task, a status, the tokens, the whole text as a status and as an artifact, the ending.
        assert len(frames) == _TOKENS + 5


async def run(server: Server, rounds: int) -> Figures:
    figures = Figures()
    for _ in range(rounds):
        for which in (OURS, UNMERGED):
            with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
                async with open_handler(which, url, _executor()) as handler:
                    await _answers(handler, 1)
                    stored = value(sql, STORED_BYTES)
                    await asyncio.gather(*(_answers(handler, _ANSWERS) for _ in range(_AGENTS)))
                    await asyncio.sleep(0.3)
                    grown = float(value(sql, STORED_BYTES) - stored)
            figures.add(which, {DISK: grown / (_AGENTS * _ANSWERS * _TOKENS)})
    figures.show([OURS, UNMERGED])
    return figures
