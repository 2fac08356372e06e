"""A new store, and each release's after its upgrade, have the same schema."""

import re
import subprocess

import psycopg
import pytest

from eventstore.postgres.binaries import installations
from eventstore.postgres.schema import SCHEMA_VERSION
from tests.support.postgres import migrate_now, value
from tests.support.release import FIXTURES, ROOT


def dump_of(url):
    folder, _ = max(installations(), key=lambda installation: installation[1])
    command = [folder / "pg_dump", "--schema-only", "--schema=eventstore", "--no-owner", url]
    dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [line for line in dump.splitlines() if not re.match(r"\s*(--|\\|$)", line)]


def definitions(server, url):
    """Without comments, which need no migration. A restore regroups some conditions, once."""
    with server.database(migrated=False) as restored:
        with psycopg.connect(restored, autocommit=True) as connection:
            lines = [line for line in dump_of(url) if "SET transaction_timeout" not in line]
            connection.execute("\n".join(lines).encode())
        return dump_of(restored)


@pytest.mark.parametrize("start", FIXTURES, ids=lambda folder: folder.name)
def test_each_releases_dump_arrives_at_the_schema_of_a_new_store(server, url, empty_url, start):
    with psycopg.connect(empty_url, autocommit=True) as sql:
        sql.execute((start / "dump.sql").read_bytes())
        assert migrate_now(empty_url)
        assert value(sql, "SELECT schema_version FROM eventstore.log") == SCHEMA_VERSION
    assert definitions(server, empty_url) == definitions(server, url)


def test_each_function_is_written_once_and_every_file_is_applied():
    schema = ROOT / "migrations/schema"
    files = {str(file.relative_to(schema)) for file in schema.rglob("*.sql")}
    applied = (schema / "order.txt").read_text().split()
    assert sorted(applied) == sorted(f for f in files if not f.startswith(("tables/", "citus/")))
    for file in (*schema.glob("tables/*"), *schema.parent.glob("versions/*.py")):
        assert not re.search(r"CREATE (OR REPLACE )?(FUNCTION|VIEW|TRIGGER)", file.read_text())


def test_every_unique_key_of_an_owners_data_includes_the_owner(sql):
    without_owner = sql.execute(
        "SELECT indexrelid::regclass::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid "
        "WHERE indisunique AND attname = 'owner' AND attnum <> ALL (indkey) "
        "AND indrelid::regclass::text LIKE 'eventstore.%'"
    )
    # The ledger and its queue order a whole log. A token, or a rewrite, may be for all owners.
    assert {name.removeprefix("eventstore.") for (name,) in without_owner} == {
        "ledger_pkey",
        "unsealed_pkey",
        "rewrites_due_pkey",
        "tokens_pkey",
        "tokens_sha256_key",
    }
