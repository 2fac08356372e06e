from playwright.async_api import expect

from tests.support.frames import chunk, record, task
from tests.support.postgres import switch_guards_off

# Notes it if altered content is ever on the page under a banner that vouches for it.
WATCH = """() => new MutationObserver(() => {
    const vouches = document.querySelector("#verification:not(.stale) .good");
    window.misled ||= Boolean(vouches) && document.body.textContent.includes("Damaged");
}).observe(document.body, {subtree: true, childList: true, characterData: true})"""


async def test_no_page_vouches_for_content_that_was_altered(page, store, sql):
    await record(store, task(), chunk("honest"), task("u"))
    await page.goto("/console/context?id=c")
    banner = page.locator("#verification")
    await expect(banner).to_contain_text("Verified at 20")
    await page.evaluate(WATCH)
    switch_guards_off(sql)
    sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'honest', 'forged')")
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator("#task-1")).to_contain_text("Damaged")
    await expect(banner).to_contain_text("Verification failed. Event 2")
    assert await page.evaluate("window.misled") is False
    for path in (
        "context?id=c",
        "task?id=t",
        "event?context=c&sequence=2",
        "compare?left=t&right=u",
    ):
        await page.goto(f"/console/{path}")
        await expect(banner).to_contain_text("Verification failed. Event 2")
