"""A Postgres whose clock is wrong, or is set back."""

import uuid

import pytest

from eventstore import EventStore, errors
from eventstore.ledger.keys import memory_of
from eventstore.store import open_log
from tests.support.calls import leave, on_record, start
from tests.support.cluster import ShiftedNode, node
from tests.support.frames import child, ending_of, eventually, record, status, task
from tests.support.postgres import value

HOUR = 3600


@pytest.fixture(scope="module")
def shifted():
    with node(kind=ShiftedNode) as made:
        yield made


@pytest.fixture
def url(shifted):
    shifted.set_clock(0)
    name = f"copy_{uuid.uuid4().hex}"
    with shifted.admin() as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE eventstore OWNER eventstore")
    return shifted.url(database=name)


def have_beaten(sql, count):
    return eventually(lambda: value(sql, "SELECT count(*) FROM eventstore.replicas") == count)


async def test_an_orphan_is_taken_over_and_its_webhook_told_after_a_step_back(
    shifted, distant, make, proxy, store, sql, receiver
):
    doomed = make(on=distant, lease=1, webhooks=receiver.webhooks(distant))
    survivor = make(lease=0.5, webhooks=receiver.webhooks(store))
    await start(doomed, "task", "working", "hang", **receiver.hook()).until("working")
    await receiver.until("working")
    await have_beaten(sql, 2)
    proxy.go_down()
    shifted.set_clock(-HOUR)
    await start(survivor, "task", "hang", name="alive").until("task")
    await on_record(store, "failed")
    await receiver.until("failed")
    assert [header.task_id for header in (await store.tasks(state="failed")).items] == ["t"]
    proxy.is_down = False


async def test_orphans_are_listed_and_reaped_after_a_step_back_with_no_handler_running(
    shifted, distant, make, proxy, store
):
    await start(make(on=distant, lease=0.5), "task", "hang").until("task")
    proxy.go_down()
    shifted.set_clock(-HOUR)
    await eventually(lambda: store.reap(orphaned=True, dry_run=True))
    await eventually(lambda: store.reap(orphaned=True))
    assert (await on_record(store, "canceled")).more["cancelCode"] == "orphaned"
    proxy.is_down = False


async def test_a_task_whose_client_left_is_canceled_after_a_step_back(shifted, make, store):
    handler = make(cancel_on_disconnect=0.5)
    before, after = [await start(handler, "task", "hang", name=n).until("task") for n in "ab"]
    await leave(before)
    await on_record(store, "client.disconnected", "a")
    shifted.set_clock(-HOUR)
    await leave(after)
    for name in "ab":
        assert (await on_record(store, "canceled", name)).more["cancelCode"] == "disconnect"


async def test_a_cascade_that_was_left_undone_is_finished_after_a_step_back(
    shifted, url, make, store
):
    await record(store, task(), status("canceled"))
    shifted.set_clock(-HOUR)
    async with EventStore(url) as dying:
        # As when it dies after the child's commit.
        (await open_log(dying)).cascades.notice = lambda draft: None
        await dying.append(child("below", "t"))
    async with EventStore(url, poll_interval=0.05) as polling:
        handler = make(on=polling)
        assert (await ending_of(store, "below")).state == "TASK_STATE_CANCELED"
        await handler.aclose()


@pytest.mark.parametrize(("seconds", "how"), [(-600, "behind"), (600, "ahead of")])
async def test_the_signer_refuses_while_the_clocks_differ(shifted, store, key, seconds, how):
    shifted.set_clock(seconds)
    with pytest.raises(errors.ClocksDifferError, match=f"clock is 10 minutes {how} this machine"):
        await store.checkpoint(key.file)
    assert not memory_of(key.file).exists()

    shifted.set_clock(seconds // 5)
    note = await store.checkpoint(key.file)
    await store.append(task())
    assert (await store.verify(checkpoints=[note], public_key=key.public)).authentic
