import asyncio
import re
from contextlib import ExitStack

import httpx
from a2a.types import a2a_pb2 as pb
from psycopg.conninfo import make_conninfo

from eventstore import EventStore
from eventstore.log.subscribe import follow_changes
from eventstore.store import open_log
from tests.support.api import sse_events
from tests.support.cli import Cli
from tests.support.cluster import node
from tests.support.frames import eventually, status, task
from tests.support.postgres import value
from tests.support.replica import replica
from tests.support.scripted import Stream, request


async def test_replicas_and_api_workers_on_one_primary_with_audits_on_its_standby(primary):
    with ExitStack() as stack:
        standby = stack.enter_context(node(following=primary))
        cli = Cli(primary.url(), EVENTSTORE_AUDIT_DATABASE_URL=standby.url())
        workers = [stack.enter_context(cli.running("serve", "--port", 0)) for _ in range(2)]
        one, other = (stack.enter_context(replica(primary.url(), name)) for name in "AB")
        first, second = (re.search(r"http\S+", w.stdout.readline())[0] + "/v1" for w in workers)
        bearer = {
            "Authorization": f"Bearer {cli('token', 'create', '--role', 'operator').stdout[:-1]}"
        }
        async with (
            one.client() as client,
            other.client() as subscriber,
            httpx.AsyncClient(headers=bearer, trust_env=False, timeout=60) as http,
        ):
            sent = Stream(client.send_message(request("task", "chunk partial", "hang")))
            begun = (await sent.until("chunk")).frames[0].task
            followed = Stream(subscriber.subscribe(pb.SubscribeToTaskRequest(id=begun.id)))
            await followed.until("task")
            async with http.stream("GET", f"{second}/tasks/{begun.id}/stream") as response:
                await http.post(f"{first}/tasks/{begun.id}/cancel", json={"reason": "why"})
                states = [event["state"] async for _, event in sse_events(response)]
            assert states[-1] == "TASK_STATE_CANCELED"
            assert (await sent.closed())[-1] == (await followed.closed())[-1] == "canceled"

            async def is_searchable():
                return (await http.get(f"{second}/search?q=partial")).json()["items"]

            await eventually(is_searchable)
            with standby.admin() as admin:
                admin.execute("SELECT pg_wal_replay_pause()")
                await http.post(f"{first}/events", json=task("later"))
                assert (await http.get(f"{second}/tasks/later")).status_code == 200
                listed = (await http.get(f"{second}/tasks")).json()["items"]
                assert [header["taskId"] for header in listed] == [begun.id]
            async with EventStore(standby.url()) as auditor:
                assert (await auditor.verify()).ok


async def test_two_thousand_subscriptions_take_a_fixed_number_of_connections(url, sql, store):
    names = [f"t{n}" for n in range(2000)]
    await asyncio.gather(*(store.append(task(name, name)) for name in names))
    ours = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'subscribers'"
    async with EventStore(make_conninfo(url, application_name="subscribers")) as subscribers:
        log = await open_log(subscribers)
        streams = [follow_changes(log, "", name, 0, agent="") for name in names]
        await asyncio.gather(*map(anext, streams))
        endings = asyncio.gather(*map(anext, streams))
        await asyncio.gather(*(store.append(status("canceled", name)) for name in names))
        assert {change.version for change in await endings} == {2}
        assert 0 < value(sql, ours) <= 10 + 6
        await asyncio.gather(*(stream.aclose() for stream in streams))
