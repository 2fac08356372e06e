"""URLs as providers and other drivers write them."""

import pytest
from psycopg.conninfo import conninfo_to_dict

from eventstore import EventStore, errors
from eventstore.postgres.address import Address
from eventstore.testing.databases import as_url


@pytest.mark.parametrize(
    "query",
    [
        "pgbouncer=true&connection_limit=1&pool_timeout=0",
        "schema=public",
        "supa=base-pooler.x&workaround=supabase-pooler.vercel",
    ],
)
async def test_a_providers_url_opens(url, query):
    plain = as_url(url)
    async with EventStore(f"{plain}{'&' if '?' in plain else '?'}{query}") as store:
        assert (await store.tasks()).items == []


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("postgresql://me:hunter@host/db?sslmode=require&sslaccept=strict", "'sslaccept'"),
        ("postgresql://host/db?colour=red&password=hunter", "'colour'"),
        ("host=host colour=red password=hunter", "'colour'"),
        ("postgresql://host/db?password=a&hunter=2", "malformed"),
        ("host=host password=a hunter=2", "malformed"),
        ("postgresql://me:1/b?hunter=2@host/db", "malformed"),
        ("postgresql://me:hunter/2@host", "malformed"),
        ("postgresql://me:1/hunter@host/db", "malformed"),
        ("postgresql://me:1/hunter@host", "malformed"),
        ("postgresql://me:/hunter@host", "malformed"),
        ("postgresql://me:a@b/hunter@host:5432", "malformed"),
        ("mysql://me:hunter@host/db?colour=red", "malformed"),
    ],
)
def test_an_unknown_option_is_named_unless_it_may_be_part_of_the_password(url, named):
    with pytest.raises(errors.InvalidInputError, match=named) as raised:
        EventStore(url)
    assert "hunter" not in str(raised.value)


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("ssl=require", {"sslmode": "require"}),
        ("ssl=True", {"sslmode": "require"}),
        ("ssl=false", {"sslmode": "disable"}),
        ("ssl=verify_full&sslrootcert=ca.pem", {"sslmode": "verify-full", "sslrootcert": "ca.pem"}),
        ("prepared_statement_cache_size=0&ssl=require&timeout=9", {"connect_timeout": "9"}),
        ("sslmode=no-verify", {"sslmode": "require"}),
        ("statement_cache_size=0", {}),
        ("ssl=true&sslmode=verify-full", {"sslmode": "verify-full"}),
        ("application_name=one&application_name=why?", {"application_name": "why?"}),
    ],
)
def test_other_drivers_options_are_understood(query, options):
    found = conninfo_to_dict(Address.parse(f"postgresql+asyncpg://me:p?w@host/db?{query}").conninfo)
    assert found.items() >= {"password": "p?w", "dbname": "db", **options}.items()


def test_a_url_with_two_ssl_modes_is_refused():
    with pytest.raises(errors.InvalidInputError, match="differ"):
        EventStore("postgresql://host/db?sslmode=verify-full&ssl=disable")
