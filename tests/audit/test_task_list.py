"""The list of tasks, and the cancellation report whose rows lead into it."""

import asyncio
import itertools
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import Actor
from eventstore.errors import InvalidInputError
from tests.support import strategies
from tests.support.frames import child, chunk, ending_of, message, record, state, status, task
from tests.support.postgres import switch_guards_off
from tests.support.repeats import repeats


async def listed(store, **filters):
    return [header.task_id for header in (await store.tasks(limit=1000, **filters)).items]


_reasons = st.text(st.sampled_from('aé \n\0\1\2\3\x1c\x85\xa0\u3000\u200b"\\u0'), max_size=7)
_said = st.sampled_from([[{"text": "a"}], [{"text": "\xa0"}, {"text": ""}], [{"data": 1}]])
_messages = st.builds(
    lambda parts: message("", "agent", parts=parts), _said | _said | strategies.parts
)
_steps = st.tuples(st.sampled_from(["update", "snapshot", "remark"]), st.none() | _messages)
_actors = st.sampled_from(
    [Actor("client", "one"), Actor("operator", "ann"), Actor("operator"), Actor("reaper")]
)


async def test_the_list_says_who_and_why_as_the_branch_does(store):
    loop, numbers = asyncio.get_running_loop(), itertools.count()

    async def write(name, to, how, said, **options):
        new = {"state": state(to), **({"message": said} if said else {})}
        if how == "update":
            return await store.append({"statusUpdate": {"taskId": name, "status": new}}, **options)
        whole = (await store.task(name)).task.to_json()
        whole["history"].append(message("meanwhile"))
        whole["status"] = new if how == "snapshot" else whole["status"] | {"state": state(to)}
        return await store.append({"task": whole}, **options)

    async def check(steps, ending, actor):
        name = f"t{next(numbers)}"
        await store.append(task(name, name, "working"))
        for step in steps:
            await write(name, "working", *step)
        if isinstance(ending, str):
            await store.cancel(name, reason=ending, actor=actor)
        else:
            await write(name, "canceled", *ending, actor=actor)
        [header] = (await store.tasks(context_id=name)).items
        [branch] = (await store.branches(name)).branches
        assert header.reason == branch.cancellation.reason
        assert header.canceler == branch.cancellation.who

    @settings(max_examples=repeats(120))
    @given(st.lists(_steps, max_size=3), _reasons | _steps | _steps, _actors)
    def holds(steps, ending, actor):
        asyncio.run_coroutine_threadsafe(check(steps, ending, actor), loop).result()

    await asyncio.to_thread(holds)


@pytest.mark.parametrize("reason", ["\xa0\u3000", "\0", "\1\2", "\\u0000", "\\\0", "\u200b"])
async def test_a_reason_is_listed_as_it_was_given_unless_it_is_blank(store, reason):
    await store.append(task())
    await store.cancel("t", reason=reason)
    assert (await store.tasks()).items[0].reason == (reason.strip() or None)


async def test_a_message_that_a_cancel_inherits_is_no_reason(store):
    await record(store, task(), status("working", says="Searching"))
    for name in ("working", "canceled"):
        whole = (await store.task("t")).task.to_json()
        whole["history"].append(message(name))
        whole["status"]["state"] = state(name)
        await store.append({"task": whole})
    assert (await store.tasks()).items[0].reason is None
    assert (await store.branches("c")).branches[0].cancellation.reason is None


async def test_every_row_of_the_report_opens_exactly_its_tasks(store, sql):
    long = "x" * 2100
    reasons = [f"reason {n}" for n in range(55)] + ["reason 1", "Reason 1", "nul \0", None]
    reasons += [long[:200] + "a", long[:200] + "b", long + "a", long + "b", "secret", "altered"]
    actors = itertools.cycle([Actor("client", "ann"), Actor("operator", "ann"), Actor("reaper")])
    names = [f"t{n}" for n in range(len(reasons))]
    await store.append_all([frame for n in names for frame in (task(n), chunk("out", n))])
    await record(store, child("child", "t0"), child("grandchild", "child"))
    await record(store, task("failed"), child("orphan", "failed"), status("failed", "failed"))
    await store.append(task("theirs", name="canceled"), owner="acme")
    for name, reason in zip(names, reasons, strict=True):
        await store.cancel(name, reason=reason, actor=next(actors))
    for name in ("grandchild", "orphan"):
        await ending_of(store, name)
    await store.redact(task_id=names[-2], reason="asked")
    switch_guards_off(sql)
    sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'altered', 'forged!')")

    report = await store.cancellations()
    everything = sorted([*names, "child", "grandchild", "orphan"])
    by_reason = Counter({row.key: row.tasks for row in report.by_reason})
    assert {f"reason {n}" for n in range(55)} < by_reason.keys()
    assert (by_reason["reason 1"], by_reason["Reason 1"]) == (2, 1)
    once = "(redacted)", "(damaged)", "(not given)", "nul \0", long[:200] + "a", long[:200] + "b"
    assert [by_reason[key] for key in once] == [1] * len(once)
    assert [row.tasks for row in report.by_reason if row.key == long[:2000] + "…"] == [1, 1]
    assert [(row.key, row.tasks) for row in report.by_cause] == [
        ("reason 0", 2),
        ("(a task failed)", 1),
    ]

    kinds = [report.causes, report.consequences]
    for rows in (report.by_reason, report.by_actor, report.by_day, kinds):
        assert sum(row.tasks for row in rows) == report.total.tasks == len(everything)
        assert sum(row.output_bytes for row in rows) == report.total.output_bytes
        assert sum(round(row.seconds * 1000) for row in rows) == round(report.total.seconds * 1000)
    for rows, tasks, shown in [
        (report.by_reason, everything, lambda row, h: row.key == (h.reason or "(not given)")),
        (report.by_actor, everything, lambda row, h: h.ended_by.kind in row.key),
        (kinds, everything, lambda row, h: (row.key == "causes") == (h.task_id in names)),
        (
            report.by_cause,
            everything[:3],
            lambda row, h: ("0" in row.key) == ("child" in h.task_id),
        ),
    ]:
        opened = []
        for row in rows:
            headers = (await store.tasks(group=row.group, limit=100)).items
            assert len(headers) == row.tasks, row
            assert all(shown(row, header) for header in headers), row
            opened += [header.task_id for header in headers]
        assert sorted(opened) == tasks
    for row in report.by_day:
        start = datetime.fromisoformat(row.key).replace(tzinfo=UTC)
        day = {"ended_after": start, "ended_before": start + timedelta(days=1)}
        assert await store.count_tasks(state="canceled", **day) == row.tasks
    with pytest.raises(InvalidInputError, match="not one that the report gave"):
        await store.tasks(group="reason:too slow")


async def test_the_filter_by_reason_takes_some_of_its_text_in_any_case(store):
    long = "The quota ran out. " * 30
    reasons = {"plain": "Not needed: 100%_done", "polish": "ŁÓDŹ is closed", "greek": "ΟΔΟΣ ΣΑΣ"}
    reasons |= {"small": "οδος σας", "long": long, "silent": None, "gone": "Not this"}
    for name, reason in reasons.items():
        await store.append(task(name, name))
        await store.cancel(name, reason=reason)
    await store.redact(task_id="gone", reason="asked")
    await record(store, task("failed"), status("failed", "failed", says="Not needed"))
    for typed, tasks in [
        (" NOT ", "plain"),
        ("%_", "plain"),
        ("n_t", ""),
        ("łódź IS", "polish"),
        ("ΟΔΟΣ ΣΑΣ", "small greek"),
        ("σας", "small greek"),
        (long, "long"),
        (long[:79] + "…", "long"),
        ("act", ""),
        ("(not given)", "silent"),
        ("Redacted", "gone"),
    ]:
        assert await listed(store, reason=typed) == tasks.split(), typed
    assert [c.context_id for c in (await store.contexts(reason="needed")).items] == ["plain"]
    for typed, cause in [(" ", "is empty"), ("a\0", "NUL"), ("x" * 2001, "2,000"), (7, "empty")]:
        with pytest.raises(InvalidInputError, match=cause):
            await store.tasks(reason=typed)


@pytest.mark.parametrize("dates", ["recorded", "source"])
@pytest.mark.parametrize("order", ["newest", "longest-idle"])
async def test_pages_go_both_ways(store, sql, order, dates):
    for owner in ("one", "two"):
        await store.append_all([task(f"t{n}") for n in range(5)], owner=owner)
    await store.append(chunk("progress", "t0"), owner="one")
    # Ties, which the id and then the owner must settle.
    sql.execute(
        "UPDATE eventstore.tasks SET created_at = '2020-01-01', active_at = '2020-01-01' "
        "WHERE task_id > 't1'"
    )
    wanted = {"owner": None, "order": order, "dates": dates}
    whole = (await store.tasks(**wanted)).items
    times = [h.created_at if order == "newest" else h.active_at for h in whole]
    assert times == sorted(times, reverse=order == "newest")
    assert len(whole) == await store.count_tasks(owner=None) == 10

    for limit in (1, 3, 5):
        pages = [await store.tasks(limit=limit, **wanted)]
        while cursor := pages[-1].next_cursor:
            pages.append(await store.tasks(limit=limit, cursor=cursor, **wanted))
        assert [header for page in pages for header in page.items] == whole
        back = [pages[-1]]
        while cursor := back[-1].previous_cursor:
            back.append(await store.tasks(limit=limit, cursor=cursor, **wanted))
        assert back[::-1] == pages

    other = "newest" if order != "newest" else "longest-idle"
    for cursor in (pages[0].next_cursor, pages[1].previous_cursor):
        with pytest.raises(InvalidInputError, match="another list"):
            await store.tasks(owner=None, order=other, cursor=cursor)


async def test_going_back_reaches_what_has_come_meanwhile_and_ends_on_a_whole_page(store):
    await record(store, *(task(f"t{n}") for n in range(4)))
    page = await store.tasks(limit=2, cursor=(await store.tasks(limit=2)).next_cursor)
    await store.append(task("new"))
    seen = []
    while page.previous_cursor:
        page = await store.tasks(limit=2, cursor=page.previous_cursor)
        seen.append([header.task_id for header in page.items])
    assert seen == [["t3", "t2"], ["new", "t3"]]


async def test_reruns_and_what_works_for_them_can_be_left_out(store):
    again = task("again", "rerun", ask="needle")
    again["task"]["history"][0]["metadata"] = {"rerunOf": {"contextId": "c", "taskId": "t"}}
    await record(store, task(ask="needle"), again, child("helper", "again", cascade=False))
    await record(store, child("loop", "loop2", cascade=False), child("loop2", "loop", "of-loop"))
    for name in ("t", "again", "helper"):
        await store.cancel(name)
    assert {h.task_id for h in (await store.tasks()).items if h.rerun} == {"again", "helper"}
    for reruns, tasks, contexts, canceled, hits in [
        ("include", "loop2 loop helper again t", "of-loop of-helper rerun c", 3, "again t"),
        ("exclude", "loop2 loop t", "of-loop c", 1, "t"),
        ("only", "helper again", "of-helper rerun", 2, "again"),
    ]:
        assert await listed(store, reruns=reruns) == tasks.split()
        found = (await store.contexts(reruns=reruns)).items
        assert [context.context_id for context in found] == contexts.split()
        assert (await store.cancellations(reruns=reruns)).total.tasks == canceled
        found = (await store.search("needle", reruns=reruns)).items
        assert [hit.task_id for hit in found] == hits.split()
    with pytest.raises(InvalidInputError, match="include, exclude, only"):
        await store.tasks(reruns="no")


@pytest.mark.parametrize("importer", [Actor("import"), Actor("import", "a2a-sdk")])
async def test_an_imported_cancel_names_no_canceler_and_invents_no_duration(store, importer):
    await record(store, task(), status("canceled"), actor=importer)
    [branch] = (await store.branches("c")).branches
    [row] = (await store.cancellations()).by_actor
    [header] = (await store.tasks(group=row.group)).items
    assert branch.cancellation.who == header.canceler == "unknown (imported)"
    assert row.label.startswith("unknown (imported)")
    assert (branch.duration_seconds, row.seconds) == (None, 0)


async def test_one_task_alone_shows_what_superseded_it(store):
    await record(store, task("first"), status("completed", "first"))
    await store.append(task("dropped", references=["first"]))
    await store.cancel("dropped", actor=Actor("client", "orchestrator"))
    await store.append(task("next", references=["first"]))
    in_context = (await store.branches("c")).branches[1]
    [alone] = (await store.time_travel(task_id="dropped")).context.branches
    assert alone.superseded_by == in_context.superseded_by
    assert (alone.superseded_by.task_id, alone.superseded_by.inferred) == ("next", True)
