"""A token's rate and its expiry."""

import asyncio
import re
from datetime import UTC, datetime, timedelta

import pytest
import typer

from eventstore.access.rates import Rate, parse_rate
from eventstore.access.rules import Role
from eventstore.access.tokens import authenticate, create_token, list_tokens
from eventstore.cli.token import _parse_expiry
from eventstore.errors import InvalidInputError, RateLimitedError
from eventstore_api.limits import RateLimits
from tests.support.api import problem, sse_events
from tests.support.cli import Cli
from tests.support.frames import task

EXPIRE = "UPDATE eventstore.tokens SET expires_at = now() WHERE expires_at IS NOT NULL"


@pytest.fixture
def limited(store):
    async def limited(rate):
        secret = await create_token(store, Role.WRITER, None, None, rate=parse_rate(rate))
        return await authenticate(store, secret)

    return limited


async def test_a_token_over_its_rate_is_refused_and_no_other(api, http, store):
    eager = await api.client(rate=parse_rate("3/3d"))
    writes = (eager.post("/v1/events", json=task(f"t{n}")) for n in range(8))
    refused = [response for response in await asyncio.gather(*writes) if response.is_error]
    assert [problem(response) for response in refused] == [(429, "rate-limited")] * 5
    assert 86_000 < int(refused[0].headers["retry-after"]) <= 86_400
    assert len((await http.get("/v1/tasks")).json()["items"]) == 3


@pytest.mark.parametrize(
    ("rate", "later", "wait"),
    [("2/min", 0, 30), ("2/min", 20.5, 10), ("3/s", 0, 1), ("2/5s", 0, 3)],
)
async def test_retry_after_is_the_first_second_with_room(limited, monkeypatch, rate, later, wait):
    token, limits, now = await limited(rate), RateLimits(), 1000
    with monkeypatch.context() as patch:
        patch.setattr(asyncio.get_running_loop(), "time", lambda: now)
        for _ in range(token.rate.requests):
            await limits.count(token)
        now += later
        for left in range(wait, 0, -1):
            with pytest.raises(RateLimitedError) as refusal:
                await limits.count(token)
            assert refusal.value.retry_after == left
            now += 1
        await limits.count(token)


async def test_only_the_tokens_that_were_used_last_are_remembered(limited):
    limits, tokens = RateLimits(most_tokens=2), [await limited("1/d") for _ in range(3)]
    for token in (*tokens, tokens[0]):
        await limits.count(token)
    with pytest.raises(RateLimitedError):
        await limits.count(tokens[2])


async def test_the_console_shares_the_rate_and_still_signs_out(api):
    http = await api.client(rate=parse_rate("2/2d"))
    await http.post("/console/sign-in", data={"token": http.headers["authorization"].split()[1]})
    assert (await http.get("/v1/tasks")).status_code == 200
    refusal = await http.get("/console/")
    assert (refusal.status_code, "over its rate of 2/2d" in refusal.text) == (429, True)
    assert 86_000 < int(refusal.headers["retry-after"]) <= 86_400
    csrf = re.search('name="csrf" value="(.*?)"', refusal.text)[1]
    assert (await http.post("/console/sign-out", data={"csrf": csrf})).status_code == 303
    assert not http.cookies


async def test_an_expired_token_is_told_so_and_its_streams_end(api, store, sql):
    await store.append(task())
    http = await api.client(expires=timedelta(days=1))
    form = {"token": http.headers["authorization"].split()[1]}
    await http.post("/console/sign-in", data=form)
    async with http.stream("GET", "/v1/tasks/t/stream") as stream:
        await anext(events := sse_events(stream))
        sql.execute(EXPIRE)
        assert [event async for event in events] == []
    refusal = await http.get("/v1/tasks")
    assert (problem(refusal), "has expired" in refusal.text) == ((401, "unauthorized"), True)
    assert (await http.get("/console/")).headers["location"].startswith("/console/sign-in")
    assert "has expired" in (await http.post("/console/sign-in", data=form)).text


def test_limits_are_given_echoed_and_listed(url):
    cli = Cli(url)
    made = cli("token", "create", "--role=writer", "--rate=100 per minute", "--expires=30d")
    assert len(made.stdout.split()) == 1
    [token] = cli.json("token", "list")
    assert token["rate"] == {"requests": 100, "seconds": 60}
    expires, created = (datetime.fromisoformat(token[key]) for key in ("expiresAt", "createdAt"))
    assert round((expires - created) / timedelta(days=1)) == 30
    instant = f"{expires:%Y-%m-%dT%H:%M:%SZ}"
    assert instant in made.stderr
    assert {"100/min", instant} < set(cli("token", "list").stdout.split())


async def test_a_token_has_no_limits_unless_given_and_cannot_start_expired(store):
    for expires, cause in [
        (datetime(2020, 1, 1, tzinfo=UTC), "not in the future"),
        (timedelta(0), "not in the future"),
        (timedelta(days=-1), "from 0 to 100 years"),
        (datetime(9999, 1, 1, tzinfo=UTC), "100 years away"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            await create_token(store, Role.WRITER, None, None, expires=expires)
    await create_token(store, Role.WRITER, None, None)
    assert [(token.rate, token.expires_at) for token in await list_tokens(store)] == [(None, None)]


def test_rates_are_read_as_people_write_them():
    for text, requests, seconds in [
        ("100/s", 100, 1),
        ("100/m", 100, 60),
        (" 100 Per Minute ", 100, 60),
        ("5/10s", 5, 10),
        ("5 requests per 10 seconds", 5, 10),
        ("1,000 req / hour", 1000, 3600),
        ("7/1h30m", 7, 5400),
    ]:
        rate = parse_rate(text)
        assert rate == Rate(requests=requests, seconds=seconds) == parse_rate(str(rate))


def test_a_doubtful_rate_or_expiry_is_refused():
    for text, cause in [
        ("0/s", "from 1 to"),
        ("-5/s", "from 1 to"),
        ("10000000000/s", "from 1 to"),
        ("5/0s", "more than zero"),
        ("5/-1s", "not a duration"),
        ("5/10", "not a duration"),
        ("100/M", "ambiguous"),
        ("1.000/h", "whole requests"),
        ("1,5/s", "whole requests"),
        ("100", "not a rate"),
        ("100/ ", "not a rate"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            parse_rate(text)
    for text, cause in [
        ("0d", "more than zero"),
        ("-1d", "more than zero"),
        ("6M", "ambiguous"),
        ("30", "not a duration"),
        ("20400101", "not a duration"),
        ("01/02/2040", "ambiguous: write 2040-02-01 or 2040-01-02"),
        ("2040-13-01", "not a time"),
    ]:
        with pytest.raises(typer.BadParameter, match=cause):
            _parse_expiry(text)
    assert _parse_expiry("2040-01-31 10:30+01:00") == datetime(2040, 1, 31, 9, 30, tzinfo=UTC)
