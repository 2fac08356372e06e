"""`append_changes` is held to `append`, and reading chunks in runs to reading them one by one."""

import itertools
import json
import random
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventstore import Actor
from eventstore.log.append_codec import encode
from eventstore.model.chunk_runs import SEPARATOR, parse_payloads
from eventstore.model.document import to_text
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.fold import fold
from tests.support.api import api_server
from tests.support.frames import chunk, record, state, status, task
from tests.support.postgres import value

RECORD = """
    SELECT context_id, sequence, substr(task_id, 2), version, agent, type, state, actor_kind,
           nullif(actor, owner), nullif(subject, owner), links, more, body
    FROM eventstore.audit_events WHERE owner = %s ORDER BY 1, 2
"""
GENERAL_PATH = "SELECT eventstore.append(%s::jsonb, false)"
FAST_PATH = "SELECT eventstore.append_changes(%s::jsonb, '[]')"
TYPES = [EventType.CREATED] * 3 + [EventType.ARTIFACT] * 8 + [EventType.STATUS] * 3
TYPES += [EventType.SNAPSHOT, EventType.REQUEST_RECEIVED, EventType.REQUEST_ANSWERED]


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
async def test_both_paths_give_the_same_answers_record_and_projections(store, sql, seed):
    def play(owner, call):
        chance, versions, answers = random.Random(seed), {}, []
        for number in range(120):
            drafts = [any_draft(chance, owner, f"c{n}", versions, number) for n in range(4)]
            # Two of one batch with one task id, or one key, are for the committer to retry apart.
            drafts = list({d.task_id: d for d in drafts}.values())
            drafts = list(
                {d.idempotency.key if d.idempotency else id(d): d for d in drafts}.values()
            )
            texts = [encode(d, None if d.payload is None else to_text(d.payload)) for d in drafts]
            for _ in range(1 + (number % 10 == 0)):
                answers.append(json.loads(value(sql, call, f"[{b','.join(texts).decode()}]")))
            for draft, (verdict, version, *_) in zip(drafts, answers[-1], strict=True):
                if verdict == "stale" or (verdict != "key_reused" and draft.idempotency is None):
                    versions[draft.task_id] = version
        return answers, sql.execute(RECORD, [owner]).fetchall()

    answers, stored = play("long", GENERAL_PATH)
    assert play("short", FAST_PATH) == (answers, stored)
    verdicts = {verdict for verdict, *_ in itertools.chain(*answers)}
    assert verdicts >= {"stored", "repeated", "stale", "finished", "hidden", "other_agent"}
    assert (await store.verify()).problem is None


@pytest.mark.parametrize("earlier", [None, EventType.CREATED, EventType.REQUEST_RECEIVED])
@pytest.mark.parametrize("expected", [0, 1])
def test_both_paths_judge_a_new_task_in_a_new_context_alike(sql, earlier, expected):
    def send(call, owner, kind, context_id, version):
        origin, working = Origin(owner, "", Actor("agent")), state("working")
        draft = Draft(origin, kind, context_id, "t", {}, working, expected_version=version)
        return value(sql, call, f"[{encode(draft, '{}').decode()}]")

    answers = []
    for owner, call in (("long", GENERAL_PATH), ("short", FAST_PATH)):
        if earlier:
            send(GENERAL_PATH, owner, earlier, "first", 0)
        answers.append(send(call, owner, EventType.CREATED, "second", expected))
    assert json.loads(answers[0]) == json.loads(answers[1])
    assert ("stored" in answers[0]) == (earlier is None and expected == 0)


async def test_headers_that_were_lost_come_back_with_the_next_change(store, sql):
    await record(store, task(), chunk("one"))
    for table, frame in (("tasks", chunk("two")), ("contexts", status("completed"))):
        sql.execute(f"TRUNCATE eventstore.{table}")
        await store.append(frame)
        assert (await store.rebuild(check=True)).drifted == 0


SEAM = ']},"append":true}}}'
PARTS = st.lists(
    st.sampled_from([{"text": "a"}, {"text": SEAM + SEPARATOR}, {"data": {"append": True}}]),
    max_size=2,
)
EXTRAS = st.sampled_from([{}] * 4 + [{"extensions": ["x"]}, {"metadata": {"k": [1]}}])


@given(st.lists(st.tuples(st.sampled_from("ab"), PARTS, EXTRAS, st.booleans(), st.integers(1, 12))))
def test_runs_of_chunks_fold_as_their_chunks_do(runs):
    payloads = [{"frame": task()}]
    for name, parts, extras, append, times in runs:
        artifact = {"artifactId": name, "parts": parts, **extras}
        update = {"taskId": 't"', "artifact": artifact, "append": append}
        payloads += [{"frame": {"artifactUpdate": update}}] * times
    merged, count = parse_payloads(SEPARATOR.join(map(to_text, payloads)))
    assert (fold(merged), count) == (fold(payloads), len(payloads))


def test_a_long_run_is_parsed_as_one_payload():
    bodies = [to_text({"frame": chunk(str(n), append=True)}) for n in range(50)]
    assert len(parse_payloads(SEPARATOR.join(bodies))[0]) == 1


async def test_an_error_on_the_fast_path_is_logged_once_and_counted_each_time(url, sql, caplog):
    sql.execute("DROP FUNCTION eventstore.append_changes")
    async with api_server(url) as api:
        http = await api.client()
        for frame in (task(), chunk("private"), status("completed")):
            assert (await http.post("/v1/events", json=frame)).json()["stored"]
        assert "eventstore_fast_path_errors_total 3.0" in (await http.get("/metrics")).text
    [warning] = [record.message for record in caplog.records if record.name == "eventstore"]
    assert "fast path" in warning
    assert "append_changes" in warning
