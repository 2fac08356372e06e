"""What Postgres itself guarantees, whoever writes."""

import psycopg
import pytest

from eventstore import Actor
from eventstore.errors import TaskFinishedError
from eventstore.model import chain
from eventstore.model.events import EventType
from eventstore.model.lifecycle import TERMINAL, TaskState
from tests.support.frames import chunk, message, record, status, task
from tests.support.postgres import value


def test_the_tests_do_not_run_as_a_superuser(sql):
    assert value(sql, "SELECT rolsuper FROM pg_roles WHERE rolname = current_user") is False


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE eventstore.events SET state = 'TASK_STATE_WORKING'",
        "DELETE FROM eventstore.events",
        "TRUNCATE eventstore.events",
        "UPDATE eventstore.payloads SET body = '{}'",
        "DELETE FROM eventstore.payloads",
        "TRUNCATE eventstore.payloads",
        "UPDATE eventstore.names SET name = 'someone else'",
        "UPDATE eventstore.log SET id = 'other'",
    ],
)
async def test_postgres_refuses_to_change_the_record(store, sql, statement):
    await store.append(task())
    with pytest.raises(psycopg.Error, match="append-only") as refusal:
        sql.execute(statement)
    assert refusal.value.sqlstate == "ES001"


@pytest.mark.parametrize(
    ("ending", "version", "sqlstate"), [("canceled", 3, "ES002"), ("working", 4, "ES003")]
)
async def test_postgres_refuses_a_direct_insert_past_the_end(store, sql, ending, version, sqlstate):
    await record(store, task(), status(ending))
    sql.execute("TRUNCATE eventstore.tasks, eventstore.contexts")
    sql.execute("CREATE TEMP TABLE forged AS SELECT * FROM eventstore.events WHERE version = 1")
    sql.execute("UPDATE forged SET sequence = 3, version = %s", [version])
    forged = value(sql, "SELECT forged::text FROM forged")
    with pytest.raises(psycopg.Error) as refusal:
        sql.execute(
            "INSERT INTO eventstore.events VALUES ((%(e)s::eventstore.events).*)", {"e": forged}
        )
    assert refusal.value.sqlstate == sqlstate


async def test_the_guards_hold_with_the_projections_emptied(store, replica, sql):
    await record(store, task(), status("canceled"), task("open"))
    sql.execute("TRUNCATE eventstore.tasks, eventstore.contexts")
    with pytest.raises(TaskFinishedError):
        await replica.append(status("completed"))
    assert (await replica.append(status("working", "open"), expected_version=1)).version == 2
    assert [event.sequence async for event in store.context_events("c")] == [1, 2, 3, 4, 5]


def test_postgres_and_python_agree_on_states_and_types(sql):
    assert {
        s for s in TaskState if value(sql, "SELECT eventstore.is_terminal(%s)", s.value)
    } == TERMINAL
    query = "SELECT eventstore.changes_task(%s) OR eventstore.is_writable_unversioned(%s)"
    query += " OR eventstore.is_administrative(%s)"
    assert {t for t in EventType if not value(sql, query, *[t.value] * 3)} == {
        EventType.REFUSED,
        EventType.UNCHANGED,
        EventType.REDACTION,
    }


async def test_every_hash_can_be_computed_outside_postgres(store, sql):
    who = {"owner": "ö", "actor": Actor("client", "漢"), "subject": "s"}
    old = status("working", at="1969-01-01T00:00:00.000001Z")
    await record(store, task(references=["é"]), old, chunk("\0😀"), status("completed"), **who)
    await store.append({"message": message("hi", contextId="c")}, owner="ö")
    with pytest.raises(TaskFinishedError):
        await store.cancel("t", owner="ö")

    columns = ", ".join(
        f"e.{name}::text" if name in ("files", "links", "more") else f"e.{name}"
        for name in chain.Envelope._fields
    )
    rows = sql.execute(
        f"SELECT e.hash, p.salt, p.body, {columns} FROM eventstore.events e "
        "JOIN eventstore.payloads p USING (owner, context_id, sequence) ORDER BY e.sequence"
    ).fetchall()
    previous = value(sql, "SELECT id FROM eventstore.log")
    for stored_hash, salt, body, *fields in rows:
        envelope = chain.Envelope(*fields)
        assert envelope.payload_digest == chain.payload_digest(salt, body)
        assert envelope.payload_size == len(body.encode())
        assert stored_hash == (previous := chain.event_hash(previous, envelope))
    assert len({salt for _, salt, *_ in rows}) == 6
    for digest, salt, name in sql.execute("SELECT digest, salt, name FROM eventstore.names"):
        assert digest == chain.name_digest(salt, name)


def test_every_column_of_an_event_is_hashed(sql):
    columns = {c.name for c in sql.execute("SELECT * FROM eventstore.events").description}
    assert columns - {"hash"} == set(chain.Envelope._fields)


async def test_no_name_or_content_is_in_an_envelope_or_a_projection(store, sql):
    who = {"owner": "secret owner", "actor": Actor("client", "secret actor")}
    await record(store, task(ask="secret ask"), chunk("secret"), subject="secret subject", **who)
    await store.cancel("t", reason="secret reason", **who)
    for table in ("events", "tasks", "contexts"):
        dump = value(sql, f"SELECT string_agg(r::text, '') FROM eventstore.{table} r")
        assert "secret" not in dump
        assert b"secret".hex() not in dump
