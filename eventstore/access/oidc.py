"""Knowing a caller by a JWT that an OpenID Connect issuer has signed."""

import asyncio
import math
import time
from typing import Any

import httpx
import jwt

from eventstore.errors import EventStoreError, ForbiddenError, InvalidInputError
from eventstore.listening import is_loopback
from eventstore.model.chain import ERASED_PREFIX
from eventstore.model.document import Document
from eventstore.model.events import ADMINISTRATION
from eventstore.model.limits import check_id, check_not_blank

# With a shared secret, whoever has the public key could sign.
_ALGORITHMS = [*(kind + bits for kind in ("RS", "PS", "ES") for bits in ("256", "384", "512"))]
_ALGORITHMS += ["EdDSA"]
FETCH_SECONDS = 10
_KEPT_SECONDS = 300
RETRY_SECONDS: float = 5
"""A token with an unknown key has the keys fetched again, but not more often than this."""
# For a token that is not valid yet. One that has expired gets none.
_SKEW_SECONDS = 60


class IssuerUnavailableError(EventStoreError):
    """It cannot be asked just now."""

    code = "issuer-unavailable"


class TokenRefusedError(Exception):
    """Its text is fit for the caller."""


class Issuer:
    def __init__(self, url: str, audience: str) -> None:
        self._url, self.audience = _secure("--oidc-issuer", url.strip()), audience.strip()
        if not self.audience:
            raise InvalidInputError("--oidc-audience is empty.")
        self._about: Document = {}
        """Its `issuer` is as its tokens have it, which may differ from the URL by a last slash."""
        self._failure: str | None = None
        """Why the last fetch failed, if it did."""
        self._keys: list[jwt.PyJWK] = []
        self._tried_at = -math.inf
        self._fetching = asyncio.Lock()

    async def fetch_keys(self) -> None:
        self._tried_at, base = time.monotonic(), self._url.rstrip("/")
        base = base.removesuffix("/.well-known/openid-configuration")
        async with httpx.AsyncClient(timeout=FETCH_SECONDS) as http:
            about = await _fetch(http, f"{base}/.well-known/openid-configuration")
            if str(about.get("issuer")).rstrip("/") != base:
                raise InvalidInputError(
                    f"The issuer at {base} calls itself {about.get('issuer')!r}. Give that as "
                    "--oidc-issuer."
                )
            keys = await _fetch(http, _secure("Its jwks_uri", str(about.get("jwks_uri"))))
        try:
            found = jwt.PyJWKSet.from_dict(keys).keys
        except jwt.PyJWTError as error:
            raise InvalidInputError(f"The keys of {base} cannot be used: {error}") from None
        self._about, self._keys = about, [k for k in found if k.public_key_use != "enc"]

    async def about(self) -> Document:
        """Its discovery document."""
        if not self._about:
            await self._keys_named(None)
        return self._about

    async def endpoint(self, name: str) -> str | None:
        url = (await self.about()).get(name)
        try:
            return _secure(f"The issuer's {name}", str(url)) if url else None
        except InvalidInputError as error:
            raise IssuerUnavailableError(str(error)) from None

    async def claims_of(
        self, token: str, *, client_id: str | None = None, is_new: bool = False
    ) -> Document:
        """Once its signature, issuer, audience and times have been checked.

        With `client_id`, it is an ID token for that client. One that `is_new` has come straight
        from the issuer, so an unknown key is fetched at once.
        """
        kind = "ID token" if client_id else "bearer token"
        try:
            key_id = jwt.get_unverified_header(token).get("kid")
        except jwt.PyJWTError:
            raise TokenRefusedError(f"The {kind} is not a JWT.") from None
        why = "none of the issuer's keys has signed it"
        for key in await self._keys_named(key_id, at_once=is_new):
            try:
                claims: Document = jwt.decode(
                    token,
                    key.key,
                    _ALGORITHMS,
                    {"require": ["exp", "iss", "aud", "sub"]},
                    audience=client_id or self.audience,
                    issuer=self._about["issuer"],
                    leeway=_SKEW_SECONDS,
                )
            except (jwt.InvalidSignatureError, jwt.InvalidKeyError, TypeError):
                continue
            except jwt.PyJWTError as error:
                why = str(error)
                break
            if float(claims["exp"]) > time.time():
                return claims
            why = "it has expired"
        raise TokenRefusedError(f"The {kind} is not valid: {why.rstrip('.')}.")

    async def _keys_named(self, key_id: object, *, at_once: bool = False) -> list[jwt.PyJWK]:
        def named() -> list[jwt.PyJWK]:
            return [key for key in self._keys if key_id in (None, key.key_id)]

        def is_due() -> bool:
            pause = _KEPT_SECONDS if named() else 0 if at_once else RETRY_SECONDS
            return time.monotonic() - self._tried_at > pause

        if is_due() or not named():
            async with self._fetching:
                try:
                    if is_due():
                        await self.fetch_keys()
                        self._failure = None
                except (IssuerUnavailableError, InvalidInputError) as error:
                    self._failure = str(error)
        # Those that it had stay good.
        if not named() and (self._failure or not self._about):
            raise IssuerUnavailableError(self._failure or "The issuer has not answered yet.")
        return named()


def issuer_from(url: str | None, audience: str | None, owner_claim: str | None) -> Issuer | None:
    """From the options that `proxy` and `serve` share. None if none of them is given."""
    if url is None and audience is None and owner_claim is None:
        return None
    if url is None or audience is None:
        raise InvalidInputError(
            "To verify tokens, give both --oidc-issuer and --oidc-audience. Without an audience, a "
            "token that was made for any other service would do."
        )
    if owner_claim is not None:
        check_not_blank("option --owner-claim", owner_claim)
    return Issuer(url, audience)


def id_in(claims: Document, name: str) -> str:
    """A claim that is to name an owner or a person."""
    value, what = claims.get(name, ""), f"token's claim {name!r}"
    try:
        found = check_id(what, str(value) if type(value) is int else value)
    except InvalidInputError as error:
        raise ForbiddenError(str(error)) from None
    if found == ADMINISTRATION or found.startswith(ERASED_PREFIX):
        raise ForbiddenError(f"The {what} is {found!r}, a name that the store keeps for itself.")
    return found


def expiry_of(token: str) -> float:
    """What a token says of itself, unverified. Infinity if it is no JWT, or says nothing."""
    try:
        return float(jwt.decode(token, options={"verify_signature": False})["exp"])
    except (jwt.PyJWTError, KeyError, TypeError, ValueError, OverflowError):
        return math.inf


def _secure(what: str, text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if not url.host or url.scheme not in ("https", "http" if is_loopback(url.host) else "https"):
        raise InvalidInputError(f"{what} must be a URL that begins with https://, not {text!r}.")
    return text


async def _fetch(http: httpx.AsyncClient, url: str) -> Document:
    try:
        response = await http.get(url)
    except httpx.RequestError:
        raise IssuerUnavailableError(f"The issuer could not be reached at {url}.") from None
    problem = f"The issuer answered with HTTP status {response.status_code} for {url}"
    if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise IssuerUnavailableError(f"{problem}.")
    try:
        found: Any = response.json() if response.is_success else None
    except ValueError:
        found = None
    if not isinstance(found, dict):
        raise InvalidInputError(f"{problem}, and with no JSON object. Check --oidc-issuer.")
    return found
