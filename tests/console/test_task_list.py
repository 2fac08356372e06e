import asyncio
import csv
import json
import re
from pathlib import Path

from playwright.async_api import expect

from eventstore import Actor, EventStore
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.browser import fits_a_phone
from tests.support.calls import start
from tests.support.cli import Cli
from tests.support.frames import chunk, eventually, record, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, card


async def import_cancels(url, file, agent, **times):
    """Each task begins at its time, and is canceled a second and a half later."""
    frames = []
    for name, minute in times.items():
        frames += [task(name), status("canceled", name, at=f"{minute}:01.5Z", says="Too slow")]
        frames[-2]["task"]["status"]["timestamp"] = f"{minute}:00Z"
    file.write_text("\n".join(map(json.dumps, frames)))
    await asyncio.to_thread(Cli(url), "import", file, "--agent", agent)


async def listed(page):
    await expect(page.locator("#count")).to_be_visible()
    return await page.locator("tbody td:first-child > a").all_inner_texts()


async def test_each_figure_of_an_agents_week_opens_its_tasks(page, url, tmp_path):
    week = {"a": "2026-03-02T00:00", "b": "2026-03-02T12:00", "c": "2026-03-08T23:59"}
    outside = {"early": "2026-03-01T23:59", "late": "2026-03-09T00:00"}
    await import_cancels(url, tmp_path / "one.jsonl", "writer", **week, **outside)
    await import_cancels(url, tmp_path / "two.jsonl", "other", theirs="2026-03-03T10:00")
    await page.get_by_role("link", name="Cancellations").click()
    await expect(page.locator("#agents option")).to_have_count(2)
    for label, text in (("Agent", "writer"), ("From", "2 Mar 2026"), ("Through", "2026/03/08")):
        await page.get_by_label(label, exact=True).fill(text)
    await page.keyboard.press("Enter")
    await expect(page.locator("#applied")).to_contain_text(
        "Ended from 2026-03-02 00:00:00 until 2026-03-09 00:00:00 UTC"
    )
    assert await fits_a_phone(page)
    for name, tasks in (
        ("3 canceled tasks", ["c", "b", "a"]),
        ("Too slow", ["c", "b", "a"]),
        ("unknown (imported)", ["c", "b", "a"]),
        ("2026-03-02: 2 tasks", ["b", "a"]),
        ("2026-03-08", ["c"]),
    ):
        await page.get_by_role("link", name=name, exact=True).click()
        assert await listed(page) == tasks, name
        assert await fits_a_phone(page)
        await page.go_back()

    await page.goto("/console/cancellations?since=2026-03-02+06:00+UTC&until=2026-03-02")
    await page.get_by_role("link", name="2026-03-02", exact=True).click()
    assert await listed(page) == ["b"]
    await page.get_by_role("link", name="b", exact=True).click()
    ending = page.locator(".dead-end")
    await expect(ending).to_contain_text(re.compile(r"after 1\.5 s.*unknown \(imported\)", re.S))


async def test_the_report_keeps_every_reason_and_the_list_pages_both_ways(page, store):
    reasons = [f"{'So long. ' * 25}=Case {number:02}" for number in range(60)]
    await store.append_all([task(f"t{number:02}") for number in range(60)])
    for number, reason in enumerate(reasons):
        await store.cancel(f"t{number:02}", reason=reason, actor=Actor("client", f"c{number % 2}"))
    await page.goto("/console/cancellations")
    table = page.get_by_role("table", name="By reason")
    assert await table.locator("tbody td:first-child").all_inner_texts() == reasons
    *rows, total = await table.locator("td[data-label=Seconds]").all_inner_texts()
    assert sum(int(row.replace(".", "")) for row in rows) == int(total.replace(".", ""))
    await table.get_by_role("link", name="Case 57").click()
    assert await listed(page) == ["t57"]

    await page.get_by_role("link", name="Show the other rows too").click()
    await expect(page.locator("#count")).to_contain_text("60 tasks")
    first = await listed(page)
    await page.get_by_role("link", name="Next").click()
    await expect(page.locator("tbody tr")).to_have_count(10)
    assert sorted(first + await listed(page)) == [f"t{number:02}" for number in range(60)]
    await page.get_by_role("link", name="Previous").click()
    await expect(page.locator("tbody tr")).to_have_count(50)
    assert await listed(page) == first

    await page.get_by_label("Canceled by").fill("c1")
    await page.get_by_label("Reason").fill("case 5")
    await page.keyboard.press("Enter")
    await expect(page.locator("#count")).to_contain_text("5 tasks")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="This list as CSV").click()
    text = Path(await (await download.value).path()).read_text("utf-8-sig")  # noqa: ASYNC240
    saved = list(csv.DictReader(text.splitlines()))
    assert [row["taskId"] for row in saved] == await listed(page)
    for column, label in (("why", "Why"), ("canceledBy", "Who")):
        shown = await page.locator(f"td[data-label={label}]").all_inner_texts()
        assert [row[column] for row in saved] == shown


async def test_hung_tasks_and_failing_webhooks_lead_into_the_list(page, store, receiver):
    await record(store, task("second"), task("longest"), task("third"))
    await record(store, chunk("x", "second"), chunk("x", "third"))
    receiver.answer = lambda call: 503
    handler = EventSourcedRequestHandler(
        ScriptedAgent(),
        store,
        card(),
        request_context_builder=ChosenIds(),
        webhooks=receiver.webhooks(store),
    )
    await start(handler, "task", "completed", name="hooked", **receiver.hook()).closed()
    await eventually(store.failing_webhooks)
    await page.reload()
    assert await fits_a_phone(page)
    await page.get_by_role("region", name="failing webhook").get_by_text("List it").click()
    assert await listed(page) == ["hooked"]
    await expect(page.locator("tbody")).to_contain_text("HTTP 503")
    await handler.aclose()
    await page.get_by_role("link", name="Hung tasks").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Hung tasks")
    assert await listed(page) == ["longest", "second", "third"]


async def test_what_is_mistyped_is_named_and_kept(page, url):
    async with EventStore(url, agent="Research") as store:
        frame = task("5f3a9c-77", ask="From Łódź", metadata={"ticket": "needle"})
        await record(store, frame, status("input-required", "5f3a9c-77"), owner="acme")
        await record(store, task("done", "other", "completed", ask="lodz too"), owner="acme")
    for path, said in (
        ("tasks?since=03/04/2026", "ambiguous: write 2026-04-03 or 2026-03-04"),
        ("tasks?idle=6M", "6mo"),
        ("?since=2026-12-02&until=2026-12-01", "The range is reversed: From is 2026-12-02"),
        ("tasks?since=today&until=today&outcome=input required", "1 task"),
        ("tasks?outcome=completed,input required&since=7d", "2 tasks"),
        ("tasks?agent=research+&owner=acme", "Nothing passes Agent “research ”. Did you mean 'Res"),
        ("?owner=amce", "Nothing passes Owner “amce”. Did you mean 'acme'?"),
        ("tasks?context=other&outcome=input-required", "matches without Context “other”, or"),
        ("cancellations?agent=Research", "No task was canceled."),
        ("search?q=lodz&outcome=failed", "the filters leave them out. Nothing passes Outcome"),
        ("search?q=needle", "or look in metadata too"),
        ("search?q=needle&metadata=1", "5f3a9c-77"),
        ("search?q=+5F3A9C…", "Did you mean the task 5f3a9c-77 of acme?"),
        ("task?id=5f3a&owner=acme", "Did you mean the task 5f3a9c-77?"),
    ):
        await page.goto(f"/console/{path}")
        await expect(page.locator("main")).to_contain_text(said)
        assert await fits_a_phone(page), path
    await page.goto("/console/search?q=lodz&outcome=input-required")
    await expect(page.locator("mark")).to_have_text(["Łódź"])
    await page.goto("/console/tasks?since=03/04/2026")
    await expect(page.get_by_label("From", exact=True)).to_have_value("03/04/2026")


async def test_a_later_note_does_not_make_a_context_active(page, store, url, tmp_path):
    await import_cancels(url, tmp_path / "old.jsonl", "writer", old="2026-03-02T10:00")
    await store.note("Seen much later", task_id="old")
    await page.goto("/console/?dates=source&since=2026-03-10&until=2026-03-10")
    await expect(page.locator(".empty")).to_contain_text("Nothing passes From “2026-03-10”")
    await page.goto("/console/?dates=source&since=2026-03-02&until=2026-03-02")
    await expect(page.locator("td[data-label=Began]")).to_contain_text("2026-03-02 10:00:00")
    await expect(page.locator("td[data-label='Last active']")).to_have_text("2026-03-02 10:00:01")


async def test_a_count_of_the_empty_owner_opens_no_other_owners_tasks(page, store):
    await store.append(task("ours", name="completed"))
    await store.append(task("theirs", name="completed"), owner="acme")
    await page.goto("/console/")
    await page.get_by_role("link", name="1 completed").last.click()
    assert await listed(page) == ["ours"]
    await page.get_by_role("button", name="Filter").click()
    assert await listed(page) == ["ours"]
    assert "theirs" not in await (await page.request.get(page.url.replace("?", ".csv?"))).text()


async def test_a_page_claims_only_the_filters_that_it_applies(page, store):
    await record(store, task(), status("canceled"))
    await page.goto("/console/cancellations?reason=none&when=began&since=2020")
    await expect(page.locator("#applied")).to_contain_text("Ended from 2020")
    await expect(page.locator("#applied")).not_to_contain_text("Reason")
    for path in ("", "tasks", "cancellations", "notes", "search"):
        assert (await page.goto(f"/console/{path}?q=a&_block_vars=1&_Context__obj=1")).ok
    await page.goto("/console/context?id=c&at=soon")
    await expect(page.locator("#problem")).to_contain_text("“at” in this page's address is wrong")


async def test_lists_say_how_imports_are_dated_and_invent_no_duration(page, url, tmp_path):
    await import_cancels(url, tmp_path / "old.jsonl", "writer", a="2026-03-02T00:00")
    await page.goto("/console/tasks?since=2026-03&until=2026-03")
    await expect(page.locator(".empty")).to_contain_text("set to “Their own times”")
    await page.goto("/console/tasks")
    await page.get_by_role("link", name="Use their own times").click()
    await expect(page.locator("td.began")).to_contain_text("2026-03-02")

    (untimed := tmp_path / "untimed.jsonl").write_text(json.dumps(task("b", name="canceled")))
    await asyncio.to_thread(Cli(url), "import", untimed, "--agent", "other")
    await page.goto("/console/cancellations?agent=other")
    await expect(page.locator("main")).to_contain_text(re.compile("task left.*no times", re.S))
