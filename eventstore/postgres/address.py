"""Where a database is, how to log in to it, and the words for what goes wrong there."""

import re
from dataclasses import dataclass, field, replace

import psycopg
from psycopg.conninfo import make_conninfo

from eventstore.errors import (
    DatabaseError,
    DatabaseUnavailableError,
    EventStoreError,
    OnHoldError,
    SchemaIncompatibleError,
    SchemaMissingError,
)
from eventstore.postgres.password import NoPasswordError, Password
from eventstore.postgres.urls import options_of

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

# libpq gives a failed connection no SQLSTATE. These are its words, Postgres' and the poolers'.
_REFUSED_LOGIN = re.compile(
    "authentication failed|no password supplied|pg_hba.conf|not permitted to log in"
    '|role ".*" does not exist|no such user|password .* is wrong',
    re.IGNORECASE,
)


class TransientError(DatabaseError):
    """Postgres refused for a cause that passes: it is read-only, out of room, or was contended."""


OUTAGES = DatabaseUnavailableError, TransientError
"""What is worth waiting out. Postgres would give any other refusal again."""


@dataclass(frozen=True)
class Address:
    conninfo: str = field(repr=False)
    label: str
    """For messages: it never has the password."""
    password: Password | None = None
    """It takes the place of the URL's, and is asked for each new connection."""

    @classmethod
    def parse(cls, url: str, password: Password | None = None) -> "Address":
        given = options_of(url)
        host = str(given.get("host") or "the default host").rpartition("@")[2]
        place = f"{host}:{given['port']}" if given.get("port") else host
        name = given.get("dbname") or given.get("user") or "(default)"
        if "," in f"{given.get('host')}{given.get('hostaddr')}":
            # After a failover, the first host that answers may be a standby.
            given.setdefault("target_session_attrs", "read-write")
        conninfo = make_conninfo("", **{**_DEFAULTS, **given, "client_encoding": "utf8"})
        return cls(conninfo, f"database {name!r} at {place}", password)

    def named(self, application_name: str) -> "Address":
        conninfo = make_conninfo(self.conninfo, application_name=application_name)
        return replace(self, conninfo=conninfo)

    async def with_password(self) -> "Address":
        """For one new connection: its `conninfo` has the password of the moment."""
        if self.password is None:
            return self
        conninfo = make_conninfo(self.conninfo, password=await self.password.current())
        return Address(conninfo, self.label)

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
        if isinstance(error, NoPasswordError):
            return DatabaseUnavailableError(f"Cannot log in to {self.label}: {cause}")
        if is_connection_failure(error) and _REFUSED_LOGIN.search(cause):
            return DatabaseUnavailableError(f"The login to {self.label} was refused: {cause}")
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


def is_outage(error: psycopg.Error) -> bool:
    """Whether the same statement may well work later. A failover shows as either of these."""
    return is_connection_failure(error) or isinstance(error, psycopg.errors.ReadOnlySqlTransaction)


def is_connection_failure(error: psycopg.Error) -> bool:
    if error.sqlstate is None:
        return isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
    return error.sqlstate.startswith("08") or error.sqlstate in _DISCONNECTED_STATES
