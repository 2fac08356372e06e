import re

from playwright.async_api import expect

from eventstore import Actor, EventStore
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.model.act_text import act_text
from eventstore.model.events import EventType
from tests.support.browser import fits_a_phone, sign_in
from tests.support.calls import NEW, leave, send, start
from tests.support.customers import write_customers
from tests.support.frames import chunk, eventually, record, states_of, status, task, texts_of
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request
from tests.support.sdk import caller


def handler_on(store, **options):
    return EventSourcedRequestHandler(
        ScriptedAgent(), store, card(), request_context_builder=ChosenIds(), **options
    )


async def press(page, name):
    await page.get_by_role("button", name=name).click()


async def test_a_hold_stops_an_erasure_until_it_is_released(page, store):
    await record(store, task(), chunk("private"), status("completed"))
    await page.goto("/console/context?id=c")
    await page.get_by_role("link", name="Place a hold").click()
    await page.get_by_label("Reason").fill("Case 7")
    assert await fits_a_phone(page)
    await press(page, "Place the hold")
    await expect(page.get_by_role("row", name="Release")).to_contain_text("Case 7")

    await page.goto("/console/context?id=c")
    await page.get_by_role("link", name="Erase").click()
    await page.get_by_label("Reason").fill("Request 9")
    await press(page, "Preview")
    await expect(page.locator("#problem")).to_contain_text("Legal hold")
    await expect(page.get_by_label("Reason")).to_have_value("Request 9")

    await page.get_by_role("link", name="Administration").click()
    await page.get_by_role("link", name="Release").click()
    await expect(page.locator("main")).to_contain_text("Case 7")
    assert len(await store.holds()) == 1
    await page.get_by_label("Reason").fill("Settled")
    await press(page, "Release the hold")
    await expect(page.locator("#acts tbody [data-label=What]")).to_contain_text(
        [
            re.compile("Released legal hold .* on the context “c”. Reason: Settled"),
            "Tried to erase the context “c”",
            "Placed legal hold",
            "Made the operator token “on-call”.",
        ]
    )
    assert await texts_of(store) == ["private"]


async def test_an_erasure_is_previewed_and_takes_no_more_than_was_shown(page, store):
    ann = {"owner": "acme", "subject": "ann"}
    await record(store, task(), chunk("private"), status("completed"), **ann)
    await page.goto("/console/administration")
    await page.get_by_role("link", name="Erase").click()
    await page.get_by_label("What").select_option("A subject")
    await page.get_by_label("Its id or name").fill("ann")
    await page.get_by_label("Reason").fill("Request 9")
    await press(page, "Preview")
    await expect(page.locator("#extent")).to_contain_text(
        re.compile("would remove.*1 task.*1 name")
    )
    assert "ann" not in page.url
    assert await fits_a_phone(page)
    await press(page, "Erase for good")
    await expect(page.get_by_label("cannot be undone")).to_be_focused()

    await store.append(task("new", name="completed"), **ann)
    await page.get_by_label("cannot be undone").check()
    await press(page, "Erase for good")
    await expect(page.locator("#problem")).to_contain_text("has changed since you saw it")
    assert await texts_of(store, owner="acme") == ["private"]
    await page.get_by_label("cannot be undone").check()
    await press(page, "Erase for good")
    await expect(page.locator("#extent")).to_contain_text(re.compile("Removed.*2 tasks"))
    assert await texts_of(store, owner="acme") == []
    [ended, _] = (await store.acts(owner="acme", topic="erasure")).items
    assert ended.actor == Actor("token", "on-call")


async def test_a_subject_whom_two_owners_have_is_erased_under_both_only_if_asked(page, store):
    for owner in ("acme", "rival"):
        await store.append(task(name="completed"), owner=owner, subject="ann")
    await page.goto("/console/erase")
    await page.get_by_label("What").select_option("A subject")
    await page.get_by_label("Its id or name").fill("ann")
    await page.get_by_label("Reason").fill("Request 9")
    await press(page, "Preview")
    await expect(page.locator("#problem")).to_contain_text("owners")
    await page.get_by_label("What").select_option("A subject, under all owners")
    await press(page, "Preview")
    await page.get_by_label("cannot be undone").check()
    await press(page, "Erase for good")
    await expect(page.locator("tbody [data-label=Owner]")).to_have_count(2)
    assert all(header.redacted for header in (await store.tasks(owner=None)).items)


async def test_an_auditor_is_told_who_can_and_may_do_none_of_it(api, page, store):
    await record(store, task(), status("completed"))
    [hold] = await store.add_hold(context_id="c", reason="Case 7")
    await sign_in(page, await api.token("auditor"))
    await page.goto("/console/administration")
    await expect(page.locator("main")).to_contain_text("you need the role operator")
    await expect(page.get_by_role("link", name=re.compile("Erase|Release|Place"))).to_have_count(0)
    form = {"csrf": await page.locator("[name=csrf]").first.input_value(), "reason": "x"}
    form |= {"kind": "context", "name": "c"}
    for path in ("hold", f"release?hold={hold.id}", "erase", "orphans", "retry-webhooks"):
        assert (await page.request.post(f"/console/{path}", form=form)).status == 403


async def test_orphans_say_so_and_only_those_that_were_shown_are_ended(page, store, url):
    async def orphan(*names):
        async with EventStore(url, replica="pod-1") as gone:
            handler = handler_on(gone, orphans="leave")
            for name in names:
                await leave(await start(handler, "task", "hang", name=name).until("task"))
            await handler.aclose()

    await orphan("a", "b")
    await page.goto("/console/task?id=a")
    await expect(page.locator("#lost")).to_contain_text("Its replica pod-1 is lost")
    await page.goto("/console/")
    await page.get_by_role("link", name="End them").click()
    await expect(page.locator("tbody tr")).to_have_count(2)
    assert await fits_a_phone(page)
    await orphan("later")
    await press(page, "Cancel 2 tasks for good")
    await expect(page.locator("#outcome")).to_have_text("Canceled 2 orphaned tasks.")
    assert await states_of(store, "a", "b", "later") == ["canceled", "canceled", "submitted"]
    await page.goto("/console/task?id=a")
    await expect(page.locator(".dead-end")).to_contain_text("on-call (token)")
    await expect(page.locator("#lost")).to_have_count(0)


async def test_a_tasks_page_shows_its_failing_webhook_and_retries_it(page, store, receiver):
    receiver.answer = lambda call: 503
    handler = handler_on(store, webhooks=receiver.webhooks(store))
    await start(handler, "task", "completed", **receiver.hook()).closed()
    await eventually(store.failing_webhooks)
    await handler.aclose()
    await page.goto("/console/task?id=t")
    await expect(page.locator(".webhook")).to_contain_text("HTTP 503")
    await press(page, "Retry now")
    await expect(page.locator("#outcome")).to_contain_text("will call 1 webhook again")
    await page.get_by_role("link", name="Go back").click()

    receiver.answer = lambda call: 200
    handler = handler_on(store, webhooks=receiver.webhooks(store))
    await start(handler, "task", "completed", name="other").closed()
    await expect(page.locator(".webhook")).to_have_count(0)
    await handler.aclose()


async def test_a_card_names_who_sent_and_who_approved_and_tells_of_retries(page, store):
    handler = handler_on(store, owner_resolver=lambda _: "")
    asked = request("task", "input-required may I?", **NEW)
    for _ in range(3):
        await send(handler, asked, caller("ann")).closed()
    await send(handler, request("completed", task_id="t"), caller("bob")).closed()
    await handler.aclose()
    for path in ("task?id=t", "context?id=c&report=1"):
        await page.goto(f"/console/{path}")
        await expect(page.locator(".message.user h4")).to_contain_text(
            ["Asked by ann", "Sent by bob, on behalf of ann"]
        )
        await expect(page.locator(".retried")).to_contain_text("Retried 2 times by ann")


async def test_who_did_what_is_filtered(page, store):
    await write_customers(store)
    await store.add_hold(subject="bob", owner="acme", reason="One", actor=Actor("operator", "kim"))
    await store.set_retention(owner=None, redact_after=None, actor=Actor("token", "cron"))
    rows = page.locator("#acts tbody tr")
    await page.goto("/console/administration")
    await expect(rows).to_have_count(3)
    await page.get_by_label("Done by").fill(await rows.nth(1).locator(".owner").first.inner_text())
    await press(page, "Filter")
    await expect(rows).to_contain_text(["on the subject “bob”"])
    await expect(rows).to_have_count(1)
    for query, count in (("topic=retention", 1), ("owner=acme", 1), ("until=yesterday", 0)):
        await page.goto(f"/console/administration?{query}")
        await expect(rows).to_have_count(count)
    await page.goto("/console/administration?since=soon")
    await expect(page.locator("#problem")).to_contain_text("not a time")


def test_every_kind_of_act_has_plain_words():
    kinds = list(EventType)
    for kind in kinds[kinds.index(EventType.TOKEN_CREATED) :]:
        assert act_text(kind, None, {}).endswith("."), kind


async def test_an_export_with_both_fields_empty_asks_whose(page, store):
    await store.append(task(name="completed"))
    await page.goto("/console/administration")
    await press(page, "Export")
    await expect(page.get_by_role("heading", name="Whose history?")).to_be_visible()
    assert (await store.acts(owner=None, topic="export")).items == []
    async with page.expect_download():
        await page.get_by_role("link", name="the empty owner's history").click()
    assert [act.owner for act in (await store.acts(owner=None, topic="export")).items] == [""]
