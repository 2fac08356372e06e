import asyncio
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.async_api import expect
from pypdf import PdfReader

from eventstore_api.console.markdown import rendered
from tests.support.browser import fits_a_phone, marked
from tests.support.cli import Cli
from tests.support.frames import chunk, message, record, status, task

REPORT = """# Sales

See [this](http://127.0.0.1:9/a), <http://127.0.0.1:9/b> and ![that](http://127.0.0.1:9/c.png).
<img src=http://127.0.0.1:9/d.png> <b>bold?</b>

| Region | Units |
| --- | ---: |
| North | **1,200** |
"""
TAGS = "p|br|em|strong|s|code|pre|blockquote|hr|h5|h6|ul|ol|li|table|thead|tbody|tr|th|td|div"
ATTRIBUTE = r'(?: (?:start|value)="\d+"| class="(?:left|right|center|plus|minus|scroll)")?'
PIECES = [*'*_`|#>~-+\\\n []()!<&:"', "\n\n", "```", "1. ", "a", "7", "<a>", "|-:|\n", "&lt;"]


async def test_content_reads_as_it_was_meant(page, store):
    asked = message("", parts=[{"text": "12"}, {"text": "34"}])
    await record(store, task(history=[asked], references=[]), chunk("A first draft"), chunk(REPORT))
    await page.goto("/console/task?id=t")
    await expect(page.locator(".message.user .text")).to_have_text("1234")
    assert await marked(page.locator(".message.user .text")) == "12¦34"
    await expect(page.locator(".message.user h4 time")).to_have_count(1)

    artifact = page.locator(".artifact .content")
    await expect(artifact.get_by_role("cell")).to_have_text(["North", "1,200"])
    await expect(artifact.locator("a, img, b")).to_have_count(0)
    await expect(artifact.locator(".markdown")).to_contain_text("[this](http://127.0.0.1:9/a)")
    await artifact.get_by_text("Exact text").click()
    await expect(artifact.get_by_role("table")).to_be_hidden()
    assert await artifact.locator(".text").inner_text() == REPORT

    await page.get_by_text("1 earlier version").click()
    await expect(page.locator(".version").get_by_text("A first draft")).to_be_visible()
    assert await fits_a_phone(page)


def parts(*texts, task_id="t", **options):
    frame = chunk("", task_id, **options)
    frame["artifactUpdate"]["artifact"]["parts"] = [{"text": text} for text in texts]
    return frame


async def test_chunks_run_on_and_parts_that_came_together_are_marked(page, store, url):
    await record(store, task(), parts("Totals: ", "12", "34"), parts("56", "78", append=True))
    await page.goto("/console/task?id=t")
    assert await marked(page.locator(".artifact .text")) == "Totals: ¦12¦3456¦78"
    await expect(page.locator("#event-2")).to_contain_text("Totals: 12¦34")
    await store.append(parts("Hello", " world"))
    await expect(page.locator(".artifact .text")).to_have_text("Hello world")
    assert await page.locator(".version .text").text_content() == "Totals: 12¦3456¦78"
    assert "Totals: 12¦3456¦78" in Cli(url)("task", "t", "--version", "3").stdout


async def test_a_shortened_stream_marks_the_cut_and_shows_its_latest_words(page, store):
    await record(store, task(), chunk("x" * 2497 + "123456"))
    await page.goto("/console/context?id=c")
    await expect(page.locator(".artifact .goes-on")).to_have_text("x" * 2497 + "123")
    await store.append(chunk(" and more", append=True))
    await expect(page.locator(".artifact .went-on")).to_contain_text("123456 and more")


async def test_compare_has_answers_and_is_plain_about_what_was_redacted(page, store):
    for name, answer in (("a", "It is 4."), ("b", "It is 5."), ("gone", "It is 6.")):
        await record(store, task(name), status("completed", name, says=answer))
    await store.redact(task_id="gone", reason="Request 7")
    await page.goto("/console/compare?left=a&right=b")
    await expect(page.locator(".removed .text, .added .text")).to_have_text(
        ["It is 4.", "It is 5."]
    )
    assert await fits_a_phone(page)
    await page.goto("/console/compare?left=a&right=gone")
    await expect(page.locator(".empty")).to_contain_text("The content of gone is redacted")
    await expect(page.locator(".diff")).to_have_count(0)


async def test_a_task_that_the_store_lacks_is_named_and_every_link_leads_somewhere(page, store):
    await store.append(task("base", name="completed"))
    opening = task(references=["base", "unheard-of"])
    opening["task"]["history"][0]["metadata"] = {"delegatedFrom": {"taskId": "remote-boss"}}
    await record(
        store, opening, status("canceled"), task("next", references=["base", "unheard-of"])
    )
    await store.cancel("next", superseded_by="never-begun")
    await page.goto("/console/task?id=t")
    await expect(page.locator(".dead-end")).to_contain_text(
        re.compile(r"Superseded by\s*next inferred")
    )
    await page.goto("/console/context?id=c")
    for name in ("unheard-of", "remote-boss", "never-begun"):
        await expect(page.locator("main")).to_contain_text(f"{name}, which is not in this store")
    links = await page.locator("main a:not(svg a)").evaluate_all("all => all.map(a => a.href)")
    answers = await asyncio.gather(*(page.request.get(href) for href in set(links)))
    assert {answer.status for answer in answers} == {200}


async def test_a_printed_report_fills_its_pages(page, store):
    for number in range(45):
        lines = "A line of the answer.\n" * (70 if number % 15 == 0 else 1)
        await store.append_all([task(f"t{number}"), chunk(lines, f"t{number}")])
    await page.goto("/console/context?id=c&report=1")
    await expect(page.locator("#verification")).to_contain_text("Verified at")
    *sheets, _ = PdfReader(io.BytesIO(await page.pdf(format="A4"))).pages
    assert len(sheets) > 5
    for sheet in sheets:
        heights = []
        sheet.extract_text(
            visitor_text=lambda text, page, line, *_, heights=heights: (
                text.strip() and heights.append(line[5] * page[3] + page[5])
            )
        )
        assert min(heights) < sheet.mediabox.height * 0.22


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2*3*4 is **24**", "2*3*4 is <strong>24</strong>"),
        ("`x` in __init__", "<code>x</code> in __init__"),
        ("3. c\n7. g", '<li value="7">g</li>'),
        ("これは**重要**です", "<strong>重要</strong>"),
        ("Note\n*this*, **that:** (*it*)", "<em>this</em>, <strong>that:</strong> (<em>it</em>)"),
        ("# \\\\server\\share\\_x", "\\\\server\\share\\_x"),
        ("- old\n+ new", '<ul class="plus">\n<li>new'),
        ("Run:\n\n    a *b*\n      c", "<pre><code>    a *b*\n      c"),
        ("**So**\n\nif a:\n  b\nc", "<pre><code>if a:\n  b\nc"),
        ("- if a:\n      b", "<pre><code>if a:\n    b"),
        ("```top\nx\n```", "<pre><code>x"),
    ],
)
def test_markdown_changes_no_figure_and_no_name(text, shown):
    assert shown in rendered([text])


@pytest.mark.parametrize(
    "text",
    [
        *("a_b * 2", "(a+b)*(c+d)*(e+f)", "rm *.py and src/*.js", "цена*кол*во", "5 €*2*€"),
        *("| a |\n|-|\n| 1 | lost |", "| a |\n|-|\n| 1 | ✘ |", ">" * 50 + " lost"),
    ],
)
def test_text_that_is_plain_or_would_lose_words_is_not_rendered(text):
    assert rendered([text]) is None


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_markdown_makes_only_inert_tags(text):
    assert "<" not in re.sub(f"</?(?:{TAGS}){ATTRIBUTE}>", "", str(rendered([text]) or ""))


@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join), max_size=15)
)
def test_seams_change_nothing_else_of_what_is_rendered(segments):
    whole, cut = rendered(["".join(segments)]), rendered(segments)
    unmarked = cut and re.sub('<span class="seam[a-z ]*"></span>', "", cut)
    assert whole == (unmarked and re.sub(r'<span class="number">\d+[.)]</span>', "", unmarked))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("| Year |\n|-|\n| 202¦5 |", "<td>202¦5</td>"),
        ("**3.¦14** and 2*¦3*4", "<strong>3.¦14</strong> and 2*¦3*4"),
        ("1¦2. Fern\n13. Oak", '<span class="number">1¦2.</span>Fern'),
        ("12. Found 12¦3¦ plants", '<li value="12">Found 12¦3¦ plants'),
        ("```py\n  x = 1¦0\n```", "  x = 1¦0"),
    ],
)
def test_seams_are_marked_in_what_is_rendered(text, shown):
    assert shown in re.sub('<span class="seam[a-z ]*"></span>', "¦", rendered(text.split("¦")))
