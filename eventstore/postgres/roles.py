"""The optional least-privilege roles. They cannot log in: grant them to users who can."""

import re
from importlib.resources import files

import psycopg
from psycopg import sql

from eventstore.errors import DatabaseError, InvalidInputError
from eventstore.postgres.address import Address
from eventstore.postgres.connection import connect_blocking
from eventstore.postgres.forms import form_of
from eventstore.postgres.schema import SCHEMA_FILES
from eventstore.postgres.sql import SQL


def create_roles(address: Address, prefix: str) -> list[str]:
    """Create those that are missing, which takes CREATEROLE, and grant each what it needs."""
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,49}", prefix):
        raise InvalidInputError("A prefix has up to 50 lower-case letters, digits and underscores.")
    names = {role: f"{prefix}_{role}" for role in ("writer", "auditor", "redactor")}
    grants = files(__package__).joinpath("roles.sql").read_text(encoding="utf-8")
    try:
        with connect_blocking(address) as connection:
            # Anyone else's GRANT would only warn, and grant nothing.
            [(_, is_owner)] = connection.execute(SQL["table_owner"])
            if not is_owner:
                raise DatabaseError(f"Only the owner of the tables in {address.label} can do this.")
            for name in names.values():
                if not connection.execute(SQL["role"], [name]).fetchone():
                    connection.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(name)))
            identifiers = {role: sql.Identifier(name) for role, name in names.items()}
            [(distributed,)] = connection.execute(SQL["is_distributed"])
            if distributed:
                connection.execute(SQL["begin_on_cluster"])
            privileges = (SCHEMA_FILES / "privileges.sql").read_text(encoding="utf-8")
            connection.execute(form_of(privileges, distributed=distributed).encode())
            connection.execute(sql.SQL(grants).format(**identifiers))
    except psycopg.errors.InsufficientPrivilege as error:
        raise DatabaseError(
            f"{address.explain(error)}. Have an administrator create {', '.join(names.values())}, "
            "and run this again."
        ) from error
    except psycopg.Error as error:
        raise address.explain(error) from error
    return list(names.values())
