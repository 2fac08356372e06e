import asyncio
import json
import signal
import subprocess

import httpx
import psycopg
from prometheus_client.parser import text_string_to_metric_families

from eventstore import EventStore
from tests.support.api import api_server, problem, sse_events
from tests.support.cli import COMMAND, Cli
from tests.support.frames import chunk, eventually, status, task
from tests.support.postgres import value
from tests.support.programs import free_ports
from tests.support.proxy import Proxy


async def metrics_of(http, address=""):
    families = text_string_to_metric_families((await http.get(f"{address}/metrics")).text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


async def test_metrics_count_writes_conflicts_idle_tasks_and_the_sealers_lag(url, sql):
    async with api_server(url, idle_after="0.001s") as api:
        http = await api.client()
        sql.execute("SELECT pg_advisory_lock(hashtextextended('eventstore sealer', 0))")
        for frame in (task(), status("completed"), chunk("late"), task("hung")):
            await http.post("/v1/events", json=frame)
        await asyncio.sleep(0.01)
        found = await metrics_of(http)
        sql.execute("SELECT pg_advisory_unlock_all()")
    assert found["eventstore_append_seconds_count",] == 4
    assert found["eventstore_conflicts_total", "task-finished"] == 1
    assert found["eventstore_idle_tasks",] == 1
    assert found["eventstore_unsealed_events",] == 4
    assert found["eventstore_sealer_lag_seconds",] > 0


async def test_a_database_that_is_down_gives_503_until_it_is_back(proxy):
    [port] = free_ports(1)
    async with api_server(proxy.url, metrics_port=port) as api:
        http = await api.client()
        proxy.go_down()
        *refused, health, metrics = await asyncio.gather(
            http.get("/v1/tasks"),
            http.post("/v1/events", json=task()),
            http.get("/readyz"),
            http.get("/healthz"),
            metrics_of(http, f"http://127.0.0.1:{port}"),
        )
        assert [problem(r) for r in refused] == [(503, "database-unavailable")] * 3
        assert "127.0.0.1" not in refused[0].text
        assert (health.status_code, metrics["eventstore_database_up",]) == (200, 0)
        proxy.is_down = False

        async def is_ready():
            return (await http.get("/readyz")).is_success

        await eventually(is_ready)


async def test_slow_audit_queries_time_out_and_leave_writers_their_connections(url, sql):
    waiting = "SELECT count(*) FROM pg_locks WHERE relation = 'eventstore.search'::regclass"
    async with api_server(url, query_timeout="1s") as api:
        http = await api.client()
        with psycopg.connect(url) as blocker:
            blocker.execute("LOCK eventstore.search")
            slow = asyncio.gather(*(http.get("/v1/search?q=x") for _ in range(20)))
            await eventually(lambda: value(sql, waiting) > 1)
            assert (await http.post("/v1/events", json=task())).status_code == 200
            assert (await http.get("/v1/tasks/t")).status_code == 200
            # Those that never got their turn are told so.
            refusals = {problem(response) for response in await slow}
            assert refusals - {(503, "overloaded")} == {(503, "query-timeout")}
        assert (await http.get("/v1/search?q=x")).status_code == 200


async def test_audit_reads_use_their_own_url_and_writes_do_not(url):
    async with Proxy(url) as standby, api_server(url, audit_database_url=standby.url) as api:
        http = await api.client()
        standby.go_down()
        assert (await http.post("/v1/events", json=task())).status_code == 200
        assert (await http.get("/v1/tasks/t")).status_code == 200
        assert (await http.get("/v1/contexts/c/branches")).status_code == 503
        standby.is_down = False
        assert (await http.get("/v1/contexts/c/branches")).status_code == 200


async def test_serve_logs_no_content_and_closes_its_streams_when_it_is_stopped(url):
    cli = Cli(url)
    token = cli("token", "create", "--role", "operator", "--name", "gateway").stdout.strip()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    server = await asyncio.create_subprocess_exec(
        *COMMAND, "serve", "--port", "0", env=cli.environment, **pipes
    )
    try:
        address = (await server.stdout.readline()).split()[-1].decode()
        bearer = {"Authorization": f"Bearer {token}"}
        async with httpx.AsyncClient(base_url=address, headers=bearer, trust_env=False) as http:
            await http.post("/v1/events", json=task(ask="confidential"), timeout=60)
            await http.post("/v1/events", json={"confidential": 1})
            await http.get("/v1/search?q=confidential")
            async with http.stream("GET", "/v1/tasks/t/stream") as response:
                events = sse_events(response)
                await anext(events)
                server.send_signal(signal.SIGTERM)
                # A connection that was only dropped would raise here.
                assert [event async for event in events] == []
        logs = (await asyncio.wait_for(server.communicate(), 30))[1].decode()
    finally:
        if server.returncode is None:
            server.kill()
    lines = [json.loads(line) for line in logs.splitlines()]
    assert [(line["route"], line["status"], line["tokenName"]) for line in lines] == [
        ("/v1/events", 200, "gateway"),
        ("/v1/events", 400, "gateway"),
        ("/v1/search", 200, "gateway"),
        ("/v1/tasks/{task_id}/stream", 200, "gateway"),
    ]
    assert "confidential" not in logs
    assert token not in logs


async def test_serve_waits_for_its_database_and_has_a_port_for_metrics(empty_url):
    [port] = free_ports(1)
    async with Proxy(empty_url) as proxy, httpx.AsyncClient(trust_env=False, timeout=60) as http:
        proxy.go_down()
        with Cli(proxy.url).running("serve", "--port", 0, "--metrics-port", port) as process:
            http.base_url = (await asyncio.to_thread(process.stdout.readline)).split()[-1]
            assert (await http.get("/healthz")).status_code == 200
            assert problem(await http.get("/readyz")) == (503, "database-unavailable")
            proxy.is_down = False
            assert problem(await http.get("/readyz")) == (503, "schema-missing")
            await EventStore(empty_url).migrate()
            assert (await http.get("/readyz")).status_code == 200
            metrics = await http.get(f"http://127.0.0.1:{port}/metrics")
            assert "eventstore_database_up 1.0" in metrics.text
            process.terminate()
            await asyncio.to_thread(process.wait)
