"""Where a search looks: in metadata, and among the tasks that pass the lists' filters."""

from tests.support.frames import chunk, message, record, status, task
from tests.support.postgres import all_that_is_stored


async def found(store, text, **options):
    return [hit.task_id for hit in (await store.search(text, **options)).items]


async def test_metadata_is_searched_only_when_asked(store, sql):
    begun = task(metadata={"ticket": {"id": "OPS-4711"}, "tags": ["first"]})
    begun["task"]["history"][0]["metadata"] = {"trace": "ofmessage"}
    begun["task"]["history"][0]["parts"][0] |= {"metadata": {"k": "ofpart"}, "path": 5}
    made = chunk("text")
    made["artifactUpdate"]["artifact"]["metadata"] = {"k": "ofartifact"}
    await record(store, begun, made, status("working", metadata={"k": "ofupdate"}))
    whole = (await store.task("t")).task.to_json()
    whole["metadata"] |= {"added": "bysnapshot", "tags": ["first", "spliced"]}
    whole["history"].append(message("later", metadata={"k": "ofnewmessage"}))
    whole["artifacts"][0]["parts"].append({"data": {"metadata": "content"}})
    await store.append({"task": whole})

    words = "ticket ops-4711 ofmessage ofpart ofartifact ofupdate bysnapshot spliced ofnewmessage"
    for word in words.split():
        assert await found(store, word) == [], word
        assert await found(store, f"{word} text", metadata=True) == ["t"], word
    [hit] = (await store.search("4711 content", metadata=True)).items
    assert [(m.kind, m.text) for m in hit.matches] == [
        ("artifact", "content"),
        ("metadata", "4711"),
    ]

    await store.cancel("t")
    await store.redact(task_id="t", reason="asked")
    assert await found(store, "ofpart", metadata=True) == []
    assert "ofpart" not in all_that_is_stored(sql)


async def test_a_search_takes_the_filters_of_the_lists(store):
    await store.append(task("old", ask="needle"), agent="billing", subject="ann")
    await store.append({"message": message("needle", contextId="loose")})
    await record(store, task("new", "other", ask="needle"), task("hay", "other"))
    await store.append(task("new", "other", "canceled", ask="needle"), owner="acme")
    for name in ("new", "hay"):
        await store.cancel(name, reason="Too slow")
    began = (await store.contexts(context_id="loose")).items[0].created_at
    for filters, tasks in [
        ({}, ["new", None, "old"]),
        ({"agent": "billing"}, ["old"]),
        ({"subject": "ann"}, ["old"]),
        ({"state": "canceled,failed"}, ["new"]),
        ({"state": "canceled", "owner": None}, ["new", "new"]),
        ({"reason": "slow"}, ["new"]),
        ({"context_id": "loose"}, [None]),
        ({"created_after": began}, ["new", None]),
        ({"created_before": began}, ["old"]),
        ({"agent": "billing", "state": "canceled"}, []),
    ]:
        assert await found(store, "needle", **filters) == tasks, filters
    first = await store.search("needle", created_after=began, limit=1)
    assert await found(store, "needle", created_after=began, cursor=first.next_cursor) == [None]
