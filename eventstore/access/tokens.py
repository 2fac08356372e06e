"""Making, finding and revoking tokens. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from eventstore.access.rates import Rate
from eventstore.access.rules import Role, Token
from eventstore.access.sql import SQL
from eventstore.capacity.budget import Work
from eventstore.errors import ConflictError, InvalidInputError, NotFoundError, UnauthorizedError
from eventstore.ledger.administration import actor_json
from eventstore.model.chain import ERASED_PREFIX
from eventstore.model.document import to_text
from eventstore.model.events import OPERATOR, Actor
from eventstore.model.formatting import when
from eventstore.model.limits import MAX_AGE, check_age, check_id, check_name
from eventstore.model.times import in_utc
from eventstore.store import EventStore, open_log

# So that scanners for leaked secrets can know one.
PREFIX = "a2aes_"


async def create_token(
    store: EventStore,
    role: Role,
    name: str | None,
    owner: str | None,
    *,
    subject: str | None = None,
    rate: Rate | None = None,
    expires: datetime | timedelta | None = None,
    actor: Actor | None = None,
) -> str:
    """The secret, which is not to be had again. A subject is one of the owner's."""
    name = f"{role}-{secrets.token_hex(4)}" if name is None else check_id("token's name", name)
    if subject is not None and check_id("subject", subject) and owner is None:
        raise InvalidInputError(
            f"Name the owner of the subject {subject!r} (--owner), since two owners' subjects can "
            "have one name. If each user is their own owner, it is the same name."
        )
    names = name, check_name("owner", owner or ""), subject or ""
    if any(given.startswith(ERASED_PREFIX) for given in names):
        raise InvalidInputError(f"Names that begin with {ERASED_PREFIX!r} stand for erased ones.")
    expires_at = None if expires is None else await expiry_time(store, expires)
    secret = PREFIX + secrets.token_hex(32)
    fields = {
        "name": name,
        "role": role.value,
        "owner": owner,
        "subject": subject,
        "sha256": hash_of(secret),
        "expires_at": expires_at,
        "requests": rate and rate.requests,
        "seconds": rate and rate.seconds,
        "actor": _by(actor),
    }
    if not await (await open_log(store)).db.write(SQL["create"], fields):
        raise ConflictError(
            f"There is a token named {name!r}, or there was. The record knows tokens by their "
            "names, so choose a new one."
        )
    await (await open_log(store)).sealer.drain()
    return secret


async def expiry_time(store: EventStore, expires: datetime | timedelta) -> datetime:
    """When a token that is made now would expire, by the database's clock."""
    now: datetime = in_utc((await (await open_log(store)).db.rows(SQL["now"]))[0][0])
    time = in_utc(expires) if isinstance(expires, datetime) else now + check_age("expiry", expires)
    if time <= now:
        raise InvalidInputError(
            f"The token would have expired already: {when(time)} is not in the future. "
            f"It is {when(now)} now."
        )
    if time > now + MAX_AGE:
        raise InvalidInputError(f"The expiry {when(time)} is more than 100 years away.")
    return time


async def list_tokens(store: EventStore) -> list[Token]:
    return [
        Token.model_validate(row) for row in await (await open_log(store)).db.records(SQL["list"])
    ]


async def revoke_token(
    store: EventStore, name_or_secret: str, *, actor: Actor | None = None
) -> str:
    """Gives its name."""
    wanted = _by(actor), check_name("token's name", name_or_secret), hash_of(name_or_secret)
    for (name,) in await (await open_log(store)).db.write(SQL["revoke"], wanted):
        await (await open_log(store)).sealer.drain()
        return str(name)
    # Not quoted: it may be a secret.
    raise NotFoundError("There is no such token. `eventstore token list` shows their names.")


async def authenticate(store: EventStore, secret: str | None) -> Token:
    if not secret:
        raise UnauthorizedError(
            "Send a token, as `Authorization: Bearer TOKEN`. `eventstore token create` makes one."
        )
    # A cancel's token must not wait behind reads either.
    db, digest = (await open_log(store)).for_cancels.db, hash_of(secret)
    for row in await replace(db, work=Work(digest)).records(SQL["find"], [digest]):
        if row["is_valid"]:
            return Token.model_validate(row)
        if row["has_expired"]:
            raise UnauthorizedError(
                f"The token has expired, at {when(in_utc(row['expires_at']))}. "
                "`eventstore token create` makes a new one."
            )
    raise UnauthorizedError("The token is unknown, or was revoked.")


async def still_valid(store: EventStore, names: Collection[str]) -> set[str]:
    return {name for (name,) in await (await open_log(store)).db.rows(SQL["valid"], [list(names)])}


def _by(actor: Actor | None) -> str:
    return to_text(actor_json(actor or OPERATOR))


def hash_of(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
