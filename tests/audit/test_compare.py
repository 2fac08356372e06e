import hashlib

from hypothesis import given
from hypothesis import strategies as st

from eventstore import Actor
from eventstore.model.differences import artifact_differences
from eventstore.types import Artifact
from tests.support.cli import Cli
from tests.support.frames import chunk, file_chunk, message, record, status, task


def artifact(name, *parts):
    return {"artifactId": f"{name}-{len(str(parts))}", "name": name, "parts": list(parts)}


async def test_tasks_of_two_contexts_are_compared_by_line_key_and_digest(store, url):
    left = [
        artifact("text", {"text": "one\ntw"}, {"text": "o\nthree\n"}),
        artifact("data", {"data": {"n": 1, "gone": None, "deep": {"same": 1, "is": True}}}),
        artifact("file", {"raw": "AAAA", "filename": "f"}, {"url": "u", "filename": "g"}),
        artifact("chunked", {"text": "a"}, {"text": "b"}),
        artifact("only left", {"text": "x"}),
    ]
    right = [
        artifact("chunked", {"text": "ab"}),
        artifact("text", {"text": "one\n2\nthree\n"}),
        artifact("data", {"data": {"n": 1, "deep": {"same": 1, "is": 1}}}),
        artifact("file", {"raw": "AAAB", "filename": "f"}, {"url": "u", "filename": "g"}),
    ]
    await store.append(task("a", ask="first", artifacts=left))
    await store.cancel("a", reason="why")
    await store.append(task("b", "other", "working", ask="second", artifacts=right))
    comparison = await store.compare("a", "b")
    assert comparison.left.cancellation.reason == "why"
    assert comparison.left.duration_seconds > 0
    assert (comparison.right.asked.parts[0].text, comparison.right.duration_seconds) == (
        "second",
        None,
    )
    text, data, file, chunked, only_left = comparison.artifacts
    assert [(line.change, line.left, line.right, line.text) for line in text.lines] == [
        ("same", 1, 1, "one\n"),
        ("removed", 2, None, "two\n"),
        ("added", None, 2, "2\n"),
        ("same", 3, 3, "three\n"),
    ]
    assert [(item.change, item.path) for item in data.data] == [
        ("removed", [0, "gone"]),
        ("changed", [0, "deep", "is"]),
    ]
    assert [f.change for f in file.files] == ["changed", "same"]
    assert file.files[0].left == hashlib.sha256(bytes(3)).hexdigest()
    assert (chunked.change, only_left.change) == ("same", "removed")
    shown = Cli(url)("compare", "a", "b").stdout
    assert "- tw¦o\n+ 2\n" in shown
    assert '+ data[0]["deep"]["is"] = 1' in shown


def changed(difference):
    return [(line.change, line.text) for line in difference.lines if line.change != "same"]


async def test_answers_that_are_messages_are_compared(store, url):
    await record(store, task("a"), status("working", "a", says="Thinking"))
    await store.append(status("completed", "a", says="Paris\n12"))
    in_parts = message("", "agent", taskId="b", parts=[{"text": "Paris\n"}, {"text": "34"}])
    await record(store, task("b"), {"message": in_parts}, status("completed", "b"))
    tokens = ["Par", "is", "\n", "1", "2", "", "", ""]
    await store.append(task("streamed"))
    for token in tokens:
        await store.append({"message": message(token, "agent", taskId="streamed")})
    await store.append(task("silent"))

    comparison = await store.compare("a", "b")
    assert comparison.artifacts == []
    assert changed(comparison.answer) == [("removed", "12"), ("added", "34")]
    assert (await store.compare("a", "streamed")).answer.change == "same"
    assert (await store.compare("silent", "a")).answer.change == "added"
    assert (await store.compare("silent", "silent")).answer is None
    assert "- 12\n+ 34\n" in Cli(url)("compare", "a", "b").stdout


async def test_a_redacted_task_is_not_compared_as_an_empty_one(store, url):
    for name in "ab":
        await record(store, task(name), chunk("same", name), status("completed", name, says="Done"))
    await store.redact(task_id="a", reason="asked")
    comparison = await store.compare("a", "b")
    assert (comparison.left.redacted, comparison.right.redacted) == (True, False)
    assert (comparison.artifacts, comparison.answer) == ([], None)
    assert "cannot be compared: content is redacted" in Cli(url)("compare", "b", "a").stdout


async def test_tasks_are_compared_as_they_were_at_a_time(store):
    await record(store, task("a"), chunk("draft", "a"), task("b"), chunk("draft", "b"))
    then = (await store.tasks()).items[0].active_at
    await record(store, chunk("final", "b"), status("completed", "b"))
    earlier, now = await store.compare("a", "b", at=then), await store.compare("a", "b")
    assert (earlier.artifacts[0].change, earlier.right.state) == ("same", "TASK_STATE_SUBMITTED")
    assert changed(now.artifacts[0]) == [("removed", "draft"), ("added", "final")]


@given(*[st.lists(st.sampled_from(["a\n", "b\n", "c\n"]), max_size=25)] * 2)
def test_the_lines_that_were_not_touched_are_the_same_on_both_sides(left, right):
    sides = ([Artifact(name="n", parts=[{"text": "".join(lines)}])] for lines in (left, right))
    [difference] = artifact_differences(*sides)
    removed = {line.left for line in difference.lines if line.change == "removed"}
    added = {line.right for line in difference.lines if line.change == "added"}
    assert [line for n, line in enumerate(left, 1) if n not in removed] == [
        line for n, line in enumerate(right, 1) if n not in added
    ]
    for line in difference.lines:
        assert line.text == (left[line.left - 1] if line.left else right[line.right - 1])


async def test_cancellations_are_counted_with_their_time_and_output(store):
    await record(store, task("a"), chunk("12é", "a"), file_chunk(bytes(70_000), "a", artifact="f"))
    await record(store, task("b"), task("c"), task("d"), task("done"), status("completed", "done"))
    for name in "ab":
        await store.cancel(name, reason="nul \0", actor=Actor("client", "orchestrator"))
    await store.append(status("canceled", "c", says="gave up"))
    await store.cancel("d", reason="confidential")
    await store.redact(task_id="d", reason="why")
    await store.append(task("e", name="canceled"), owner="acme")

    report = await store.cancellations()
    branches = [b for b in (await store.branches("c")).branches if b.cancellation]
    milliseconds = sum(round(b.duration_seconds * 1000) for b in branches)
    assert (report.total.tasks, report.total.output_bytes) == (4, 70_004)
    assert report.total.seconds == milliseconds / 1000
    assert [(w.key, w.tasks) for w in report.by_reason] == [
        ("nul \0", 2),
        ("(redacted)", 1),
        ("gave up", 1),
    ]
    assert [w.key for w in report.by_actor] == ["orchestrator (client)", "agent", "operator"]
    assert {w.key for w in report.by_day} == {str(b.ended_at.date()) for b in branches}
    assert (await store.cancellations(owner=None)).total.tasks == 5
    assert (await store.cancellations(after=branches[2].ended_at)).total.tasks == 2
    assert (await store.cancellations(before=branches[2].ended_at)).total.tasks == 2
    assert (await store.cancellations(agent="other")).total.tasks == 0
