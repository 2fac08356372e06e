from pathlib import Path

import psycopg
import pytest

from eventstore import Actor, EventStore, errors
from eventstore.store.monitoring import count_endings
from tests.support.archives import NOW, fill_tile
from tests.support.cli import Cli
from tests.support.frames import chunk, events_of, file_chunk, record, status, task
from tests.support.postgres import ROLES, value

SIGNING = {"record_signing", "keep_checkpoint"}


async def is_denied(call):
    with pytest.raises(errors.DatabaseError, match="permission denied"):
        await call
    return True


async def test_each_role_does_its_job_and_no_other(users, key, tmp_path):
    async with (
        EventStore(users["writer"]) as writer,
        EventStore(users["auditor"]) as auditor,
        EventStore(users["redactor"]) as redactor,
    ):
        await record(writer, task(), file_chunk(b"x" * 70_000), owner="acme")
        await writer.cancel("t", owner="acme")
        await writer.save_cursor("me", (await writer.activity()).cursor)
        assert (await events_of(auditor, owner="acme"))[0].database_role.endswith("_a_writer")
        assert len([item async for item in auditor.feed(owner=None, follow=False)]) == 3
        await auditor.export("c", owner="acme", key_file=key.file, output=tmp_path / "bundle")

        await fill_tile(writer)
        moving = {"older_than": NOW, "to": tmp_path / "archive"}
        for store in (writer, auditor):
            with pytest.raises(errors.DatabaseError, match="the redactor's role"):
                await store.archive(**moving)
        assert (await redactor.archive(**moving)).tasks == 1
        for store in (writer, auditor):
            assert len(await events_of(store, owner="acme")) == 3

        erase = {"whole_owner": True, "owner": "acme", "reason": "why"}
        for store in (writer, auditor):
            assert await is_denied(store.redact(**erase))
        for store in (auditor, redactor):
            assert await is_denied(store.append(task("u")))
        assert await is_denied(auditor.save_cursor("me", None))
        for store in (writer, auditor, redactor):
            assert await is_denied(store.set_price("m", input=0, output=0))
            assert (await store.stats(by="model", owner="acme")).total.canceled == 1
            assert sum(state.tasks[-1] for state in await count_endings(store)) == 1
        assert (await redactor.redact(**erase)).files == 1
        assert (await auditor.verify()).ok
    assert await is_denied(EventStore(users["stranger"]).task("t"))


@pytest.mark.parametrize("prepare", [False, True])
async def test_a_role_hears_that_there_is_nothing_to_migrate_or_who_may(users, sql, prepare):
    for role in ROLES:
        assert not await EventStore(users[role]).migrate(prepare=prepare)
    sql.execute("UPDATE eventstore.alembic_version SET version_num = '0006'")
    with pytest.raises(errors.DatabaseError, match=f"Only '{sql.info.user}', who owns the tables"):
        await EventStore(users["writer"]).migrate(prepare=prepare)


def test_no_role_can_touch_a_table_or_run_more_than_its_functions(users):
    may_run = {}
    for role in ROLES:
        with psycopg.connect(users[role], autocommit=True) as connection:
            assert not value(
                connection,
                "SELECT bool_or("
                "has_table_privilege(oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER')) "
                "OR has_schema_privilege('eventstore', 'CREATE') "
                "FROM pg_class WHERE relnamespace = 'eventstore'::regnamespace",
            )
            powerful = connection.execute(
                "SELECT proname, has_function_privilege(oid, 'EXECUTE'), proconfig::text "
                "FROM pg_proc WHERE pronamespace = 'eventstore'::regnamespace AND prosecdef"
            ).fetchall()
            may_see_secrets = {
                value(connection, f"SELECT has_table_privilege('eventstore.{table}', 'SELECT')")
                for table in ("webhook_secrets", "affinities")
            }
        assert all("search_path=pg_catalog, pg_temp" in settings for *_, settings in powerful)
        assert may_see_secrets == {role == "writer"}
        may_run[role] = {name for name, may, _ in powerful if may}
    assert may_run == {
        "writer": {
            *SIGNING,
            *("append", "put_file", "seal", "save_cursor", "index_words"),
            *("drop_unused_files", "forget_file"),
            *("beat", "forget_replica", "remove_expired", "end_absence", "park", "claim_canceled"),
            *("clear_suspect", "claim_children", "set_affinity"),
            *("begin_session", "claim_session", "renew_session", "end_session"),
            *(
                "set_webhook",
                "delete_webhooks",
                "claim_webhook",
                "release_webhook",
                "retry_webhooks",
            ),
        },
        "auditor": SIGNING,
        "redactor": {
            "redact",
            "erase_name",
            "drop_unused_files",
            "forget_file",
            "seal",
            "keep_receipt",
            "record_policy",
            *("begin_segment", "abandon_segments", "forget_segments", "file_segment"),
            *("move_events", "move_file", "end_moves", "end_rewrite", "doubt_segments"),
            "index_words",
            *SIGNING,
        },
    }
    assert "Only the owner" in Cli(users["writer"])("roles", status=1).stderr


async def test_the_auditors_views_work_with_nul_in_the_content(users, store):
    awkward = "nul \0 and \\u0000 and \\\0"
    await record(
        store, task(metadata={"k\0": 1}), chunk(awkward), task("u"), status("completed", "u")
    )
    await store.cancel("t", reason="why", actor=Actor("client", "someone"))
    page = (Path(__file__).parents[2] / "docs/how-to/roles.md").read_text()
    with psycopg.connect(users["auditor"]) as auditor:
        texts = "SELECT payload #>> '{frame,artifactUpdate,artifact,parts,0,text}'"
        found = value(auditor, f"{texts} FROM eventstore.audit_events WHERE sequence = 2")
        assert found == awkward.replace("\0", "\ufffd")
        documented = [
            part.split("```")[0] for part in page.split("```sql\n") if part.startswith("--")
        ]
        answers = [auditor.execute(query).fetchall() for query in documented]
    assert answers == [[("t", "someone", "why")], [("", "c")], [("", 1)]]
