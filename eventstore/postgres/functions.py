"""Making the schema's functions, views and triggers, in the form that the store needs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from eventstore.postgres.forms import functions_in
from eventstore.postgres.migration_session import execute
from eventstore.postgres.schema import SCHEMA_FILES, SCHEMA_VERSION
from eventstore.postgres.sql import SQL

# Those within a function are indented.
_BETWEEN_STATEMENTS = re.compile(r"(?<=;\n)(?:(?:--.*)?\n)*(?=ALTER|CREATE|DO|DROP|INSERT|SELECT)")


def apply_functions(connection: Connection, *, distributed: bool) -> None:
    """`order.txt` has each file after those that it uses."""
    order = (SCHEMA_FILES / "order.txt").read_text().split()
    for name in ["citus/placement.sql", *order] if distributed else order:
        _run_file(connection, name, distributed=distributed)
    execute(connection, SQL["set_version"], SCHEMA_VERSION)


def make_distributed(connection: Connection) -> None:
    with _without_functions(connection, then_distributed=True):
        _run_file(connection, "citus/keys.sql", distributed=True)


def make_plain(connection: Connection) -> None:
    """For the restored dump of a distributed store."""
    with _without_functions(connection, then_distributed=False):
        _run_file(connection, "citus/mend_dump.sql", distributed=False)
        _run_file(connection, "citus/keys_back.sql", distributed=False)
    _run_file(connection, "citus/mend_headers.sql", distributed=False)


@contextmanager
def _without_functions(connection: Connection, *, then_distributed: bool) -> Iterator[None]:
    """Citus cannot distribute a table that functions depend on, and some change their kind.

    Roles keep what they were granted.
    """
    execute(connection, SQL["lock_store"])
    [grants] = execute(connection, SQL["grants"])
    execute(connection, SQL["drop_functions"])
    yield
    apply_functions(connection, distributed=then_distributed)
    for grant in grants:
        execute(connection, grant.encode())


def _run_file(connection: Connection, name: str, *, distributed: bool) -> None:
    text = SCHEMA_FILES.joinpath(*name.split("/")).read_text(encoding="utf-8")
    text = functions_in(text, distributed=distributed)
    # Citus passes some statements on with all the text that they came in.
    for statement in _BETWEEN_STATEMENTS.split(text) if distributed else [text]:
        execute(connection, statement.encode())
