"""Steps are content like any other, and a lost attempt's output is told from the resumed one's."""

import asyncio

import pytest
from a2a.types import a2a_pb2 as pb

from eventstore import errors, verify_bundle
from eventstore.a2a import step
from tests.support.calls import on_record, start
from tests.support.cli import Cli
from tests.support.postgres import all_that_is_stored, switch_guards_off
from tests.support.stepping import (
    Doing,
    canceled_purchase,
    handlers,
    outcomes,
    resumed_draft,
    steps_of,
)


@pytest.fixture
async def make(store):
    async with handlers(store) as make:
        yield make


async def test_steps_are_searched_held_exported_and_erased(make, store, key, tmp_path, sql):
    await canceled_purchase(make, store)
    for words in ("reserve", "walnut desk", "r-77"):
        [hit] = (await store.search(words)).items
        assert (hit.task_id, hit.matches[0].kind, hit.matches[0].name) == ("t", "step", "reserve")
    await store.export("c", key_file=key.file, output=(bundle := tmp_path / "c.json"))
    assert "walnut desk" in bundle.read_text()
    assert verify_bundle(bundle, public_key=key.public).ok

    [hold] = await store.add_hold(context_id="c", reason="A dispute")
    with pytest.raises(errors.OnHoldError):
        await store.redact(task_id="t", reason="Asked to")
    await store.release_hold(hold.id, reason="Settled")
    before = outcomes(await steps_of(store))
    await store.redact(task_id="t", reason="Asked to")
    assert outcomes(after := await steps_of(store)) == before
    assert {(one.arguments, one.result) for one in after} == {(None, None)}
    assert not (await store.search("walnut")).items
    assert "walnut" not in all_that_is_stored(sql)
    assert (await store.verify()).ok


async def test_a_changed_result_fails_verification(make, store, sql):
    await canceled_purchase(make, store)
    switch_guards_off(sql)
    sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'r-77', 'r-78')")
    assert not (await store.verify()).ok
    assert (await store.branches("c")).branches[0].damaged


async def test_a_result_that_comes_after_a_redaction_is_not_kept(make, store):
    late = asyncio.Event()

    async def stubborn():
        while not late.is_set():
            try:
                await late.wait()
            except asyncio.CancelledError:
                continue
        return "walnut"

    start(make(agent=Doing(lambda _: step("slow", stubborn))), "go")
    await on_record(store, "step.started")
    await store.cancel("t")
    await store.redact(task_id="t", reason="Asked to")
    late.set()
    assert (await on_record(store, "step.ended")).payload == {}
    assert outcomes(await steps_of(store)) == [("slow", "finished")]


async def test_a_large_result_that_looks_like_a_file_is_kept_whole(make, store):
    result = {"raw": "QUJD" * 100_000}
    await start(make(agent=Doing(lambda _: step("read", lambda: result))), "go").closed()
    assert (await steps_of(store))[0].result == result


async def test_the_terminal_says_what_a_cancel_had_cut_off(make, store, url):
    await canceled_purchase(make, store)
    shown = Cli(url)("branches", "c").stdout
    for line in (
        "had finished: reserve",
        "cut off, may have had effect: charge",
        "prevented: ship",
        'reserve: finished ("walnut desk\\u001b<b>") → "r-77"',
    ):
        assert line in shown
    assert "step.ended" in Cli(url)("log", "t").stdout


async def test_nothing_of_a_resumed_task_reads_as_said_twice(make, store, url):
    await resumed_draft(make, store)
    [branch] = (await store.branches("c")).branches
    assert [came.lost_attempt for came in branch.message_moments] == [None, 1, None]
    told = [(one.name, one.lost_attempt, one.resumed_at) for one in branch.artifacts]
    assert told == [("new", 1, []), ("grown", None, [1]), ("replaced", None, []), ("new", None, [])]
    assert [version.lost_attempt for version in branch.earlier_versions] == [1]
    shown = Cli(url)("branches", "c").stdout
    assert "agent [from lost attempt 1]: Writing" in shown
    assert "new [from lost attempt 1]" in shown
    assert "the attempt was lost here" in shown

    async def once(turn):
        await turn.say("Writing")
        await turn.updater.add_artifact([pb.Part(text="Draft 2")], name="new")

    await start(make(agent=Doing(once)), "go", name="u").closed()
    compared = await store.compare("t", "u")
    assert compared.answer.change == "same"
    assert [one.change for one in compared.artifacts if one.name == "new"] == ["same"]
