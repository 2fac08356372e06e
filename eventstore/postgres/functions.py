"""Making the schema's functions, views and triggers, in the form that the store needs."""

import re

from sqlalchemy import Connection

from eventstore.postgres.forms import functions_in
from eventstore.postgres.migration_session import execute
from eventstore.postgres.schema import SCHEMA_FILES, SCHEMA_VERSION
from eventstore.postgres.sql import SQL

# Those within a function are indented.
_BETWEEN_STATEMENTS = re.compile(r"(?<=;\n)(?:(?:--.*)?\n)*(?=ALTER|CREATE|DO|DROP|INSERT|SELECT)")


def apply_functions(connection: Connection) -> None:
    """`order.txt` has each file after those that it uses."""
    [distributed] = execute(connection, SQL["is_distributed"])
    order = (SCHEMA_FILES / "order.txt").read_text().split()
    for name in ["citus/placement.sql", *order] if distributed else order:
        run_file(connection, name, distributed=distributed)
    execute(connection, SQL["set_version"], SCHEMA_VERSION)


def run_file(connection: Connection, name: str, *, distributed: bool) -> None:
    """A statement at a time, since Citus passes some on with all the text that they came in."""
    text = SCHEMA_FILES.joinpath(*name.split("/")).read_text(encoding="utf-8")
    for statement in _BETWEEN_STATEMENTS.split(functions_in(text, distributed=distributed)):
        execute(connection, statement.encode())
