"""A token for one owner learns nothing of another's."""

from datetime import timedelta

from tests.support.api import problem
from tests.support.frames import chunk, record, task


async def test_search_counts_only_the_owners_unindexed_events(store):
    await record(store, task(), chunk("one"), owner="acme")
    await record(store, task(), *[chunk("more")] * 7, owner="globex")
    await store.verify()
    pages = [await store.search("x", owner=o, update_index=False) for o in ("acme", "new", None)]
    assert [page.unindexed for page in pages] == [2, 0, 10]


async def test_no_page_or_route_names_anothers_agent(api, store):
    for owner, agent in (("acme", "triage"), ("globex", "secret-merger")):
        await store.append(task(f"of-{owner}", f"in-{owner}"), owner=owner, agent=agent)
        await store.set_retention(owner=None, agent=agent, redact_after=timedelta(days=9))
    await store.set_retention(owner=None, redact_after=timedelta(days=99))
    await store.add_hold(whole_owner=True, owner="globex", reason="secret case")

    http = await api.client(None)
    token = await api.token(owner="acme")
    http.headers["Authorization"] = f"Bearer {token}"
    rules = (await http.get("/v1/retention")).json()["items"]
    assert [rule["agent"] for rule in rules] == [None, "triage"]
    await http.post("/console/sign-in", data={"token": token})
    for path in (
        *(f"/v1/{name}" for name in ("retention", "holds", "acts", "tasks", "feed", "activity")),
        *(f"/console/{name}" for name in ("", "administration", "tasks", "search?q=do", "notes")),
        "/console/tasks?agent=secret",
    ):
        text = (await http.get(path)).raise_for_status().text
        assert [word for word in ("secret-", "secret case", "globex") if word in text] == [], path


async def test_the_metrics_need_a_token_for_all_owners(api):
    assert problem(await (await api.client(None)).get("/metrics")) == (401, "unauthorized")
    assert problem(await (await api.client(owner="acme")).get("/metrics")) == (403, "forbidden")
    assert "eventstore_idle_tasks" in (await (await api.client("auditor")).get("/metrics")).text
