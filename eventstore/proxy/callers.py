"""Who is calling, and whether the upstream would let them in.

Only the credential headers go upstream, and the owner is a digest of those same headers. So two
callers whom the upstream could tell apart are never one owner.
"""

import asyncio
import hashlib
import re
import time
import uuid
from collections.abc import Collection
from dataclasses import dataclass

from a2a.auth.user import User
from a2a.server.context import ServerCallContext
from a2a.server.routes import DefaultServerCallContextBuilder
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import MethodNotFoundError, TaskNotFoundError, UnsupportedOperationError
from cachetools import LRUCache, TTLCache
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from eventstore.a2a.body_limits import OWNER
from eventstore.a2a.callers import NamedUser
from eventstore.errors import AgentUnreachableError, DatabaseError, InvalidInputError
from eventstore.model.document import canonical
from eventstore.proxy.upstream import PASSED_HEADERS, Headers, Upstream, UpstreamError
from eventstore.store import EventStore, open_log

FRESH_SECONDS: float = 10
"""For how long the upstream's yes to a caller holds before it is asked again."""
STALE_SECONDS: float = 600
"""For how long it holds while the upstream cannot be asked."""
_REMEMBERED_SECONDS = 3600
_MOST_CALLERS = 50_000
# These would steer the call, or change with each one.
_NO_CREDENTIALS = {"host", "connection", "content-length", "content-type", "transfer-encoding"}
_NO_CREDENTIALS |= {"accept", "accept-encoding", "a2a-version", *map(str.lower, PASSED_HEADERS)}
# What an agent says of a task that does not exist, to a caller whom it has let in.
_LET_IN = (TaskNotFoundError, MethodNotFoundError, UnsupportedOperationError)


@dataclass(frozen=True)
class Credentialed:
    owner: str
    credentials: Headers


@dataclass
class _Admitted:
    caller: Credentialed
    at: float
    asked_at: float


class Callers:
    def __init__(
        self,
        store: EventStore,
        upstream: Upstream,
        headers: Collection[str],
        owner_header: str | None,
    ) -> None:
        self._store = store
        self._upstream = upstream
        self._owner_header = owner_header
        self._headers = sorted({*headers, *filter(None, [owner_header])})
        self._admitted: LRUCache[str, _Admitted] = LRUCache(_MOST_CALLERS)
        self._asking: dict[str, asyncio.Task[Credentialed]] = {}
        self._latest: TTLCache[str, Headers] = TTLCache(_MOST_CALLERS, _REMEMBERED_SECONDS)

    def credentials_of(self, owner: str) -> Headers | None:
        """Those that the owner last came with. They are in memory only."""
        return self._latest.get(owner)

    def may_bring_better(self, owner: str, used: Headers, error: UpstreamError) -> bool:
        """Whether the owner's next call may bring credentials that get past this error.

        A restart loses them. Where a gateway names the owner, a token that expired is replaced.
        """
        if not used:
            return bool(owner) and (
                error.refuses_caller or isinstance(error.answer, TaskNotFoundError)
            )
        return bool(self._owner_header) and error.refuses_caller

    async def admit(self, request: Request) -> Credentialed:
        given = {name: ", ".join(request.headers.getlist(name)) for name in self._headers}
        credentials = {name: value for name, value in given.items() if value}
        if not all(value.isascii() for value in credentials.values()):
            raise HTTPException(400, "A credential has characters that a header may not have.")
        if self._owner_header and self._owner_header not in credentials:
            raise HTTPException(401, f"The request has no {self._owner_header} header.")
        key = canonical(credentials)
        known = self._admitted.get(key)
        if known and time.monotonic() - known.asked_at < FRESH_SECONDS:
            caller = known.caller
        else:
            if key not in self._asking:
                self._asking[key] = asyncio.create_task(self._ask(key, credentials))
                self._asking[key].add_done_callback(lambda _: self._asking.pop(key))
            caller = await asyncio.shield(self._asking[key])
        self._latest[caller.owner] = caller.credentials
        return caller

    async def lets_in_anyone(self) -> bool:
        """Whether the upstream takes a call without credentials."""
        try:
            await self._ask(canonical({}), {})
        except HTTPException as error:
            # An agent that names its schemes may turn a stranger away with an error of A2A.
            is_turned_away = isinstance(error.__cause__, UpstreamError) and (
                error.__cause__.refuses_caller or error.__cause__.answer
            )
            if not is_turned_away:
                raise AgentUnreachableError(error.detail) from None
            return False
        return True

    async def _knock(self, credentials: Headers) -> None:
        """Ask the upstream for a task that it cannot have. Any answer but a welcome is raised."""
        try:
            await self._upstream.get(pb.GetTaskRequest(id=str(uuid.uuid4())), credentials)
        except UpstreamError as error:
            is_open = not credentials and not self._upstream.card.security_schemes
            if error.refuses_caller or not (
                isinstance(error.answer, _LET_IN) or (is_open and error.answer)
            ):
                raise

    async def _ask(self, key: str, credentials: Headers) -> Credentialed:
        known, now = self._admitted.get(key), time.monotonic()
        try:
            await self._knock(credentials)
        except UpstreamError as error:
            if known and error.is_transient and (not credentials or now - known.at < STALE_SECONDS):
                known.asked_at = time.monotonic()
                return known.caller
            if not error.is_transient:
                self._admitted.pop(key, None)
            if error.refuses_caller:
                challenge = {"WWW-Authenticate": error.challenge} if error.challenge else None
                refusal = "The agent does not accept these credentials."
                raise HTTPException(error.status or 403, refusal, challenge) from error
            unknown = f"{error} That was to a GetTask for a task that does not exist, so the "
            unknown += "proxy cannot tell who may call it."
            raise HTTPException(503 if error.is_transient else 502, unknown) from error
        caller = (
            known.caller if known else Credentialed(await self._owner(credentials), credentials)
        )
        self._admitted[key] = _Admitted(caller, now, now)
        return caller

    async def _owner(self, credentials: Headers) -> str:
        if self._owner_header:
            return credentials.get(self._owner_header, "")
        if not credentials:
            return ""
        try:
            salt = (await open_log(self._store)).secret
        except DatabaseError:
            raise HTTPException(503, "The task store is not available.") from None
        return await asyncio.to_thread(owner_name, credentials, salt)


def check_header_name(name: str) -> str:
    name = name.strip().removesuffix(":").lower()
    if not re.fullmatch(r"[a-z0-9_-]+", name) or name in _NO_CREDENTIALS:
        raise InvalidInputError(
            f"{name!r} is not the name of a header that can tell callers apart."
        )
    return name


def owner_name(credentials: Headers, salt: bytes) -> str:
    """Owners are stored by this name, so it never changes. It is slow, since a password is weak."""
    digest = hashlib.pbkdf2_hmac("sha256", canonical(credentials).encode(), salt, 100_000, 16)
    return f"credential-{digest.hex()}"


class Gate:
    """Nothing is read or recorded for a caller who has not been admitted.

    Unless owners are `verified`, anyone can make up more of them, so their bodies get no place.
    """

    def __init__(self, app: ASGIApp, callers: Callers, *, verified: bool) -> None:
        self._app = app
        self._callers = callers
        self._verified = verified

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["eventstore.caller"] = caller = await self._callers.admit(Request(scope))
            scope[OWNER] = caller.owner if self._verified else ""
        await self._app(scope, receive, send)


class CallerContext(DefaultServerCallContextBuilder):
    def build(self, request: Request) -> ServerCallContext:
        context = super().build(request)
        context.state["credentials"] = request.scope["eventstore.caller"].credentials
        return context

    def build_user(self, request: Request) -> User:
        return NamedUser(request.scope["eventstore.caller"].owner)


def passed_headers(context: ServerCallContext) -> Headers:
    """What goes upstream with a call, besides its credentials."""
    given = dict(context.state.get("headers", {}))
    given["A2A-Extensions"] = ", ".join(sorted(context.requested_extensions))
    return {
        name: given[name]
        for name in PASSED_HEADERS
        if given.get(name, "").isascii() and given.get(name)
    }
