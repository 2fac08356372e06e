"""Drafts that share a batch are held to the same drafts, each in a batch of its own."""

import itertools
import json
import random
import uuid
from datetime import UTC, datetime, timedelta

import pytest

from eventstore import Actor
from eventstore.errors import InvalidInputError
from eventstore.log.append_codec import decode, encode, json_array
from eventstore.model.document import to_text
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.executions import Execution, Holder, LeaseStep, NewWebhook, Retry, Terms
from eventstore.model.verdicts import Verdict
from tests.support.api import api_server
from tests.support.frames import chunk, record, state, status, task
from tests.support.postgres import value

RECORD = """
    SELECT context_id, sequence, substr(task_id, 2), version, agent, type, state, actor_kind,
           nullif(actor, owner), nullif(subject, owner), links, more, body
    FROM eventstore.audit_events WHERE owner = %s ORDER BY 1, 2
"""
TYPES = [EventType.CREATED] * 3 + [EventType.ARTIFACT] * 8 + [EventType.STATUS] * 3
TYPES += [EventType.SNAPSHOT, EventType.REQUEST_RECEIVED, EventType.REQUEST_ANSWERED]


def together(sql, drafts):
    texts = [encode(d, None if d.payload is None else to_text(d.payload)) for d in drafts]
    return decode(value(sql, "SELECT eventstore.append(%s::jsonb, false)", json_array(texts)))


def apart(sql, drafts):
    return [outcome for draft in drafts for outcome in together(sql, [draft])]


def any_draft(chance, owner, context_id, versions, number):
    """Mostly sound ones, and now and then each kind of wrong one."""

    def rarely(odd, usual):
        return odd if chance.random() < 0.06 else usual

    task_id = f"t{rarely('c0', context_id)}-{number // 12 + rarely(1, 0)}"
    kind = rarely(EventType.HIDDEN, chance.choice(TYPES))
    kind = kind if versions.get(task_id) else rarely(kind, EventType.CREATED)
    actor = chance.choice([Actor("agent"), Actor("client", owner), Actor("client", "someone")])
    key = f"{owner}{chance.randrange(30)}".encode()
    return Draft(
        Origin(
            owner,
            rarely(chance.choice(["other", "(unnamed)"]), ""),
            actor,
            chance.choice([None, owner, "user"]),
        ),
        kind,
        context_id,
        task_id,
        rarely(None, {"n": number}) if kind in TYPES[:15] else {},
        state=state(
            rarely(chance.choice(["canceled", "completed", "failed", "rejected"]), "working")
        ),
        status_at=chance.choice([None, datetime(2026, 1, 1, tzinfo=UTC)]),
        links=rarely({"delegatedFrom": {"taskId": str(number)}}, {}),
        expected_version=versions.get(task_id, 0) + rarely(1, 0),
        idempotency=rarely(Idempotency(key, f"{task_id}{number}".encode()), None),
    )


@pytest.mark.parametrize("seed", range(3))
async def test_a_batch_gives_the_same_answers_record_and_projections(store, sql, seed):
    def play(owner, call):
        chance, versions, answers = random.Random(seed), {}, []
        for number in range(120):
            contexts = sorted(chance.choices(range(4), k=5))
            drafts = [any_draft(chance, owner, f"c{n}", versions, number) for n in contexts]
            # Two of one batch with one key are for the committer to retry apart.
            drafts = list(
                {d.idempotency.key if d.idempotency else id(d): d for d in drafts}.values()
            )
            for _ in range(1 + (number % 10 == 0)):
                answers.append(call(sql, drafts))
            for draft, (verdict, version, *_) in zip(drafts, answers[-1], strict=True):
                if verdict == "stale" or (verdict != "key_reused" and draft.idempotency is None):
                    versions[draft.task_id] = version
        return answers, sql.execute(RECORD, [owner]).fetchall()

    answers, stored = play("long", apart)
    assert play("short", together) == (answers, stored)
    verdicts = {verdict for verdict, *_ in itertools.chain(*answers)}
    assert verdicts >= {"stored", "repeated", "stale", "finished", "hidden", "other_agent"}
    assert (await store.verify()).problem is None


@pytest.mark.parametrize("earlier", [None, EventType.CREATED, EventType.REQUEST_RECEIVED])
@pytest.mark.parametrize("expected", [0, 1])
def test_a_batch_sees_that_a_task_id_is_taken_in_another_context(sql, earlier, expected):
    def send(call, owner):
        def draft(kind, context_id, version):
            origin, working = Origin(owner, "", Actor("agent")), state("working")
            return Draft(origin, kind, context_id, "t", {}, working, expected_version=version)

        first = [draft(earlier, "first", 0)] if earlier else []
        return call(sql, [*first, draft(EventType.CREATED, "second", expected)])

    answers = send(apart, "long")
    assert send(together, "short") == answers
    assert answers[-1].is_stored == (earlier is None and expected == 0)


@pytest.mark.parametrize(("name", "members"), [("verdict", Verdict), ("lease_step", LeaseStep)])
def test_postgres_spells_each_member_as_python_does(sql, name, members):
    assert value(sql, f"SELECT enum_range(NULL::eventstore.{name})::text[]") == list(members)


def test_every_field_that_is_sent_is_one_of_postgres_types(sql):
    span, key = timedelta(seconds=1.5), Idempotency(b"key", b"print")
    holder, webhook = Holder(str(uuid.uuid4()), "replica", 2), NewWebhook("id", "site", 1, "set")
    terms = Terms(
        Execution("request"), LeaseStep.TAKE, holder, True, Retry(b"digest", span), True, webhook,
        span, "child", True, True, True, True,
    )  # fmt: skip
    assert all(terms)
    now, error = datetime.now(UTC), InvalidInputError("wrong")
    origin = Origin("owner", "agent", Actor("client", "who"), "subject", {"k": 1}, now, terms)
    draft = Draft(
        origin, EventType.STATUS, "c", "t", {"files": [{"id": "00"}]}, state("working"), now,
        {"k": 1}, 1, span, True, key, True, True, True, error,
    )  # fmt: skip
    sent = encode(draft, "{}").decode()
    typed = "SELECT to_jsonb(jsonb_populate_record(NULL::eventstore.draft, %s::jsonb))"
    received, sent = value(sql, typed, sent), json.loads(sent)
    assert (received.keys(), received["terms"].keys()) == (sent.keys(), sent["terms"].keys())
    assert None not in (*received.values(), *received["terms"].values())


async def test_headers_that_were_lost_come_back_with_the_next_change(store, sql):
    await record(store, task(), chunk("one"))
    for table, frame in (("tasks", chunk("two")), ("contexts", status("completed"))):
        sql.execute(f"TRUNCATE eventstore.{table}")
        await store.append(frame)
        assert (await store.rebuild(check=True)).drifted == 0


async def test_a_batch_that_fails_is_logged_once_and_counted_each_time(url, sql, caplog):
    sql.execute("""
        ALTER FUNCTION eventstore.append RENAME TO append_as_it_was;
        CREATE FUNCTION eventstore.append(drafts jsonb, wait boolean) RETURNS text AS $$ BEGIN
            ASSERT wait, 'only alone';
            RETURN eventstore.append_as_it_was(drafts, wait);
        END $$ LANGUAGE plpgsql
    """)
    async with api_server(url) as api:
        http = await api.client()
        for frame in (task(), chunk("private"), status("completed")):
            assert (await http.post("/v1/events", json=frame)).json()["stored"]
        assert "eventstore_fast_path_errors_total 3.0" in (await http.get("/metrics")).text
    [warning] = [record.message for record in caplog.records if record.name == "eventstore"]
    assert "batch of appends failed" in warning
    assert "only alone" in warning
