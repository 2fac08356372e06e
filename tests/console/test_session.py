from playwright.async_api import expect

from tests.support.api import api_server
from tests.support.browser import browser_page, sign_in
from tests.support.frames import task


async def test_a_link_signs_in_over_someone_else_and_an_older_tab_signs_out(page, api, store):
    await store.append(task())
    newer = await page.context.new_page()
    await newer.goto(f"/console/sign-in?next=/console/notes#token={await api.token(name='second')}")
    await expect(newer.locator("#sign-out")).to_contain_text("second")
    await expect(newer.get_by_role("heading", level=1)).to_have_text("Notes")
    await newer.goto(f"/console/notes#token={await api.token(name='third')}")
    await expect(newer.locator("#sign-out")).to_contain_text("third")

    await expect(page.locator("#sign-out")).to_contain_text("on-call")
    await page.get_by_role("button", name="Sign out").click()
    await expect(page.get_by_label("Token")).to_be_visible()
    assert await page.context.cookies() == []


async def test_with_the_database_away_errors_are_plain_and_sign_out_works(browser, proxy, store):
    await store.append(task())
    async with api_server(proxy.url) as api, browser_page(browser, api.url) as page:
        await sign_in(page, await api.token())
        await page.goto("/console/task?id=t")
        await page.get_by_text("Add a note").click()
        await page.get_by_role("textbox", name="Note").fill("A draft")
        proxy.go_down()
        await page.get_by_role("button", name="Save the note").click()
        plain = "The database is not available. Try again in a moment."
        await expect(page.locator("form").get_by_role("alert")).to_have_text(plain)
        await expect(page.get_by_role("textbox", name="Note")).to_have_value("A draft")
        await expect(page.locator("#live")).to_contain_text("Not live")
        await page.reload()
        await expect(page.locator("#problem")).to_have_text(plain)
        await page.get_by_role("button", name="Sign out").click()
        await expect(page.get_by_label("Token")).to_be_visible()
        assert await page.context.cookies() == []
        await page.wait_for_load_state()
        assert await page.evaluate("sessionStorage.length") == 0
        proxy.is_down = False
