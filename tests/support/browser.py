"""Chromium, pointed at one console."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.support.programs import chromium

PHONE = {"width": 360, "height": 700}

expect.set_options(timeout=30_000)


@asynccontextmanager
async def running_browser():
    flags = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    flags += ["--disable-gpu", "--in-process-gpu"]
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=chromium(), args=flags) as browser,
    ):
        yield browser


@asynccontextmanager
async def browser_page(browser, base_url, *, elsewhere=None, **options):
    """It may ask nothing of any other server than these, and raise nothing."""
    faults, allowed = [], (base_url, elsewhere or base_url)
    async with await browser.new_context(base_url=base_url, **options) as context:
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("dialog", faults.append)
        context.on(
            "console", lambda said: "Content Security" in said.text and faults.append(said.text)
        )
        context.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
        yield await context.new_page()
    assert faults == []


async def sign_in(page, token):
    await page.goto(f"/console/sign-in#token={token}")
    await page.wait_for_url("**/console/")


async def fits_a_phone(page):
    """Whether nothing but a graph or a Markdown table has to be scrolled sideways."""
    await page.set_viewport_size(PHONE)
    wider = """() => [...document.querySelectorAll("main *:not(.graph *, .markdown *, .unseen)")]
        .filter(one => one.checkVisibility() && one.getBoundingClientRect().right > innerWidth)
        .map(one => one.outerHTML.slice(0, 100))"""
    assert await page.evaluate(wider) == []
    return await page.locator("html").evaluate("page => page.scrollWidth") <= PHONE["width"]


async def marked(element):
    """Its text, with ¦ for each seam that can be seen."""
    return await element.evaluate("""element => [...element.childNodes].map(function text(node) {
        if (node.matches?.(".seam")) return node.offsetWidth ? "¦" : "";
        return node.data ?? [...node.childNodes].map(text).join("");
    }).join("")""")
