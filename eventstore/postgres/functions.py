"""Making the schema's functions, views and triggers, in the form that the store needs."""

import re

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


def change_form(connection: Connection, *, distributed: bool) -> None:
    """From plain to distributed, or back. Roles keep what they were granted."""
    execute(connection, SQL["lock_store"])
    [grants] = execute(connection, SQL["grants"])
    # Citus cannot distribute a table that functions depend on, and some change their kind.
    execute(connection, SQL["drop_functions"])
    for name in ["keys"] if distributed else ["mend_dump", "keys_back"]:
        _run_file(connection, f"citus/{name}.sql", distributed=distributed)
    apply_functions(connection, distributed=distributed)
    if not distributed:
        execute(connection, SQL["refold_cut_contexts"])
    for grant in grants:
        execute(connection, grant.encode())


def _run_file(connection: Connection, name: str, *, distributed: bool) -> None:
    text = SCHEMA_FILES.joinpath(*name.split("/")).read_text(encoding="utf-8")
    text = functions_in(text, distributed=distributed)
    # Citus passes some statements on with all the text that they came in.
    for statement in _BETWEEN_STATEMENTS.split(text) if distributed else [text]:
        execute(connection, statement.encode())
