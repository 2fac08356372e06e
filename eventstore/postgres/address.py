"""Database URLs, and the words for what goes wrong at the other end of one."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore.errors import (
    DatabaseError,
    DatabaseUnavailableError,
    EventStoreError,
    InvalidInputError,
    OnHoldError,
    SchemaIncompatibleError,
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
# Shutdown, crash, start-up, `idle_session_timeout`, and too many connections.
_DISCONNECTED_STATES = ("57P01", "57P02", "57P03", "57P05", "53300")

# A deadlock, a lack of disk or memory, and a lock that was not to be had.
_TRANSIENT_STATES = ("40", "53", "55P03")

# What asyncpg and SQLAlchemy call libpq's options. None is for those that only their driver has.
_OPTION_NAMES = {
    "ssl": "sslmode",
    "database": "dbname",
    "timeout": "connect_timeout",
    "async_fallback": None,
    "command_timeout": None,
    "prepared_statement_cache_size": None,
    "statement_cache_size": None,
}
_SSL_MODES = {"true": "require", "1": "require", "false": "disable", "0": "disable"}


class TransientError(DatabaseError):
    """Postgres refused for a cause that passes: it is read-only, out of room, or was contended."""


OUTAGES = DatabaseUnavailableError, TransientError
"""What is worth waiting out. Postgres would give any other refusal again."""


@dataclass(frozen=True)
class Address:
    conninfo: str = field(repr=False)
    label: str
    """For messages: it never has the password."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        if not isinstance(url, str) or not url.strip():
            raise InvalidInputError("The database URL is empty.")
        try:
            given = conninfo_to_dict(libpq_url(url))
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

    def named(self, application_name: str) -> "Address":
        return Address(make_conninfo(self.conninfo, application_name=application_name), self.label)

    def too_new(self) -> SchemaIncompatibleError:
        return SchemaIncompatibleError(
            f"The schema in {self.label} was made by a newer release. Upgrade a2a-eventstore."
        )

    def explain(self, error: psycopg.Error) -> EventStoreError:
        cause = error.diag.message_primary or " ".join(str(error).split())
        if error.sqlstate == "ES006":
            return OnHoldError(f"Postgres refused: {cause}.")
        if error.sqlstate == "ES007":
            return self.too_new()
        if is_connection_failure(error):
            return DatabaseUnavailableError(f"Cannot reach {self.label}: {cause}")
        if isinstance(error, psycopg.errors.InvalidSchemaName | psycopg.errors.UndefinedTable):
            return SchemaMissingError(
                f"The eventstore schema is missing from {self.label} ({cause}). "
                "Run `eventstore migrate`."
            )
        is_transient = is_outage(error) or (error.sqlstate or "").startswith(_TRANSIENT_STATES)
        kind = TransientError if is_transient else DatabaseError
        return kind(f"Postgres refused a statement in {self.label}: {cause}")


def libpq_url(url: str) -> str:
    """People arrive with the URL that they gave SQLAlchemy or asyncpg."""
    match = re.fullmatch(r"(postgres(?:ql)?)(?:\+\w+)?(://(?:[^@/]*@)?[^?]*)\??(.*)", url.strip())
    if match is None:
        return url.strip()
    options = []
    for option in filter(None, match[3].split("&")):
        given, equals, value = option.partition("=")
        # libpq itself knows `ssl=true`.
        if given == "ssl" and value != "true":
            mode = unquote(value).lower().replace("_", "-")
            value = _SSL_MODES.get(mode, mode)
            if set(re.findall(r"(?:^|&)sslmode=([^&]*)", match[3])) - {value}:
                raise InvalidInputError("The database URL's ssl and sslmode differ. Keep one.")
        if name := given if option == "ssl=true" else _OPTION_NAMES.get(given, given):
            options.append(f"{name}{equals}{value}")
    return match[1] + match[2] + (f"?{'&'.join(options)}" if options else "")


def is_outage(error: psycopg.Error) -> bool:
    """Whether the same statement may well work later. A failover shows as either of these."""
    return is_connection_failure(error) or isinstance(error, psycopg.errors.ReadOnlySqlTransaction)


def is_connection_failure(error: psycopg.Error) -> bool:
    if error.sqlstate is None:
        return isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
    return error.sqlstate.startswith("08") or error.sqlstate in _DISCONNECTED_STATES
