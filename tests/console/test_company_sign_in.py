"""Signing in to the console at a real OpenID Connect server."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import httpx
import pytest
from playwright.async_api import expect

from eventstore import Actor
from eventstore.access import sessions
from eventstore.access.tokens import hash_of
from eventstore_api.console.authorization import COOKIE
from tests.support.api import problem, sse_events
from tests.support.browser import browser_page, fits_a_phone, sign_in
from tests.support.company import AUDIENCE
from tests.support.frames import chunk, events_of, eventually, task
from tests.support.postgres import all_that_is_stored, value


@asynccontextmanager
async def console(browser, company, url, **settings):
    async with (
        company.server(url, **settings) as api,
        browser_page(browser, api.url, elsewhere=company.url) as page,
    ):
        yield api, page


async def log_in(page, sub):
    await page.get_by_role("link", name="Continue with your company account").click()
    await page.get_by_label("Who").fill(sub)
    await page.get_by_role("button", name="Log in").click()


async def begin_note(page, text):
    await page.goto("/console/task?id=t")
    await log_in(page, "u-ann")
    await page.get_by_text("Add a note").click()
    await page.get_by_role("textbox", name="Note").fill(text)


async def save_note(page, store, text):
    await expect(page.get_by_role("textbox", name="Note")).to_have_value(text)
    await page.get_by_role("button", name="Save the note").click()
    await expect(page.get_by_role("textbox", name="Note")).to_be_hidden()
    note = (await events_of(store))[-1]
    assert (note.actor, note.payload) == (Actor("person", "u-ann"), {"text": text})


async def holder_of(api, cookie):
    http = await api.client(None)
    http.headers["Cookie"] = f"{COOKIE}={cookie}"
    return http


async def is_in(http):
    response = await http.get("/console/")
    assert response.status_code in (200, 303), response.text
    return response.status_code == 200


async def test_a_person_signs_in_notes_as_themselves_and_signs_out(browser, company, url, store):
    await store.append(task())
    # Far more than a cookie could hold.
    company.people["u-ann"]["groups"] += [f"a group with a long name, {n}" for n in range(400)]
    company.set(fat_id_token=True)
    async with console(browser, company, url) as (api, page):
        await begin_note(page, "Seen")
        await expect(page.locator("#sign-out")).to_contain_text("Ann Auditor · auditor")
        await save_note(page, store, "Seen")
        [cookie] = await page.context.cookies(f"{api.url}/console/callback")
        assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
        copy = await holder_of(api, cookie["value"])
        assert await is_in(copy)
        bearer = {"Authorization": f"Bearer {cookie['value']}"}
        assert problem(await copy.get("/v1/tasks", headers=bearer)) == (401, "unauthorized")

        async with copy.stream("GET", "/console/news?id=t&after=") as news:
            await page.get_by_role("button", name="Sign out").click()
            await expect(page.get_by_role("status")).to_contain_text("You are signed out.")
            assert len([event async for event in sse_events(news)]) == 1
        assert await page.context.cookies(f"{api.url}/console/") == []
        assert not await is_in(copy)
        await eventually(lambda: "revoked" in company.set())
        assert await fits_a_phone(page)

        # The issuer still knows this browser, and asks all the same.
        await log_in(page, "u-ann")
        await page.get_by_role("button", name="Sign out").click()
        await page.get_by_role("link", name="sign out of your company account").click()
        await page.get_by_role("button", name="Leave the company account").click()
        await expect(page.get_by_role("heading")).to_have_text("You have left")
        await page.goto("/console/")
        await log_in(page, "u-otto")
        await expect(page.locator("#sign-out")).to_contain_text("Otto Operator · operator")


async def test_a_refusal_says_why_and_store_tokens_still_sign_in(browser, company, url):
    async with console(browser, company, url) as (api, page):
        await page.goto("/console/")
        await log_in(page, "a stranger")
        await expect(page.get_by_role("alert")).to_contain_text("access_denied (Not one of ours)")
        await log_in(page, "u-nina")
        await expect(page.get_by_role("alert")).to_contain_text("Nina Nobody, but have no role")
        assert await page.context.cookies(f"{api.url}/console/callback") == []
        company.set(is_down=True)
        await sign_in(page, await api.token(name="break-glass"))
        await expect(page.locator("#sign-out")).to_contain_text("break-glass")


async def test_a_note_outlasts_its_id_token_and_a_change_of_keys(browser, company, url, store):
    await store.append(task())
    async with console(browser, company, url) as (_, page):
        await begin_note(page, "A long thought")
        await page.evaluate("window.isSamePage = true")
        company.set(new_key=True)
        company.let_pass()
        await save_note(page, store, "A long thought")
        assert await page.evaluate("window.isSamePage")
        assert company.set() == ["authorization_code", "refresh_token"]


async def test_without_a_refresh_token_the_browser_goes_by_the_issuer_and_keeps_its_draft(
    browser, company, url, store
):
    await store.append(task())
    company.set(refresh_tokens=False)
    async with console(browser, company, url) as (_, page):
        await begin_note(page, "A long thought")
        company.let_pass()
        await store.append(chunk("news"))
        await expect(page.locator("#trouble")).to_contain_text("What you have typed is kept")
        await page.get_by_role("textbox", name="Note").blur()
        await expect(page.get_by_text("news", exact=True)).to_be_visible()
        await save_note(page, store, "A long thought")
        assert company.set() == ["authorization_code"] * 2

        # A form's redirect must not lead to the issuer, which has forgotten them by now.
        await page.goto("/console/notes")
        await page.context.clear_cookies(domain="localhost")
        company.let_pass()
        await page.get_by_role("searchbox").fill("thought")
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("status")).to_contain_text("Your session has ended")
        await log_in(page, "u-ann")
        await page.wait_for_url("**/console/search?q=thought")


@pytest.mark.parametrize("by", ["refresh token", "userinfo"])
async def test_the_issuer_is_asked_again_and_its_new_word_holds(company, url, by):
    company.set(refresh_tokens=by == "refresh token", access_seconds=3600)
    async with company.server(url) as api:
        http, _ = await company.sign_in(api, "u-otto")
        company.people["u-otto"]["groups"] = ["compliance", "agents"]
        company.set()
        assert "· operator" in (await http.get("/console/")).text
        company.let_pass()
        company.set(is_down=True)
        assert (await http.get("/console/")).status_code == 503
        company.set(is_down=False)
        assert "· writer and auditor" in (await http.get("/console/")).text
        company.people["u-otto"]["groups"] = []
        company.let_pass()
        assert not await is_in(http)


async def test_replicas_share_a_session_and_use_each_refresh_token_once(company, url, sql):
    async with company.server(url) as one, company.server(url) as two:
        http = await one.client(None)
        there = (await http.get("/console/company?next=/console/notes")).headers["location"]
        back = await company.log_in(there, "u-ann")
        assert (
            (await http.get(back.replace(one.url, two.url))).headers["location"].endswith("notes")
        )
        cookie = http.cookies[COOKIE]
        holders = [await holder_of(api, cookie) for api in (one, two) * 3]
        for _ in range(2):
            company.let_pass()
            assert all(await asyncio.gather(*map(is_in, holders)))
        assert company.set() == ["authorization_code", "refresh_token", "refresh_token"]
        assert cookie[8:] not in all_that_is_stored(sql)
        assert b"u-ann" not in value(sql, "SELECT sealed FROM eventstore.sessions")
        await holders[0].post("/console/sign-out")
        assert not await is_in(holders[1])


async def test_a_session_ends_after_its_longest_time_and_is_cleared_away(company, url, sql):
    async with company.server(url) as api:
        http, _ = await company.sign_in(api, "u-ann")
        sql.execute(
            "UPDATE eventstore.sessions SET expires_at = expires_at - %s", [sessions.LONGEST]
        )
        assert not await is_in(http)
        await company.sign_in(api, "u-ann")
        assert value(sql, "SELECT count(*) FROM eventstore.sessions") == 1


async def test_signing_out_works_with_the_database_and_the_issuer_away(company, proxy, sql):
    async with company.server(proxy.url) as api:
        http, _ = await company.sign_in(api, "u-ann")
        proxy.go_down()
        company.set(is_down=True)
        response = await http.post("/console/sign-out", follow_redirects=True)
        assert "You are signed out." in response.text
        assert not http.cookies
        proxy.is_down = False
        await eventually(lambda: not value(sql, "SELECT count(*) FROM eventstore.sessions"))


async def test_an_answer_counts_only_for_the_sign_in_that_asked_for_it(company, url):
    async with company.server(url) as api:
        http, other = await api.client(None), await api.client(None)

        async def answer(**changes):
            response = await http.get("/console/company?next=https://example.com/")
            there = httpx.URL(response.headers["location"])
            assert there.params["code_challenge_method"] == "S256"
            return httpx.URL(await company.log_in(there.copy_merge_params(changes), "u-ann"))

        first, second = await answer(), await answer()
        assert "did not begin in this browser" in (await other.get(first)).text
        swapped = (await answer()).copy_set_param("code", (await answer()).params["code"])
        assert "invalid_grant" in (await http.get(swapped)).text
        assert "another sign-in" in (await http.get(await answer(nonce="other"))).text
        for path in ("", "?state=%C3%A9", f"?state={first.params['state'][:12]}"):
            assert (await http.get(f"/console/callback{path}")).status_code == 400
        assert not await is_in(http)
        # As from two tabs.
        for back in (first, second):
            assert (await http.get(back)).headers["location"] == "/console/"
        assert (await http.get(first)).status_code == 400
        assert await is_in(http)


async def test_a_client_can_have_its_own_id_and_a_secret(company, url):
    company.set(clients=[AUDIENCE, "console"], secret="s3cret+/")
    settings = {"oidc_client_id": "console", "owner_claim": "org"}
    async with company.server(url, **settings, oidc_client_secret="s3cret+/") as api:
        http, _ = await company.sign_in(api, "u-ann")
        company.let_pass()
        assert "auditor for <bdi>acme" in (await http.get("/console/")).text
        del company.people["u-ann"]["org"]
        company.set()
        _, response = await company.sign_in(api, "u-ann")
        assert (response.status_code, "claim &#39;org&#39;" in response.text) == (403, True)
    async with company.server(url, **settings) as api:
        _, response = await company.sign_in(api, "u-otto")
        assert "EVENTSTORE_OIDC_CLIENT_SECRET" in response.text


async def test_only_a_session_of_an_auditor_opens_the_console(company, url, sql):
    company.people["u-bot"] = {"groups": ["agents"]}
    async with company.server(
        url, oidc_roles=["writer=agents", "auditor=compliance", "subject=*"]
    ) as api:
        for sub, role in (("u-bot", "writer"), ("u-nina", "subject")):
            _, response = await company.sign_in(api, sub)
            assert (response.status_code, f"has the role {role}" in response.text) == (403, True)
        assert not await is_in(await holder_of(api, await company.jwt("u-ann")))

        # A row that the server did not write counts only as far as the issuer backs it.
        http, _ = await company.sign_in(api, "u-ann")
        sealed = value(sql, "SELECT sealed FROM eventstore.sessions")
        grant = sessions._unseal(http.cookies[COOKIE], sealed)
        for name, made in (("same", grant), ("other", replace(grant, sub="u-otto"))):
            secret = sessions.PREFIX + name
            row = hash_of(secret), sessions._seal(secret, replace(made, refresh_token=None))
            sql.execute("SELECT eventstore.begin_session(%s, %s, '1 hour')", row)
            assert await is_in(await holder_of(api, secret)) == (name == "same")


@pytest.mark.parametrize("told_by", ["headers", "option"])
async def test_behind_a_tls_proxy_it_comes_back_to_the_public_address(company, url, told_by):
    public = "https://audit.example.com"
    forwarded = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "audit.example.com"}
    company.allow(public)
    async with company.server(url, public_url=public if told_by == "option" else None) as api:
        http = await api.client(None)
        http.headers.update(forwarded if told_by == "headers" else {})
        begun = await http.get("/console/company")
        back = await company.log_in(begun.headers["location"], "u-ann")
        assert back.startswith(f"{public}/console/callback?")
        cookie = {"Cookie": begun.headers["set-cookie"].partition(";")[0]}
        done = await http.get(back.removeprefix(public), headers=cookie)
        assert done.status_code == 303
        for response in (begun, done):
            assert "Secure" in response.headers.get_list("set-cookie")[0]


async def test_a_writers_database_role_is_enough_for_sessions(company, users):
    async with company.server(users["writer"]) as api:
        http, _ = await company.sign_in(api, "u-ann")
        company.let_pass()
        assert await is_in(http)
        copy = await holder_of(api, http.cookies[COOKIE])
        await http.post("/console/sign-out")
        assert not await is_in(copy)
        await eventually(lambda: "revoked" in company.set())
