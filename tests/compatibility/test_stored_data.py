"""What each release stored opens whole after `migrate`."""

import json
import re
import shutil

import httpx
import psycopg
import pytest

from eventstore import EventStore, errors, verify_bundle, verify_history
from eventstore.model.events import EventType
from eventstore.replay import Recording
from tests.compatibility import scenario
from tests.support.api import api_server
from tests.support.archives import archive_all, fill_tile
from tests.support.frames import chunk, file_chunk, record, status, task, texts_of
from tests.support.release import FIXTURES


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_fields(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def test_a_fixture_has_every_event_type_and_table_of_its_release(fixture):
    feed = json.loads((fixture / "answers.json").read_text())["feed"]
    types = {item["event"]["type"] for item in feed}
    assert len(types) == {"schema-1": 16, "schema-2": 34}[fixture.name]
    assert types <= set(EventType)
    dump = (fixture / "dump.sql").read_text()
    made, filled = (
        set(re.findall(rf"^{statement} eventstore\.(\w+)", dump, flags=re.M))
        for statement in ("CREATE TABLE", "INSERT INTO")
    )
    assert made - filled == ({"tree", "unsealed"} if fixture.name == "schema-1" else set())


async def test_a_schema_that_is_behind_says_to_migrate(old_url):
    with pytest.raises(errors.SchemaIncompatibleError, match="eventstore migrate"):
        await EventStore(old_url).ping()


async def test_everything_reads_as_it_did(upgraded, fixture):
    then = json.loads((fixture / "answers.json").read_text())
    now = await scenario.read(upgraded)
    for webhook in then.get("webhooks", []):
        # It is working state, which the servers of its task's card look after.
        webhook["agent"] = webhook["agent"] or "billing"
    assert without_new_fields(now, then) == then
    assert now["feed"] == then["feed"]
    [file] = (await upgraded.files("c", owner="acme")).items
    assert (await upgraded.read_file("c", file.sha256, owner="acme"))[1] == scenario.FILE


async def test_it_reads_the_same_from_the_archive(upgraded, fixture, kept, tmp_path):
    await fill_tile(upgraded)
    before = await scenario.read(upgraded)
    assert (await archive_all(upgraded, tmp_path / "archive")).tasks
    after = await scenario.read(upgraded)
    # Archiving is an act, so the feed, the activity and the verification have one more event.
    del after["acts"][0], after["feed"][-1], after["others"][-2:], before["others"][-2:]
    assert after == before
    checkpoints = list(fixture.glob("*.checkpoint"))
    assert (await upgraded.verify(checkpoints=checkpoints, public_key=kept["publicKey"])).authentic


async def test_it_is_written_on_and_still_extends_its_checkpoints(
    upgraded, fixture, kept, tmp_path
):
    for name in ("test-only.key", "test-only.key.checkpoint"):
        shutil.copy(fixture / name, tmp_path)
    assert (await upgraded.append(scenario.KEYED_FRAME, idempotency_key="frame")).version == 2
    await record(
        upgraded, chunk(" on", "open", artifact="keyed", append=True), status("completed", "open")
    )
    assert await texts_of(upgraded, "open") == ["keyed", " on"]
    await record(upgraded, task("new"), file_chunk(scenario.FILE, "new"), owner="acme")
    assert not (await upgraded.cancel("second", owner="acme")).stored
    with pytest.raises(errors.TaskFinishedError):
        await upgraded.append(chunk("late", "first"), owner="acme")
    # The new task uses the same file.
    assert (await upgraded.redact(task_id="first", owner="acme", reason="why")).files == 0

    checkpoints = [file.read_bytes() for file in fixture.glob("*.checkpoint")]
    checkpoints.append(await upgraded.checkpoint(tmp_path / "test-only.key"))
    found = await upgraded.verify(checkpoints=checkpoints, public_key=kept["publicKey"])
    assert (len(checkpoints), found.problem, found.authentic, found.leftovers) == (
        3,
        None,
        True,
        [],
    )


@pytest.mark.parametrize("fixture", FIXTURES[1:], indirect=True)
def test_its_history_verifies(fixture, kept):
    found = verify_history(fixture / "acme.history", public_key=kept["publicKey"], owner="acme")
    assert (found.problem, found.authentic, found.contexts) == (None, True, 2)


def test_its_bundles_verify_and_replay(fixture, kept):
    for name in ("c", "erased"):
        found = verify_bundle(fixture / f"{name}.bundle.json", public_key=kept["publicKey"])
        assert (found.authentic, bool(found.redactions)) == (True, name == "erased")
    steps = Recording.from_bundle(fixture / "c.bundle.json", task_id="second").steps()
    assert list(steps)[-1].task.status.state == "TASK_STATE_CANCELED"


async def test_its_cursors_go_on_where_they_stopped(upgraded, fixture, kept):
    answers = json.loads((fixture / "answers.json").read_text())
    cursors = [item["cursor"] for item in answers["feed"]]
    rest = cursors[cursors.index(kept["feedCursor"]) + 1 :]
    assert rest
    for start in ({"cursor": kept["feedCursor"]}, {"consumer": "billing"}):
        assert [i.cursor async for i in upgraded.feed(**start, owner=None, follow=False)] == rest
    page = await upgraded.tasks(owner=None, cursor=kept["pageCursor"])
    assert [t.task_id for t in page.items] == [t["taskId"] for t in answers["tasks"][2:]]


async def test_its_tokens_and_idempotency_keys_hold(upgraded, old_url, kept):
    async with api_server(old_url) as api, httpx.AsyncClient(trust_env=False) as http:
        statuses = {}
        for name, token in kept["tokens"].items():
            bearer = {"Authorization": f"Bearer {token}"}
            answer = await http.get(f"{api.url}/v1/tasks/first", headers=bearer)
            statuses[name] = answer.status_code
        again = await scenario.keyed_requests(api.url, kept["tokens"]["operator"])
    expected = {"operator": 404, "acme": 200, "revoked": 401, "limited": 404}
    assert statuses == {name: expected[name] for name in kept["tokens"]}
    assert again == kept["keyedAnswers"]


async def test_the_names_that_refused_writes_left_behind_are_removed(old_url, fixture):
    with psycopg.connect(old_url, autocommit=True) as sql:
        names = sql.execute("TABLE eventstore.names ORDER BY digest").fetchall()
        sql.execute("SELECT eventstore.enter_name('left ' || n, '') FROM generate_series(1, 60) n")
        sql.execute("SELECT eventstore.put_file('id', 'left 1', sha256('left'), NULL, 'left')")
        await EventStore(old_url).migrate()
        assert sql.execute("TABLE eventstore.names ORDER BY digest").fetchall() == names
        assert not sql.execute("SELECT FROM eventstore.files WHERE id = 'id'").fetchall()
        with pytest.raises(psycopg.Error, match="append-only"):
            sql.execute("DELETE FROM eventstore.names")
