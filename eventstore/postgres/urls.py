"""Reading a database URL as providers and other drivers write it."""

import re
from typing import Any
from urllib.parse import unquote

import psycopg
from psycopg.conninfo import conninfo_to_dict

from eventstore.errors import InvalidInputError

# What asyncpg and SQLAlchemy call libpq's options.
_OTHER_NAMES = {"ssl": "sslmode", "database": "dbname", "timeout": "connect_timeout"}
# These tune another driver's pool, statements or schema, or only label the URL. None bears on TLS.
_IGNORED = frozenset(
    {"async_fallback", "command_timeout", "prepared_statement_cache_size", "statement_cache_size"}
    | {"pgbouncer", "schema", "connection_limit", "pool_timeout", "socket_timeout"}
    | {"currentSchema", "prepareThreshold", "uselibpqcompat", "supa", "workaround"}
)
_CUT_PASSWORD = re.compile(r"\s*[\w+]+://[^/?]*:[^/?]*/[^?]*@")
_SSL_MODES = {
    "true": "require",
    "1": "require",
    "no-verify": "require",
    "false": "disable",
    "0": "disable",
}


def options_of(url: str) -> dict[str, Any]:
    """As libpq names them. No error shows the password."""
    if not isinstance(url, str) or not url.strip():
        raise InvalidInputError("The database URL is empty.")
    try:
        options = conninfo_to_dict(libpq_url(url))
        # A password with a slash in it would be shown as the port and the database.
        if not re.fullmatch(r"[\d,\s]*", str(options.get("port", ""))) or _CUT_PASSWORD.match(url):
            raise psycopg.ProgrammingError
        return options
    except (psycopg.ProgrammingError, UnicodeError) as error:
        # libpq's own message may quote the URL, password and all.
        if name := _unknown_option(url, str(error)):
            raise InvalidInputError(
                f"The database URL has the option {name!r}, which Postgres' client library does "
                "not know. Remove it, or use libpq's name for it."
            ) from None
        raise InvalidInputError(
            "The database URL is malformed, or has an unknown option after its password. It should "
            "look like postgresql://user:password@host:5432/database, with any @, /, & or % in the "
            "password or the database's name percent-encoded."
        ) from None


def libpq_url(url: str) -> str:
    """People arrive with the URL that their provider gave them, or that they gave SQLAlchemy."""
    match = re.fullmatch(r"(postgres(?:ql)?)(?:\+\w+)?(://(?:[^@/]*@)?[^?]*)\??(.*)", url.strip())
    if match is None:
        return url.strip()
    options = []
    for option in filter(None, match[3].split("&")):
        name, equals, value = option.partition("=")
        # libpq itself knows `ssl=true`.
        if name == "ssl" and value != "true":
            mode = unquote(value).lower().replace("_", "-")
            value = _SSL_MODES.get(mode, mode)
            if set(re.findall(r"(?:^|&)sslmode=([^&]*)", match[3])) - {value}:
                raise InvalidInputError("The database URL's ssl and sslmode differ. Keep one.")
        elif name == "sslmode":
            value = _SSL_MODES.get(value, value)
        if name not in _IGNORED:
            name = name if option == "ssl=true" else _OTHER_NAMES.get(name, name)
            options.append(f"{name}{equals}{value}")
    return match[1] + match[2] + (f"?{'&'.join(options)}" if options else "")


def _unknown_option(url: str, complaint: str) -> str | None:
    """None if what libpq took for an option may be a piece of a password that was not quoted."""
    named = re.search(r'invalid (?:URI query parameter:|connection option) "([\w.-]+)"$', complaint)
    if named is None:
        return None
    before, _, after = url.partition(f"{named[1]}=")
    return None if not after or "@" in after or re.search(r"password\s*=", before) else named[1]
