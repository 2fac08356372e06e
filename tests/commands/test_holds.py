import asyncio
import itertools
import json
from datetime import timedelta

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import Actor
from eventstore.commands.redact import Redactor
from eventstore.errors import InvalidInputError, NotFoundError, OnHoldError
from tests.support.customers import (
    asking_for,
    copy_for,
    finished,
    holds_on,
    payloads_left,
    said,
    write_customers,
)
from tests.support.frames import eventually, task
from tests.support.postgres import all_that_is_stored, value
from tests.support.repeats import repeats
from tests.support.watching import blocked_queries

HOLDS = {
    "context": {"context_id": "shared"},
    "subject": {"subject": "alice"},
    "owner": {"whole_owner": True},
}
REDACTIONS = {
    "her task": {"task_id": "a2"},
    "his task beside it": {"task_id": "b1"},
    "a task that she canceled": {"task_id": "b2"},
    "their chat": {"context_id": "chat"},
    "his context": {"context_id": "his"},
    "her": {"subject": "alice"},
    "him": {"subject": "bob"},
    "the owner": {"whole_owner": True},
}
ALLOWED = {
    "context": {"a task that she canceled", "their chat", "his context"},
    "subject": {"his task beside it", "his context"},
    "owner": set(),
}


@pytest.fixture
async def customers(store):
    return await write_customers(store)


@pytest.mark.parametrize("enforcer", ["the library", "Postgres alone"])
@pytest.mark.parametrize("hold", HOLDS)
async def test_a_hold_stops_exactly_the_redactions_that_would_touch_it(
    customers, sql, monkeypatch, hold, enforcer
):
    async def none_held(self, place, removals, *, by_age):
        return removals

    if enforcer == "Postgres alone":
        monkeypatch.setattr(Redactor, "_not_held", none_held)
    [placed] = await customers.add_hold(owner="acme", reason="Case 1", **HOLDS[hold])
    allowed = set()
    for name, target in REDACTIONS.items():
        before = payloads_left(sql)
        try:
            await customers.redact(owner="acme", reason="asked", **target)
            allowed.add(name)
        except OnHoldError as error:
            assert placed.id in str(error)  # noqa: PT017
            assert payloads_left(sql) == before or enforcer == "Postgres alone"
    assert allowed == ALLOWED[hold]
    assert "ALICE again" in payloads_left(sql)
    assert (await customers.redact(subject="alice", owner="globex", reason="asked")).names == 1
    await customers.release_hold(placed.id)
    await customers.redact(whole_owner=True, owner="acme", reason="ended")
    assert ("ALICE" in payloads_left(sql), await customers.holds(owner=None)) == (False, [])
    assert (await customers.verify()).ok
    assert not any(name in all_that_is_stored(sql) for name in ("alice", "acme"))


async def test_an_age_passes_over_what_is_held_and_says_so(customers, sql):
    holds = await customers.add_hold(subject="alice", owner=None, reason="Case 1")
    await finished(
        customers, "later", "later", "ALICE after the hold", owner="acme", subject="alice"
    )
    before = payloads_left(sql).count("ALICE")
    for dry_run in (True, False):
        terms = {"older_than": timedelta(0), "owner": None, "dry_run": dry_run}
        report = await customers.redact(reason="old", **terms)
        assert (report.tasks, report.held, report.holds) == (2, 6, sorted(h.id for h in holds))
    assert (payloads_left(sql).count("ALICE"), "OTHER bob" in payloads_left(sql)) == (before, False)


async def test_a_hold_keeps_the_replies_to_its_subject(customers, sql):
    await customers.add_hold(subject="alice", owner="acme", reason="Case 1")
    held = [n for n in range(1, 11) if holds_on(sql, "chat", [n], owner="acme")[0]]
    # Postgres does not read roles, so it also keeps the stranger's words that follow hers.
    assert held == [2, 3, 6, 7, 8, 9, 10]


def kept_for_alice(turns):
    """The sequence numbers of the messages that are hers or her task's, or may answer those."""
    spoke_last = was_asked = False
    for sequence, (kind, (subject, client)) in enumerate(turns, start=1):
        if "alice" in (subject, client):
            spoke_last |= kind != "task"
        elif subject or client:
            spoke_last = False
        was_asked = {"for alice": True, "for bob": False, "user": False}.get(kind, was_asked)
        if kind != "task" and (spoke_last or was_asked):
            yield sequence


async def test_a_hold_keeps_the_same_messages_wherever_a_redaction_begins(store, sql):
    for name in ("alice", "bob"):
        await finished(store, f"for {name}", name, "asks", subject=name)
    await store.add_hold(subject="alice", reason="Case 1")
    kinds = ["task"] * 3 + ["agent"] * 3 + ["user", "for alice", "for bob"]
    # As a subject and a client. Nobody and she come most often.
    whose = [(None, None)] * 6 + [("alice", None)] * 2
    whose += itertools.permutations((None, "alice", "bob"), 2)
    chats, loop = (f"chat {number}" for number in itertools.count()), asyncio.get_running_loop()

    async def write(chat, turns):
        for number, (kind, (subject, client)) in enumerate(turns):
            if kind == "task":
                frame = task(f"{chat} {number}", chat)
            else:
                frame = asking_for(kind, "hi", chat) if "for" in kind else said("hi", kind, chat)
            await store.append(frame, subject=subject, actor=client and Actor("client", client))

    @settings(max_examples=repeats(120))
    @given(st.lists(st.tuples(*map(st.sampled_from, (kinds, whose))), min_size=4, max_size=10))
    def holds(turns):
        asyncio.run_coroutine_threadsafe(write(chat := next(chats), turns), loop).result()
        kept, sequences = set(kept_for_alice(turns)), range(1, len(turns) + 1)
        pieces = [[one] for one in sequences] + [
            [*two] for two in itertools.combinations(sequences, 2)
        ]
        expected = [not kept.isdisjoint(piece) for piece in pieces]
        assert [bool(holds_on(sql, chat, piece)[0]) for piece in pieces] == expected
        assert [bool(hold) for hold in holds_on(sql, chat, *pieces)] == expected

    await asyncio.to_thread(holds)


async def test_held_work_keeps_its_contexts_notes_but_not_anothers_messages(store, sql):
    await finished(store, "plan", "hers", "ALICE asks", subject="alice")
    for context_id in ("alone", "shared"):
        await store.append(copy_for(f"in {context_id}", "plan", "ALICE copy", context_id))
    await store.note("ALICE remark", context_id="alone")
    await store.append(said("BOB hello", context_id="shared"), subject="bob")
    await store.add_hold(subject="alice", reason="Case 1")
    before = payloads_left(sql).count("ALICE")
    assert (await store.redact(subject="bob", reason="why")).payloads == 1
    await store.redact(older_than=timedelta(0), reason="old")
    assert (payloads_left(sql).count("ALICE"), "BOB" in payloads_left(sql)) == (before, False)


async def test_a_held_context_that_only_has_their_name_stops_the_erasure_whole(store, sql):
    await finished(store, "t", "a first one", "ALICE asks", subject="alice")
    await finished(store, "gone", "held", "ALICE again", subject="alice")
    await store.redact(task_id="gone", reason="why")
    await store.add_hold(context_id="held", reason="Case 1")
    with pytest.raises(OnHoldError):
        await store.redact(subject="alice", reason="why")
    assert "ALICE asks" in payloads_left(sql)


async def test_a_name_whose_erasure_was_under_way_is_held_too(customers, sql):
    await customers.add_hold(context_id="his", owner="acme", reason="Case 1")
    erase = """
        SELECT eventstore.erase_name(digest, scope, 1000) FROM eventstore.names WHERE name = 'bob'
    """
    with pytest.raises(psycopg.Error, match="legal hold"):
        sql.execute(erase)


@pytest.mark.parametrize("target", [{"task_id": "a1"}, {"older_than": timedelta(0)}])
async def test_a_redaction_waits_for_a_hold_that_is_being_placed(customers, url, sql, target):
    owner = value(sql, "SELECT digest FROM eventstore.owners WHERE name = 'acme'").hex()
    facts = {"hold": "h", "owner": owner, "reason": "Case 1"}
    act = {"type": "hold.placed", "actor_kind": "operator", "facts": facts}
    with psycopg.connect(url) as placing:
        placing.execute("SELECT eventstore.record_policy(%s)", [json.dumps(act)])
        redacting = asyncio.create_task(customers.redact(owner="acme", reason="asked", **target))
        await eventually(lambda: blocked_queries(sql))
    [outcome] = await asyncio.gather(redacting, return_exceptions=True)
    assert isinstance(outcome, OnHoldError) if "task_id" in target else outcome.holds == ["h"]
    assert "ALICE asks" in payloads_left(sql)


async def test_holds_are_listed_and_on_record_with_who_and_why(customers, sql):
    carol = Actor("operator", "carol")
    [hold] = await customers.add_hold(subject="bob", owner="acme", reason="Case 'ü'", actor=carol)
    assert (await customers.holds(owner="acme"), await customers.holds(owner="globex")) == (
        [hold],
        [],
    )
    assert (hold.subject, hold.placed_by, hold.database_role) == ("bob", carol, sql.info.user)
    with pytest.raises(NotFoundError):
        await customers.release_hold(hold.id, owner="globex")
    await customers.release_hold(f" {hold.id.upper()}", reason="Settled")
    with pytest.raises(NotFoundError, match="in force"):
        await customers.release_hold(hold.id)
    acts = (await customers.acts(owner="acme")).items
    assert [(act.type, act.subject, act.facts["reason"]) for act in acts] == [
        ("hold.released", "bob", "Settled"),
        ("hold.placed", "bob", "Case 'ü'"),
    ]


async def test_a_hold_on_nothing_is_refused(customers):
    for target, error in [
        ({"context_id": "nowhere"}, NotFoundError),
        ({"subject": "nobody"}, NotFoundError),
        ({}, InvalidInputError),
        ({"context_id": "his", "subject": "bob"}, InvalidInputError),
        *(({"whole_owner": True, "reason": r}, InvalidInputError) for r in (" ", "\0", "x" * 2001)),
    ]:
        with pytest.raises(error):
            await customers.add_hold(**{"owner": "acme", "reason": "Case 1", **target})
    assert (await customers.acts(owner=None)).items == []
