from contextlib import nullcontext

import pytest

from eventstore import EventStore, errors
from eventstore.postgres.address import TransientError
from tests.support.citus import on_insert
from tests.support.frames import (
    chunk,
    events_of,
    record,
    status,
    task,
    texts_of,
)


@pytest.mark.parametrize(("failures", "is_stored"), [(1, True), (99, False)])
async def test_an_error_that_citus_gives_no_name_is_believed_only_if_it_stays(
    server, store, sql, owners, failures, is_stored
):
    await store.append(task(), owner=owners[0])
    failing = f"IF nextval('public.tries') <= {failures} THEN RAISE 'new words'; END IF"
    with (
        on_insert(server, sql, owners[0], failing),
        nullcontext() if is_stored else pytest.raises(errors.DatabaseError, match="new words"),
    ):
        await store.append_all([chunk("once")], owner=owners[0])
    assert await texts_of(store, owner=owners[0]) == ["once"] * is_stored


@pytest.mark.parametrize(
    "words", ["out of memory", "cannot execute COPY in a read-only transaction"]
)
async def test_a_workers_passing_trouble_is_known_by_its_words(server, url, sql, owners, words):
    async with EventStore(url, outage_timeout=0.2) as store:
        with on_insert(server, sql, owners[0], f"RAISE '{words}'"), pytest.raises(TransientError):
            await store.append_all([task()], owner=owners[0])


async def test_any_write_waits_for_a_worker_that_is_read_only(server, store, sql, owners):
    await record(store, task(), chunk("secret"), status("completed"), owner=owners[0])
    refusal = "RAISE 'cannot execute COPY in a read-only transaction'"
    with on_insert(
        server, sql, owners[0], f"IF nextval('public.tries') < 9 THEN {refusal}; END IF"
    ):
        await store.redact(task_id="t", owner=owners[0], reason="asked")
    assert (await events_of(store, owner=owners[0]))[1].payload is None
