"""Erasures follow delegation, also across owners."""

import pytest

from eventstore import Actor, errors
from eventstore.commands.redact import Redactor
from eventstore.model.drafts import links_of
from eventstore.model.events import Draft, EventType, Origin
from eventstore.store import open_log
from tests.support.api import api_server, problem
from tests.support.cli import Cli
from tests.support.customers import (
    asking_for,
    copy_for,
    finished,
    holds_on,
    names_child,
    only_replies,
    payloads_left,
    said,
    text_in,
)
from tests.support.estate import estate
from tests.support.frames import message, record, status, task
from tests.support.postgres import all_that_is_stored
from tests.support.proxying import say

HER = {"subject": "alice", "owner": "acme", "reason": "Request 7"}
REQUESTED = "delegation.requested"
TARGETS = {
    "task": {"task_id": "plan"},
    "context": {"context_id": "hers"},
    "subject": {"subject": "alice"},
}


def tasks_among(entries):
    return [entry.task_id for entry in entries if entry.kind == "task"]


@pytest.mark.parametrize("target", TARGETS)
async def test_an_erasure_takes_every_copy_and_nobody_elses(delegated, sql, target):
    terms = {"owner": "acme", "reason": "Request 7", **TARGETS[target]}
    others = payloads_left(sql).count("OTHER")
    plan = await delegated.redact(**terms, dry_run=True)
    done = await delegated.redact(**terms)
    assert (done.tasks, done.complete, tasks_among(done.out_of_reach)) == (4, True, ["abroad"])
    assert done.model_copy(update={"dry_run": True, "erasure": None, "at": None}) == plan
    assert ("ALICE" in payloads_left(sql), payloads_left(sql).count("OTHER")) == (False, others)
    assert (await delegated.search("alice", owner=None)).items == []
    assert (await delegated.verify()).ok


async def test_an_owner_goes_with_what_other_owners_did_for_it(delegated, sql):
    await finished(delegated, "own", "own", "the gateway's own", owner="gateway")
    await delegated.redact(whole_owner=True, owner="acme", reason="Ended")
    left = payloads_left(sql)
    assert ("ALICE" in left, "OTHER" in left, "gateway's own" in left) == (False, False, True)


async def test_a_child_is_found_by_its_message_when_no_task_id_came_back(store, sql):
    await store.append(task("plan", "hers"), owner="acme")
    for sent in ("arrived", "lost"):
        terms = {"kind": "delegation.requested", "messageId": sent}
        await names_child(store, "plan", "hers", owner="acme", **terms)
    await store.append(copy_for("w", "plan", "ALICE", messageId="arrived"), owner="gateway")
    await store.cancel("plan", owner="acme")
    done = await store.redact(task_id="plan", owner="acme", reason="why")
    assert ("ALICE" in payloads_left(sql), done.delegated_elsewhere) == (False, 1)
    assert done.out_of_reach[0].what == "A message that was sent to agent 'worker'"


async def test_a_child_that_a_second_parent_went_on_with_goes_with_either(
    store, sql, key, tmp_path
):
    for name in ("alice", "bob"):
        await finished(store, name, "c", name, subject=name)
    await store.append(copy_for("w", "bob", "BOB began", name="input-required"))
    follow_up = message("ALICE went on", metadata={"delegatedFrom": {"taskId": "alice"}})
    await (await open_log(store)).commit(request_draft("w", "of-w", follow_up))
    await names_child(store, "alice", "c", owner="", taskId="w")
    await store.append(status("completed", "w"))

    await store.export_history(subject="alice", key_file=key.file, output=tmp_path / "hers")
    assert "BOB" not in text_in(tmp_path / "hers")
    await store.redact(subject="alice", reason="why")
    assert "ALICE" not in payloads_left(sql)


def request_draft(task_id, context_id, asked, owner=""):
    origin, payload = Origin(owner, "", Actor("client")), {"request": {"message": asked}}
    kind = EventType.REQUEST_RECEIVED
    return Draft(origin, kind, context_id, task_id, payload, links=links_of([asked]))


@pytest.mark.parametrize("subject", [None, "service", "eve"])
async def test_others_messages_in_a_workers_context_are_neither_shown_nor_erased(
    delegated, sql, key, tmp_path, subject
):
    aside = said("OTHER aside", context_id="of-research")
    await delegated.append(aside, owner="acme", subject=subject)
    await delegated.export_tree("hers", owner="acme", key_file=key.file, output=tmp_path / "hers")
    await delegated.redact(**HER)
    left = payloads_left(sql)
    assert ("ALICE copy" in left, "OTHER aside" in left) == (False, True)
    assert "OTHER" not in text_in(tmp_path / "hers")


async def test_a_link_to_the_same_id_in_another_context_is_none(delegated, sql):
    await delegated.append(copy_for("his", "plan", "OTHER far", contextId="far"), owner="acme")
    assert (await delegated.redact(**HER)).complete
    assert "OTHER far" in payloads_left(sql)


@pytest.mark.parametrize("worker", ["acme", "gateway"])
async def test_a_delegated_message_without_a_task_is_held_and_erased_with_its_reply(
    delegated, sql, worker
):
    await delegated.append(task("open", "hers"), owner="acme", subject="alice")
    await names_child(delegated, "open", "hers", owner="acme", kind=REQUESTED, messageId="m")
    await delegated.cancel("open", owner="acme")
    asked = said("ALICE loose")
    asked["message"]["metadata"] = {"delegatedFrom": {"taskId": "open", "messageId": "m"}}
    replies = [said(f"ALICE reply {n}", "agent") for n in (1, 2)]
    others = [said("OTHER question"), said("OTHER answer", "agent")]
    await delegated.append_all([*others, asked, *replies, *others], owner=worker)
    await delegated.append(copy_for("beside", "open", "ALICE beside", "chat"), owner="acme")

    [hold] = await delegated.add_hold(context_id="hers", owner="acme", reason="Case 1")
    with pytest.raises(errors.OnHoldError):
        await delegated.redact(context_id="chat", owner=worker, reason="why")
    await delegated.release_hold(hold.id)
    before = payloads_left(sql).count("OTHER")
    report = await delegated.redact(**HER)
    assert (report.complete, report.delegated_elsewhere) == (True, 1)
    assert ("ALICE" in payloads_left(sql), payloads_left(sql).count("OTHER")) == (False, before)
    assert (await delegated.verify()).ok


async def test_a_reply_that_may_be_anothers_is_left_and_named(store, sql):
    for name in ("alice", "bob"):
        await finished(store, name, name, "asks", subject=name)
    questions = asking_for("alice", "ALICE asks"), asking_for("bob", "BOB asks")
    await store.append_all([*questions, said("first answer", "agent"), said("second", "agent")])
    await store.append(said("for carol", "agent"), subject="carol")
    with pytest.raises(errors.ErasureIncompleteError) as left:
        await store.redact(subject="bob", reason="why")
    assert [kept.what[:9] for kept in left.value.report.kept[:3]] == [
        *("Message 3", "Message 4", "The name")
    ]
    left = payloads_left(sql)
    assert [word in left for word in ("BOB", "ALICE", "first answer")] == [False, True, True]


async def test_replies_are_held_and_counted_once_and_a_late_one_goes_next_time(store, sql):
    await finished(store, "t", "c", "asks", subject="alice")
    await store.append(asking_for("t", "ALICE copy"), subject="service")
    await store.append(said("ALICE reply", "agent"), subject="service")
    await store.append(said("OTHER news", "agent"), subject="bob")
    await store.append(asking_for("t", "ALICE herself"), subject="alice")
    await store.append(said("ALICE answered", "agent"))
    [hold] = await store.add_hold(context_id="c", reason="Case 1")
    assert holds_on(sql, "chat", [2]) == [hold.id]
    await store.release_hold(hold.id)

    plan = await store.redact(subject="alice", reason="why", dry_run=True)
    assert plan.payloads == (await store.redact(task_id="t", reason="why")).payloads == 7
    await store.append(said("ALICE late", "agent"))
    assert (await store.redact(task_id="t", reason="why")).payloads == 1
    assert ("ALICE" in payloads_left(sql), "OTHER" in payloads_left(sql)) == (False, True)


async def test_anothers_task_that_has_a_message_of_theirs_is_left_and_named(delegated):
    await delegated.append(task("open", "hers"), owner="acme", subject="alice")
    for owner, text in (("workers", "hers"), ("globex", "unrelated")):
        await delegated.append(task("approval", "c", ask=text), owner=owner)
    sent = {"kind": REQUESTED, "taskId": "approval", "messageId": "m-hers"}
    await names_child(delegated, "open", "hers", owner="acme", **sent)
    await delegated.cancel("open", owner="acme")
    with pytest.raises(
        errors.ErasureIncompleteError, match=r"'approval'.* of owner 'workers'"
    ) as left:
        await delegated.redact(**HER)
    assert left.value.report.delegated_left == ["approval"]


@pytest.mark.parametrize("how", ["began it", "wrote to it", "delegated to it"])
async def test_a_task_in_which_another_took_part_is_in_no_export(store, key, tmp_path, how):
    await finished(store, "hers", "hers", "ALICE asks", owner="acme", subject="alice")
    await finished(store, "his", "his", "BOB asks", owner="globex")
    hers, his = (copy_for("w", n, f"{n} copy", name="working") for n in ("hers", "his"))
    bobs = task("w", "of-w", ask="BOB himself")
    first, second = {"began it": (bobs, hers), "wrote to it": (hers, bobs)}.get(how, (hers, his))
    await store.append(first, owner="gateway")
    draft = request_draft("w", "of-w", second["task"]["history"][0], "gateway")
    await (await open_log(store)).commit(draft)
    for owner, parent in (("acme", "hers"), ("globex", "his")):
        await names_child(store, parent, parent, owner=owner, taskId="w")
    terms = {"owner": "acme", "key_file": key.file}
    await store.export_history(subject="alice", output=tmp_path / "history", **terms)
    assert list(await store.export_tree("hers", output=tmp_path / "tree", **terms)) == ["hers"]
    assert "of-w" not in (tmp_path / "history/contexts.jsonl").read_text()


async def test_the_same_name_at_a_workers_owner_is_named_as_kept(store):
    await finished(store, "plan", "hers", "words", owner="acme", subject="alice")
    await store.append(copy_for("w", "plan", "copy"), owner="workers", subject="alice")
    await names_child(store, "plan", "hers", owner="acme", taskId="w")
    [kept, _] = (await store.redact(**HER)).kept
    assert (kept.kind, kept.owner) == ("name", "workers")


async def test_a_proxys_upstream_is_named_also_if_it_only_replied(stage, store):
    client = await stage.client((await stage.proxy((await stage.agent()).url)).url)
    await say(client, "reply hello", context_id="c").closed()
    report = await store.redact(context_id="c", reason="why")
    assert report.out_of_reach[0].what == "A message that was sent to agent 'scripted'"


@pytest.mark.parametrize("context_id", ["c", None])
async def test_a_proxys_upstream_in_this_store_is_not_out_of_reach(
    stage, store, url, sql, tmp_path, context_id
):
    with estate(url, tmp_path, {}) as made:
        await made.agent("worker")
        proxy = await stage.proxy(made.urls["worker"], credential_headers=["user"])
        client = await stage.client(proxy.url, user="workers")
        await say(client, "reply ALICE", context_id=context_id).closed()
        await say(client, "reply OTHER", context_id=context_id).closed()
        await made.stop()
    requests = """
        SELECT task_id, (SELECT name FROM eventstore.names WHERE digest = owner)
        FROM eventstore.events WHERE type = 'request.received' ORDER BY recorded_at
    """
    (relayed, owner), (copy, its_owner), *_ = sql.execute(requests)
    assert its_owner == "workers" != owner
    with pytest.raises(errors.ErasureIncompleteError) as left:
        await store.redact(task_id=relayed, owner=owner, reason="why")
    assert left.value.report.delegated_left == [copy]
    assert tasks_among(left.value.report.out_of_reach) == []
    await store.redact(task_id=copy, owner=its_owner, reason="why")
    assert (await store.redact(task_id=relayed, owner=owner, reason="why")).complete
    assert ("ALICE" in payloads_left(sql), "OTHER" in payloads_left(sql)) == (False, True)


async def test_another_owners_tasks_with_the_same_ids_are_left_alone(delegated, sql):
    await finished(delegated, "plan", "hers", "OTHER twin", owner="globex")
    await delegated.append(copy_for("research", "plan", "OTHER twin's"), owner="globex")
    assert (await delegated.redact(**HER)).complete
    assert payloads_left(sql).count("OTHER twin") == 5


@pytest.mark.parametrize("who_says_so", ["the child", "the parent"])
async def test_what_only_one_record_names_is_left_and_named(delegated, sql, url, who_says_so):
    if who_says_so == "the child":
        await delegated.append(copy_for("doubt", "plan", "MAYBE hers"), owner="globex")
    else:
        await finished(delegated, "doubt", "of-doubt", "MAYBE hers", owner="globex")
        await names_child(delegated, "plan", "hers", owner="acme", taskId="doubt")
    erase = "redact", "--subject", "alice", "--reason", "Request 7"
    cli = Cli(url)
    planned, done = cli(*erase, "--dry-run").stdout, cli(*erase, "--yes", status=1).stdout
    for receipt in (planned, done):
        assert "NOT COMPLETE" in receipt
        assert "Task 'doubt' in context 'of-doubt' of owner 'globex'. It may have" in receipt
        assert ("1 name" in receipt, "The name. It leads" in receipt) == (False, True)
    assert ("ALICE" in payloads_left(sql), "MAYBE" in payloads_left(sql)) == (False, True)
    assert (await delegated.acts(owner="acme")).items[0].facts["complete"] is False
    assert (await delegated.verify()).ok

    cli("redact", "doubt", "--owner", "globex", "--reason", "Request 7", "--yes")
    assert cli.json(*erase, "--yes")["names"] == 1
    assert "alice" not in all_that_is_stored(sql)


async def test_a_caller_for_one_owner_is_told_of_its_own_task_that_is_left(delegated):
    await finished(delegated, "doubt", "of-doubt", "MAYBE hers", owner="acme")
    await names_child(delegated, "plan", "hers", owner="acme", taskId="doubt")
    plan = await delegated.redact(**HER, other_owners=False, dry_run=True)
    assert sorted(plan.delegated_left) == ["doubt", "relayed"]


async def test_a_task_that_was_only_written_to_is_named_unless_it_goes_too(store):
    await record(store, task("plan"), copy_for("w", "plan", "copy", name="working"))
    for to in ("plan", "not ours"):
        await names_child(store, "w", "of-w", owner="", kind=REQUESTED, taskId=to)
    await record(store, status("completed", "w"), status("completed", "plan"))
    report = await store.redact(task_id="plan", reason="why")
    assert tasks_among(report.out_of_reach) == ["not ours"]


async def test_a_message_that_went_to_a_task_here_and_one_elsewhere_is_out_of_reach_too(store):
    await store.append_all([task("hers", "c"), task("near", "d")], subject="alice")
    for target in ("near", "far"):
        link = {"kind": REQUESTED, "taskId": target, "messageId": "m"}
        await names_child(store, "hers", "c", owner="", **link)
    await store.append({"message": message("ALICE", taskId="near", messageId="m")})
    await store.append_all([status("completed", "hers"), status("completed", "near")])
    plan = await store.redact(subject="alice", reason="why", dry_run=True)
    assert tasks_among(plan.out_of_reach) == ["far"]


async def test_requests_that_got_only_a_reply_are_found_by_any_message_id(store):
    ids = ["m", 'a "quote" and a \\', '"messageId":', "😀" * 255, "\x01" * 255]
    await store.append(task("hers", "c"), subject="alice")
    for number, one in enumerate([*ids, "another's"]):
        await only_replies(store, f"request {number}", message("ALICE", messageId=one))
    for one in ids:
        await names_child(store, "hers", "c", owner="", messageId=one)
    await store.append(status("completed", "hers"))
    plan = await store.redact(subject="alice", reason="why", dry_run=True)
    assert sorted(tasks_among(plan.kept)) == [f"request {n}" for n in range(len(ids))]


async def test_a_token_for_one_owner_touches_and_learns_nothing_of_the_others(delegated, sql, url):
    await delegated.append(copy_for("claimant", "plan", "OTHER claim"), owner="globex")
    async with api_server(url) as api:
        http, asked = await api.client(owner="acme"), {"subject": "alice", "reason": "Request 7"}
        for _ in range(2):
            answer = await http.post("/v1/redactions", json=asked, headers={"Idempotency-Key": "k"})
            assert problem(answer) == (409, "erasure-incomplete")
        report = answer.json()["report"]
        assert (report["delegatedLeft"], report["names"]) == (["relayed"], 0)
        hidden = "gateway", "crawl", "abroad", "globex", "claimant"
        assert [word for word in hidden if word in answer.text] == []
        assert ("ALICE copy" in payloads_left(sql), "ALICE relayed" in payloads_left(sql)) == (
            False,
            True,
        )
        await delegated.redact(task_id="claimant", owner="globex", reason="why")
        done = (await (await api.client()).post("/v1/redactions", json=asked)).json()
    assert (done["complete"], done["names"], "ALICE" in payloads_left(sql)) == (True, 1, False)


async def test_a_child_that_begins_during_an_erasure_goes_too(delegated, replica, sql, monkeypatch):
    clear_away, pending = Redactor.clear_away, [copy_for("late", "plan", "ALICE late")]

    async def interrupted(self, owners):
        if self.record and pending:
            await replica.append(pending.pop(), owner="acme")
        await clear_away(self, owners)

    monkeypatch.setattr(Redactor, "clear_away", interrupted)
    assert (await delegated.redact(**HER)).tasks == 5
    assert "ALICE" not in payloads_left(sql)
