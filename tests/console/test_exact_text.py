import asyncio
import itertools

from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.async_api import expect

from tests.support.browser import marked
from tests.support.frames import chunk, message, record, status, task
from tests.support.streams import RECORDED, import_stream

TABLE = "| Year | Plants |\n|---|---|\n| 2025 | 1200 |\n\nThat is all of them, counted twice."
FILE = {"raw": "AAAA", "filename": "plants.csv"}
PIECES = ["a", "7", " ", "  ", "\t", "\n", "\r\n", "\r", "**", "|", "# ", "```", "<b>", "&lt;"]
PIECES += ["\x1b", "\u202e", "\x85", "\u2028", "🌱", "\u0301", "¦", "…"]


def saying(*parts, name="working", task_id="t"):
    frame = status(name, task_id)
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    frame["statusUpdate"]["status"]["message"] = message("", "agent", parts=parts)
    return frame


def stored(*parts, task_id="t", name=""):
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    artifact = {"artifactId": "a", "name": name, "parts": parts}
    return task(task_id, name="completed", artifacts=[artifact])


async def test_exact_text_is_what_was_sent_however_it_was_cut(page, store):
    loop, numbers = asyncio.get_running_loop(), itertools.count()

    async def check(tokens):
        name = f"t{next(numbers)}"
        whole = {"artifactId": "whole", "parts": [{"text": token} for token in tokens]}
        frames = [task(name, name, artifacts=[whole])]
        frames += [chunk(token, name, append=n > 0) for n, token in enumerate(tokens)]
        frames += [saying(token, task_id=name) for token in tokens]
        await store.append_all(frames)
        await page.goto(f"/console/task?id={name}")
        shown = await page.locator(".message.agent .text, .artifact .text").all_text_contents()
        assert shown == ["".join(tokens)] * 3

    @settings(max_examples=20)
    @given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join), max_size=12))
    def holds(tokens):
        # No later token begins as the first does, so none can be taken for the whole text so far.
        asyncio.run_coroutine_threadsafe(check(["So", *tokens]), loop).result()

    await asyncio.to_thread(holds)


async def test_two_messages_never_read_as_one_number(page, store):
    await record(store, task(), *map(saying, ("Found 12", "3", " plants")))
    for path in ("task?id=t", "context?id=c"):
        await page.goto(f"/console/{path}")
        assert await marked(page.locator(".message.agent .text")) == "Found 12¦3¦ plants"
    await page.goto("/console/search?q=plants")
    await expect(page.locator(".hit")).to_contain_text("Found 12¦3 plants")


async def test_a_stream_is_one_text_with_its_attachments_after_it(page, store):
    for size in (3, 40):
        *tokens, last = (TABLE[at : at + size] for at in range(0, len(TABLE), size))
        frames = [saying(token, task_id=f"t{size}") for token in tokens]
        await store.append_all([task(f"t{size}"), *frames, saying(last, FILE, task_id=f"t{size}")])
        await page.goto(f"/console/task?id=t{size}")
        parts = page.locator(".message.agent .part")
        await expect(parts).to_contain_text(["counted twice", "Download plants.csv"])
        await expect(parts.get_by_role("cell")).to_have_text(["2025", "1200"])
        await parts.get_by_text("Exact text").click()
        assert await parts.locator(".text").inner_text() == TABLE

    await record(store, task("b"), saying(TABLE.replace("1200", "1300"), task_id="b"))
    await store.append(saying("Attached.", FILE, name="completed", task_id="t3"))
    await page.goto("/console/compare?left=t3&right=b")
    await expect(page.locator(".removed .text").first).to_have_text("| 2025 | 1200 |")
    await expect(page.locator(".added mark").first).to_have_text("1300")


async def test_a_stored_tasks_parts_are_one_text(page, store):
    await store.append(stored("| Year |\n|-|\n| ", "202", "5", " |"))
    await page.goto("/console/task?id=t")
    await expect(page.get_by_role("cell")).to_have_text("2025")
    assert "202¦5" in await marked(page.get_by_role("cell"))


async def test_code_is_shown_as_it_was_sent_and_control_characters_do_nothing(page, store):
    python, yaml = "# Sum\ndef f(*a, **b):\n    return 1", "a:\n  - b\n  - c"
    typed = {"text/x-python": python, "application/yaml; charset=utf-8": yaml}
    parts = [{"text": text, "mediaType": kind} for kind, text in typed.items()]
    prose = {"text": "**Run**\n\n    if a:\n        b\n\nx\u202e\0y", "mediaType": "text/markdown"}
    await store.append(stored(*parts, prose))
    await page.goto("/console/task?id=t")
    for media in ("screen", "print"):
        await page.emulate_media(media=media)
        shown = await page.locator(".artifact :is(.code, pre)").all_inner_texts()
        assert [text.rstrip() for text in shown] == [python, yaml, "    if a:\n        b"]
    await page.emulate_media(media="screen")
    await page.get_by_text("Exact text").click()
    codes = "all => all.map(one => getComputedStyle(one, '::before').content)"
    assert await page.locator(".control").evaluate_all(codes) == ['"\\\\u202e"', '"\\\\u0000"']


async def test_a_diff_marks_the_changed_words_however_late_and_whatever_the_names(page, store):
    for name, word in (("a", "accepted"), ("b", "refused")):
        data = {"data": {"line": "word " * 1200 + word}}
        await store.append(stored("word " * 1200 + word + " today", data, task_id=name, name=word))
    await page.goto("/console/compare?left=a&right=b")
    await expect(page.get_by_role("heading", name="accepted → refused")).to_be_visible()
    await expect(page.locator(".diff mark")).to_have_text(["accepted", "refused"] * 2)
    await expect(page.locator(".diff .added").first).to_contain_text("characters left out")
    for name in ("c", "d"):
        rest = "3 plants. " + "word " * 500 + name
        await record(
            store, task(name), *(saying(text, task_id=name) for text in ("Found 12", rest))
        )
    await page.goto("/console/compare?left=c&right=d")
    assert "Found 12¦3 plants" in await marked(page.locator(".added .text"))


async def test_each_frameworks_answer_is_rendered_whole(page, store):
    for path in RECORDED:
        header, about = await import_stream(store, path)
        await page.goto(f"/console/task?id={header.task_id}")
        exact = await page.locator(".exact .text").all_text_contents()
        assert any(text.rstrip().endswith(about["answer"]) for text in exact), path.stem
        await expect(page.locator(".markdown pre").first).to_contain_text("\n    print(plant)")
        await expect(page.get_by_role("cell", name="110").first).to_be_visible()
