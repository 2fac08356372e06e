"""The console as it is deployed: behind a proxy that does TLS, and with files in a bucket."""

import asyncio
import random
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import expect

from eventstore import EventStore
from tests.support.api import api_server
from tests.support.browser import browser_page, sign_in
from tests.support.frames import chunk, eventually, file_chunk, record, task
from tests.support.programs import conda_program, free_ports, s3_server

CADDYFILE = """
{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    servers {{
        protocols h1 h2
    }}
}}
https://127.0.0.1:{port} {{
    bind 127.0.0.1
    tls internal
    encode gzip
    reverse_proxy {upstream}
}}
"""


@pytest.fixture(scope="module")
def caddy():
    return conda_program("caddy=2.11.2", "caddy")


@pytest_asyncio.fixture(loop_scope="session")
async def https(caddy, api, tmp_path):
    [port] = free_ports(1)
    config, log = tmp_path / "Caddyfile", tmp_path / "caddy.log"
    config.write_text(CADDYFILE.format(port=port, upstream=api.url))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            caddy, "run", "--config", config, env=homes, stderr=output
        )
    try:
        await eventually(lambda: "certificate obtained" in log.read_text())
        yield f"https://127.0.0.1:{port}"
    finally:
        process.kill()
        await process.wait()


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    with s3_server(tmp_path) as (environment, client):
        for name, setting in environment.items():
            monkeypatch.setenv(name, setting)
        yield client


async def test_behind_tls_the_cookie_is_secure_and_news_and_forms_pass(browser, https, api, store):
    await store.append(task())
    async with browser_page(browser, https, ignore_https_errors=True) as page:
        await sign_in(page, await api.token(name="on-call"))
        assert [cookie["secure"] for cookie in await page.context.cookies()] == [True]
        await page.goto("/console/context?id=c")
        await store.append(chunk("Through the proxy"))
        await expect(page.locator(".artifact")).to_contain_text("Through the proxy")
        await expect(page.locator("#live")).to_have_text("Live")
        await page.get_by_text("Cancel this task").click()
        await page.get_by_label("Reason").fill("Over TLS")
        await page.keyboard.press("Enter")
        await expect(page.locator(".dead-end")).to_contain_text("Over TLS")
        await page.get_by_role("button", name="Sign out").click()
        await page.wait_for_url(f"{https}/console/sign-in")
        assert await page.context.cookies() == []


async def test_a_file_in_a_bucket_is_downloaded_and_verified(browser, bucket, url):
    content, files = random.Random(1).randbytes(300_000), {"files_url": "s3://store/console/"}
    async with EventStore(url, **files) as store:
        await record(store, task(), file_chunk(content))
    [stored] = bucket.list_objects_v2(Bucket="store", Prefix="console/")["Contents"]
    async with api_server(url, **files) as api, browser_page(browser, api.url) as page:
        await sign_in(page, await api.token())
        await page.goto("/console/task?id=t")
        await expect(page.locator("#verification .good")).to_contain_text("and 1 file are sound")
        async with page.expect_download() as download:
            await page.get_by_role("link", name="Download").click()
        assert Path(await (await download.value).path()).read_bytes() == content  # noqa: ASYNC240

        bucket.put_object(Bucket="store", Key=stored["Key"], Body=content[::-1])
        await page.reload()
        await expect(page.locator("#verification")).to_contain_text("Verification failed")
