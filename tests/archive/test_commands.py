"""`archive`, retention rules, a restore, and the docs' queries."""

import re
import subprocess
from pathlib import Path

import duckdb
import psycopg
import pytest

from eventstore import EventStore, errors
from eventstore.log.archive.columns import SCHEMAS
from eventstore.postgres.binaries import installations
from tests.support.api import api_server
from tests.support.archives import NOW, archive_all, bodies_in, files_in, fill_tile, stream
from tests.support.citus import after_restoring
from tests.support.cli import Cli
from tests.support.frames import texts_of
from tests.support.spending import call, work

DOCS = Path(__file__).parents[2] / "docs"


async def test_the_command_asks_first_and_says_what_it_did(store, url, folder):
    await stream(store, "t")
    await fill_tile(store)
    cli, everything = Cli(url), ("archive", "--older-than", "0s", "--to", folder)
    assert "Nothing to archive" in cli("archive", "--older-than=90d", "--to", folder).stdout
    plan = cli.json(*everything, "--dry-run")
    assert (plan["events"], plan["tasks"], plan["bytes"]) == (256, 1, None)
    assert "Nothing was archived" in cli(*everything, stdin="n\n", status=1).stderr
    assert "not a bucket" in cli(*everything[:-1], "gs://bucket", status=2).stderr
    assert not folder.exists()

    assert (
        "Archived 256 events with 1 ended task, as 2 files" in cli(*everything, stdin="y\n").stdout
    )
    assert sorted(entry.name for entry in folder.iterdir()) == ["events", "payloads"]
    assert [file.stat().st_mode & 0o007 for file in files_in(folder)] == [0, 0]
    [act] = (await store.acts(owner=None, topic="archive")).items
    assert (act.type, act.facts["endPosition"]) == ("archive.written", 256)


async def test_a_mistaken_place_is_refused(archived, folder):
    for place, cause in (
        ("s3:/bucket/folder", "neither a folder nor"),
        ("~no such user/x", "cannot be used as a folder"),
        (files_in(folder)[0], "is a file"),
        (folder / "events", "among the files"),
    ):
        with pytest.raises(errors.InvalidInputError, match=cause):
            await archived.archive(older_than=NOW, to=place, dry_run=True)


async def test_the_rule_for_all_can_archive(store, url, folder):
    await stream(store, "t", owner="acme")
    with pytest.raises(errors.InvalidInputError, match="every owner"):
        await store.set_retention(
            owner="acme", redact_after=None, archive_after=NOW, archive_to=folder
        )
    said = Cli(url)("retention", "set", "--archive-after=0s", "--archive-to", folder).stdout
    assert str(folder) in said
    async with api_server(url) as api:
        await (await api.client()).put("/v1/retention", json={"redactAfter": "7y"})
    [theirs] = await store.retention_rules(owner="acme")
    assert (theirs.redact_after, theirs.archive_after, theirs.archive_to) == ("7y", "0s", None)

    await fill_tile(store)
    assert (await store.apply_retention(owner="acme")).archived is None
    assert (await store.apply_retention(owner=None, dry_run=True)).archived.events == 256
    assert files_in(folder) == []
    assert (await store.apply_retention(owner=None)).archived.events == 256
    assert "three" in bodies_in(folder)


async def test_a_backup_is_restored_as_the_docs_say(
    server, archived, url, empty_url, folder, tmp_path
):
    programs, _ = max(installations(), key=lambda installation: installation[1])
    dump = subprocess.check_output([programs / "pg_dump", "-Fc", "--schema=eventstore", url])  # noqa: ASYNC221
    await archived.redact(task_id="a", reason="Asked")
    await archived.save_redactions(saved := tmp_path / "redactions.jsonl")
    await archive_all(archived, folder)

    restore = [programs / "pg_restore", "--no-owner", "--dbname", empty_url]
    subprocess.run(restore, input=dump, check=True)  # noqa: ASYNC221
    await after_restoring(server, empty_url)
    elsewhere = folder.rename(tmp_path / "elsewhere")
    [move] = re.findall(r"UPDATE eventstore.segments.*", (DOCS / "how-to/archive.md").read_text())
    with psycopg.connect(empty_url, autocommit=True) as sql:
        sql.execute(re.sub(r"'[^']*'", "%s", move), [str(elsewhere), str(folder)])
    async with EventStore(empty_url) as restored:
        assert (await restored.reapply_redactions(saved)).redacted.payloads == 5
        unknown = [
            re.search(r"know (\S+),", one.message)[1] for one in (await restored.verify()).problems
        ]
        assert len(unknown) == 2
        for file in unknown:
            Path(file).unlink()  # noqa: ASYNC240
        assert (await restored.verify()).ok
        assert await texts_of(restored, "b") == ["beta ", "and ", "less"]
        assert (await archive_all(restored, elsewhere)).events == 256


async def test_the_docs_queries_run_in_duckdb(store, sql, folder):
    await work(store, "paid", "completed", call("gpt", 100, 10), call("gpt", 50, 5))
    await stream(store, "t", words=["Three ", "plants"], ends=None, agent="a")
    await store.cancel("t", reason="wrong market")
    await archive_all(store, folder)
    page = (DOCS / "reference/archive.md").read_text()
    views, *queries = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as warehouse:
        warehouse.execute(views.replace("s3://bucket/folder", str(folder)))
        endings, reasons, tokens, answer = (warehouse.execute(q).fetchall() for q in queries)
    assert [row[1:] for row in endings] == [("a", 1, 1)]
    assert reasons == [("wrong market", 1)]
    assert tokens == [("gpt", 150, 15)]
    assert answer == [("Three plants",)]

    _, *sections = page.split("\n### ")
    documented = [
        re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| ([^|]*)\|", one.split("\n## ")[0])))
        for one in sections
    ]
    shared, *own = documented
    assert [shared + columns for columns in own] == [schema.names for schema in SCHEMAS.values()]
