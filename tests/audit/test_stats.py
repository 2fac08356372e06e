import random
import statistics
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from eventstore import Actor, errors
from eventstore.audit import stats as stats_module
from eventstore.audit.stats import DIMENSIONS
from eventstore.model.append_request import single_request
from eventstore.model.events import EventType, Origin
from eventstore.postgres.database import Database
from eventstore.store import open_log
from tests.support.frames import child, record, state, status, task
from tests.support.large_lists import fill_weeks
from tests.support.spending import call, note, spend, work

ENDINGS = "completed", "failed", "canceled", "rejected"


def spent(row):
    return row.model_calls, row.input_tokens, row.output_tokens, row.cost, row.unpriced_calls


async def test_every_grouping_agrees_with_counting_by_hand_and_with_the_view(store, sql):
    chance, made = random.Random(27), []
    for number in range(60):
        calls = [
            call(model, chance.randrange(1, 4) * 100, chance.randrange(50), cost)
            for model, cost in chance.choices([("x", 0.25), ("y", 2), ("z", None)], k=number % 4)
        ]
        keys = {"agent": "ab", "version": ["1.9", "1.10"], "owner": ["", "acme"]}
        keys = {name: chance.choice(values) for name, values in keys.items()}
        ending = chance.choice([*ENDINGS, "working", None])
        # Owners may use the same ids.
        task_id = f"t{sum(one[0]['owner'] == keys['owner'] for one in made)}"
        await work(store, task_id, ending, *calls, **keys)
        made.append((keys | {"state": ending and state(ending)}, task_id, calls))
    headers = {(h.owner, h.task_id): h for h in (await store.tasks(owner=None, limit=100)).items}

    def check(row, members):
        calls = [one for *_, its in members for one in its]
        costs = [one["cost"] for one in calls if "cost" in one]
        tokens = [sum(one[name] for one in calls) for name in ("inputTokens", "outputTokens")]
        unpriced = len(calls) - len(costs)
        assert spent(row) == (len(calls), *tokens, sum(costs) if costs else None, unpriced)
        tasks = [headers[k["owner"], name] for k, name, _ in members if k["state"]]
        assert (row.tasks, row.taskless_requests) == (len(tasks), len(members) - len(tasks))
        counts = [sum(t.state == state(name) for t in tasks) for name in ENDINGS]
        assert [getattr(row, name) for name in ENDINGS] == counts
        times = [(t.ended_at - t.created_at).total_seconds() for t in tasks if t.ended_at]
        if not times:
            assert (row.failure_rate, row.cancel_rate, row.median_seconds) == (None, None, None)
            return
        assert (row.failure_rate, row.cancel_rate) == (
            counts[1] / len(times),
            counts[2] / len(times),
        )
        assert row.median_seconds == pytest.approx(statistics.median(times), abs=1e-6)
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1] if times[1:] else times[0]
        assert row.p95_seconds == pytest.approx(p95, abs=1e-6)

    groupable = [name for name in DIMENSIONS if name != "day"]
    for by in [[], groupable, *(chance.sample(groupable, 1 + n % 3) for n in range(12))]:
        groups = {}
        for keys, task_id, calls in made:
            for model in {one["model"] for one in calls if "model" in by} or [None]:
                its = [one for one in calls if model in (None, one["model"])]
                key = tuple((keys | {"model": model})[name] for name in by)
                groups.setdefault(key, []).append((keys, task_id, its))
        found = await store.stats(by=by, owner=None)
        for row in found.items:
            check(row, groups.pop(tuple(getattr(row, name) for name in by)))
        assert not groups
        check(found.total, made)

    viewed = sql.execute("""
        SELECT owner, agent, version, state, day, count(state), sum(model_calls), sum(input_tokens),
               sum(output_tokens), sum(cost)::float, sum(unpriced_calls)
        FROM eventstore.audit_stats GROUP BY 1, 2, 3, 4, 5
    """)
    rows = (await store.stats(by="owner,agent,version,state,day", owner=None)).items
    assert set(viewed) == {
        (r.owner, r.agent, r.version, r.state, r.day, r.tasks, *spent(r)) for r in rows
    }
    page = (Path(__file__).parents[2] / "docs/reference/stats.md").read_text()
    documented = sql.execute(page.split("```sql")[1].split("```")[0])
    assert sum(row[2] for row in documented) == len(headers)
    assert [row.version for row in (await store.stats(by="version")).items] == ["1.9", "1.10"]
    check((await store.stats(owner="acme")).total, [m for m in made if m[0]["owner"] == "acme"])
    for filters in ({"state": "submitted"}, {"idle": timedelta(0), "include_waiting": True}):
        total = (await store.stats(**filters)).total
        assert (total.tasks, total.taskless_requests) == (await store.count_tasks(**filters), 0)


async def test_the_cost_of_replies_and_of_hidden_and_redacted_tasks_stays(store):
    began = datetime.now(UTC) - timedelta(hours=1)
    for name, ending in (("reply", None), ("hidden", "completed"), ("redacted", "failed")):
        await work(store, name, ending, call(cost=1), version="2")
    await store.hide("hidden")
    for name in ("reply", "redacted"):
        await store.redact(context_id=f"of-{name}", reason="asked to")
    for dates in ("recorded", "source"):
        for time in ("created", "active", "ended"):
            [row] = (await store.stats(by="version", dates=dates, **{f"{time}_after": began})).items
            assert (row.version, row.tasks, row.taskless_requests, row.cost) == ("2", 2, 1, 3)
            assert not (await store.stats(dates=dates, **{f"{time}_before": began})).items
    assert (await store.stats(state="failed")).total.cost == 1
    assert not (await store.stats(agent="another")).items


async def test_a_task_is_of_the_version_that_last_ran_it(store):
    await work(store, "t", "working", version="1")
    await note(store, EventType.EXECUTION_RESUMED, "t", {}, agentCard={"version": "2"})
    await store.append(task("written by the library"))
    rows = (await store.stats(by="version")).items
    assert [(row.version, row.label("version")) for row in rows] == [("2", "2"), (None, "(none)")]


async def test_an_imported_task_takes_the_time_that_its_source_gave_or_none(store):
    log, then = await open_log(store), datetime(2020, 1, 2, tzinfo=UTC)
    later = then + timedelta(seconds=90)
    for name, times in {"both": (then, later), "end": (None, later), "none": (None, None)}.items():
        for frame, at in zip((task(name, name), status("failed", name)), times, strict=True):
            origin = Origin("", name, Actor("import"), source_at=at)
            await log.appender.append(single_request(origin, frame, None, None))
    rows = (await store.stats(by="agent")).items
    assert {r.agent: r.median_seconds for r in rows} == {"both": 90, "end": None, "none": None}
    [day] = (await store.stats(by="day", dates="source", created_before=later + timedelta(1))).items
    assert (day.day, day.tasks) == (then.date(), 2)


async def test_own_prices_win_and_also_price_what_is_recorded(store, sql):
    cached = {"cacheReadTokens": 300_000, "cacheWriteTokens": 200_000}
    await work(store, "t", "completed", call("own", 10**6, 10**5, **cached), call("listed", cost=7))
    await work(
        store, "u", "completed", call("own", 10**6, 0, provider="aws"), call(None), agent="b"
    )

    async def costs():
        return {row.model: row.cost_text for row in (await store.stats(by="model")).items}

    assert await costs() == {"(unnamed)": "unpriced", "listed": "$7.00", "own": "unpriced"}
    assert (await store.stats()).total.cost_text == "$7.00 + 3 unpriced"
    await store.set_price("own", input=9, output=9)
    await store.set_price("own", input=2, output=10, cache_read=0.1)
    await store.set_price("listed", input=0, output=0)
    await store.set_price("(unnamed)", input=100, output=0, agent="a")
    assert await costs() == {"(unnamed)": "unpriced", "listed": "$0.00", "own": "$4.43"}
    await store.set_price("own", input=5, output=0, provider="aws")
    await store.set_price("(unnamed)", input=0.1, output=0, agent="b")
    await store.remove_price("listed")
    assert await costs() == {"(unnamed)": "<$0.0001", "listed": "$7.00", "own": "$7.43"}
    viewed = sql.execute("SELECT sum(cost)::float FROM eventstore.audit_model_calls").fetchone()
    assert viewed == ((await store.stats()).total.cost,) == (14.43001,)
    assert [(p.provider, p.input) for p in await store.prices()][2:] == [(None, 2), ("aws", 5)]


async def test_bad_input_is_refused_with_its_cause(store, monkeypatch):
    for amount in (-1, float("nan"), float("inf"), 10**400, "3", None, True):
        with pytest.raises(errors.InvalidInputError, match="The output price is a number"):
            await store.set_price("m", input=1, output=amount)
    for names in ({"model": " "}, {"model": "a\0"}, {"model": "m", "agent": ""}):
        with pytest.raises(errors.InvalidInputError, match=list(names)[-1]):
            await store.set_price(**names, input=1, output=1)
    with pytest.raises(errors.NotFoundError, match="No price is set for model 'm'"):
        await store.remove_price("m")
    with pytest.raises(errors.InvalidInputError, match="not by 'week'"):
        await store.stats(by="agent,week")
    monkeypatch.setattr(stats_module, "MAX_GROUPS", 2)
    for agent in "abc":
        assert len((await store.stats(by="agent")).items) == "abc".index(agent)
        await store.append(task(agent, agent), agent=agent)
    with pytest.raises(errors.InvalidInputError, match="more than 2 groups"):
        await store.stats(by="agent")


async def test_the_cancellation_report_counts_each_task_of_a_canceled_tree_once(store):
    # Each spends its own power of two, so a sum says which were counted.
    tree = {"root": "under", "done": "root", "under": "done", "cut": "root", "below": "cut"}
    for power, (name, parent) in enumerate({**tree, "apart": "nobody"}.items()):
        await store.append(child(name, parent, cascade=False), agent="a")
        await spend(store, name, call(read=2**power, cost=None if name == "below" else 2**power))
    await record(
        store, *(status("completed", n) for n in ("done", "under", "below", "apart")), agent="a"
    )
    await record(store, child("theirs", "root", name="completed"), owner="acme", agent="a")
    await spend(store, "theirs", call(read=1000), owner="acme")
    await store.cancel("root", reason="changed my mind", cascade=True)
    report = await store.cancellations(owner=None)
    assert (report.total.tasks, *spent(report.total)) == (2, 5, 31, 50, 15, 1)
    assert (report.causes.input_tokens, report.consequences.input_tokens) == (7, 24)
    assert (report.causes.cost_text, report.by_cause[0].cost_text) == (
        "$7.00",
        "$8.00 + 1 unpriced",
    )
    cut_at = next(t.ended_at for t in (await store.tasks()).items if t.task_id == "cut")
    only_root = (await store.cancellations(before=cut_at)).total
    assert (only_root.tasks, only_root.input_tokens) == (1, 31)


def _nodes(plan):
    yield plan
    for below in plan.get("Plans", ()):
        yield from _nodes(below)


async def test_a_week_is_read_by_its_index_however_many_came_before(store, sql, monkeypatch):
    now, asked, real = datetime(2026, 6, 1, tzinfo=UTC), [], Database.records
    fill_weeks(sql, 50, 50, now)
    monkeypatch.setattr(
        Database, "records", lambda db, *given: asked.append(given) or real(db, *given)
    )
    since = now - timedelta(weeks=1)
    for wanted, index in (
        ({"created_after": since}, "tasks_by_creation"),
        ({"created_after": since, "dates": "source"}, "tasks_by_creation"),
        ({"created_after": since, "owner": ""}, "tasks_of_owner"),
        ({"ended_after": since}, "tasks_by_ending"),
        ({"active_after": since}, "tasks_by_ending"),
    ):
        total = (await store.stats(by=DIMENSIONS, **{"owner": None, **wanted})).total
        assert (total.tasks, total.taskless_requests, total.cost) == (45, 5, 0.5)
        query, parameters = asked.pop()
        explained = sql.execute(b"EXPLAIN (ANALYZE, FORMAT JSON) " + query, parameters)
        nodes = list(_nodes(explained.fetchone()[0][0]["Plan"]))
        assert index in {node.get("Index Name") for node in nodes}
        for node in (node for node in nodes if node.get("Relation Name") in ("events", "tasks")):
            seen = node["Actual Rows"] + node.get("Rows Removed by Filter", 0)
            assert seen * node["Actual Loops"] <= 250, (wanted, node)
