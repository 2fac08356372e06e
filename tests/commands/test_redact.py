import hashlib
import json
from datetime import timedelta

import psycopg
import pytest
from a2a.types import a2a_pb2 as pb

from eventstore import Actor, errors
from eventstore.a2a import EventSourcedRequestHandler, EventSourcedTaskStore
from eventstore.commands.redact import Redactor
from eventstore.model.events import Draft, EventType, Origin
from eventstore.postgres.schema import SCHEMA_VERSION
from eventstore.store import open_log
from tests.support.frames import (
    chunk,
    events_of,
    file_chunk,
    message,
    record,
    status,
    task,
    texts_of,
)
from tests.support.postgres import all_that_is_stored, value
from tests.support.scripted import ScriptedAgent, card, request
from tests.support.sdk import ANYONE

FILE = b"secret file" * 10_000
WHEN = "2026-01-01T00:00:00Z"


async def finished(store, name, context_id="c", *, says="secret", **who):
    frames = task(name, context_id, ask=says), chunk(says, name), status("completed", name, at=WHEN)
    await record(store, *frames, **who)


async def assert_sound(store, sql, *gone, checkpoints=()):
    stored = all_that_is_stored(sql)
    assert [word for word in gone if word in stored or word.encode().hex() in stored] == []
    found = await store.verify(checkpoints=checkpoints)
    assert found.problem is None
    return found


async def test_a_task_loses_its_content_and_keeps_its_place(store, replica, sql, key):
    await finished(store, "a", says="kept")
    await store.append(task(ask="secret", references=["a"]), idempotency_key="secret key")
    await record(store, file_chunk(FILE), task("next", references=["a"]))
    await store.cancel("t", reason="secret reason", actor=Actor("client", "canceler"))
    await store.note("secret note", task_id="t")
    with pytest.raises(errors.TaskFinishedError):
        await store.append(chunk("secret, and late"))
    before, kept = (await store.branches("c")).branches[1], await store.checkpoint(key.file)
    derived = value(sql, "SELECT encode(fingerprint, 'hex') FROM eventstore.payloads ORDER BY 1")

    report = await store.redact(task_id="t", reason="a request", actor=Actor("operator", "dpo"))
    assert (report.tasks, report.payloads, report.files) == (1, 5, 1)
    gone = "secret", hashlib.sha256(FILE).hexdigest(), derived
    [listed] = (await assert_sound(store, sql, *gone, checkpoints=[kept])).redactions
    assert (listed.task_id, listed.actor, listed.reason) == ("t", "dpo", "a request")
    assert listed.after_checkpoint is True
    later = await store.verify(checkpoints=[kept, await store.checkpoint(key.file)])
    assert later.redactions[0].after_checkpoint is False

    after = (await replica.branches("c")).branches[1]
    for field in ("state", "version", "created_at", "ended_at", "references", "superseded_by"):
        assert getattr(after, field) == getattr(before, field)
    assert (after.redacted, after.messages, after.artifacts, after.asked) == (True, [], [], None)
    assert (after.cancellation.actor, after.cancellation.reason) == ("canceler", None)
    assert after.task == (await replica.task("t")).task
    assert after.task.metadata == {"eventstore/redacted": True}
    assert (await store.task("t", version=1)).task.status.state == "TASK_STATE_SUBMITTED"
    served = await EventSourcedTaskStore(replica).get("t", ANYONE)
    assert served.task.status.state == pb.TASK_STATE_CANCELED
    assert [header.redacted for header in (await store.tasks()).items] == [False, True, False]
    assert await texts_of(store, "a") == ["kept"]


async def test_a_dry_run_and_a_second_run_change_nothing(store, sql):
    await finished(store, "t")
    await store.verify()
    before = all_that_is_stored(sql)
    plan = await store.redact(task_id="t", reason="why", dry_run=True)
    assert all_that_is_stored(sql) == before
    done = await store.redact(task_id="t", reason="why")
    its_own = {"dryRun": False, "erasure": done.erasure, "at": done.to_json()["at"]}
    assert done.to_json() == plan.to_json() | its_own
    after = all_that_is_stored(sql)
    assert (await store.redact(task_id="t", reason="why")).payloads == 0
    assert all_that_is_stored(sql) == after


async def test_a_note_that_is_added_after_a_redaction_can_be_redacted_too(store, replica, sql):
    await finished(store, "t")
    await store.redact(task_id="t", reason="first reason")
    assert (await replica.note("secret again", task_id="t")).text == "secret again"
    assert (await store.redact(task_id="t", reason="second")).payloads == 1
    found = await assert_sound(store, sql, "secret")
    assert [redaction.reason for redaction in found.redactions] == ["first reason", "second"]


async def test_an_open_task_stops_it_before_anything_goes(store):
    await finished(store, "done", "a")
    await store.append(task("open", "b"))
    for target in ({"task_id": "open"}, {"context_id": "b"}, {"whole_owner": True}):
        with pytest.raises(errors.ConflictError, match=r"'open'.* Cancel it first"):
            await store.redact(**target, reason="why")
    assert await texts_of(store, "done") == ["secret"]
    await store.hide("open")
    assert (await store.redact(task_id="open", reason="why")).tasks == 1


async def test_a_context_goes_with_its_loose_messages_and_exchanges(store, sql):
    await finished(store, "t")
    await finished(store, "u", "other", says="kept")
    await finished(store, "t", says="kept", owner="someone else")
    await store.append({"message": message("secret", contextId="c")})
    await store.note("secret", context_id="c")
    handler = EventSourcedRequestHandler(ScriptedAgent(), store, card())
    await handler.on_message_send(request("reply secret", context_id="c"), ANYONE)
    await handler.aclose()
    await store.redact(context_id="c", reason="why")
    await assert_sound(store, sql, "secret")
    context = await store.branches("c")
    assert (context.messages, [note.text for note in context.notes]) == ([], [None])
    assert context.redactions
    assert await texts_of(store, "u") == await texts_of(store, owner="someone else") == ["kept"]


async def test_an_owner_goes_with_its_name_and_its_peoples(store, sql):
    who = {"owner": "secret owner", "subject": "secret user"}
    await finished(store, "t", **who, actor=Actor("client", "secret client"))
    await store.append(task("u", "other"), **who)
    await store.cancel("u", owner="secret owner", actor=Actor("operator", "on-call"))
    await finished(store, "t", says="kept", owner="other", actor=Actor("operator", "on-call"))

    assert (await store.redact(whole_owner=True, owner="secret owner", reason="left")).names == 1
    await assert_sound(store, sql, "secret")
    erased = (await store.tasks(owner=None, context_id="other")).items[0].owner
    assert erased.startswith("[erased ")
    [branch] = (await store.branches("other", owner=erased)).branches
    assert (branch.state, branch.cancellation.actor) == ("TASK_STATE_CANCELED", "on-call")
    await store.note("checked", context_id="c", owner=erased)
    with pytest.raises(errors.InvalidInputError, match="erased"):
        await store.append(task("new", "new"), owner=erased)

    assert (await store.append(task(), owner="secret owner")).version == 1
    await assert_sound(store, sql)


async def test_a_subject_goes_and_others_in_the_same_context_stay(store, sql):
    for subject, says in (("user-7", "secret"), ("user-8", "kept")):
        who = {"owner": "acme", "subject": subject, "actor": Actor("client", subject)}
        await finished(store, subject[-1], says=says, **who)
        await store.append({"message": message(says, contextId="c")}, **who)
    await finished(store, "t", says="kept", owner="other", subject="user-7")

    await store.redact(subject="user-7", owner="acme", reason="asked to")
    await assert_sound(store, sql, "secret")
    timeline = [e async for e in store.context_events("c", owner="acme") if e.type != "redaction"]
    assert {(e.subject[:7], e.payload is None) for e in timeline} == {
        ("[erased", True),
        ("user-8", False),
    }
    assert (await events_of(store, owner="other"))[0].subject == "user-7"
    await store.redact(subject="user-7", owner=None, reason="asked to")
    await assert_sound(store, sql, "user-7", "secret")


async def test_a_subject_who_is_their_own_owner_goes_as_one(store, sql):
    await finished(store, "t", owner="secret", subject="secret", actor=Actor("client", "secret"))
    await store.redact(subject="secret", owner=None, reason="asked to")
    await assert_sound(store, sql, "secret")


async def test_retention_takes_what_ended_long_enough_ago(store, sql):
    for owner in ("a", "b"):
        await finished(store, "old", owner=owner)
    await store.append({"message": message("secret", contextId="c")})
    await record(store, task("open", ask="kept"), task("straddling", ask="kept"))
    sql.execute("SELECT pg_sleep(1.5)")
    boundary = value(sql, "SELECT clock_timestamp()") - timedelta(seconds=1.2)
    await record(store, status("failed", "straddling"), {"message": message("kept", contextId="c")})
    await store.note("kept", task_id="old", owner="a")

    age = value(sql, "SELECT clock_timestamp()") - boundary
    assert (await store.redact(older_than=age, owner=None, reason="retention")).tasks == 2
    await assert_sound(store, sql, "secret")
    assert value(sql, "SELECT count(*) FROM eventstore.payloads WHERE body LIKE '%kept%'") == 4


async def test_a_file_stays_while_another_task_uses_it(store, sql):
    for name in ("t", "u"):
        await record(store, task(name), file_chunk(FILE, name), status("completed", name))
    assert (await store.redact(task_id="t", reason="why")).files == 0
    assert (await store.verify()).files == 1
    assert (await store.redact(task_id="u", reason="why")).files == 1
    await assert_sound(store, sql, "secret file")


async def test_postgres_lets_only_the_redactor_function_record_a_redaction(store, sql):
    await finished(store, "t")
    await store.append(task("open"), subject="someone")
    await store.verify()
    draft = {"owner": "", "context_id": "c", "task_id": "t", "agent": "", "type": "redaction"}
    draft |= {"schema": SCHEMA_VERSION}
    draft |= {"format": 1, "actor_kind": "operator", "body": "{}", "idempotency_key": "k"}
    draft["links"] = json.dumps({"redacts": {"through": 2}})
    redact = "SELECT eventstore.redact(eventstore.owner_named(''), 'c', %s)"
    for query, given, sqlstate in [
        ("SELECT eventstore.append(%s, true)", draft, "ES004"),
        (redact, draft, "ES005"),
        (redact, {**draft, "task_id": "open"}, "ES005"),
    ]:
        with pytest.raises(psycopg.Error) as refusal:
            sql.execute(query, [json.dumps([given])])
        assert refusal.value.sqlstate == sqlstate
    with pytest.raises(psycopg.Error, match="append-only"):
        sql.execute(
            "SELECT eventstore.erase_name(digest, digest, 99) FROM "
            "eventstore.owner_named('') digest"
        )


async def test_a_vague_or_wrong_target_is_a_clear_error(store):
    await finished(store, "t")
    for target in ({}, {"task_id": "t", "context_id": "c"}, {"whole_owner": True, "owner": None}):
        with pytest.raises(errors.InvalidInputError, match="Name"):
            await store.redact(**target, reason="why")
    with pytest.raises(errors.InvalidInputError, match="reason is empty"):
        await store.redact(task_id="t", reason=" ")
    for target in (
        {"task_id": "t"},
        {"context_id": "c"},
        {"subject": "x"},
        {"whole_owner": True},
        {"older_than": timedelta(0)},
    ):
        with pytest.raises(errors.NotFoundError):
            await store.redact(**target, owner="nobody", reason="why")
    assert await texts_of(store) == ["secret"]


@pytest.fixture
def before_the_name_goes(monkeypatch):
    def install(interruption):
        clear_away, pending = Redactor.clear_away, [interruption]

        async def interrupted(self, owners):
            if pending and self.record:
                await pending.pop()()
            return await clear_away(self, owners)

        monkeypatch.setattr(Redactor, "clear_away", interrupted)

    return install


async def test_what_is_written_during_an_erasure_goes_too(
    store, replica, sql, before_the_name_goes
):
    await finished(store, "t", owner="secret")
    before_the_name_goes(lambda: replica.append(task("u", "new"), owner="secret"))
    with pytest.raises(errors.ConflictError, match="Cancel it first"):
        await store.redact(whole_owner=True, owner="secret", reason="left")
    found = await store.verify()
    assert found.problems == found.leftovers
    assert "--owner=secret '--reason=Finishing an erasure' --whole-owner" in found.problem.message
    await store.cancel("u", owner="secret")
    before_the_name_goes(lambda: finished(replica, "v", "newer", owner="secret"))
    assert (await store.redact(whole_owner=True, owner="secret", reason="left")).names == 1
    await assert_sound(store, sql, "secret")


async def test_an_interrupted_erasure_can_be_run_again(store, sql, before_the_name_goes):
    async def outage():
        raise errors.BucketError

    await record(store, task(), file_chunk(FILE), status("failed"), owner="secret")
    before_the_name_goes(outage)
    with pytest.raises(errors.BucketError):
        await store.redact(whole_owner=True, owner="secret", reason="left")
    assert (await store.redact(whole_owner=True, owner="secret", reason="left")).files == 1
    await assert_sound(store, sql, "secret")


async def test_an_owner_who_only_shares_a_subjects_name_is_left_alone(store):
    await finished(store, "t", says="kept", owner="acme", subject="carol")
    await finished(store, "t", owner="other", subject="acme")
    assert (await store.redact(subject="acme", owner=None, reason="asked to")).tasks == 1
    assert await texts_of(store, owner="acme") == ["kept"]


async def test_the_default_owner_loses_its_peoples_names_and_stays_usable(store, sql):
    for name in ("t", "u"):
        await finished(store, name, subject="secret user", actor=Actor("client", "secret client"))
        await store.redact(whole_owner=True, reason="why")
        await assert_sound(store, sql, "secret")
    assert len((await store.branches("c")).branches) == 2


async def test_what_a_subject_wrote_as_a_client_goes_too(store, sql):
    them = Actor("client", "secret client")
    await record(store, task(), {"message": message("kept", contextId="c")})
    await store.cancel("t", reason="secret", actor=them)
    await store.append({"message": message("secret", contextId="c")}, actor=them)
    await store.redact(subject="secret client", reason="asked to")
    await assert_sound(store, sql, "secret")
    assert len((await store.branches("c")).messages) == 1


async def test_a_redacted_requests_id_cannot_become_a_task(store):
    log, origin = (await open_log(store)), Origin("", "", Actor("client"))
    for kind in (EventType.REQUEST_RECEIVED, EventType.EXECUTION_STOPPED):
        await log.commit(Draft(origin, kind, "c", "t", {"request": {"message": message("hi")}}))
    await store.redact(task_id="t", reason="why")
    with pytest.raises(errors.TaskHiddenError):
        await store.append(task())
