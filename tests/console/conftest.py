import pytest
from playwright.async_api import async_playwright, expect

from tests.support.api import api_server
from tests.support.programs import chromium

expect.set_options(timeout=30_000)


@pytest.fixture
async def api(url, key):
    async with api_server(url, key_file=key.file, idle_after="0.001s") as running:
        yield running


@pytest.fixture
async def visitor(api):
    """A page that is not signed in. It may ask nothing of any other server, and raise nothing."""
    faults = []
    flags = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium(), args=flags)
        page = await (await browser.new_context(base_url=api.url)).new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on(
            "console", lambda said: "Content Security" in said.text and faults.append(said.text)
        )
        page.on("request", lambda sent: sent.url.startswith(api.url) or faults.append(sent.url))
        yield page
        await browser.close()
    assert faults == []


@pytest.fixture
async def page(api, visitor):
    await visitor.goto(f"/console/sign-in#token={await api.token(name='on-call')}")
    await visitor.wait_for_url("**/console/")
    return visitor
