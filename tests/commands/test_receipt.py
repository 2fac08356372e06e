"""What an erasure tells the person, and what it leaves under "who did what"."""

from datetime import timedelta

import pytest

from eventstore import Actor, errors
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.commands.redact import Redactor
from tests.support.api import api_server
from tests.support.calls import start
from tests.support.cli import Cli
from tests.support.customers import finished, write_customers, write_delegations
from tests.support.frames import events_of, file_chunk, record, status, task
from tests.support.postgres import all_that_is_stored
from tests.support.scripted import ChosenIds, ScriptedAgent, card
from tests.support.sdk import caller

DPO = Actor("operator", "dpo")


async def test_the_receipt_names_what_went_what_stays_and_who_has_a_copy(
    store, url, key, tmp_path, receiver
):
    await write_delegations(store)
    terms = {"owner": "acme", "key_file": key.file, "actor": DPO}
    await store.export_history(subject="bob", output=tmp_path / "bobs", **terms)
    await store.export("hers", output=tmp_path / "hers", **terms)
    for name, subject, own in (("a", "alice", b"a"), ("b", "bob", b"b")):
        files = (file_chunk(one * 70_000, name, artifact=one.hex()) for one in (b"both", own))
        frames = task(name, name), *files, status("completed", name)
        await record(store, *frames, owner="acme", subject=subject)
    options = {"owner_resolver": lambda _: "acme", "webhooks": receiver.webhooks(store)}
    handler = EventSourcedRequestHandler(
        ScriptedAgent(), store, card(), request_context_builder=ChosenIds(), **options
    )
    await start(handler, "task", "completed", context=caller("alice"), **receiver.hook()).closed()
    await receiver.until("completed")
    await handler.aclose()
    await store.save_cursor("billing", (await store.feed_page(owner=None)).items[-1].cursor)

    cli, erase = Cli(url), ("redact", "--subject", "alice", "--reason", "Request 7")
    planned = cli(*erase, "--dry-run").stdout
    heading, done = cli(*erase, "--yes").stdout.split("\n", 1)
    assert done == planned.replace("Would remove", "Removed")
    assert "of 6 tasks in 6 contexts and 1 file and 1 name." in done
    kept, outside = (
        part.splitlines()[1:] for part in done.split("Kept:")[1].split("Out of reach:")
    )
    assert kept[0] == "  1 file. Content that stays has the very same bytes."
    assert [line.split(" at 20")[0] for line in outside[:-1]] == [
        "  Task 'abroad' of agent 'worker'.",
        f"  The webhook at {receiver.url}.",
        "  The export of context 'hers'",
        "  The feed's consumer 'billing'.",
    ]
    assert "bob" not in done
    assert (await store.acts(owner="acme")).items[0].facts["erasure"] in heading


async def test_an_erasure_and_an_attempt_that_a_hold_stopped_are_on_record(store, url, sql):
    await write_customers(store)
    [hold] = await store.add_hold(context_id="hers", owner="acme", reason="Case 1")
    her = {"subject": "alice", "owner": "acme", "reason": "Request 7 from Alice", "actor": DPO}
    for dry_run in (True, False):
        with pytest.raises(errors.OnHoldError):
            await store.redact(**her, dry_run=dry_run)
    # It is stopped before it asks.
    Cli(url)("redact", "a1", "--owner", "acme", "--reason", "By hand", status=1)
    await store.release_hold(hold.id)
    report = await store.redact(**her)

    ended, begun, by_hand, refused = (await store.acts(owner="acme", topic="erasure")).items
    assert [act.type[8:] for act in (ended, begun, by_hand, refused)] == [
        *("ended", "begun", "refused", "refused")
    ]
    assert (refused.facts["holds"], by_hand.facts["taskId"]) == ([hold.id], "a1")
    assert {(act.actor, act.subject[:7], act.facts["reason"]) for act in (ended, refused)} == {
        (DPO, "[erased", "Request 7 from [erased]")
    }
    counts = ("contexts", "tasks", "payloads", "bytes", "files", "names", "complete", "erasure")
    assert [ended.facts[name] for name in counts] == [getattr(report, name) for name in counts]
    assert (await store.acts(owner="globex")).items == []
    async with api_server(url) as api:
        http = await api.client(owner="acme")
        assert len((await http.get("/v1/acts?topic=erasure")).json()["items"]) == 4
        await http.post("/console/sign-in", data={"token": http.headers["authorization"][7:]})
        page = (await http.get("/console/administration")).text
    assert ("Tried to erase" in page, f"{report.payloads} payloads" in page) == (True, True)
    assert "Alice" not in all_that_is_stored(sql)


async def test_each_owner_has_its_own_part_of_an_erasure_on_record(store):
    await write_delegations(store)
    await store.redact(subject="alice", owner="acme", reason="Request 7")
    ended = {act.owner: act for act in (await store.acts(owner=None)).items if "tasks" in act.facts}
    assert {owner: (act.facts["scope"], act.facts["tasks"]) for owner, act in ended.items()} == {
        "acme": ("subject", 2),
        "gateway": ("delegated", 1),
        "crawler": ("delegated", 1),
    }
    redaction = (await events_of(store, "relayed", owner="gateway"))[-1]
    assert ended["gateway"].subject is None
    assert "Request 7" not in (ended["gateway"].facts["reason"], redaction.payload["reason"])


async def test_an_export_is_named_also_once_the_content_has_gone(store, key, tmp_path):
    await finished(store, "t", "c", "words", subject="alice")
    await store.export_history(subject="alice", key_file=key.file, output=tmp_path / "hers")
    await store.redact(older_than=timedelta(0), reason="Old")
    report = await store.redact(subject="alice", reason="Request 7")
    assert [copy.kind for copy in report.out_of_reach] == ["export", "backups"]


async def test_a_hold_that_stops_an_erasure_halfway_does_not_fail_verification(store, monkeypatch):
    await finished(store, "t", "c", "words", subject="alice")
    clear_away = Redactor.clear_away

    async def after_a_hold(self, owners):
        if self.record:
            await store.add_hold(subject="alice", reason="Case 1")
        await clear_away(self, owners)

    monkeypatch.setattr(Redactor, "clear_away", after_a_hold)
    with pytest.raises(errors.OnHoldError):
        await store.redact(subject="alice", reason="Request 7")
    assert (await store.verify()).ok


async def test_retention_is_on_record_only_when_it_removes_something(store):
    for name in ("held", "free"):
        await finished(store, name, name, "words")
    await store.add_hold(context_id="held", reason="Case 1")
    await store.set_retention(owner=None, redact_after=timedelta(0))
    for _ in range(3):
        await store.apply_retention(owner=None)
    await store.redact(older_than=timedelta(0), owner=None, reason="By hand")
    refused, ended, _ = (await store.acts(owner=None, topic="erasure")).items
    assert (refused.type, ended.facts["tasks"], ended.facts["held"]) == ("erasure.refused", 1, 1)


async def test_an_erasure_that_fails_halfway_says_how_far_it_got(store, monkeypatch):
    async def outage(*_):
        raise errors.BucketError

    await record(store, task(), file_chunk(b"x" * 70_000), status("failed"))
    monkeypatch.setattr("eventstore.log.files.FileStore.drop", outage)
    with pytest.raises(errors.BucketError):
        await store.redact(task_id="t", reason="nul \0 and long " * 1000)
    facts = (await store.acts()).items[0].facts
    assert (facts["payloads"], facts["complete"], facts["stoppedBy"]) == (3, False, "bucket-error")
