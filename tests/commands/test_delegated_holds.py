"""Holds follow delegation, also across owners."""

import asyncio
import json
from datetime import timedelta

import psycopg
import pytest

from eventstore import errors
from eventstore.commands.redact import Redactor
from tests.support.customers import (
    asking_for,
    copy_for,
    finished,
    holds_on,
    names_child,
    payloads_left,
    said,
)
from tests.support.frames import chunk, eventually, record, task
from tests.support.watching import blocked_queries

HER = {"subject": "alice", "owner": "acme", "reason": "Request 7"}


async def test_a_reply_is_held_however_long_after_its_question_it_came(store, sql):
    await finished(store, "t", "c", "asks", subject="alice")
    await store.append(asking_for("t", "ALICE copy"), subject="service")
    await record(store, task("busy", "chat"), *(chunk("OTHER", "busy") for _ in range(150)))
    await store.append(said("ALICE reply", "agent"), subject="responder")
    await store.append_all([said("OTHER question"), said("OTHER answer", "agent")], subject="bob")
    [hold] = await store.add_hold(context_id="c", reason="Case 1")
    assert (holds_on(sql, "chat", [153]), holds_on(sql, "chat", [155])) == ([hold.id], [None])


@pytest.mark.parametrize("enforcer", ["the library", "Postgres alone"])
@pytest.mark.parametrize("hold", [{"context_id": "hers"}, {"subject": "alice"}])
async def test_a_hold_keeps_the_work_that_was_delegated(
    delegated, sql, monkeypatch, hold, enforcer
):
    [placed] = await delegated.add_hold(owner="acme", reason="Case 1", **hold)
    before = payloads_left(sql).count("ALICE")
    await delegated.set_retention(owner=None, redact_after=timedelta(0), hide_after=timedelta(0))
    report = await delegated.apply_retention(owner=None)
    assert (report.redacted.tasks, report.not_hidden, report.holds) == (2, 4, [placed.id])

    async def none_held(self, place, removals, *, by_age):
        return removals

    if enforcer == "Postgres alone":
        monkeypatch.setattr(Redactor, "_not_held", none_held)
    for target in ({"task_id": "crawl"}, {"whole_owner": True}):
        with pytest.raises(errors.OnHoldError, match=placed.id):
            await delegated.redact(owner="crawler", reason="why", **target)
    assert (payloads_left(sql).count("ALICE"), "OTHER" in payloads_left(sql)) == (before, False)
    await delegated.release_hold(placed.id)
    await delegated.apply_retention(owner=None)
    assert "ALICE" not in payloads_left(sql)


async def test_nobody_gets_under_anothers_hold_by_naming_its_task(delegated, sql):
    await delegated.add_hold(owner="acme", whole_owner=True, reason="Case 1")
    await delegated.append(copy_for("claimant", "plan", "CLAIM"), owner="globex")
    assert (await delegated.redact(task_id="claimant", owner="globex", reason="why")).tasks == 1


async def test_a_hold_on_delegated_work_stops_the_erasure_whole(delegated, sql):
    await delegated.add_hold(owner="crawler", whole_owner=True, reason="Case 1")
    before = payloads_left(sql)
    with pytest.raises(errors.OnHoldError):
        await delegated.redact(**HER)
    assert payloads_left(sql) == before


@pytest.mark.parametrize("what", ["a task", "a message", "a note"])
async def test_a_workers_redaction_waits_for_a_hold_that_is_being_placed_above(
    delegated, url, sql, what
):
    target = {"task_id": "crawl"}
    if what == "a message":
        await names_child(delegated, "relayed", "shared", owner="gateway", messageId="m")
        asked = asking_for("relayed", "ALICE loose")
        asked["message"]["metadata"]["delegatedFrom"]["messageId"] = "m"
        await delegated.append(asked, owner="crawler")
        target = {"context_id": "chat"}
    elif what == "a note":
        await delegated.redact(**target, owner="crawler", reason="r")
        await delegated.note("ALICE remark", context_id="of-crawl", owner="crawler")
        target = {"context_id": "of-crawl"}
    [(owner,)] = sql.execute("SELECT digest FROM eventstore.owners WHERE name = 'acme'")
    facts = {"hold": "h", "owner": owner.hex(), "reason": "Case 1"}
    act = {"type": "hold.placed", "actor_kind": "operator", "facts": facts}
    with psycopg.connect(url) as placing:
        placing.execute("SELECT pg_advisory_xact_lock(eventstore.hold_lock(%s))", [owner])
        redacting = asyncio.create_task(delegated.redact(**target, owner="crawler", reason="r"))
        await eventually(lambda: blocked_queries(sql))
        placing.execute("SELECT eventstore.record_policy(%s)", [json.dumps(act)])
    with pytest.raises(errors.OnHoldError):
        await redacting
    assert (await delegated.acts(owner="crawler")).items[0].type == "erasure.refused"
