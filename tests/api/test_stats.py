import asyncio
import csv
import re
import subprocess
from datetime import timedelta
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from eventstore import Actor
from eventstore.metrics import StoreMetrics
from eventstore.store import open_log
from tests.support.api import problem
from tests.support.cli import Cli
from tests.support.frames import child, chunk, ending_of, record, status, task
from tests.support.postgres import value
from tests.support.programs import debian_program
from tests.support.spending import call, work

RULES = Path(__file__).parents[2] / "examples" / "prometheus"


async def test_the_route_and_the_command_agree_and_a_token_sees_its_owner_only(api, store, url):
    await work(store, "t", "canceled", call("=listed", cost=0.5), call("own"), owner="acme")
    await work(store, "t", "completed", call("secret", cost=9), owner="globex")
    acme, cli = await api.client("auditor", "acme"), Cli(url)
    found = (await acme.get("/v1/stats?by=model&createdAfter=7d")).json()
    assert found == cli.json("stats", "--by", "model", "--owner", "acme", "--created-after", "7d")
    assert [(row["model"], row["tasks"], row["cost"]) for row in found["items"]] == [
        ("=listed", 1, 0.5),
        ("own", 1, None),
    ]
    wanted = {"tasks": 1, "inputTokens": 200, "outputTokens": 20, "cost": 0.5, "unpricedCalls": 1}
    assert found["total"].items() >= wanted.items()
    assert problem(await acme.get("/v1/stats?owner=globex")) == problem(
        await acme.get("/v1/tasks?owner=globex")
    )
    assert problem(await acme.get("/v1/stats?by=week"))[0] == 400
    assert problem(await (await api.client("writer")).get("/v1/stats"))[0] == 403
    text = (await acme.get("/v1/stats?by=model&format=csv")).content.decode("utf-8-sig")
    rows = [(r["model"], r["cost"], r["unpricedCalls"]) for r in csv.DictReader(text.splitlines())]
    assert rows == [("'=listed", "0.5", "0"), ("own", "", "1")]

    table = cli("stats", "--by", "owner", "--by", "model").stdout
    assert re.search(r"^acme +own +1 .* unpriced$", table, re.MULTILINE)
    assert re.search(r"^total +2 .* \$9.50 \+ 1 unpriced$", table, re.MULTILINE)
    assert "200 tokens in and 20 out: $0.50 + 1 unpriced" in cli("cancellations").stdout
    cli("prices", "set", "own", "--input", "10000", "--output", "0")
    assert re.search(r"^own +10000 +0$", cli("prices", "list").stdout, re.MULTILINE)
    assert (await acme.get("/v1/reports/cancellations")).json()["total"]["cost"] == 1.5
    assert cli.json("prices", "remove", "own")["input"] == 10000
    assert "not by 'week'" in cli("stats", "--by", "week", status=2).stderr


async def scraped(store):
    text = (await StoreMetrics(lambda: 0).scrape(store, timedelta(hours=1))).decode()
    return {
        (s.name.removeprefix("eventstore_"), *(s.labels[k] for k in sorted(s.labels))): s.value
        for family in text_string_to_metric_families(text)
        for s in family.samples
        if "agent" in s.labels
    }


async def test_endings_by_anyone_are_counted_once_and_alike_on_every_replica(store, replica, sql):
    odd = 'a "b"\n\\'
    await record(store, task("parent"), child("below", "parent"), task("idle"), agent=odd)
    await record(store, task("old"), status("failed", "old"), actor=Actor("import"))
    await replica.cancel("parent")
    await ending_of(store, "below")
    await replica.reap(timedelta(0))
    await store.redact(task_id="idle", reason="asked to")
    await store.rebuild()
    found = await scraped(store)
    assert found == await scraped(replica)
    ended = {key[1:]: count for key, count in found.items() if key[0] == "tasks_ended_total"}
    assert ended == {(odd, s): 0 for s in ("completed", "failed", "rejected")} | {
        (odd, "canceled"): 3
    }
    times = [
        row[0] for row in sql.execute("SELECT seconds::float FROM eventstore.audit_stats") if row[0]
    ]
    assert abs(found["task_seconds_sum", odd, "canceled"] - sum(times)) < 1e-6
    for bound in ("0.1", "1.0", "+Inf"):
        within = sum(time <= float(bound) for time in times)
        assert found["task_seconds_bucket", odd, bound, "canceled"] == within


async def test_the_count_stays_exact_while_the_sealer_adds_up_blocks(store, replica, sql):
    begun = done = 0

    async def write(name):
        nonlocal begun, done
        for batch in range(7):
            frames = []
            for task_id in (f"{name} {batch} {n}" for n in range(100)):
                frames += [task(task_id, name), chunk("x", task_id), status("failed", task_id)]
            begun += 100
            await store.append_all(frames, agent="a")
            done += 100

    writing, seen = asyncio.gather(write("one"), write("two")), [0]
    while not writing.done():
        least = done
        seen.append((await scraped(replica)).get(("tasks_ended_total", "a", "failed"), 0))
        assert max(least, seen[-2]) <= seen[-1] <= begun
    await writing
    await (await open_log(store)).sealer.drain()
    assert (await scraped(replica))["tasks_ended_total", "a", "failed"] == 1400
    assert value(sql, "SELECT sum(tasks) FROM eventstore.ending_counts") == 4096 // 3
    # A scrape reads the events of the last block alone.
    fetched = (
        "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_xact_all_tables WHERE relname = 'events'"
    )
    with sql.transaction():
        before = value(sql, fetched)
        assert value(sql, "SELECT sum(tasks) FROM eventstore.count_endings(4096, NULL)") == 35
        assert value(sql, fetched) - before < 200


def test_promtool_accepts_the_example_alerts_and_they_fire():
    promtool = debian_program("prometheus", "promtool")
    for command in (["check", "rules", "alerts.yml"], ["test", "rules", "alerts_test.yml"]):
        done = subprocess.run([promtool, *command], cwd=RULES, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


async def test_every_metric_and_state_in_the_example_alerts_exists(http, store):
    await record(store, task(), status("failed"), agent="a")
    text, rules = (await http.get("/metrics")).text, (RULES / "alerts.yml").read_text()
    named = set(re.findall(r"(?<!:)\beventstore_\w+", rules))
    assert len(named) > 5
    assert named <= set(re.findall(r"^eventstore_\w+", text, re.MULTILINE))
    assert all(label in text for label in re.findall(r'state="\w+"', rules))
