"""What the next step costs once a task is long, or has a crowd of subscribers."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable

from a2a.types import a2a_pb2 as pb

from benchmarks.figures import Figures, milliseconds
from benchmarks.handlers import OURS, open_handler
from benchmarks.talker import CALLER, asking, text
from eventstore import EventStore
from eventstore.a2a import EventSourcedTaskStore
from tests.support.api import api_server
from tests.support.frames import chunk, status, task
from tests.support.postgres import Server

_TURNS, _CHUNKS, _SUBSCRIBERS = 900, 20_000, 500


async def _cpu_milliseconds(work: Callable[[], Awaitable[object]], times: int) -> float:
    began = time.process_time()
    for _ in range(times):
        await work()
    return (time.process_time() - began) * 1000 / times


async def _turns(url: str) -> dict[str, float]:
    async with open_handler(OURS, url) as handler:
        answer = pb.Task()

        async def turn() -> None:
            nonlocal answer
            params = asking(0, asks_back=True)
            params.message.task_id, params.configuration.history_length = answer.id, 1
            answer = await handler.on_message_send(params, CALLER)
            assert answer.status.state == pb.TASK_STATE_INPUT_REQUIRED

        costs = [await _cpu_milliseconds(turn, 20) for _ in range(_TURNS // 20)]
    return {
        "CPU for a turn, early on (ms)": costs[1],
        f"The same, by turn {_TURNS} (ms)": costs[-1],
    }


async def _add_chunks(store: EventStore, count: int) -> None:
    for start in range(0, count, 1000):
        size = min(count - start, 1000)
        await store.append_all([chunk(text(1), "long", append=True) for _ in range(size)])


async def _long_answer(url: str) -> dict[str, float]:
    async with EventStore(url) as store:
        await store.append_all([task("long", "c"), status("working", "long"), chunk("", "long")])
        await _add_chunks(store, _CHUNKS)
        await store.update_search_index()
        passes = []
        for _ in range(5):
            await _add_chunks(store, 12)
            passes.append(await _cpu_milliseconds(store.update_search_index, 1))
        tasks = EventSourcedTaskStore(store)
        found = {
            f"CPU to index 12 more chunks, after {_CHUNKS:,} (ms)": statistics.median(passes),
            "A server's `get` of that task, the first (ms)": await milliseconds(
                lambda: tasks.get("long", CALLER), 1
            ),
            "The next ones (ms)": await milliseconds(lambda: tasks.get("long", CALLER), 9),
            "`store.task` of it (ms)": await milliseconds(lambda: store.task("long"), 3),
        }
    async with api_server(url) as api:
        console = await api.client(None)
        console.cookies["eventstore_token"] = await api.token()
        places = iter(range(_CHUNKS, 0, -_CHUNKS // 10))

        async def move() -> None:
            page = await console.get("/console/context", params={"id": "c", "at": next(places)})
            page.raise_for_status()

        found["Its page in the console (ms)"] = await milliseconds(move, 1)
        found["A move of the slider there (ms)"] = await milliseconds(move, 9)
    return found


async def _crowd(url: str) -> dict[str, float]:
    """The writer has a store of its own, so the subscribers' replica must read each chunk."""
    async with EventStore(url) as writer, open_handler(OURS, url) as handler:
        await writer.append_all([task("watched", "w"), chunk("", "watched"), task("other", "o")])

        async def subscribe() -> None:
            heard = 0
            request = pb.SubscribeToTaskRequest(id="watched")
            async for event in handler.on_subscribe_to_task(request, CALLER):
                if isinstance(event, pb.Task):
                    await all_in.wait()
                heard += isinstance(event, pb.TaskArtifactUpdateEvent)
            assert heard == 50

        async def write() -> None:
            for _ in range(50):
                await asyncio.sleep(0.1)
                await writer.append(chunk(text(5), "watched", append=True))
            await writer.append(status("completed", "watched"))

        all_in = asyncio.Barrier(_SUBSCRIBERS + 1)
        subscribers = [asyncio.create_task(subscribe()) for _ in range(_SUBSCRIBERS)]
        await all_in.wait()
        writing, taken = asyncio.create_task(write()), []
        while not writing.done():
            # From when it was due, since a busy event loop holds up its start too.
            due = time.perf_counter() + 0.013
            await asyncio.sleep(0.013)
            await handler.on_get_task(pb.GetTaskRequest(id="other"), CALLER)
            taken.append((time.perf_counter() - due) * 1000)
        await asyncio.gather(writing, *subscribers)
    return {
        f"An unrelated GetTask, beside {_SUBSCRIBERS} subscribers (ms)": statistics.median(taken),
        "Its 99th percentile (ms)": statistics.quantiles(taken, n=100, method="inclusive")[98],
    }


async def run(server: Server, rounds: int) -> None:
    figures = Figures()
    for _ in range(rounds):
        for work in (_turns, _long_answer, _crowd):
            with server.database() as url:
                figures.add(OURS, await work(url))
    figures.show([OURS])
