"""Knowing a caller by a JWT that an OpenID Connect issuer has signed."""

import asyncio
import math
import time
from typing import Any

import httpx
import jwt

from eventstore.errors import InvalidInputError
from eventstore.listening import is_loopback
from eventstore.model.document import Document

# With a shared secret, whoever has the public key could sign.
_ALGORITHMS = [*(kind + bits for kind in ("RS", "PS", "ES") for bits in ("256", "384", "512"))]
_ALGORITHMS += ["EdDSA"]
_FETCH_SECONDS = 10
_KEPT_SECONDS = 300
RETRY_SECONDS: float = 5
"""A token with an unknown key has the keys fetched again, but not more often than this."""
# For a token that is not valid yet. One that has expired gets none.
_SKEW_SECONDS = 60


class IssuerUnavailableError(Exception):
    """Its keys cannot be had just now."""


class TokenRefusedError(Exception):
    """Its text is fit for the caller."""


class Issuer:
    def __init__(self, url: str, audience: str) -> None:
        self._url, self._audience = _secure("--oidc-issuer", url.strip()), audience.strip()
        if not self._audience:
            raise InvalidInputError("--oidc-audience is empty.")
        self._name = ""
        """As its tokens have it, which may differ from the URL by a last slash."""
        self._keys: list[jwt.PyJWK] = []
        self._tried_at = -math.inf
        self._fetching = asyncio.Lock()

    async def fetch_keys(self) -> None:
        self._tried_at, base = time.monotonic(), self._url.rstrip("/")
        base = base.removesuffix("/.well-known/openid-configuration")
        async with httpx.AsyncClient(timeout=_FETCH_SECONDS) as http:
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
        self._name, self._keys = about["issuer"], [k for k in found if k.public_key_use != "enc"]

    async def claims_of(self, token: str) -> Document:
        """Once its signature, issuer, audience and times have been checked."""
        try:
            key_id = jwt.get_unverified_header(token).get("kid")
        except jwt.PyJWTError:
            raise TokenRefusedError("The bearer token is not a JWT.") from None
        why = "none of the issuer's keys has signed it"
        for key in await self._keys_named(key_id):
            try:
                claims: Document = jwt.decode(
                    token,
                    key.key,
                    _ALGORITHMS,
                    {"require": ["exp", "iss", "aud", "sub"]},
                    audience=self._audience,
                    issuer=self._name,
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
        raise TokenRefusedError(f"The bearer token is not valid: {why.rstrip('.')}.")

    async def _keys_named(self, key_id: object) -> list[jwt.PyJWK]:
        def named() -> list[jwt.PyJWK]:
            return [key for key in self._keys if key_id in (None, key.key_id)]

        def is_due() -> bool:
            return time.monotonic() - self._tried_at > (_KEPT_SECONDS if named() else RETRY_SECONDS)

        if is_due() or not named():
            async with self._fetching:
                try:
                    if is_due():
                        await self.fetch_keys()
                except (IssuerUnavailableError, InvalidInputError) as error:
                    # Those that it had stay good.
                    if not named():
                        raise IssuerUnavailableError(str(error)) from None
        return named()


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
    except httpx.TransportError:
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
