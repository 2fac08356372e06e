import base64
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from eventstore import Actor, EventStore, errors, verify_bundle, verify_history
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.demo.server import agent_server
from eventstore.demo.stories import run_stories
from eventstore_api.console.rendering import link
from tests.support.calls import leave, start
from tests.support.customers import write_customers
from tests.support.frames import child, chunk, ending_of, events_of, message, record, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, card


async def test_signing_in_leads_on_to_the_shared_link_and_signing_out_ends_it(api, visitor, store):
    await store.append(task())
    await visitor.goto("/console/task?id=t")
    for token, cause in (("wrong", "unknown"), (await api.token("writer"), "has the role writer")):
        await visitor.get_by_label("Token").fill(token)
        await visitor.keyboard.press("Enter")
        await expect(visitor.get_by_role("alert")).to_contain_text(cause)
    await visitor.get_by_label("Token").fill(f" {await api.token('auditor')} ")
    await visitor.keyboard.press("Enter")
    await expect(visitor.get_by_role("heading", level=1)).to_have_text("Task t")
    await expect(visitor.get_by_text("Cancel this task")).to_have_count(0)
    [cookie] = await visitor.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
    await visitor.get_by_role("button", name="Sign out").click()
    await expect(visitor.get_by_label("Token")).to_be_visible()
    assert await visitor.context.cookies() == []


async def test_the_demos_three_stories(page, url, store, key):
    await expect(page.locator(".empty")).to_contain_text("Nothing has been recorded")
    async with agent_server(url, "demo-1") as at:
        await run_stories(at, "demo-1", url, lambda _: None, store.branches)
    await store.checkpoint(key.file)

    await page.reload()
    await page.get_by_role("link", name="abandoned-research-1").click()
    await expect(page.locator(".dead-end")).to_contain_text("The client dropped this market.")
    await expect(page.locator(".artifact.partial .text")).to_have_text(
        re.compile(r"^1\. Demand.*2\. Makers.*country and change $", re.S)
    )
    await expect(page.locator("#verification")).to_contain_text("All are in this server's signed")

    await page.goto("/console/?outcome=mixed&canceledBy=reaper&owner=&since=2020-01-01")
    await expect(page.locator("tbody tr")).to_have_count(1)
    await page.get_by_role("link", name="hung-worker-1").click()
    await expect(page.locator(".dead-end")).to_contain_text(re.compile("reaper.*#2 inferred", re.S))
    await expect(page.locator(".graph .scroll .link.inferred")).to_have_count(1)

    await page.get_by_role("searchbox").fill("bullets")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="superseded-refinement-1").click()
    canceled, completed = page.locator("#task-2"), page.locator("#task-3")
    await expect(canceled.locator(".dead-end")).to_contain_text("#3 declared")
    await expect(page.locator(".graph .scroll .link.inferred")).to_have_count(0)
    left, right = await canceled.bounding_box(), await completed.bounding_box()
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Bundle").click()
    assert verify_bundle(await (await download.value).path(), public_key=key.public).authentic

    await page.set_viewport_size({"width": 360, "height": 700})
    assert await page.locator("html").evaluate("page => page.scrollWidth") <= 360
    await canceled.get_by_role("link", name="Diff with #3").click()
    await expect(page.locator(".removed")).to_contain_text("Volume rose after the billing change")
    await expect(page.locator(".added")).to_have_count(2)


async def test_time_travel_by_keys_slider_and_link(page, store):
    await record(store, task(), chunk("one "), chunk("two", append=True))
    await store.cancel("t", reason="why")
    await record(store, task("gone", ask="confidential"), status("completed", "gone"))
    await store.redact(task_id="gone", reason="Request 7")
    await page.goto("/console/context?id=c")
    for _ in range(2):
        await page.keyboard.press("ArrowLeft")
    await expect(page.locator("#moment")).to_contain_text("event 5 of 7")
    await expect(page.locator("#task-2")).to_contain_text(re.compile("submitted.*Request 7", re.S))
    await page.get_by_role("slider").fill("2")
    await expect(page.locator(".artifact .text")).to_have_text("one ")
    await expect(page.locator(".branch")).to_have_count(1)
    await expect(page.locator(".dead-end")).to_have_count(0)
    await page.wait_for_url("**/console/context?id=c&at=2")
    await page.reload()
    await page.get_by_role("button", name="One event on").click()
    await expect(page.locator(".artifact .text")).to_have_text("one two")
    await store.note("meanwhile", context_id="c")
    await page.keyboard.press("ArrowRight")
    await expect(page.get_by_role("slider")).to_have_attribute("max", "8")


async def test_a_task_updates_live_and_an_operator_cancels_it(page, store, replica):
    await record(store, task(), task("other"))
    await page.reload()
    await page.locator(".warning").get_by_role("link", name="t", exact=True).click()
    await page.get_by_text("Cancel this task").click()
    await page.get_by_label("Reason").fill("Stuck on a lock")
    await record(store, chunk("0"), *(chunk(str(n), append=True) for n in range(1, 5)))
    await expect(page.locator(".run")).to_contain_text("5 chunks")
    await page.get_by_role("button", name="Cancel for good").click()
    await expect(page.locator(".dead-end")).to_contain_text(re.compile("on-call.*Stuck on a", re.S))
    await page.get_by_text("Add a note").click()
    await page.get_by_role("textbox", name="Note").fill("Two\nlines")
    await page.get_by_role("button", name="Save the note").click()
    await expect(page.locator(".note")).to_contain_text("on-call")
    assert (await events_of(store))[-1].payload == {"text": "Two\nlines"}
    await page.locator(".run").click()
    await expect(page.locator(".events > li")).to_have_count(5)

    await page.goto("/console/task?id=other")
    await replica.cancel("other", reason="From elsewhere")
    await expect(page.locator(".dead-end")).to_contain_text("From elsewhere")
    await expect(page.get_by_text("Cancel this task")).to_have_count(0)


async def test_markup_in_every_field_stays_text_on_every_page(api, visitor, url):
    def evil(field):
        return f"""{field}"'></title></textarea><evil-tag onclick=alert(1)>{{{{7*7}}}}&amp;"""

    file = {"raw": base64.b64encode(b"<script>alert(1)</script>" * 4000).decode()}
    parts = [{"text": evil("text")}, {"data": {evil("key"): evil("value")}}]
    parts += [{"url": f"javascript:{evil('url')}", "filename": evil("linked")}]
    parts += [{**file, "filename": evil("filename"), "mediaType": "text/html" + evil("type")}]
    ids = {"owner": evil("owner")}
    who = {**ids, "actor": Actor("client", evil("actor"))}
    first, second, context = evil("first"), evil("second"), evil("context")
    artifacts = [{"artifactId": evil("artifact id"), "name": evil("artifact"), "parts": parts}]
    async with EventStore(url, agent=evil("agent"), replica=evil("replica")) as store:
        opening = task(first, context, ask=evil("asked"), references=[evil("unknown")])
        opening["task"] |= {"artifacts": artifacts, "metadata": {evil("meta"): 1}}
        await store.append(opening, subject=evil("subject"), **who)
        await store.append(status("working", first, says=evil("said")), **who)
        await record(store, *[chunk(evil("chunk"), first, artifact=evil("chunked"))] * 3, **who)
        await store.cancel(first, reason=evil("reason"), superseded_by=second, **who)
        with pytest.raises(errors.TaskFinishedError):
            await store.append(chunk(evil("late"), first), **who)
        await store.append(task(second, context, references=[first]), **who)
        await store.append({"message": message(evil("loose"), contextId=context)}, **who)
        await store.note(evil("note"), task_id=first, **who)
        await store.append(task("gone", context, "completed"), **ids)
        await store.redact(task_id="gone", reason=evil("redaction"), **who)

    await visitor.goto(f"/console/sign-in#token={await api.token(name=evil('token'))}")
    await visitor.wait_for_url("**/console/")
    seen, shown = set(), ""
    waiting = [visitor.url, link("search", q=evil("text")), link("task", id=evil("missing"))]
    while waiting:
        await visitor.goto(waiting.pop())
        await expect(visitor.locator("evil-tag, main script, a[href^=javascript]")).to_have_count(0)
        shown += await visitor.locator("body").text_content()
        for href in await visitor.locator("a:not(svg a)").evaluate_all(
            "all => all.map(a => a.href)"
        ):
            kind = re.sub(r"(at|sequence)=\d+|time=[^&]*|#.*", "", href)
            if kind not in seen and not re.search(r"\.csv|\.json|/bundle|/file", href):
                seen.add(kind)
                waiting.append(href)
    fields = "text linked url filename type owner actor first second context artifact agent replica"
    fields += " asked unknown said chunk chunked reason late loose note redaction token"
    assert [field for field in fields.split() if evil(field) not in shown] == []

    await visitor.goto(link("task", id=first, **ids))
    async with visitor.expect_download() as download:
        await visitor.get_by_role("link", name="Download").click()
    saved = await (await download.value).path()
    assert base64.b64encode(Path(saved).read_bytes()).decode() == file["raw"]  # noqa: ASYNC240


async def test_a_long_task_and_a_crowded_context_make_small_pages(page, store):
    await record(store, task(), chunk("word "))
    for _ in range(20):
        await store.append_all([chunk("word ", append=True)] * 1000)
    await store.append_all([task(f"t{n}") for n in range(2, 501)])
    for path, text in (
        ("task?id=t", "20,001 chunks"),
        ("task?id=t&first=2&last=20002&start=19901", "Rows 19,901 to 20,000 of 20,001"),
        ("context?id=c&task=t500", "Tasks 481 to 500 of 500"),
    ):
        await page.goto(f"/console/{path}")
        await expect(page.locator("main")).to_contain_text(text)
        assert await page.locator("*").count() < 3000


async def test_an_orphan_is_told_from_a_quiet_task_and_says_where_it_was_lost(page, store, url):
    async with EventStore(url, replica="pod-1") as gone:
        old, new = (
            EventSourcedRequestHandler(
                ScriptedAgent(), on, card(), request_context_builder=ChosenIds(), orphans="leave"
            )
            for on in (gone, store)
        )
        await start(new, "task", "hang", name="quiet").until("task")
        await leave(await start(old, "task", "hang", name="dead").until("task"))
        await old.aclose()
    await page.reload()
    orphaned = page.get_by_role("region", name="These tasks are orphaned")
    await expect(orphaned.locator("tbody tr")).to_have_text(
        [re.compile("dead.*pod-1 was lost", re.S)]
    )
    await expect(page.get_by_role("row", name="quiet")).to_contain_text("is alive")
    await orphaned.get_by_role("link", name="dead").click()
    await expect(page.locator(".remark")).to_contain_text("Execution lost on pod-1")
    await new.aclose()


async def test_tokens_that_came_as_status_messages_are_folded(page, store):
    tokens = [f"w{n} " for n in range(40)]
    await record(store, task(), *(status("working", says=token) for token in tokens))
    await page.goto("/console/task?id=t")
    await expect(page.locator(".message.agent")).to_have_count(1)
    await expect(page.locator(".message.agent .text")).to_have_text("".join(tokens))
    await expect(page.locator("a.run")).to_contain_text("40 status updates")


async def test_the_delegation_tree_follows_the_slider(page, store):
    await record(store, task(name="working"), child("<b>a</b>", "t"), child("b", "<b>a</b>"))
    await record(store, chunk("x"), child("late", "t", cascade=False))
    await store.cancel("t")
    await ending_of(store, "b")
    await page.goto("/console/context?id=c")
    nodes = page.get_by_role("region", name="Delegation").get_by_role("listitem")
    outcomes = [
        "#1 ✘ canceled",
        "<b>a</b> ✘ canceled with its",
        "b ✘ canceled with",
        "late … working",
    ]
    await expect(nodes).to_contain_text(outcomes)
    await page.set_viewport_size({"width": 360, "height": 700})
    assert await page.locator("html").evaluate("page => page.scrollWidth") <= 360
    await page.get_by_role("button", name="One event back").click()
    await expect(nodes).to_contain_text(["… working"] * 3)
    await expect(nodes).to_have_count(3)
    await nodes.get_by_role("link", name="b", exact=True).click()
    await page.get_by_role("link", name="Back to now").click()
    await expect(page.locator(".dead-end")).to_contain_text(re.compile("Caused by.*<b>a</b>", re.S))
    await page.goto("/console/cancellations")
    await expect(page.locator("main")).to_contain_text("1 cause, and 2 consequences")


async def test_a_subjects_history_is_exported_and_then_listed(page, store, key, tmp_path):
    await write_customers(store)
    await store.add_hold(subject="bob", owner="acme", reason="<b>Case 1</b>")
    await page.get_by_role("link", name="Administration").click()
    await expect(page.get_by_role("cell", name="<b>Case 1</b>", exact=True)).to_be_visible()
    await page.get_by_label("Owner", exact=True).fill("acme")
    await page.get_by_label("Subject").fill("alice")
    async with page.expect_download() as download:
        await page.get_by_role("button", name="Export").click()
    await (await download.value).save_as(tmp_path / "history.zip")
    found = verify_history(tmp_path / "history.zip", public_key=key.public, subject="alice")
    assert (found.authentic, found.contexts) == (True, 4)
    await page.reload()
    await expect(page.get_by_role("row", name="Exported the signed history")).to_contain_text(
        "on-call"
    )
