import re

import pytest
from playwright.async_api import expect

from eventstore import errors
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.calls import start
from tests.support.frames import child, chunk, record, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, card

LINES = "".join(f"line {number}\n" for number in range(100))


@pytest.mark.parametrize("path", ["task?id=t", "context?id=c"])
async def test_chunks_a_cancel_and_what_follows_arrive_without_disturbing(page, store, path):
    handler = EventSourcedRequestHandler(
        ScriptedAgent(), store, card(), request_context_builder=ChosenIds()
    )
    await start(handler, "task", "working", f"chunk {LINES}", "hang").until(f"chunk {LINES}")
    await page.set_viewport_size({"width": 1000, "height": 600})
    await page.goto(f"/console/{path}")
    await expect(page.locator("#verification")).to_contain_text("Verified at")
    await page.get_by_text("Add a note", exact=True).click()
    await page.keyboard.press("Tab")
    await page.keyboard.type("Half a thou")
    box = page.locator(".artifact .content")
    await box.evaluate("box => box.scrollIntoView({block: 'center'})")
    place = await box.bounding_box()

    await store.append(chunk("one more", append=True))
    await expect(box).to_contain_text("one more")
    await store.cancel("t", reason="Enough")
    await expect(page.locator(".dead-end")).to_contain_text(re.compile("Enough.*Worker stop", re.S))
    with pytest.raises(errors.TaskFinishedError):
        await store.append(chunk("too late", append=True))
    await expect(page.locator(".remark.refused")).to_contain_text("Refused late write")

    assert (await box.bounding_box())["y"] == pytest.approx(place["y"], abs=1)
    await page.keyboard.type("ght")
    await expect(page.locator("textarea:focus")).to_have_value("Half a thought")
    await handler.aclose()


async def test_a_context_gains_tasks_and_follows_those_that_work_for_it(page, store, api):
    await record(store, task(name="working"))
    await page.goto("/console/context?id=c")
    await record(store, task("u"), child("far", "t"))
    await expect(page.locator(".branch")).to_have_count(2)
    await expect(page.get_by_role("slider")).to_have_value("2")
    await expect(page.locator(".bar.delegated")).to_contain_text("working")
    await store.append(status("completed", "far"))
    await expect(page.locator(".bar.delegated")).to_contain_text("completed")

    api.service.streams.end({"on-call"})
    await expect(page.locator("#live")).to_contain_text("Not live")
    await store.cancel("u", reason="While it was away")
    await expect(page.locator(".dead-end")).to_contain_text("While it was away")
    await expect(page.locator("#live")).to_have_text("Live")


async def test_news_displaces_neither_a_branch_in_use_nor_an_open_event(page, store):
    await store.append_all([task(f"t{number}") for number in range(1, 25)])
    await page.goto("/console/context?id=c")
    await page.locator("#task-1").get_by_text("Add a note").click()
    await page.keyboard.press("Tab")
    await page.keyboard.type("Half a thou")
    await store.append_all([task("t25"), chunk("a", "t25"), chunk("b", "t25", append=True)])
    await expect(page.locator("#task-25")).to_contain_text("ab")
    await page.keyboard.type("ght")
    await expect(page.locator("#task-1 textarea:focus")).to_have_value("Half a thought")
    await expect(page.locator(".branch")).to_have_count(24)

    await page.goto("/console/task?id=t25")
    await page.locator("#json-26 summary").click()
    await store.append_all([chunk(text, "t25", append=True) for text in "cd"])
    await expect(page.locator(".run")).to_contain_text("3 chunks")
    await expect(page.locator("#json-26 .data")).to_be_visible()


async def test_merged_tokens_are_counted_as_they_were_sent(page, store):
    options = {"request_context_builder": ChosenIds(), "flush_interval": 3600}
    handler = EventSourcedRequestHandler(ScriptedAgent(), store, card(), **options)
    # Enough for several events.
    await start(handler, "task", *[f"chunk {'x' * 2000}"] * 60, "completed").closed()
    await page.goto("/console/task?id=t")
    await expect(page.locator(".run")).to_contain_text("60 chunks")
    await handler.aclose()
