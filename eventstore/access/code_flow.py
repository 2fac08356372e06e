"""The console as a client of the issuer: the code flow with PKCE, and asking again later."""

import secrets
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.common.urls import add_params_to_uri
from authlib.integrations.httpx_client import AsyncOAuth2Client

from eventstore.access.oidc import FETCH_SECONDS, Issuer, IssuerUnavailableError, TokenRefusedError
from eventstore.model.document import Document

# Of these, it asks for those that the issuer lists. The last gets a refresh token.
_SCOPES = "profile", "email", "groups", "offline_access"
_PASSING_ERRORS = "temporarily_unavailable", "server_error", "too_many_requests"
_RECHECK_SECONDS = 300


class Attempt(NamedTuple):
    """What ties the issuer's answer to the browser that asked for it."""

    state: str
    nonce: str
    verifier: str
    redirect_uri: str

    @classmethod
    def new(cls, redirect_uri: str) -> "Attempt":
        state, nonce, verifier = (secrets.token_urlsafe(32) for _ in range(3))
        return cls(state, nonce, verifier, redirect_uri)


@dataclass(frozen=True, repr=False)
class Grant:
    """What the issuer gave for one sign-in."""

    sub: str
    id_token: str | None
    """None if the last refresh gave none."""
    access_token: str | None
    access_until: float
    refresh_token: str | None
    recheck_seconds: float
    """For how long an answer from the userinfo endpoint holds."""


@dataclass(frozen=True)
class CodeFlow:
    issuer: Issuer
    client_id: str
    client_secret: str | None = field(repr=False)
    scope: str | None
    needed_claims: Collection[str]
    """If the ID token lacks one, the userinfo endpoint is asked."""

    async def authorization_url(self, attempt: Attempt, prompt: str | None) -> str:
        listed = (await self.issuer.about()).get("scopes_supported") or ("profile", "email")
        wanted = self.scope.split() if self.scope else [one for one in _SCOPES if one in listed]
        async with self._client() as client:
            url, _ = client.create_authorization_url(
                await self._endpoint("authorization_endpoint"),
                attempt.state,
                attempt.verifier,
                redirect_uri=attempt.redirect_uri,
                scope=" ".join(dict.fromkeys(["openid", *wanted])),
                nonce=attempt.nonce,
                prompt=prompt,
            )
        return url

    async def redeem(self, attempt: Attempt, code: str) -> Grant:
        async with self._client() as client:
            given = await client.fetch_token(
                await self._endpoint("token_endpoint"),
                grant_type="authorization_code",
                code=code,
                code_verifier=attempt.verifier,
                redirect_uri=attempt.redirect_uri,
            )
        if not isinstance(id_token := given.get("id_token"), str):
            raise TokenRefusedError("The issuer gave no ID token.")
        claims = await self._verified(id_token, is_new=True)
        if claims.get("nonce") != attempt.nonce:
            raise TokenRefusedError("The ID token was made for another sign-in.")
        lasts = min(float(claims["exp"]) - time.time(), _RECHECK_SECONDS)
        return _with_tokens(Grant(claims["sub"], None, None, 0, None, lasts), given)

    async def refreshed(self, grant: Grant) -> Grant:
        async with self._client() as client:
            url = await self._endpoint("token_endpoint")
            return _with_tokens(grant, await client.refresh_token(url, grant.refresh_token))

    async def claims_in(self, grant: Grant, *, is_new: bool = False) -> Document | None:
        """What the issuer says now, which holds until its `exp`. None if the grant has run out."""
        claims = None
        with suppress(TokenRefusedError):
            claims = await self._verified(grant.id_token, is_new=is_new) if grant.id_token else None
        if claims is None:
            # A new ID token is the better word, where one can be had.
            if grant.id_token and grant.refresh_token:
                return None
            until = min(grant.access_until, time.time() + grant.recheck_seconds)
            told = await self._userinfo(grant) if until > time.time() else None
            claims = {**told, "exp": until} if told else None
        elif not claims.keys() >= set(self.needed_claims):
            told = await self._userinfo(grant)
            if told is None and not is_new:
                return None
            claims = (told or {}) | claims
        return claims if claims and claims.get("sub") == grant.sub else None

    async def revoke(self, grant: Grant) -> None:
        """The session is gone already, so this only tidies up."""
        with suppress(IssuerUnavailableError, TokenRefusedError):
            if grant.refresh_token and (url := await self.issuer.endpoint("revocation_endpoint")):
                async with self._client() as client:
                    await client.revoke_token(url, grant.refresh_token, "refresh_token")

    async def sign_out_url(self) -> str | None:
        """It has no `id_token_hint`, since the API would take that token from anyone who saw it."""
        url = await self.issuer.endpoint("end_session_endpoint")
        return url and add_params_to_uri(url, [("client_id", self.client_id)])

    async def _verified(self, id_token: str, *, is_new: bool) -> Document:
        claims = await self.issuer.claims_of(id_token, client_id=self.client_id, is_new=is_new)
        if claims.get("azp", self.client_id) != self.client_id:
            raise TokenRefusedError("The ID token was made for another client.")
        return claims

    async def _userinfo(self, grant: Grant) -> Document | None:
        """None if the issuer does not take the access token."""
        if not (grant.access_token and (url := await self.issuer.endpoint("userinfo_endpoint"))):
            return None
        async with self._client() as client:
            bearer = {"Authorization": f"Bearer {grant.access_token}"}
            response = await client.request("GET", url, withhold_token=True, headers=bearer)
            if response.is_client_error and response.status_code != httpx2.codes.TOO_MANY_REQUESTS:
                return None
            told = response.raise_for_status().json()
        return told if isinstance(told, dict) and told.get("sub") == grant.sub else None

    async def _endpoint(self, name: str) -> str:
        if (url := await self.issuer.endpoint(name)) is None:
            raise TokenRefusedError(f"The issuer has no {name}, so nobody can sign in there.")
        return url

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[AsyncOAuth2Client]:
        listed = (await self.issuer.about()).get("token_endpoint_auth_methods_supported") or ()
        takes_only_post = "client_secret_post" in listed and "client_secret_basic" not in listed
        method = "client_secret_post" if self.client_secret and takes_only_post else None
        try:
            async with AsyncOAuth2Client(
                self.client_id,
                self.client_secret,
                token_endpoint_auth_method=method,
                revocation_endpoint_auth_method=method,
                code_challenge_method="S256",
                timeout=FETCH_SECONDS,
            ) as client:
                yield client
        except AuthlibBaseError as error:
            if error.error in _PASSING_ERRORS:
                raise IssuerUnavailableError(f"The issuer answered {error.error}.") from None
            raise refusal(str(error.error), error.description) from None
        except httpx2.HTTPStatusError as error:
            status = error.response.status_code
            raise IssuerUnavailableError(f"The issuer answered with status {status}.") from None
        except httpx2.HTTPError:
            raise IssuerUnavailableError("The issuer could not be reached.") from None
        except ValueError:
            raise IssuerUnavailableError("The issuer's answer was not JSON.") from None


def refusal(code: str, description: str | None) -> TokenRefusedError:
    said = f"{code[:60]} ({str(description)[:300].rstrip('.')})" if description else code[:60]
    advice = " Check the client's id, and EVENTSTORE_OIDC_CLIENT_SECRET."
    return TokenRefusedError(f"The issuer refused: {said}.{advice * (code == 'invalid_client')}")


def _with_tokens(grant: Grant, given: Document) -> Grant:
    return replace(
        grant,
        id_token=given.get("id_token"),
        access_token=given.get("access_token"),
        access_until=float(given.get("expires_at") or time.time() + grant.recheck_seconds),
        refresh_token=given.get("refresh_token") or grant.refresh_token,
    )
