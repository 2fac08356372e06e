"""Database URLs, and the words for what goes wrong at the other end of one."""

import re
from dataclasses import dataclass, field

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore.errors import (
    DatabaseError,
    DatabaseUnavailableError,
    InvalidInputError,
    SchemaMissingError,
)

# A peer that vanished without a word is noticed in about half a minute. A URL can override these.
_DEFAULTS = {
    "application_name": "a2a-eventstore",
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
_SHUTDOWN_STATES = ("57P01", "57P02", "57P03", "53300")


@dataclass(frozen=True)
class Address:
    conninfo: str = field(repr=False)
    label: str
    """For messages: it never has the password."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        if not isinstance(url, str) or not url.strip():
            raise InvalidInputError("The database URL is empty.")
        # People arrive with the URL that they gave SQLAlchemy, which names a driver.
        plain = re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", url.strip())
        try:
            given = conninfo_to_dict(plain)
        except (psycopg.ProgrammingError, UnicodeError):
            # libpq's own message quotes the URL, password and all.
            raise InvalidInputError(
                "The database URL is malformed or has an unknown option. It should look like "
                "postgresql://user:password@host:5432/database, with any @, / or % in the "
                "password percent-encoded."
            ) from None
        host = str(given.get("host") or "the default host").rpartition("@")[2]
        place = f"{host}:{given['port']}" if given.get("port") else host
        name = given.get("dbname") or given.get("user") or "(default)"
        if "," in f"{given.get('host')}{given.get('hostaddr')}":
            # After a failover, the first host that answers may be a standby.
            given.setdefault("target_session_attrs", "read-write")
        conninfo = make_conninfo("", **{**_DEFAULTS, **given, "client_encoding": "utf8"})
        return cls(conninfo, f"database {name!r} at {place}")

    def explain(self, error: psycopg.Error) -> DatabaseError:
        cause = error.diag.message_primary or " ".join(str(error).split())
        if is_connection_failure(error):
            return DatabaseUnavailableError(f"Cannot reach {self.label}: {cause}")
        if isinstance(error, psycopg.errors.InvalidSchemaName | psycopg.errors.UndefinedTable):
            return SchemaMissingError(
                f"The eventstore schema is missing from {self.label} ({cause}). "
                "Run `eventstore migrate`."
            )
        return DatabaseError(f"Postgres refused a statement in {self.label}: {cause}")


def is_connection_failure(error: psycopg.Error) -> bool:
    if error.sqlstate is None:
        return isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
    return error.sqlstate.startswith("08") or error.sqlstate in _SHUTDOWN_STATES
