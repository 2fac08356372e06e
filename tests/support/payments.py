"""A payment server that charges whatever it is asked to, and the scripted agent's `pay` step."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

import httpx
from starlette.responses import JSONResponse
from starlette.routing import Route

from eventstore.a2a import current_step, step
from eventstore.errors import StepInterruptedError
from eventstore.hosting import hosting
from eventstore.listening import base_url, listen


class Charge(NamedTuple):
    order: str
    key: str
    at: float


class Payments:
    """It knows a repeat only if its caller asks for that, by `once`."""

    def __init__(self):
        self.charges, self.repeats = [], 0

    @asynccontextmanager
    async def serving(self):
        with listen("127.0.0.1", 0) as listener:
            self.url = base_url(listener)
            async with hosting(listener, [Route("/", self._charge, methods=["POST"])]):
                yield self

    def pay(self, *orders, once=False, seconds=0):
        asked = {"url": self.url, "orders": orders, "once": once, "seconds": seconds}
        return f"pay {json.dumps(asked)}"

    async def _charge(self, request):
        asked = request.query_params
        keys = [charge.key for charge in self.charges] if asked["once"] == "true" else []
        if asked["key"] in keys:
            self.repeats += 1
            return JSONResponse(keys.index(asked["key"]))
        self.charges.append(Charge(asked["order"], asked["key"], time.time()))
        receipt = len(self.charges) - 1
        await asyncio.sleep(float(asked["seconds"]))
        return JSONResponse(receipt)


async def _charge(url, order, **options):
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as http:
        asked = {"order": order, "key": current_step().key, **options}
        return (await http.post(url, params=asked)).json()


async def run_step(*, url, orders, once, seconds):
    """It goes on through a cancel, so that only the store can keep it from the next order."""
    for order in orders:
        with suppress(StepInterruptedError, asyncio.CancelledError):
            charge = partial(_charge, url, once=once, seconds=seconds)
            await step("charge", charge, order, idempotent=once)
