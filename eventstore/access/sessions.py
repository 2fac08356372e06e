"""The console's sessions, for people whom an issuer has signed in.

Postgres has each one's grant, sealed with the secret that is in its cookie. So any replica can go
on with it, with no key of its own, and neither a dump nor a cookie is enough alone.
"""

import asyncio
import hmac
import json
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import timedelta

from cachetools import LRUCache
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from eventstore.access.code_flow import Attempt, CodeFlow, Grant
from eventstore.access.oidc import FETCH_SECONDS, IssuerUnavailableError, TokenRefusedError
from eventstore.access.people import People
from eventstore.access.rules import Action, Person
from eventstore.access.sql import SQL
from eventstore.access.tokens import hash_of
from eventstore.capacity.budget import Work
from eventstore.errors import DatabaseError, ForbiddenError, UnauthorizedError
from eventstore.model.document import Document
from eventstore.postgres.database import Database
from eventstore.store import EventStore, open_log

PREFIX = "session_"
LONGEST = timedelta(hours=12)
"""After that, the browser goes by the issuer again, whatever a refresh token would allow."""

_RENEWAL = timedelta(seconds=2 * FETCH_SECONDS)
_PAUSE = 0.1
_REMEMBERED = 10_000
_NONCE_BYTES = 12


class Sessions:
    def __init__(self, store: EventStore, flow: CodeFlow, people: People) -> None:
        self._store, self.flow, self._people = store, flow, people
        # Only what this process has checked itself, since a writer's role can insert a row.
        self._checked: LRUCache[bytes, Person] = LRUCache(_REMEMBERED)
        self._to_end: LRUCache[bytes, bool] = LRUCache(_REMEMBERED)
        """Those that were signed out while the database was away."""

    async def begin(self, attempt: Attempt, code: str) -> str:
        """The secret for the cookie."""
        grant, secret = await self.flow.redeem(attempt, code), PREFIX + secrets.token_hex(32)
        if (claims := await self.flow.claims_in(grant, is_new=True)) is None:
            raise TokenRefusedError("The ID token has expired already.")
        digest = hash_of(secret)
        person = self._person(claims, digest)
        db = await self._db(digest)
        await db.write(SQL["begin_session"], (digest, _seal(secret, grant), LONGEST))
        self._checked[digest] = person
        return secret

    async def person(self, secret: str) -> Person:
        """Once what the issuer said has expired, it is asked again."""
        digest, deadline = hash_of(secret), time.monotonic() + _RENEWAL.total_seconds()
        db = await self._db(digest)
        while digest not in self._to_end and (rows := await db.rows(SQL["sessions"], [[digest]])):
            if (known := self._checked.get(digest)) and not known.has_expired:
                return known
            try:
                if claims := await self._claims(db, secret, rows[0][1]):
                    known = self._checked[digest] = self._person(claims, digest)
                    return known
            except (TokenRefusedError, ForbiddenError, InvalidTag):
                await self.end(secret)
                break
            if time.monotonic() > deadline:
                raise IssuerUnavailableError("The issuer has not renewed the sign-in in time.")
            await asyncio.sleep(_PAUSE)
        raise UnauthorizedError("The session has ended.")

    async def end(self, secret: str) -> Grant | None:
        """If the database is away, `finish_ending` does it later."""
        digest = hash_of(secret)
        self._checked.pop(digest, None)
        self._to_end[digest] = True
        with suppress(DatabaseError, InvalidTag):
            if sealed := await self._delete(digest):
                return _unseal(secret, sealed)
        return None

    async def finish_ending(self) -> None:
        for digest in list(self._to_end):
            await self._delete(digest)

    async def still_open(self, digests: Collection[bytes]) -> set[bytes]:
        rows = await (await open_log(self._store)).db.rows(SQL["sessions"], [list(digests)])
        return {digest for digest, _ in rows}

    async def _claims(self, db: Database, secret: str, sealed: bytes) -> Document | None:
        """None while another request is renewing the grant."""
        grant, digest = _unseal(secret, sealed), hash_of(secret)
        claims = await self.flow.claims_in(grant)
        if claims is None and grant.refresh_token:
            if not (await db.write(SQL["claim_session"], (digest, sealed, _RENEWAL)))[0][0]:
                return None
            try:
                grant = await self.flow.refreshed(grant)
            finally:
                await db.write(SQL["renew_session"], (digest, _seal(secret, grant)))
            claims = await self.flow.claims_in(grant, is_new=True)
        if claims is None:
            raise TokenRefusedError("The grant has run out.")
        return claims

    def _person(self, claims: Document, digest: bytes) -> Person:
        person = self._people.person(claims, Action.AUDIT)
        if not person.may(Action.AUDIT):
            raise ForbiddenError(
                f"The console is for auditors and operators, and {person.label} has the role "
                f"{person.role_text}."
            )
        return person.model_copy(update={"session": digest})

    async def _delete(self, digest: bytes) -> bytes | None:
        [(sealed,)] = await (await self._db(digest)).write(SQL["end_session"], [digest])
        self._to_end.pop(digest, None)
        return bytes(sealed) if sealed else None

    async def _db(self, digest: bytes) -> Database:
        """As for a token, it does not wait behind reads."""
        return replace((await open_log(self._store)).for_cancels.db, work=Work(digest))


def _cipher(secret: str) -> AESGCM:
    return AESGCM(hmac.digest(secret.encode(errors="replace"), b"grant", "sha256"))


def _seal(secret: str, grant: Grant) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + _cipher(secret).encrypt(nonce, json.dumps(asdict(grant)).encode(), None)


def _unseal(secret: str, sealed: bytes) -> Grant:
    text = _cipher(secret).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
    return Grant(**json.loads(text))
