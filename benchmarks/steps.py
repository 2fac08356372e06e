"""What a step costs, beside a step of DBOS in the same database."""

import asyncio
import statistics
import time
import uuid
from collections.abc import Awaitable, Callable
from functools import partial

import psycopg
from a2a.server.context import ServerCallContext
from dbos import DBOS
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import URL

from benchmarks.figures import Figures, short, table
from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler, step
from tests.support.postgres import Server, value
from tests.support.scripted import card, request
from tests.support.stepping import Doing

_OURS, _DBOS = "This store", "DBOS"
_STEPS = 200
# The machine's speed drifts, so the two take many short turns in each round.
_TURNS = 10
_WORKS = {
    "An async step (ms)": ("async", 1),
    "A plain function's step, from async code (ms)": ("plain", 1),
    "The same, against a workflow that has a thread of its own (ms)": ("thread", 1),
    "Async steps of 16 requests at once (steps/s)": ("async", 16),
}


def _plain(number: int) -> dict[str, int]:
    return {"receipt": number}


async def _async(number: int) -> dict[str, int]:
    return {"receipt": number}


_plain_step, _async_step = DBOS.step()(_plain), DBOS.step()(_async)


@DBOS.workflow()
def _plain_workflow() -> None:
    for number in range(_STEPS):
        _plain_step(number)


@DBOS.workflow()
async def _async_workflow() -> None:
    for number in range(_STEPS):
        await _async_step(number)


@DBOS.workflow()
async def _async_workflow_of_plain_steps() -> None:
    for number in range(_STEPS):
        await DBOS.run_step_async(None, _plain, number)


def _workflow(kind: str) -> Awaitable[None]:
    if kind == "thread":
        return asyncio.to_thread(_plain_workflow)
    return _async_workflow() if kind == "async" else _async_workflow_of_plain_steps()


async def _turn(turn) -> None:
    function = _async if "async" in turn.text else _plain
    for number in range(_STEPS):
        await step("charge", function, number)


async def _seconds(work: Callable[[], Awaitable[object]], at_once: int) -> float:
    start = time.perf_counter()
    await asyncio.gather(*(work() for _ in range(at_once)))
    return time.perf_counter() - start


def _launch_dbos(url: str) -> None:
    """Without a Conductor key or an OTLP endpoint, it talks to nothing but Postgres."""
    address = URL.create("postgresql", query=(given := conninfo_to_dict(url)))
    address = address.set(database=given["dbname"]).difference_update_query(["dbname"])
    rendered = address.render_as_string(hide_password=False)
    DBOS(config={"name": "steps", "system_database_url": rendered, "log_level": "ERROR"})
    DBOS.launch()


async def run(server: Server, rounds: int) -> None:
    figures, taken = Figures(), 0
    with server.database() as url:
        await asyncio.to_thread(_launch_dbos, url)
        async with EventStore(url) as store:
            handler = EventSourcedRequestHandler(Doing(_turn), store, card())

            def ask(kind: str) -> Awaitable[object]:
                params = request(kind, context_id=str(uuid.uuid4()))
                return handler.on_message_send(params, ServerCallContext())

            contenders = [(_OURS, ask), (_DBOS, _workflow)]
            for number in range(rounds + 1):
                found = Figures()
                for work, (kind, at_once) in _WORKS.items():
                    for name, one in contenders * (turns := _TURNS if at_once == 1 else 2):
                        found.add(name, {work: await _seconds(partial(one, kind), at_once)})
                    taken += turns * _STEPS * at_once
                    for name, seconds in found[work].items():
                        each = statistics.median(seconds) / (_STEPS * at_once)
                        # The first round only warms up.
                        figures.add(
                            name, {work: 1 / each if at_once > 1 else each * 1000} if number else {}
                        )
            await handler.aclose()
        await asyncio.to_thread(DBOS.destroy)
        with psycopg.connect(url) as sql:
            ours = "SELECT count(*) FROM eventstore.events WHERE type = 'step.ended'"
            assert (
                value(sql, ours)
                == value(sql, "SELECT count(*) FROM dbos.operation_outputs")
                == taken
            )
    figures.show([_DBOS, _OURS])
    ratios = figures.at_worst, figures.better_by
    rows = [[work, *(f"{short(of(work, _OURS, _DBOS))}x" for of in ratios)] for work in figures]
    table(["Faster than DBOS", "At worst", "By the medians"], rows)
