"""The modest owner: one small request at a time, each of them timed."""

import asyncio
import itertools
import time
from dataclasses import dataclass

from benchmarks.greedy_client import NO_ANSWER, PATIENCE_SECONDS
from tests.support.frames import task
from tests.support.light_client import LightClient

_PAUSE_SECONDS = 0.01


@dataclass(frozen=True)
class Timing:
    path: str
    began: float
    milliseconds: float
    status: str


class Modest:
    def __init__(self, client: LightClient) -> None:
        self.timings: list[Timing] = []
        self._client = client
        self._numbers = itertools.count()

    async def go_round(self) -> None:
        name = f"m{next(self._numbers)}"
        await self._time("POST", "/v1/events", task(name, name, "working", ask=f"find {name}"))
        await self._time("GET", f"/v1/tasks/{name}")
        await self._time("GET", "/v1/tasks?limit=10")
        await self._time("GET", f"/v1/contexts/{name}/branches")
        await self._time("POST", f"/v1/tasks/{name}/cancel", {"reason": "Enough"})
        await self._time("GET", f"/v1/search?q={name}")
        await self._time("GET", "/healthz")

    async def go_round_until(self, stop: asyncio.Event) -> None:
        while not stop.is_set():
            await self.go_round()

    async def stream(self) -> None:
        """Its first task has ended, so the stream does too."""
        await self._time("GET", "/v1/tasks/m0/stream")

    async def _time(self, method: str, path: str, body: object = b"") -> None:
        began = time.perf_counter()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                status = str((await self._client.request(method, path, body)).status)
        except NO_ANSWER:
            status = "no answer"
        self.timings.append(Timing(path, began, (time.perf_counter() - began) * 1000, status))
        await asyncio.sleep(_PAUSE_SECONDS)
