"""`migrations/schema/` is what the migrations arrive at."""

import re
import subprocess

import psycopg
import pytest

from eventstore import EventStore
from eventstore.postgres.binaries import installations
from eventstore.postgres.migration_steps import SCHEMA_VERSION, steps_of
from tests.support.postgres import value
from tests.support.release import FIXTURES, ROOT

MISSING = (
    psycopg.errors.UndefinedFunction,
    psycopg.errors.UndefinedObject,
    psycopg.errors.UndefinedTable,
)


def load_readable_schema(url):
    """The files are named for readers, so each is tried until what it needs is there."""
    waiting = sorted((ROOT / "migrations/schema").rglob("*.sql"))
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE SCHEMA eventstore")
        while waiting:
            failed = {}
            for file in waiting:
                try:
                    connection.execute(file.read_bytes())
                except MISSING as error:
                    failed[file] = error
            assert len(failed) < len(waiting), failed
            waiting = list(failed)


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


@pytest.mark.parametrize("start", [None, *FIXTURES], ids=lambda f: f.name if f else "empty")
async def test_the_migrations_arrive_at_the_readable_schema(server, empty_url, start):
    with psycopg.connect(empty_url, autocommit=True) as sql:
        if start:
            sql.execute((start / "dump.sql").read_bytes())
        await EventStore(empty_url).migrate()
        assert value(sql, "SELECT schema_version FROM eventstore.log") == SCHEMA_VERSION
    with server.database(migrated=False) as readable:
        load_readable_schema(readable)
        assert definitions(server, empty_url) == definitions(server, readable)


def test_every_function_of_the_first_release_keeps_its_signature(sql, empty_url):
    signatures = (
        "SELECT proname, pg_get_function_arguments(oid), pg_get_function_result(oid) "
        "FROM pg_proc WHERE pronamespace = 'eventstore'::regnamespace"
    )
    with psycopg.connect(empty_url, autocommit=True) as first:
        first.execute("CREATE SCHEMA eventstore;" + "".join(step.sql for step in steps_of(1)))
        assert set(first.execute(signatures)) < set(sql.execute(signatures))


def test_every_unique_key_of_an_owners_data_includes_the_owner(sql):
    without_owner = sql.execute(
        "SELECT indexrelid::regclass::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid "
        "WHERE indisunique AND attname = 'owner' AND attnum <> ALL (indkey) "
        "AND indrelid::regclass::text LIKE 'eventstore.%'"
    )
    # The ledger and its queue order a whole log, and a token may be for all owners.
    assert {name.removeprefix("eventstore.") for (name,) in without_owner} == {
        "ledger_pkey",
        "unsealed_pkey",
        "tokens_pkey",
        "tokens_sha256_key",
    }
