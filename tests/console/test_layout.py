import io
from contextlib import suppress

from playwright.async_api import expect
from pypdf import PdfReader

from eventstore.errors import TaskFinishedError
from tests.support.browser import PHONE, fits_a_phone
from tests.support.frames import chunk, record, task
from tests.support.stepping import handlers, resumed_draft

COLUMNS = range(24)
WIDE = "Some prose.\n\n" + "\n".join(
    "|" + "|".join(cell.format(n) for n in COLUMNS) + "|" for cell in ("Heading{}", "-", "v{}w")
)
WIDE += "\n\n```\n" + "a_long_name = " * 12 + "last_word\n```\n\n" + "A line.\n" * 60


async def test_an_answer_has_the_pages_width_and_only_what_is_wide_scrolls(page, store):
    await record(store, task(), chunk(WIDE))
    await page.set_viewport_size({"width": 1280, "height": 800})
    await page.goto("/console/task?id=t")
    box = await page.locator(".artifact .content").bounding_box()
    assert box["width"] > 1100
    assert box["height"] > 1200

    assert await fits_a_phone(page)
    scrolled = """() => [...document.querySelectorAll(".branch, .branch *")].filter(one => {
        one.scrollLeft = 50;
        return one.scrollLeft > 0;
    }).map(one => one.querySelector("table, code").tagName + one.querySelectorAll("p").length)"""
    assert await page.evaluate(scrolled) == ["TABLE0", "CODE0"]
    assert (await page.locator(".markdown pre").bounding_box())["height"] < 60

    await page.set_viewport_size({"width": 690, "height": 800})
    await page.emulate_media(media="print")
    edges = "all => all.map(one => one.getBoundingClientRect().right)"
    assert max(await page.locator(".markdown :is(td, code)").evaluate_all(edges)) <= 690
    printed = PdfReader(io.BytesIO(await page.pdf(format="A4"))).pages[0].extract_text()
    assert "v23w" in "".join(printed.split())
    assert "last_word" in "".join(printed.split())


async def test_a_superseded_task_is_beside_its_successor_wherever_that_is(page, store):
    await store.append_all([task(f"t{n}") for n in range(1, 31)])
    pairs = [(2, 3), (5, 9), (6, 9), (7, 29), (11, 12), (12, 13), (13, 14), (14, 15)]
    for old, new in pairs:
        await store.cancel(f"t{old}", superseded_by=f"t{new}")
    for width, path, media in (
        (1280, "", "screen"),
        (900, "&start=1", "screen"),
        (690, "&report=1", "print"),
    ):
        await page.set_viewport_size({"width": width, "height": 800})
        await page.emulate_media(media=media)
        await page.goto(f"/console/context?id=c{path}")
        # The banner grows by a line when its answer comes.
        await expect(page.locator("#verification")).to_contain_text("Verified at")
        for pair in pairs[: 4 if media == "print" else None]:
            left, right = sorted(
                [await page.locator(f"#task-{number}").bounding_box() for number in pair],
                key=lambda box: box["x"],
            )
            assert left["y"] == right["y"], (pair, path)
            assert 0 <= right["x"] - left["x"] - left["width"] < 20, (pair, path)
    await page.emulate_media(media="screen")
    await page.set_viewport_size(PHONE)
    assert await fits_a_phone(page)


async def test_late_chunks_make_one_box(page, store):
    await record(store, task(), chunk("so far"))
    await store.cancel("t")
    for number in range(150):
        with suppress(TaskFinishedError):
            await store.append(chunk(f"late{number} ", append=True))
    await page.goto("/console/task?id=t")
    await expect(page.locator(".remark.refused")).to_have_count(1)
    await expect(page.locator(".remark.refused")).to_contain_text("100 refused late writes")
    await expect(page.locator(".branch")).to_contain_text("there may have been more")
    await expect(page.locator(".events .refused")).to_have_count(1)
    await page.get_by_role("link", name="100 refused writes").click()
    await expect(page.locator(".events .refused")).to_have_count(100)


async def test_a_crash_breaks_the_tasks_bar(page, store):
    async with handlers(store) as make:
        await resumed_draft(make, store)
    await store.append(task("calm", name="completed"))
    await page.goto("/console/context?id=c")
    await expect(page.locator(".bar .gap")).to_have_count(1)
    gap = await page.locator(".bar .gap rect").bounding_box()
    bar = await page.locator(".bar:has(.gap) > rect").bounding_box()
    assert bar["x"] < gap["x"] < gap["x"] + gap["width"] < bar["x"] + bar["width"]
    await expect(page.locator("figcaption")).to_contain_text("execution lost")
    await page.goto("/console/context?id=c&at=3")
    await expect(page.locator(".gap")).to_have_count(0)
