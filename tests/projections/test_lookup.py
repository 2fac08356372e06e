"""Near matches of ids and names, the choices that are offered, and why a list is empty."""

from datetime import UTC, datetime

from eventstore.access.serving import ServerReads
from eventstore.errors import NotFoundError
from eventstore.projections import lookup
from tests.support.frames import record, status, task


async def test_a_read_may_take_an_id_only_if_no_other_can_be_meant(store):
    ids = ["3f2a-9c", "3f2b-11", "3f2b-12", "task-1", "task-10", "Żółw", "100%", "Same", "same"]
    ids += [f"Same{n}" for n in range(5)]
    await store.append_all([task(name) for name in ids])
    for n in range(6):
        await store.append(task("shared-1"), owner=f"owner {n}")
    await store.append(task("shared-2"), owner="acme")
    for typed, meant in [
        (" 3f2a-9c\n", "3f2a-9c"),
        ("3F2A-9C", "3f2a-9c"),
        ("“3f2a…”", "3f2a-9c"),
        ("3f2a...", "3f2a-9c"),
        ("3f2b", None),
        ("Task-1", "task-1"),
        ("żÓŁW", "Żółw"),
        ("Żó", None),
        ("1%%%", None),
        ("same ", "same"),
        ("SAME", None),
        ("shared-2", None),
        *((junk, None) for junk in ("", " ", "…", "a\0", "\ud800", "x" * 300)),
    ]:
        assert (await ServerReads(store).near_matches(["task"], typed, "")).only_one == meant, typed
    assert (await ServerReads(store).near_matches(["task"], "3F2B", "")).names == [
        "3f2b-11",
        "3f2b-12",
    ]
    assert (await ServerReads(store).near_matches(["task"], "shared", None)).names == [
        "shared-1",
        "shared-2",
    ]
    assert (await ServerReads(store).near_matches(["task", "context"], "C", "acme")).found == [
        ("context", "c")
    ]


async def test_a_prefix_is_not_taken_if_other_owners_ids_may_hide_a_rival(store, monkeypatch):
    monkeypatch.setattr(lookup, "_MOST_READ", 3)
    await record(store, task("task-0"), task("task-9"))
    await record(store, task("task-1"), task("task-2"), owner="acme")
    near = await ServerReads(store).near_matches(["task"], "task-", "")
    assert (near.names, near.only_one) == (["task-0"], None)


async def test_an_error_that_names_no_owner_has_no_near_matches(store):
    await store.append(task(context_id="context"))
    near = await ServerReads(store).near_what_is_missing(NotFoundError("Gone.", context_id="con"))
    assert near.names == []


async def test_owners_and_agents_are_offered_as_choices(store):
    await store.append(task(), agent="local")
    for owner, agent in [("acme", "billing"), ("acme", "search"), ("zeta", "billing"), ("x", "")]:
        await record(store, task(agent or "t"), owner=owner, agent=agent)
    await store.append(task(name="completed"), owner="erased")
    await store.redact(owner="erased", whole_owner=True, reason="asked")
    assert await ServerReads(store).owner_choices() == ["acme", "x", "zeta"]
    assert await ServerReads(store).agent_choices(None) == ["billing", "local", "search"]
    assert await ServerReads(store).agent_choices("zeta") == ["billing"]
    assert await ServerReads(store).agent_choices("nobody") == []


async def test_an_empty_list_names_the_filter_that_emptied_it(store):
    async def why(owner, *, sealed=False, read=store.tasks, **filters):
        return await ServerReads(store).explain_empty_list(
            read, owner, filters, str.upper, sealed=sealed
        )

    assert await why(None, state="failed") == ""
    acme = {"owner": "acme", "subject": "Ann Lee"}
    await record(store, task("a"), status("failed", "a"), agent="billing", **acme)
    await store.append(task("b", "conversation"), agent="search", **acme)
    await store.append(task(), owner="rival", agent="secret", subject="Bob")
    future = datetime(2100, 1, 1, tzinfo=UTC)
    for owner, filters, said in [
        ("acme", {"agent": "billing", "created_after": future}, "CREATED_AFTER."),
        ("Acme ", {}, "OWNER. Did you mean 'acme'?"),
        ("amce", {}, "OWNER. Did you mean 'acme'?"),
        (None, {"agent": "biling"}, "AGENT. Did you mean 'billing'?"),
        (None, {"subject": "ann l"}, "SUBJECT. Did you mean 'Ann Lee'?"),
        ("acme", {"context_id": "conv…"}, "CONTEXT_ID. Did you mean 'conversation'?"),
        (None, {"reason": "x", "reruns": "only"}, "REASON. Nothing passes RERUNS."),
    ]:
        for read in (store.tasks, store.contexts):
            assert await why(owner, read=read, **filters) == f"Nothing passes {said}"
    together = await why("acme", agent="search", state="failed", dates="source")
    assert together.endswith("There are matches without AGENT, or without STATE.")

    for name, typed in [("agent", "secret"), ("agent", "secre"), ("subject", "bo")]:
        assert await why("acme", sealed=True, **{name: typed}) == f"Nothing passes {name.upper()}."
    assert await why("acm", sealed=True, state="failed") == ""
