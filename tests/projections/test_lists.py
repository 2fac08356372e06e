import pytest

from eventstore import Actor, EventStore
from eventstore.errors import InvalidInputError
from tests.support.frames import chunk, record, status, task


def ids(page):
    return [header.task_id for header in page.items]


async def test_the_projections_are_current_when_an_append_returns(store, replica):
    await record(store, task("a"), chunk("x", "a"), task("b"), status("completed", "b"))
    await store.cancel("a", actor=Actor("operator", "on-call"))
    b, a = (await replica.tasks()).items
    assert (a.state, a.version, a.ended_by) == (
        "TASK_STATE_CANCELED",
        3,
        Actor("operator", "on-call"),
    )
    assert a.created_at < b.created_at < b.ended_at < a.ended_at
    [context] = (await replica.contexts()).items
    assert (context.events, context.tasks, context.completed, context.canceled) == (5, 2, 1, 1)


async def test_tasks_can_be_filtered(store, url):
    await record(store, task("a"), task("b", "other"), status("input-required", "b"))
    await store.append(task("c"), owner="x")
    async with EventStore(url, agent="second") as second:
        await second.append(task("d"))
    assert ids(await store.tasks()) == ["d", "b", "a"]
    assert ids(await store.tasks(owner=None)) == ["d", "c", "b", "a"]
    assert ids(await store.tasks(owner="nobody")) == []
    assert ids(await store.tasks(context_id="other")) == ["b"]
    assert ids(await store.tasks(agent="second")) == ["d"]
    assert ids(await store.tasks(state="input-required")) == ["b"]


@pytest.mark.parametrize("listing", ["tasks", "contexts"])
async def test_pages_cover_each_row_once_even_with_equal_times(store, sql, listing):
    for n in range(7):
        await store.append(task(f"t{n // 2}", f"c{n // 2}"), owner=str(n % 2))
    sql.execute(f"UPDATE eventstore.{listing} SET created_at = now()")
    pages = [await getattr(store, listing)(owner=None, limit=3)]
    while cursor := pages[-1].next_cursor:
        pages.append(await getattr(store, listing)(owner=None, limit=3, cursor=cursor))
    assert [len(page.items) for page in pages] == [3, 3, 1]
    assert len({(row.owner, row.context_id) for page in pages for row in page.items}) == 7


async def test_a_garbled_or_foreign_cursor_is_a_clear_error(store):
    await record(store, task("a", "a"), task("b", "b"))
    cursor = (await store.contexts(limit=1)).next_cursor
    for bad in (cursor, cursor[:-3], "!", "é", "W10", "bnVsbA", "WzEsMiwzLDRd"):
        with pytest.raises(InvalidInputError, match="cursor"):
            await store.tasks(cursor=bad)
    with pytest.raises(InvalidInputError, match="1 to 1000"):
        await store.tasks(limit=0)
