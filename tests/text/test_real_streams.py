import pytest

from eventstore.model.reading import Text, read
from tests.support.cli import Cli
from tests.support.frames import message, record, status, task
from tests.support.stepping import handlers, resumed_draft
from tests.support.streams import RECORDED, import_stream


def texts_of(branch):
    blocks = [block for said in branch.thread[1:] for block in said.blocks]
    for artifact, summary in zip(branch.task.artifacts, branch.artifacts, strict=True):
        blocks += read(artifact.parts, summary.breaks)
    return [block for block in blocks if isinstance(block, Text)]


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
async def test_a_frameworks_stream_reads_as_what_its_model_said(store, path):
    header, about = await import_stream(store, path)
    [branch] = (await store.branches(header.context_id)).branches
    said, answer, texts = about["said"], about["answer"], texts_of(branch)
    if path.stem == "strands-compliant":
        # It appends its second turn to its first, which says that they are one text.
        assert [text.segments for text in texts] == [["".join(said)]]
    elif path.stem in ("langgraph-plain", "strands-legacy"):
        stream, artifact = texts
        assert (stream.exact, artifact.exact.rstrip()) == ("".join(said), answer)
        assert "Found¦ 1¦2¦3¦ plants" in "¦".join(stream.segments)
    else:
        assert list(dict.fromkeys(text.exact for text in texts)) == said
        assert all(len(text.segments) == 1 for text in texts)
        in_messages = [b for one in branch.thread[1:] for b in one.blocks if isinstance(b, Text)]
        assert [text.exact for text in in_messages] in (said, [])
        assert any(text.is_thought for text in texts) == ("thought" in path.stem)
    [hit] = (await store.search('"opened in 2025"')).items
    assert hit.matches[0].text.replace("¦", "") == "opened in 2025"


async def test_search_compare_and_the_commands_read_by_the_same_rule(store, url):
    tokens = ["Found 12", "3", " Rose", "mary", " plants"]
    await record(store, task(), *(status("working", says=token) for token in tokens))
    await record(store, task("whole"), status("completed", "whole", says="".join(tokens)))
    await record(store, task("other"), status("completed", "other", says="Found none"))

    for words, shown, sequence in (
        ("12", "12", 2),
        ("rosemary", "Rose¦mary", 4),
        ("mary", "mary", 5),
    ):
        [match] = next(h for h in (await store.search(words)).items if h.task_id == "t").matches
        assert (match.text, match.sequence) == (shown, sequence)
        assert match.before + match.text + match.after == "Found 12¦3 Rose¦mary plants"
    assert (await store.compare("t", "whole")).answer.change == "same"
    cli = Cli(url)
    for command in (("task", "t"), ("branches", "c"), ("compare", "t", "other")):
        assert "Found 12¦3 Rose¦mary" in cli(*command).stdout
    assert (await store.rebuild(check=True)).drifted == 0


async def quotes(store, words):
    hits = (await store.search(words)).items
    return [match.before + match.text + match.after for hit in hits for match in hit.matches]


async def test_equal_tokens_in_snapshots_all_count(store):
    named = {"messageId": "0b5e7c1a-9d5c-4f0e-8d43-2f6f4d6f0a11"}
    tokens = [message(text, "agent", **named) for text in ("It is ", "1", "0", "0", "0", " euro")]
    for number, token in enumerate(tokens):
        snapshot = task(name="working", history=tokens[:number], metadata={"n": number})
        snapshot["task"]["status"]["message"] = token
        await store.append(snapshot)
    assert await quotes(store, "1000") == ["It is 1000 euro"]
    assert await quotes(store, "10") == []


async def test_a_word_is_found_between_any_seams_and_in_a_draft(store):
    tokens = ["Looking it up", "Phil", "od", "endron", " in 20", "25", "Done"]
    await record(store, task(), *(status("working", says=token) for token in tokens))
    drafts = [f"Checking order {number}" for number in (1, 12, 123)]
    await record(store, task("u"), *(status("working", "u", says=draft) for draft in drafts))
    for words in ("philodendron", "philod*", "2025"):
        assert await quotes(store, words) == ["Looking it up¦Phil¦od¦endron in 20¦25¦Done"]
    assert await quotes(store, '"order 12"') == ["Checking order 12"]
    assert await quotes(store, "checking") == ["Checking order 123"]


async def test_a_stream_before_a_last_word_is_compared_with_what_the_other_said_there(store):
    for name, texts in (
        ("a", ["Price is 1", "0"]),
        ("b", ["Price is 10"]),
        ("c", ["P", "Pr", "Price"]),
    ):
        said = [status("working", name, says=text) for text in texts]
        await record(store, task(name), *said, status("completed", name, says="Done"))
    assert [(await store.compare("a", other)).answer.change for other in "bc"] == [
        "same",
        "changed",
    ]


async def test_a_thought_is_no_difference(store):
    streams = [path for path in RECORDED if path.stem in ("adk-status", "adk-status-thought")]
    found = await store.compare(
        *[(await import_stream(store, path))[0].task_id for path in streams]
    )
    assert [one.change for one in (found.answer, *found.artifacts)] == ["same", "same"]


async def test_what_a_resumed_attempt_appends_has_a_seam(store, url):
    async with handlers(store) as make:
        await resumed_draft(make, store)
    assert "Draft 1¦Draft 2" in Cli(url)("task", "t").stdout
    assert "Draft 1¦Draft 2" in await quotes(store, '"draft 1"')
