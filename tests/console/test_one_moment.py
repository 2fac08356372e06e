import re
from urllib.parse import urlencode

from playwright.async_api import expect

from eventstore.a2a import EventSourcedRequestHandler
from tests.support.calls import start
from tests.support.frames import child, chunk, record, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, card


async def test_every_link_of_a_page_in_the_past_stays_in_its_moment(page, store):
    await record(store, task(name="working"), chunk("early\n"), task("u"), chunk("other\n", "u"))
    await record(store, child("helper", "t"), chunk("also early\n", append=True))
    await record(store, child("later-helper", "t"), status("completed", "helper"))
    await record(store, chunk("from the future\n", append=True), task("v"))
    await store.cancel("t", reason="from the future")
    await store.note("from the future", task_id="t")
    await store.note("from the future", context_id="c", event=5)
    await page.goto("/console/context?id=c")
    await page.get_by_role("slider").fill("5")
    await page.wait_for_url("**at=5")
    main = page.locator("main")
    await expect(main).to_contain_text(re.compile("As it was after event 5 of 10.*2 tasks", re.S))
    await expect(page.locator(".bar.delegated")).to_have_text([re.compile("working.*helper", re.S)])

    for name, said in (
        ("Report to print", "also early"),
        ("Diff with #2", "also early"),
        ("t", "also early"),
        ("helper", "working"),
        ("of-helper", "working"),
        ("event 5", "None is on this event"),
    ):
        before = page.url
        await page.get_by_role("link", name=name, exact=True).click()
        await page.wait_for_url(lambda now, before=before: now != before)
        await expect(main).to_contain_text(re.compile(f"As it was.*{said}", re.S))
        await expect(main).not_to_contain_text(re.compile("future|later-helper|canceled|completed"))
        await expect(page.locator("main form[method=post]")).to_have_count(0)
        await page.go_back()

    await page.get_by_role("link", name="t", exact=True).click()
    saved = await page.request.get(await page.get_by_text("as JSON").get_attribute("href"))
    assert (await saved.json())["status"]["state"] == "TASK_STATE_WORKING"
    await page.get_by_role("link", name="c", exact=True).click()
    await expect(page.get_by_role("slider")).to_have_value("5")
    await page.wait_for_load_state()
    await page.keyboard.press("Shift+ArrowRight")
    await expect(main).to_contain_text(re.compile("Now, after.*later-helper", re.S))
    await page.wait_for_url(lambda now: "at=" not in now and "time=" not in now)


async def test_a_long_context_shows_its_canceled_branch_and_holds_still(page, store):
    for number in range(1, 61):
        ending = status("canceled" if number == 30 else "completed", f"t{number}")
        await store.append_all([task(f"t{number}"), chunk("words " * 50, f"t{number}"), ending])
    await page.goto("/console/context?id=c")
    await expect(page.locator("#task-30 .dead-end")).to_contain_text("#31")
    await expect(page.locator(".branch")).to_have_count(24)
    slider = page.get_by_role("slider")
    await expect(slider).to_be_in_viewport()
    await expect(page.locator("#verification")).to_contain_text("Verified at")
    await page.evaluate("scrollTo(0, 1500)")
    place = await slider.bounding_box()
    for position, number in ((100, 34), (2, 1), (179, 60)):
        await slider.fill(str(position))
        await expect(page.locator(".branch.current")).to_have_id(f"task-{number}")
        assert (await slider.bounding_box(), await page.evaluate("scrollY")) == (place, 1500)

    await page.get_by_role("link", name="See all in order").click()
    await expect(page.locator("#selection")).to_contain_text("Tasks 1 to 24 of 60")
    await page.locator(".elsewhere").get_by_role("link", name="#30").click()
    await expect(page.locator("#task-30")).to_be_in_viewport()


async def test_the_slider_follows_back_outlasts_a_failed_fetch_and_shares_its_keys(page, store):
    await record(store, task(name="working"), chunk("one"), chunk(" two", append=True))
    await page.goto("/console/context?id=c")
    slider, moment = page.get_by_role("slider"), page.locator("#moment")
    await expect(page.locator("#verification")).to_contain_text("Verified at")
    await page.get_by_text("Cancel this task").click()
    await page.get_by_role("link", name="0 notes").click()
    await page.route(re.compile("at=2"), lambda route: route.abort(), times=1)
    await slider.fill("2")
    await expect(page.locator("#trouble")).to_be_visible()
    await expect(moment).to_contain_text("As it was after event 2")
    await expect(page.get_by_text("Cancel for good")).to_be_hidden()
    await page.go_back()
    await expect(moment).to_contain_text("Now, after event 3")
    await expect(slider).to_have_value("3")

    await page.locator(".artifact .text").click(click_count=3)
    await page.keyboard.press("Shift+ArrowLeft")
    assert await slider.input_value() == "3"
    await page.keyboard.press("ArrowLeft")
    await expect(slider).to_have_value("2")


async def test_a_request_that_made_no_task_has_no_dead_link(page, store):
    handler = EventSourcedRequestHandler(
        ScriptedAgent(), store, card(), request_context_builder=ChosenIds()
    )
    await start(handler, "reply Hello").closed()
    await handler.aclose()
    [request, *_] = [event async for event in store.context_events("c")]
    then = urlencode({"time": request.recorded_at.isoformat()})
    for path in (f"task?id=t&{then}", f"compare?left=t&right=t&{then}", "search?q=t"):
        assert (await page.goto(f"/console/{path}")).ok
        for href in await page.locator("main a").evaluate_all("all => all.map(a => a.href)"):
            assert (await page.request.get(href)).ok, href
