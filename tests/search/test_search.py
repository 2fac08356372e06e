import asyncio
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import errors
from eventstore.model.document import to_text
from eventstore.search import index as search_index
from eventstore.search.passages import passages
from eventstore.search.words import composed, first_places, parse_query, vocabularies
from eventstore.store import open_log
from tests.support.frames import chunk, events_of, message, record, status, task
from tests.support.postgres import all_that_is_stored, value
from tests.support.repeats import repeats


def vocabulary(text):
    return set().union(*vocabularies(text))


async def found(store, text, **options):
    return [hit.task_id for hit in (await store.search(text, **options)).items]


async def test_a_word_split_across_chunks_is_found_in_a_partial_artifact(store):
    await record(store, task(), chunk("The heat pu"))
    assert await found(store, "pu") == ["t"]
    await record(store, chunk("m", append=True), chunk("p market", append=True))
    await store.cancel("t")
    [hit] = (await store.search("pump")).items
    assert hit.state == "TASK_STATE_CANCELED"
    assert [(m.kind, m.before, m.text, m.after) for m in hit.matches] == [
        ("artifact", "The heat ", "pump", " market")
    ]
    assert await found(store, "pu") == []


async def test_words_phrases_prefixes_and_scripts(store):
    data = {"artifactId": "d", "parts": [{"data": {"invoice": {"number": 4711}}}]}
    await record(
        store,
        task(ask="Cafe\u0301 STRASSE user@example.com \0 it's"),
        status("working", says="欧洲热泵市场 and तापमान"),
        {"artifactUpdate": {"taskId": "t", "artifact": data}},
        chunk("x" * 30 + "a"),
    )
    matching = ["café", "CAFE straße", "example.com", "热泵", "4711 invoice", "stra*", "it's"]
    matching += ['"cafe strasse"', "तापमान", "x" * 30 + "a", "cafe' & ! \\ |", "user 市场"]
    for text in matching:
        assert await found(store, text) == ["t"], text
    for text in ("stra", '"strasse cafe"', "泵热", "त प", "cafe absent", "x" * 30 + "b"):
        assert await found(store, text) == [], text
    for text in ("", "?!", "w " * 65, "w" * 1001):
        with pytest.raises(errors.InvalidInputError, match="A search"):
            await store.search(text)


async def test_search_keeps_owners_apart_and_sees_what_has_no_task(store):
    await store.append(task(ask="needle"), owner="acme")
    await store.append({"message": message("loose needle", contextId="c")})
    assert await found(store, "needle") == [None]
    assert await found(store, "needle", owner="acme") == ["t"]
    assert await found(store, "needle", owner="nobody") == []
    assert await found(store, "needle", owner=None) == [None, "t"]


async def test_a_task_with_more_words_than_postgres_can_hold_is_still_searched(store):
    await record(store, task(), chunk(" ".join(f"word{n:07}" for n in range(120_000))))
    assert await found(store, "word0119999 word0000000") == ["t"]
    assert await found(store, "absent") == []


def _padding(name="t"):
    return [chunk(f" pad{number}", name, append=True) for number in range(40)]


async def test_a_long_task_is_indexed_from_its_new_events_alone(store, traffic):
    await store.append_all([task(), chunk("opening"), *_padding(), chunk(" heat pu", append=True)])
    await store.update_search_index()
    await store.append(chunk("mp", append=True))
    traffic.forget()
    await store.update_search_index()
    assert (traffic.times_read("opening"), traffic.times_read("heat pu")) == (0, 1)
    assert await found(store, "opening pump") == ["t"]
    assert await found(store, "pu") == []


async def test_so_is_a_chunk_of_an_artifact_that_was_quiet_for_a_while(store, traffic):
    await store.append_all([task(), chunk("opening")])
    for _ in range(2):
        await store.append_all(_padding() * 15)
    await store.append_all([chunk("heat pu", artifact="log"), *_padding()])
    await store.update_search_index()
    await store.append(chunk("mp", artifact="log", append=True))
    traffic.forget()
    await store.update_search_index()
    assert traffic.times_read("opening") == 0
    assert await found(store, "pump") == ["t"]


async def test_a_long_task_that_outgrows_the_index_bit_by_bit_is_still_searched(store, sql):
    await store.append_all([task(), chunk("opening")])
    for letter in "abc":
        await store.append_all(_padding())
        await store.update_search_index()
        words = "".join(f" {letter}{n:09}" for n in range(50_000))
        await store.append(chunk(words, append=True))
        await store.update_search_index()
    assert value(sql, "SELECT words @@ '''*''' FROM eventstore.search")
    assert await found(store, "opening a000000001 c000049999") == ["t"]


async def test_a_redaction_leaves_none_of_the_words_that_were_added(store, sql):
    for number in range(40):
        await store.append({"message": message(f"kept{number}", contextId="c")})
    await store.update_search_index()
    await store.append({"message": message("confidential", contextId="c")}, subject="one")
    assert await found(store, "confidential") == [None]
    await store.redact(subject="one", reason="asked")
    assert await found(store, "kept0 kept39") == [None]
    assert "confidential" not in all_that_is_stored(sql)


_pieces = st.sampled_from(["a", "b", " ", "c d", "\u0301", "热", "त", "ा", "", "e"])
_steps = st.tuples(
    st.sampled_from(["append"] * 6 + ["replace", "say", "say", "say", "patch"]),
    st.sampled_from("aaab"),
    _pieces,
    st.sampled_from([1, 1, 1, 33]),
)


async def test_the_index_has_each_word_however_its_passes_fell(store, sql, monkeypatch):
    monkeypatch.setattr(search_index, "_LOOK_BACK", (0, 20))
    loop, numbers = asyncio.get_running_loop(), itertools.count()

    async def write(name, kind, artifact, piece, times):
        if kind == "patch":
            whole = (await store.task(name)).task.to_json()
            whole["artifacts"][0]["parts"][0] = {"text": piece}
            await store.append({"task": whole})
        elif kind == "say":
            await store.append_all([status("working", name, says=piece or "x")] * times)
        else:
            frame = chunk(piece, name, artifact=artifact, append=kind == "append")
            await store.append_all([frame] * times)

    async def check(passes):
        name = f"t{next(numbers)}"
        begun = [task(name, name), chunk("x", name), chunk("y", name, artifact="b")]
        await store.append_all(begun + _padding(name))
        for steps in passes:
            for step in steps:
                await write(name, *step)
            await store.update_search_index()
            stored = [(e.sequence, e.version, e.payload) for e in await events_of(store, name)]
            texts = [passage.text for passage in passages(stored, metadata=True)]
            words = vocabulary("\n".join(f"{one.exact} {' '.join(one.segments)}" for one in texts))
            indexed = "SELECT tsvector_to_array(words) FROM eventstore.search WHERE task_id = %s"
            assert {word[:24] for word in words} <= set(value(sql, indexed, name))

    @settings(max_examples=repeats(50))
    @given(st.lists(st.lists(_steps, max_size=3), min_size=3, max_size=6))
    def holds(passes):
        asyncio.run_coroutine_threadsafe(check(passes), loop).result()

    await asyncio.to_thread(holds)


async def test_redaction_clears_the_index_at_once_and_keeps_what_it_does_not_cover(store, sql):
    await record(store, task(ask="confidential"), status("completed"), subject="one")
    for name in ("one", "two"):
        await store.append({"message": message(f"by{name}", contextId="c")}, subject=name)
    assert await found(store, "confidential") == ["t"]
    await store.redact(subject="one", reason="Request 7")
    assert "confidential" not in all_that_is_stored(sql)
    assert "byone" not in all_that_is_stored(sql)
    assert (await found(store, "byone"), await found(store, "bytwo")) == ([], [None])


async def test_words_that_were_read_before_a_redaction_are_not_written_after_it(store, sql):
    await record(store, task(ask="confidential"), status("completed"))
    await store.redact(task_id="t", reason="why")
    owner = "\\x" + value(sql, "SELECT eventstore.owner_named('')").hex()
    read_before = {"owner": owner, "context_id": "c", "task_id": "t", "through": 2}
    read_before |= {"began_at": "2026-01-01", "words": ["confidential"]}
    sql.execute("SELECT eventstore.index_words(0, 2, %s)", [to_text([read_before])])
    assert value(sql, "SELECT indexed FROM eventstore.search_progress") == 2
    assert "confidential" not in all_that_is_stored(sql)


async def test_the_index_is_off_the_write_path_and_comes_back_after_a_rebuild(store, sql):
    await store.append(task(ask="needle"))
    assert value(sql, "SELECT count(*) FROM eventstore.search") == 0
    await search_index.catch_up((await open_log(store)), seconds=None)
    sql.execute("TRUNCATE eventstore.search")
    assert await found(store, "needle") == []
    await store.rebuild()
    assert await found(store, "needle") == ["t"]


@settings(max_examples=300)
@given(st.text(st.characters(codec="utf-8"), max_size=30))
def test_each_word_of_a_text_is_found_where_it_stands(text):
    text = composed(text)
    for piece in itertools.islice(text.split(), 3):
        if vocabulary(piece) and not set(piece) & set('"“”'):
            [term] = parse_query(piece)
            start, end = first_places(text, [term])[term]
            assert set(term.words) <= vocabulary(text)
            assert term.is_prefix or vocabulary(text[start:end]) == set(term.words)
