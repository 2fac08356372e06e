from playwright.async_api import expect

from eventstore.a2a import step
from eventstore.replay import fork
from tests.support.apps import serving_app
from tests.support.browser import fits_a_phone
from tests.support.stepping import Doing, canceled_purchase, handlers, resumed_draft


async def test_a_canceled_branch_and_its_fork_show_their_steps_side_by_side(page, store):
    async with handlers(store) as make:
        await canceled_purchase(make, store)

    async def mended(turn):
        await step("reserve", str, "walnut desk\x1b<b>")
        await step("charge", lambda: "paid")

    async with serving_app(agent=Doing(mended), store=store) as served:
        await fork(await store.recording(context_id="c"), served.url, at=4, store=store)
    await page.goto("/console/context?id=c")
    ending = page.locator(".ending")
    await expect(ending).to_contain_text("Had finishedreserve")
    await expect(ending).to_contain_text("Cut off, may have had effectcharge")
    await expect(page.locator(".steps .data").first).to_contain_text("walnut desk\\u001b<b>")
    assert await fits_a_phone(page)

    await page.get_by_role("link", name="Side by side").click()
    left, right = (page.locator(".branch").nth(n).locator(".steps .outcome") for n in (0, 1))
    cut_off = "cut off, and may have had its effect"
    await expect(left).to_have_text(["finished", cut_off, "prevented, and never began"])
    await expect(right).to_have_text(["not run: in the original, finished", "finished"])


async def test_a_lost_attempts_output_is_marked(page, store):
    async with handlers(store) as make:
        await resumed_draft(make, store)
    await page.goto("/console/task?id=t")
    await expect(page.locator(".message.lost, .artifact.lost")).to_contain_text(
        ["Writing", "Draft 1"]
    )
    await expect(page.locator(".artifact").nth(1).locator(".text, .resumed")).to_have_text(
        ["Draft 1", "The attempt was lost here, and the next one went on.", "Draft 2"]
    )
