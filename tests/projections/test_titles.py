import asyncio
import csv
import io
import logging
import shutil
import traceback

import pytest

from eventstore.log.archive import archive
from eventstore.log.folder import Folder
from eventstore.postgres.database import Database
from tests.support.api import api_server
from tests.support.archives import archive_all, use_small_files
from tests.support.cli import Cli
from tests.support.frames import chunk, message, record, status, task


async def titles(store, **filters):
    return {one.context_id: one.title for one in (await store.contexts(**filters)).items}


def asking(*parts):
    frame = task()
    frame["task"]["history"][0]["parts"] = list(parts)
    return frame


def without_history(task_id="t", context_id="c"):
    return task(task_id, context_id, history=[])


@pytest.fixture
def answers(monkeypatch):
    """What each query for a list gave. The store's jobs have their own, at any time."""
    given = []
    for name in ("rows", "records"):

        async def spy(*arguments, real=getattr(Database, name), **options):  # noqa: B008
            rows = await real(*arguments, **options)
            if any(frame.name == "list_contexts" for frame in traceback.extract_stack()):
                given.append(rows)
            return rows

        monkeypatch.setattr(Database, name, spy)
    return given


@pytest.mark.parametrize(
    ("frames", "title"),
    [
        ([task(ask="\n  Plan my trip \r\nto Oslo"), task("u", ask="Later")], "Plan my trip"),
        ([task(ask="NUL \0 and 🎉")], "NUL \0 and 🎉"),
        ([task(ask="é" * 201)], "é" * 199 + "…"),
        ([{"message": message("Hello", contextId="c")}], "Hello"),
        ([without_history(), chunk("x"), {"message": message("Late", taskId="t")}], "Late"),
        ([asking({"raw": "AAAA", "filename": "a.pdf"}, {"text": "Read it"})], "Read it"),
        ([asking({"raw": "AAAA" * 30_000, "filename": "a.pdf"})], "a.pdf"),
        ([asking(*[{"raw": "AAAA" * 20_000}] * 3, {"text": "What is it?"})], "What is it?"),
        ([asking({"data": {"order": 7}})], '{"order":7}'),
        ([task(ask=" "), status("working", says="Not the first")], None),
        ([without_history(), chunk("No message")], None),
    ],
)
async def test_a_title_is_the_first_line_of_the_first_message(store, frames, title):
    await record(store, *frames)
    assert await titles(store) == {"c": title}


async def test_narrowed_to_a_subject_it_is_of_their_first_message(store):
    await store.append(task("a", ask="Ann's"), subject="ann")
    await store.append(without_history("d"), subject="dora")
    await store.append({"message": message("Bob's", contextId="c")}, subject="bob")
    await store.append(task("b", ask="Bob's second"), subject="bob")
    await store.append(task("c", ask="Carl's"), subject="carl")
    found = [(await titles(store, subject=name))["c"] for name in (None, "bob", "carl", "dora")]
    assert found == ["Ann's", "Bob's", "Carl's", None]


async def test_it_is_gone_after_a_redaction_and_never_an_altered_one(store, sql):
    await record(store, task(ask="Secret"), status("completed"), task("u", ask="Second"))
    await store.append(task("v", "d", ask="Honest"))
    await store.redact(task_id="t", reason="why")
    sql.execute("ALTER TABLE eventstore.payloads DISABLE TRIGGER USER")
    sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'Honest', 'Forged')")
    sql.execute("ALTER TABLE eventstore.payloads ENABLE TRIGGER USER")
    assert await titles(store) == {"c": "(redacted)", "d": "(damaged)"}


async def test_a_page_takes_one_query_for_its_titles_and_little_of_a_huge_message(store, answers):
    await store.append_all([task(f"t{n}", f"c{n}", ask=f"Number {n}") for n in range(30)])
    # Their ends fall on each place in an escape.
    for n in range(6):
        await store.append(task(f"h{n}", f"h{n}", ask="Huge\n" + "x" * n + "\1" * 200_000))
    answers.clear()
    found = await titles(store)
    assert (len(answers), found["c29"], {found[f"h{n}"] for n in range(6)}) == (
        2,
        "Number 29",
        {"Huge"},
    )
    assert len(str(answers)) < 100_000


async def test_the_archive_gives_the_same_and_the_list_does_without_it(
    store, tmp_path, answers, monkeypatch
):
    use_small_files(monkeypatch)
    for n in range(20):
        frames = [task(f"t{n}", f"c{n}", ask=f"Number {n}"), *[chunk("x", f"t{n}")] * 20]
        await store.append_all([*frames, status("completed", f"t{n}")])
    late = {"message": message("Late", taskId="t")}
    await record(store, without_history(), chunk("x"), late, chunk("y"), status("completed"))
    await store.append(task("open", "open", ask="Still here"))
    before = await titles(store)
    await archive_all(store, tmp_path / "archive")
    answers.clear()
    assert await titles(store) == before
    assert 2 < len(answers) < 12
    await store.redact(task_id="t0", reason="why")
    assert await titles(store) == before | {"c0": "(redacted)"}

    without = dict.fromkeys(before) | {"open": "Still here"}
    shutil.rmtree(tmp_path / "archive")
    assert await titles(store) == without
    monkeypatch.setattr(Folder, "read", lambda *_: asyncio.Event().wait())
    monkeypatch.setattr(archive, "_SOON_SECONDS", 0.01)
    assert await titles(store) == without


async def test_the_command_and_the_api_have_it_and_the_read_log_counts_it(store, url, caplog):
    await store.append(task(ask="=Plan \x1b[31m"))
    await store.append(without_history("u", "untitled"))
    assert "=Plan \\u001b[31m" in Cli(url)("contexts").stdout
    caplog.set_level(logging.INFO, "eventstore")
    async with api_server(url, log_reads=True) as api:
        text = (await (await api.client()).get("/v1/contexts?format=csv")).text
    assert [row["title"] for row in csv.DictReader(io.StringIO(text))] == ["", "'=Plan \x1b[31m"]
    assert [line.fields["contextId"] for line in caplog.records if line.message == "read"] == ["c"]
