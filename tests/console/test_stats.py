import re

from playwright.async_api import expect

from tests.support.browser import fits_a_phone, sign_in
from tests.support.spending import call, work

MARKUP = "<img src=x onerror=alert(1)>"


async def test_stats_are_drawn_and_their_figures_lead_to_their_tasks(api, page, store):
    await work(store, "dropped", "canceled", call(cost=2), call(MARKUP), agent=MARKUP)
    await work(store, "done", "completed", call(cost=1), agent=MARKUP)
    await work(store, "theirs", "canceled", call("secret", cost=4), agent=MARKUP, owner="acme")
    await page.get_by_role("link", name="Stats").click()
    await expect(page.locator("tbody td[data-label=Cost]")).to_have_text("$7.00 + 1 unpriced")
    await expect(page.get_by_role("figure")).to_have_count(4)
    await expect(page.locator("svg a").first).to_have_accessible_name(
        re.compile("3 tasks, 1 completed, 2 canceled")
    )
    await page.locator("svg a").first.click()
    await expect(page.locator(".tasks tbody tr")).to_have_count(3)

    await page.goto("/console/stats?by=owner&then=agent")
    await page.locator("tbody td[data-label=Canceled] a").first.click()
    await expect(page.locator(".tasks tbody tr")).to_have_count(1)
    await expect(page.locator(".tasks tbody tr")).to_contain_text("dropped")

    await page.go_back()
    await page.get_by_role("link", name="See the models").click()
    row = page.locator("tbody tr", has_text=MARKUP)
    await expect(row.locator("[data-label=Cost]")).to_have_text("unpriced")
    await expect(page.locator("tbody a")).to_have_count(0)
    await expect(page.locator("tfoot [data-label=Tasks]")).to_have_text("3")
    assert await fits_a_phone(page)
    assert '"secret"' in await (await page.request.get("/console/stats.csv?by=model")).text()

    await page.goto("/console/cancellations")
    await expect(page.locator("#spent")).to_contain_text("$6.00 + 1 unpriced")
    assert await fits_a_phone(page)
    await page.goto("/console/stats?by=week")
    await expect(page.locator("#problem")).to_contain_text("not by 'week'")

    await sign_in(page, await api.token("auditor", "acme"))
    await page.goto("/console/stats?by=model")
    await expect(page.locator("tbody .key")).to_have_text(["secret"])
