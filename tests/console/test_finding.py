import re
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from eventstore import Actor
from tests.importing.captures import bring
from tests.support.frames import message, record, status, task


async def test_a_weeks_chart_has_its_empty_days(page, store):
    for day in (6, 7):
        await bring(
            store, [task(f"t{day}"), status("canceled", f"t{day}", at=f"2026-06-0{day}T12:00:00Z")]
        )
    await page.goto("/console/cancellations?since=2026-06-01&until=2026-06-07")
    await expect(page.locator(".chart .day")).to_have_text([f"06-0{n}" for n in range(1, 8)])
    chart = await page.locator(".chart svg").bounding_box()
    columns = [await one.bounding_box() for one in await page.locator(".chart .canceled").all()]
    assert [int((box["x"] - chart["x"]) / chart["width"] * 7) for box in columns] == [5, 6]


async def test_the_slider_goes_back_to_before_the_page_that_is_shown(page, store):
    for number in range(1, 41):
        name = f"t{number}"
        working = [status("working", name, says=str(n)) for n in range(6)]
        await store.append_all([task(name), *working, status("completed", name)])
    await page.goto("/console/task?id=t38")
    await page.locator("#facts").get_by_role("link", name="c", exact=True).click()
    await expect(page.locator("#verification")).to_contain_text("Verified at")
    await page.locator("#position").fill("60")
    await expect(page.locator("#moment")).to_contain_text("event 60")
    await expect(page.locator(".bar")).to_have_count(8)
    await expect(page.locator(".branch")).to_have_count(8)


async def test_a_hit_leads_to_its_message_and_its_event(page, store):
    texts = ["the needle" if number == 21 else f"hay {number}" for number in range(1, 301)]
    await store.append_all([{"message": message(text, contextId="c")} for text in texts])
    await page.goto("/console/search?q=needle")
    await page.locator(".hit").get_by_role("link", name="c", exact=True).click()
    await expect(page.locator(".message:target")).to_contain_text("the needle")
    await expect(page.locator(".message:target")).to_be_in_viewport()
    await page.get_by_role("link", name="Later").click()
    await expect(page.locator("#taskless .pager")).to_contain_text("Messages 101 to 200 of 300")
    await page.goto("/console/search?q=needle")
    await page.get_by_role("link", name="event 21").click()
    await expect(page.locator("#said")).to_have_text("the needle")


async def test_a_search_for_an_id_says_what_a_filter_hides_and_that_there_are_more(page, store):
    await store.append_all([task(f"job-{number}") for number in range(40)], owner="acme")
    await store.append(task(), owner="rival")
    for words in ("job-7", "job-"):
        await page.goto(f"/console/search?q={words}&owner=rival")
        await expect(page.locator("main .banner").first).to_contain_text(
            "Owner “rival” leaves it out"
        )
        await expect(page.locator("main")).not_to_contain_text("No task has all those words")
    await page.goto("/console/search?q=job-")
    await expect(page.locator("#more-ids")).to_be_visible()
    await page.goto("/console/search?q=job-39")
    await expect(page.locator("#more-ids")).to_have_count(0)


async def test_what_the_list_shows_can_be_filtered_by(page, store):
    await store.append_all([task(name) for name in ("op", "namesake", "local", "idle")])
    await store.cancel("op", actor=Actor("token", "op"), reason="Annulé à\nŁódź")
    await store.cancel("namesake", actor=Actor("client", "op"), reason="Enough")
    await store.cancel("local", actor=Actor("operator", "kim"))
    await store.reap(timedelta(0))
    await bring(store, [task("imported"), status("canceled", "imported", says="Old")])

    async def listed(**filters):
        await page.goto("/console/tasks")
        for name, value in filters.items():
            await page.locator(f"[name={name}]").fill(value)
        await page.get_by_role("button", name="Filter").click()
        await expect(page.locator("#applied")).to_be_visible()
        return await page.locator("tbody td:first-child > a").all_inner_texts()

    await page.goto("/console/tasks")
    columns = "td:first-child > a", ".canceled_by", ".why"
    shown = [await page.locator(f"tbody {column}").all_inner_texts() for column in columns]
    assert {"op (token)", "No reason was given"} <= {*shown[1], *shown[2]}
    for name, who, why in zip(*shown, strict=True):
        assert await listed(canceledBy=who) == [name]
        assert await listed(reason=why) == [name]
    assert await listed(canceledBy="Reaper") == ["idle"]
    assert await listed(reason="annule a lodz") == ["op"]


async def test_a_context_is_listed_by_its_first_line_until_that_is_erased(page, store):
    await record(store, task(ask="Plan a <b>trip</b>\nto Lyon"), status("completed"))
    await record(store, task("later", ask="And back"), status("completed", "later"))
    await page.goto("/console/")
    await expect(page.locator("tbody .what")).to_have_text("Plan a <b>trip</b>")
    await store.redact(context_id="c", reason="asked")
    await page.reload()
    await expect(page.locator("tbody .what")).to_have_text("(redacted)")


async def test_filtered_contexts_come_without_the_warnings(page, store):
    await record(store, task("hung", "slow"), task("done", "quick", "completed"))
    await page.reload()
    await expect(page.locator(".warning")).to_have_count(1)
    await page.get_by_label("Outcome").select_option("Completed")
    await page.get_by_role("button", name="Filter").click()
    await expect(page.get_by_role("link", name="quick")).to_be_in_viewport()
    await expect(page.locator(".warning")).to_have_count(0)


async def test_weeks_months_and_weekdays_are_understood_and_echoed(page):
    for words in ("last week", "this month", "monday"):
        await page.goto(f"/console/tasks?since={words}")
        await expect(page.locator("#applied")).to_contain_text(re.compile("from .* 00:00:00 UTC"))
        start = datetime.fromisoformat(
            await page.locator("#applied time").get_attribute("datetime")
        )
        assert start.day == 1 if words == "this month" else start.weekday() == 0
        assert (datetime.now(UTC) - start).days < (14 if words == "last week" else 32)
