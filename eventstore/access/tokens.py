"""Making, finding and revoking tokens. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Collection

from eventstore.access.rules import Role, Token
from eventstore.errors import ConflictError, InvalidInputError, NotFoundError, UnauthorizedError
from eventstore.model.chain import ERASED_PREFIX
from eventstore.model.limits import check_id, check_name
from eventstore.postgres.queries import load_queries
from eventstore.store import EventStore, open_log

_SQL = load_queries(__package__)
# So that scanners for leaked secrets can know one.
_PREFIX = "a2aes_"


async def create_token(store: EventStore, role: Role, name: str | None, owner: str | None) -> str:
    """The secret, which is not to be had again."""
    name = f"{role}-{secrets.token_hex(4)}" if name is None else check_id("token's name", name)
    if any(given.startswith(ERASED_PREFIX) for given in (name, check_name("owner", owner or ""))):
        raise InvalidInputError(f"Names that begin with {ERASED_PREFIX!r} stand for erased ones.")
    secret = _PREFIX + secrets.token_hex(32)
    if not await (await open_log(store)).db.write(
        _SQL["create"], (name, role.value, owner, _hash(secret))
    ):
        raise ConflictError(
            f"There is a token named {name!r}, or there was. The record knows tokens by their "
            "names, so choose a new one."
        )
    return secret


async def list_tokens(store: EventStore) -> list[Token]:
    return [
        Token.model_validate(row) for row in await (await open_log(store)).db.records(_SQL["list"])
    ]


async def revoke_token(store: EventStore, name_or_secret: str) -> str:
    """Gives its name."""
    wanted = check_name("token's name", name_or_secret), _hash(name_or_secret)
    for (name,) in await (await open_log(store)).db.write(_SQL["revoke"], wanted):
        return str(name)
    # Not quoted: it may be a secret.
    raise NotFoundError("There is no such token. `eventstore token list` shows their names.")


async def authenticate(store: EventStore, secret: str | None) -> Token:
    if not secret:
        raise UnauthorizedError(
            "Send a token, as `Authorization: Bearer TOKEN`. `eventstore token create` makes one."
        )
    for row in await (await open_log(store)).db.records(_SQL["find"], [_hash(secret)]):
        return Token.model_validate(row)
    raise UnauthorizedError("The token is unknown, or was revoked.")


async def still_valid(store: EventStore, names: Collection[str]) -> set[str]:
    return {name for (name,) in await (await open_log(store)).db.rows(_SQL["valid"], [list(names)])}


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
