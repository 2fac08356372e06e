"""EXPLAIN holds the queries behind each list and read to their indexes."""

from datetime import timedelta

from eventstore.access.subject_store import SubjectStore
from eventstore.postgres.database import Database
from eventstore.projections import server_lists
from eventstore.projections.lookup import near_matches
from eventstore.store import open_log
from tests.support.frames import chunk, status, task
from tests.support.postgres import value

LARGE = {"events", "payloads", "ledger", "tasks", "contexts", "search"}


def nodes(plan):
    yield plan
    for child in plan.get("Plans", ()):
        yield from nodes(child)


async def fill(store):
    for batch in range(60):
        frames = []
        for n in range(batch * 60, batch * 60 + 60):
            frames += [task(f"t{n}", f"c{n}", ask=f"common rare{n}")]
            frames += [status("canceled" if n % 3 else "completed", f"t{n}")] * bool(n % 100)
        owner = "old" if batch < 2 else f"owner {batch % 5}"
        await store.append_all(frames, owner=owner, subject=f"user {batch}")
    await store.append(chunk("x", "t0"), owner="old")
    await store.search("common")


async def test_each_read_touches_few_rows_by_its_index(store, sql, monkeypatch):
    await fill(store)
    sql.execute("VACUUM ANALYZE")
    asked = []
    for name in ("rows", "records"):

        def spy(pool, query, parameters=None, real=getattr(Database, name)):  # noqa: B008
            asked.append((query, parameters))
            return real(pool, query, parameters)

        monkeypatch.setattr(Database, name, spy)

    second_page = (await store.tasks(owner=None)).next_cursor
    db = (await open_log(store)).db
    unnamed = server_lists.ServerFilters("owner 1", "a card", True, None, None, None)
    reads = [
        (lambda: store.tasks(owner=None), "tasks_by_creation"),
        (lambda: store.tasks(owner=None, cursor=second_page), "tasks_by_creation"),
        (lambda: store.tasks(owner=None, state="canceled"), "tasks_by_creation"),
        (lambda: store.tasks(owner="old"), "tasks_of_owner"),
        (lambda: store.tasks(owner="old", context_id="c5"), "tasks_in_context"),
        (lambda: store.tasks(owner=None, idle=timedelta(0)), "tasks_open"),
        (lambda: store.tasks(owner=None, state="submitted"), "tasks_open"),
        (lambda: store.contexts(owner=None), "contexts_by_creation"),
        (lambda: store.contexts(owner="old"), "contexts_of_owner"),
        (lambda: SubjectStore(store, "user 6").contexts(owner="owner 1"), "tasks_of_subject"),
        (lambda: store.branches("c5", owner="old"), "events_pkey"),
        (lambda: store.recording(task_id="t5", owner="old"), "events_one_per_version"),
        (lambda: store.search("rare77", owner=None), "search_by_word"),
        (lambda: near_matches(db, ["task"], "T123", "old"), "tasks_pkey"),
        (lambda: near_matches(db, ["context"], "C123", None), "contexts_pkey"),
        (lambda: store.activity(owner=None), "tasks_open"),
        (lambda: server_lists._read(db, unnamed, 50, None, counted=False), "tasks_for_servers"),
    ]
    for read, index in reads:
        asked.clear()
        await read()
        used = set()
        for query, parameters in asked:
            explained = sql.execute(b"EXPLAIN (ANALYZE, FORMAT JSON) " + query, parameters)
            for node in nodes(explained.fetchone()[0][0]["Plan"]):
                used.add(node.get("Index Name"))
                seen = node["Actual Rows"] + node.get("Rows Removed by Filter", 0)
                if node.get("Relation Name") in LARGE:
                    assert seen * node["Actual Loops"] < 200, (index, node)
        assert index in used, (index, used)


async def test_finding_a_tasks_agent_does_not_read_its_versions(store, sql):
    ask = "SELECT eventstore.agent_of(owner, 't') FROM eventstore.tasks"
    fetched = "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_xact_all_tables WHERE relid = %s"
    events = value(sql, "SELECT 'eventstore.events'::regclass::oid")
    await store.append(task())
    # The plan is kept from when the table was tiny.
    for _ in range(10):
        sql.execute(ask)
    await store.append_all([chunk("word")] * 300)
    with sql.transaction():
        before = value(sql, fetched, events)
        assert value(sql, ask) == ""
        assert value(sql, fetched, events) - before < 5
