"""Who a caller is: by a verified token, by a gateway's header, or else by their credentials."""

import asyncio
import hashlib
from dataclasses import dataclass
from typing import NamedTuple

from starlette.exceptions import HTTPException

from eventstore.access.oidc import (
    Issuer,
    IssuerUnavailableError,
    TokenRefusedError,
    expiry_of,
    id_in,
)
from eventstore.errors import DatabaseError, ForbiddenError
from eventstore.logs import logger
from eventstore.model.document import Document, canonical
from eventstore.proxy.headers import Headers
from eventstore.store import EventStore, open_log


class Caller(NamedTuple):
    owner: str
    subject: str
    credentials: Headers
    expires_at: float
    """By the clock. Infinity unless its token says."""


@dataclass(frozen=True)
class Identities:
    store: EventStore
    owner_header: str | None
    issuer: Issuer | None
    owner_claim: str

    async def verified(self, credentials: Headers) -> Caller | None:
        """None if there is no issuer."""
        if self.issuer is None:
            return None
        if not (token := _bearer(credentials)):
            challenge = {"WWW-Authenticate": "Bearer"}
            raise HTTPException(401, "The request has no bearer token.", challenge)
        try:
            claims = await self.issuer.claims_of(token)
        except TokenRefusedError as error:
            raise invalid_token(str(error)) from None
        except IssuerUnavailableError as error:
            logger.warning("%s", error)
            raise HTTPException(503, "The token's issuer is not available.") from None
        names = _claim(claims, self.owner_claim), _claim(claims, "sub")
        return Caller(*names, credentials, float(claims["exp"]))

    async def vouched_for(self, credentials: Headers) -> Caller:
        """One whom the upstream has let in."""
        if self.owner_header:
            owner = credentials.get(self.owner_header, "")
        elif not credentials:
            owner = ""
        else:
            try:
                salt = (await open_log(self.store)).secret
            except DatabaseError:
                raise HTTPException(503, "The task store is not available.") from None
            owner = await asyncio.to_thread(owner_name, credentials, salt)
        return Caller(owner, owner, credentials, expiry_of(_bearer(credentials)))


def owner_name(credentials: Headers, salt: bytes) -> str:
    """Owners are stored by this name, so it never changes. It is slow, since a password is weak."""
    digest = hashlib.pbkdf2_hmac("sha256", canonical(credentials).encode(), salt, 100_000, 16)
    return f"credential-{digest.hex()}"


def invalid_token(why: str) -> HTTPException:
    return HTTPException(401, why, {"WWW-Authenticate": 'Bearer error="invalid_token"'})


def _bearer(credentials: Headers) -> str:
    scheme, _, token = credentials.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _claim(claims: Document, name: str) -> str:
    try:
        return id_in(claims, name)
    except ForbiddenError as error:
        raise HTTPException(403, str(error)) from None
