"""A request that crashes each replica that runs it."""

import asyncio
import itertools
import signal
from contextlib import suppress

import httpx

from tests.support.calls import on_record
from tests.support.deployment import deployment
from tests.support.frames import eventually, states_of
from tests.support.postgres import value
from tests.support.scripted import Stream, request

OPEN = "SELECT count(*) FROM eventstore.tasks WHERE ended_at IS NULL"
# Its replica may crash before the task is stored.
POISON_FAILED = """
    SELECT count(*) FROM eventstore.tasks WHERE task_id = 'poison' AND state = 'TASK_STATE_FAILED'
"""


async def test_only_the_request_that_crashes_its_replicas_fails(url, store, sql, tmp_path):
    # The long ones run for as long as the crashes go on, and so never end their trials themselves.
    files = {f"short-{n}": tmp_path / "short" for n in range(18)}
    files |= {f"long-{n}": tmp_path / "long" for n in range(2)}
    options = {"orphans": "resume", "lease": 0.5, "is_capped": True}

    async with deployment(url, tmp_path) as servers, asyncio.timeout(120):
        first = await servers.start("first", **options)
        for name, file in files.items():
            params = request("task", f"wait-for-file {file}", "completed", metadata={"id": name})
            await Stream(first.client.send_message(params)).until("task")
        poison = request("task", "run-out-of-memory", metadata={"id": "poison"})
        Stream(first.client.send_message(poison))
        assert await first.exited() == -signal.SIGKILL

        crashes = 0
        while not value(sql, POISON_FAILED):
            if not servers.alive():
                if (crashes := crashes + 1) == 2:
                    (tmp_path / "short").touch()
                # It may crash before it has answered.
                with suppress(httpx.TransportError):
                    await servers.start(f"after-{crashes}", **options)
            await asyncio.sleep(0.05)
        (tmp_path / "long").touch()
        await eventually(lambda: value(sql, OPEN) == 0)

    assert await states_of(store, *files) == ["completed"] * 20
    assert "It had been resumed" in (await store.task("poison")).task.status.message.parts[0].text


async def test_a_suspect_is_not_blamed_for_a_request_that_came_in_its_trial(
    url, store, sql, tmp_path
):
    options = {"orphans": "resume", "lease": 0.5, "is_capped": True}
    names = (f"replica-{number}" for number in itertools.count())

    async with deployment(url, tmp_path) as servers, asyncio.timeout(120):
        server = await servers.start(next(names), **options)
        waits = f"wait-for-file {tmp_path / 'go'}"
        params = request("task", waits, "completed", metadata={"id": "innocent"})
        await Stream(server.client.send_message(params)).until("task")
        for resumes in (1, 2):
            server.signal(signal.SIGKILL)
            await server.exited()
            server = await servers.start(next(names), **options)
            await on_record(store, "execution.resumed", "innocent", times=resumes)
        params = request("task", "sleep 0.2", "run-out-of-memory", metadata={"id": "poison"})
        Stream(server.client.send_message(params))
        await server.exited()
        while not value(sql, POISON_FAILED):
            if not servers.alive():
                with suppress(httpx.TransportError):
                    await servers.start(next(names), **options)
            await asyncio.sleep(0.05)
        (tmp_path / "go").touch()
        await on_record(store, "completed", "innocent")
