"""The greedy owner, in a process of its own, so that its work is not in the modest one's times."""

import asyncio
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from benchmarks.greed import KINDS, Kind, Request
from eventstore import EventStore
from eventstore.listening import allow_open_files
from tests.support.light_client import LightClient, Response

PATIENCE_SECONDS = 180
NO_ANSWER = (OSError, EOFError)


@dataclass
class Answers:
    statuses: dict[str, int] = field(default_factory=Counter)
    slowest: float = 0


@asynccontextmanager
async def greedy_client(
    name: str, url: str, token: str
) -> AsyncIterator[Callable[[str, float], Awaitable[Answers]]]:
    """Once it is prepared, gives a function that sets it on a server for some seconds at least."""
    command = sys.executable, "-m", "benchmarks.greedy_client", name, url, token
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(*command, **pipes)

    async def load(address: str, seconds: float) -> Answers:
        process.stdin.write(f"{address} {seconds}\n".encode())
        return Answers(**json.loads(await process.stdout.readline()))

    try:
        assert await process.stdout.readline(), f"{name} could not be prepared"
        yield load
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


class _Greedy:
    def __init__(self, kind: Kind, requests: list[Request]) -> None:
        self._kind, self._requests = kind, requests
        self._streams: list[Response] = []

    async def load(self, client: LightClient, seconds: float) -> Answers:
        answers, until = Answers(), time.monotonic() + seconds
        await self._send_all(client, answers, self._requests)
        while self._kind.repeats and time.monotonic() < until:
            # Or quick refusals would make it a flood, which is another kind of greed.
            await asyncio.sleep(0.1)
            await self._send_all(client, answers, self._requests)
        if self._kind.holds_streams:
            # Once more for those that met a busy server, so that it has all that it can get.
            await self._send_all(client, answers, self._requests[len(self._streams) :])
            await asyncio.sleep(seconds)
        return answers

    async def _send_all(
        self, client: LightClient, answers: Answers, requests: list[Request]
    ) -> None:
        waiting = iter(requests)

        async def send_each() -> None:
            for request in waiting:
                began = time.perf_counter()
                answers.statuses[await self._send(client, request)] += 1
                answers.slowest = max(answers.slowest, time.perf_counter() - began)

        await asyncio.gather(*(send_each() for _ in range(self._kind.at_once)))

    async def _send(self, client: LightClient, request: Request) -> str:
        method = "POST" if request.body else "GET"
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                if self._kind.holds_streams:
                    response = await client.open(method, request.path)
                    if response.status == 200:
                        self._streams.append(response)
                    else:
                        response.close()
                else:
                    response = await client.request(
                        method, request.path, request.body, discard=True
                    )
        except NO_ANSWER:
            return "no answer"
        return str(response.status)


async def _main(name: str, url: str, token: str) -> None:
    allow_open_files(4096)
    async with EventStore(url) as store:
        greedy = _Greedy(KINDS[name], await KINDS[name].prepare(store))
        await store.update_search_index()
    print("prepared", flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        address, seconds = line.split()
        answers = await greedy.load(LightClient.with_token(address, token), float(seconds))
        print(json.dumps(vars(answers)), flush=True)


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
