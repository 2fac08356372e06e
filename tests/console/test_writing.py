"""Cancels and notes."""

import asyncio
import re

from playwright.async_api import expect

from tests.support.browser import fits_a_phone
from tests.support.frames import chunk, events_of, record, status, task, types_of


async def test_a_cancel_that_comes_too_late_says_so_and_keeps_its_reason(page, store):
    for name, ending in (("t", "canceled"), ("u", "completed")):
        await record(store, task(name), chunk("A long answer.\n" * 200, name))
        await page.goto(f"/console/task?id={name}")
        await expect(page.get_by_text("Cancel this task")).to_be_in_viewport()
        await page.get_by_text("Cancel this task").click()
        await page.get_by_label("Reason").fill("   ")
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("alert")).to_contain_text("reason")
        assert len(await types_of(store, name)) == 2

        await page.get_by_label("Reason").fill("It costs too much")
        await store.append(status(ending, name))
        await expect(page.locator(".branch h3")).to_contain_text(ending)
        for _ in range(2):
            await page.get_by_role("button", name="Cancel for good").click()
            await expect(page.get_by_role("button", name="Cancel for good")).to_be_enabled()
            await expect(page.get_by_role("alert")).to_have_text(
                f"This task had already ended as {ending}, so your cancel changed nothing. "
                "Your reason is kept as a note on it."
            )
        await expect(page.locator(".note")).to_contain_text(re.compile("on-call.*too much", re.S))
        assert (await types_of(store, name)).count("note") == 1


async def test_a_form_whose_answer_was_lost_is_stored_once(page, store):
    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await store.append(task())
    await page.goto("/console/task?id=t")
    for opener, label, button in (
        ("Add a note", "Note", "Save the note"),
        ("Cancel this task", "Reason", "Cancel for good"),
    ):
        await page.route(re.compile("/(note|cancel)[?]"), lose_the_answer, times=1)
        await page.get_by_text(opener).click()
        await page.get_by_role("textbox", name=label).fill("Once")
        await page.get_by_role("button", name=button).click()
        await expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
        await page.get_by_role("button", name=button).click()
        await expect(page.get_by_role("button", name=button)).to_be_hidden()
    assert await types_of(store) == ["task.created", "note", "task.status"]


async def test_notes_are_found_answered_and_not_lost(page, store):
    await record(store, task(), chunk("x"))
    await page.goto("/console/event?context=c&sequence=2")
    await page.get_by_text("Add a note on this event").click()
    note = page.get_by_role("textbox", name="Note")
    await note.fill("Is this right?")
    await page.reload()
    await expect(note).to_have_value("Is this right?")
    await page.get_by_role("button", name="Save the note").click()
    await expect(page.locator(".note .text")).to_have_text(["Is this right?"])

    await page.goto("/console/context?id=c")
    await page.get_by_text("Reply", exact=True).click()
    await note.fill("It is.")
    await page.get_by_role("slider").fill("1")
    await expect(page.locator(".note")).to_have_count(0)
    await page.get_by_role("slider").fill("3")
    await expect(note).to_have_value("It is.")
    await page.get_by_role("button", name="Save the note").click()
    await expect(page.locator(".note")).to_have_count(2)
    await page.evaluate("scrollTo(0, 0)")
    await expect(page.get_by_role("link", name="2 notes")).to_be_in_viewport()
    assert (await events_of(store))[-1].links == {"replyTo": 3}

    await page.get_by_role("link", name="Notes", exact=True).click()
    await expect(page.locator(".hit .text")).to_have_text(["It is.", "Is this right?"])
    assert await fits_a_phone(page)
    await page.goto("/console/event?context=c&sequence=2")
    await expect(page.locator(".note .text")).to_have_text(["Is this right?", "It is."])
    await expect(note).to_have_count(0)
    assert await fits_a_phone(page)


async def test_a_note_is_locked_while_it_is_sent_and_no_draft_outlasts_the_session(page, store):
    await store.append(task())
    await page.goto("/console/task?id=t")
    held = asyncio.Queue()
    await page.route(re.compile("/note[?]"), held.put, times=1)
    await page.get_by_text("Add a note").click()
    note = page.get_by_role("textbox", name="Note")
    await note.fill("Slow")
    await page.get_by_role("button", name="Save the note").click()
    await store.append(chunk("news"))
    await expect(page.locator(".artifact")).to_contain_text("news")
    await expect(note).not_to_be_editable()
    await (await held.get()).continue_()
    await expect(page.locator(".note .text")).to_have_text(["Slow"])

    await page.get_by_text("Add a note").click()
    await note.fill("A secret")
    await page.context.clear_cookies()
    await page.reload()
    await expect(page.locator("#sign-in")).to_be_visible()
    assert await page.evaluate("sessionStorage.length") == 0
