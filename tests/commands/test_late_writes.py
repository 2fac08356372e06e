"""What comes after a redaction brings back neither content nor a name."""

import asyncio
import re
import uuid
from contextlib import suppress

import psycopg
import pytest
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError

from eventstore import Actor, EventStore, errors
from eventstore.a2a import EventSourcedRequestHandler, SnapshotTaskStore
from eventstore.a2a.to_proto import task_proto
from eventstore.commands.erasure_record import ErasureRecord
from eventstore.log.files import FileStore
from eventstore.log.notifications import Notifications
from tests.support.calls import recorded, start, subscribe
from tests.support.customers import copy_for, finished, names_child
from tests.support.frames import chunk, events_of, eventually, file_chunk, record, status, task
from tests.support.postgres import all_that_is_stored, value
from tests.support.proxying import ids_of, say
from tests.support.scripted import ChosenIds, ScriptedAgent, card
from tests.support.sdk import ANYONE, caller
from tests.support.watching import blocked_queries

FILE = b"secret file" * 10_000
WHOSE = {
    "their own owner": {"owner": "secret", "subject": "secret", "actor": Actor("client", "secret")},
    "one of many": {"owner": "acme", "subject": "secret", "actor": Actor("client", "secret")},
}


def assert_no_secret(sql):
    stored = all_that_is_stored(sql)
    assert re.findall(f".{{0,200}}(?:secret|{b'secret'.hex()}).{{0,80}}", stored) == []
    assert value(sql, "SELECT count(*) FROM eventstore.files") == 0


@pytest.mark.parametrize("whose", WHOSE.values(), ids=WHOSE)
async def test_no_late_write_brings_back_a_name_or_content(store, replica, sql, whose):
    await record(replica, task(ask="secret"), chunk("secret"), **whose)
    await store.cancel("t", owner=whose["owner"])
    await store.redact(subject="secret", owner=None, reason="Asked for by Secret")
    for late in (chunk("secret"), file_chunk(FILE), status("completed", says="secret")):
        for key in (None, "secret key"):
            with pytest.raises((errors.TaskFinishedError, errors.TaskNotFoundError)):
                await replica.append(late, idempotency_key=key, **whose)
        with pytest.raises((errors.TaskFinishedError, errors.TaskNotFoundError)):
            await replica.append_all([late], **whose)
    assert_no_secret(sql)
    assert value(sql, "SELECT count(fingerprint) FROM eventstore.payloads") == 0
    assert (await store.verify()).ok


async def test_a_write_that_is_refused_just_before_the_redaction_goes_with_it(
    store, replica, sql, monkeypatch
):
    await finished(store, "t", "c", "secret")
    begin = ErasureRecord.begin

    async def after_a_late_write(self, owner):
        with pytest.raises(errors.TaskFinishedError):
            await replica.append(file_chunk(FILE))
        await begin(self, owner)

    monkeypatch.setattr(ErasureRecord, "begin", after_a_late_write)
    await store.redact(task_id="t", reason="why")
    assert_no_secret(sql)


async def test_a_refusal_is_recorded_without_its_content(store):
    await finished(store, "t", "c", "words")
    await store.redact(task_id="t", reason="why")
    with pytest.raises(errors.TaskFinishedError):
        await store.append(status("failed", says="secret"), actor=Actor("agent", "slow"))
    refusal = (await events_of(store))[-1]
    assert (refusal.payload, refusal.actor.id, refusal.more["withheld"]) == ({}, "slow", True)
    [refused] = (await store.branches("c")).branches[0].refused_writes
    assert refused.attempted_state == "TASK_STATE_FAILED"
    assert (await store.redact(task_id="t", reason="again")).payloads == 0


@pytest.mark.parametrize(
    "write",
    [
        lambda store, **whose: store.append(chunk("hello"), **whose),
        lambda store, **whose: store.append(file_chunk(FILE), **whose),
        lambda store, **whose: store.append(task(), expected_version=3, **whose),
        lambda store, **whose: store.append_all([task(), chunk("hello", "u")], **whose),
        lambda store, **whose: store.append_all(
            [task(), file_chunk(FILE), chunk("", "u")], **whose
        ),
    ],
)
async def test_a_write_that_stores_nothing_enters_no_name(store, sql, write):
    with pytest.raises(errors.EventStoreError):
        await write(store, **WHOSE["their own owner"])
    assert_no_secret(sql)


async def test_many_first_writes_of_one_owner_give_it_one_name(store, replica, sql):
    writes = [(one, n) for n in range(20) for one in (store, replica)]
    await asyncio.gather(*(one.append(task(f"t{n}"), owner=f"owner {n}") for one, n in writes))
    await store.append_all([task(), file_chunk(FILE)], owner="with a file")
    assert value(sql, "SELECT count(*) FROM eventstore.owners WHERE name !~ '^.admin'") == 21
    assert value(sql, "SELECT count(*) FROM eventstore.events") == 22
    assert (await store.verify()).files == 1


@pytest.mark.parametrize("whose", WHOSE.values(), ids=WHOSE)
async def test_a_file_whose_task_is_erased_during_its_upload_goes(
    store, replica, sql, monkeypatch, whose
):
    await store.append(task(), **whose)
    put = FileStore._put

    async def after_an_erasure(self, attachment):
        await replica.cancel("t", owner=whose["owner"])
        await replica.redact(subject="secret", owner=None, reason="why")
        return await put(self, attachment)

    monkeypatch.setattr(FileStore, "_put", after_an_erasure)
    with pytest.raises((errors.TaskFinishedError, errors.TaskNotFoundError)):
        await store.append(file_chunk(FILE), **whose)
    assert_no_secret(sql)


@pytest.mark.parametrize("is_batch", [True, False])
async def test_a_new_task_whose_owner_is_erased_during_its_upload_starts_afresh(
    store, replica, sql, monkeypatch, is_batch
):
    await finished(store, "old", "old", "words", owner="ann")
    put, uploads = FileStore._put, []

    async def after_an_erasure(self, attachment):
        uploads.append(attachment)
        assert len(uploads) <= 2
        if len(uploads) == 1:
            await replica.redact(whole_owner=True, owner="ann", reason="why")
        return await put(self, attachment)

    monkeypatch.setattr(FileStore, "_put", after_an_erasure)
    frame = task(artifacts=[file_chunk(FILE)["artifactUpdate"]["artifact"]])
    await (store.append_all([frame], owner="ann") if is_batch else store.append(frame, owner="ann"))
    assert value(sql, "SELECT count(*) FROM eventstore.files") == (await store.verify()).files == 1


@pytest.mark.parametrize("target", [{"subject": "secret", "owner": None}, {"whole_owner": True}])
async def test_a_name_without_any_event_can_be_erased(store, sql, target):
    sql.execute("SELECT eventstore.enter_name('secret', '')")
    assert (await store.redact(reason="why", **{"owner": "secret", **target})).names == 1
    assert_no_secret(sql)


async def test_a_framework_that_saves_its_task_once_more_does_not_bring_it_back(store, sql):
    tasks, task_id = SnapshotTaskStore(store), str(uuid.uuid4())
    snapshot = task_proto(task(task_id, name="canceled", ask="secret")["task"])
    await tasks.save(snapshot, caller("secret"))
    await store.redact(subject="secret", owner=None, reason="why")
    with pytest.raises(Exception, match=task_id):
        await tasks.save(snapshot, caller("secret"))
    assert_no_secret(sql)


@pytest.fixture
async def on_its_way(store):
    """A message that the task sent before it was canceled."""
    await store.append(task(), owner="acme")
    await names_child(store, "t", "c", owner="acme", kind="delegation.requested", messageId="m")
    await store.cancel("t", owner="acme")
    return copy_for("w", "t", "secret", contextId="c", messageId="m")


@pytest.mark.parametrize("worker", ["acme", "gateway"])
async def test_a_delegated_message_that_arrives_afterwards_is_refused(
    store, sql, on_its_way, worker
):
    await store.redact(task_id="t", owner="acme", reason="why")
    without_task = {"message": on_its_way["task"]["history"][0] | {"contextId": "chat"}}
    for late in (on_its_way, without_task):
        with pytest.raises(errors.TaskHiddenError, match="works for a task that was redacted"):
            await store.append(late, owner=worker)
    assert_no_secret(sql)
    await store.append(copy_for("new", "t", "later work", contextId="c"), owner=worker)


async def test_a_delegated_message_that_races_with_the_redaction_is_refused(
    store, replica, url, sql, on_its_way
):
    with psycopg.connect(url) as indexer:
        indexer.execute("SELECT pg_advisory_xact_lock(eventstore.search_lock())")
        redacting = asyncio.create_task(store.redact(task_id="t", owner="acme", reason="why"))
        await eventually(lambda: blocked_queries(sql) == 1)
        arriving = asyncio.create_task(replica.append(on_its_way, owner="gateway"))
        await eventually(lambda: arriving.done() or blocked_queries(sql) == 2)
    await redacting
    with pytest.raises(errors.TaskHiddenError):
        await arriving


class Stubborn(ScriptedAgent):
    """It goes on after its cancel, until it is let go."""

    async def execute(self, context, event_queue):
        with suppress(asyncio.CancelledError):
            await super().execute(context, event_queue)
        await self.gates["late"].wait()
        whole = pb.Task(
            id=context.task_id, context_id=context.context_id, history=[context.message]
        )
        whole.status.state = pb.TASK_STATE_WORKING
        await event_queue.enqueue_event(whole)
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.add_artifact([pb.Part(text="secret")])
        self.gates["done"].set()
        raise RuntimeError(context.get_user_input())


@pytest.mark.parametrize("owner", ["secret", "acme"])
async def test_an_executor_that_is_slow_to_stop_stores_and_logs_nothing(
    store, replica, sql, caplog, owner
):
    agent, options = Stubborn(), {"owner_resolver": lambda _: owner, "cancel_grace": 0}
    handler = EventSourcedRequestHandler(
        agent, store, card(), request_context_builder=ChosenIds(), **options
    )
    stream = await start(handler, "task", "chunk secret", "hang", context=caller("secret")).until(
        "chunk"
    )
    await replica.cancel("t", owner=owner)
    await stream.closed()
    await replica.redact(subject="secret", owner=None, reason="why")
    agent.gates["late"].set()
    await agent.gates["done"].wait()
    await handler.aclose()
    assert_no_secret(sql)
    assert "secret" not in caplog.text.replace(__file__, "")
    assert (await store.verify()).ok


async def test_a_replica_that_missed_the_cancel_stops_once_the_owner_is_erased(
    url, replica, monkeypatch
):
    monkeypatch.setattr(Notifications, "_broadcast", lambda *_: None)
    poll, may_poll = Notifications._poll, asyncio.Event()

    async def late_poll(self):
        await may_poll.wait()
        await poll(self)

    monkeypatch.setattr(Notifications, "_poll", late_poll)
    async with EventStore(url, poll_interval=0.05) as store:
        agent, ann = ScriptedAgent(), caller("ann")
        handler = EventSourcedRequestHandler(
            agent, store, card(), request_context_builder=ChosenIds()
        )
        stream = await start(handler, "task", "working", "hang", context=ann).until("working")
        followed = await subscribe(handler, context=ann).until("task")
        await replica.cancel("t", owner="ann")
        await replica.redact(subject="ann", owner=None, reason="why")
        may_poll.set()
        await asyncio.gather(stream.closed(), followed.closed())
        await eventually(lambda: "stopped" in agent.happened["ann/t"])
        await handler.aclose()


async def test_a_redacted_task_takes_no_webhook(store, sql, receiver):
    await finished(store, "t", "c", "words")
    await store.redact(task_id="t", reason="why")
    handler = EventSourcedRequestHandler(
        ScriptedAgent(), store, card(), webhooks=receiver.webhooks(store)
    )
    config = pb.TaskPushNotificationConfig(task_id="t", url=f"{receiver.url}/secret")
    with pytest.raises(InvalidParamsError, match="was redacted"):
        await handler.on_create_task_push_notification_config(config, ANYONE)
    await handler.aclose()
    assert value(sql, "SELECT count(*) FROM eventstore.webhooks") == 0


async def test_what_an_upstream_sends_after_a_redaction_is_not_kept(stage, store, sql):
    upstream = await stage.agent()
    client = await stage.client((await stage.proxy(upstream.url)).url)
    stream = await say(client, "task", "on-cancel silent", "tick-stubbornly secret").until("chunk")
    task_id, _ = ids_of(stream)
    await store.cancel(task_id)
    await store.redact(task_id=task_id, reason="why")

    async def late():
        return [e for e in await recorded(store, "write.refused", task_id) if e.payload == {}]

    await eventually(late)
    upstream.agent.gates["enough"].set()
    assert_no_secret(sql)
