"""Whether the upstream would let a caller in. The proxy answers reads itself, so it has to know."""

import asyncio
import time
import uuid
from collections.abc import Collection
from dataclasses import dataclass

from a2a.utils.errors import MethodNotFoundError, TaskNotFoundError, UnsupportedOperationError
from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.requests import Request

from eventstore.errors import AgentUnreachableError
from eventstore.model.document import canonical
from eventstore.proxy.credentials import MOST_CALLERS, Credentials
from eventstore.proxy.dialects import GET, task_of
from eventstore.proxy.headers import Headers
from eventstore.proxy.identities import Caller, Identities, invalid_token
from eventstore.proxy.upstream import Upstream
from eventstore.proxy.upstream_errors import NotUpError, UpstreamError

FRESH_SECONDS: float = 10
"""For how long the upstream's yes to a caller holds before it is asked again."""
STALE_SECONDS: float = 600
"""For how long it holds while the upstream cannot be asked."""
# A known caller waits so long for an upstream that may be asleep.
_WAIT_SECONDS = 1
# What an agent says of a task that does not exist, to a caller whom it has let in.
_LET_IN = (TaskNotFoundError, MethodNotFoundError, UnsupportedOperationError)
# And how one fails at that, which has no GetTask.
_CONFUSED = (400, 422, 500, 501)


@dataclass
class _Admitted:
    caller: Caller
    at: float
    asked_at: float

    @property
    def holds_unasked(self) -> bool:
        is_recent = time.monotonic() - self.at < STALE_SECONDS
        return not self.caller.credentials or (is_recent and self.caller.expires_at > time.time())


class Callers:
    def __init__(
        self,
        upstream: Upstream,
        identities: Identities,
        credentials: Credentials,
        headers: Collection[str],
    ) -> None:
        self._upstream = upstream
        self._identities = identities
        self._credentials = credentials
        self._headers = sorted({*headers, *filter(None, [identities.owner_header])})
        self._admitted: LRUCache[str, _Admitted] = LRUCache(MOST_CALLERS)
        self._asking: dict[str, asyncio.Task[Caller]] = {}

    async def admit(self, request: Request) -> Caller:
        given = {name: ", ".join(request.headers.getlist(name)) for name in self._headers}
        credentials = {name: value for name, value in given.items() if value}
        if not all(value.isascii() for value in credentials.values()):
            raise HTTPException(400, "A credential has characters that a header may not have.")
        if (header := self._identities.owner_header) and header not in credentials:
            raise HTTPException(401, f"The request has no {header} header.")
        caller = await self._admit(canonical(credentials), credentials)
        if self._identities.issuer and caller.expires_at <= time.time():
            raise invalid_token("The bearer token is not valid: it has expired.")
        self._credentials.remember(caller)
        return caller

    async def lets_in_anyone(self) -> bool:
        """Whether the upstream takes a call without credentials."""
        try:
            await self._knock({})
        except UpstreamError as error:
            # An agent that names its schemes may turn a stranger away with an error of A2A.
            if error.refuses_caller or (error.kind and not error.is_not_up):
                return False
            raise (NotUpError if error.is_not_up else AgentUnreachableError)(
                _cannot_tell(error)
            ) from None
        if not self._identities.issuer:
            now, anyone = time.monotonic(), await self._identities.vouched_for({})
            self._admitted[canonical({})] = _Admitted(anyone, now, now)
        return True

    async def _admit(self, key: str, credentials: Headers) -> Caller:
        known = self._admitted.get(key)
        is_fresh = known and time.monotonic() - known.asked_at < FRESH_SECONDS
        if known and is_fresh and known.caller.expires_at > time.time():
            return known.caller
        is_first = key not in self._asking
        if is_first:
            self._asking[key] = asyncio.create_task(self._ask(key, credentials))
            self._asking[key].add_done_callback(lambda done: self._asked(key, done))
        asking = self._asking[key]
        if known and known.holds_unasked:
            await asyncio.wait([asking], timeout=_WAIT_SECONDS)
            if not asking.done():
                known.asked_at = time.monotonic()
                return known.caller
        return await asyncio.shield(asking)

    def _asked(self, key: str, asking: asyncio.Task[Caller]) -> None:
        del self._asking[key]
        if not asking.cancelled():
            asking.exception()

    async def _knock(self, credentials: Headers) -> None:
        """Ask the upstream for a task that it cannot have. Any answer but a welcome is raised."""
        try:
            await self._upstream.ask(GET, {"id": str(uuid.uuid4())}, credentials, task_of)
        except UpstreamError as error:
            is_open = not credentials and not self._upstream.card.security_schemes
            is_welcome = error.kind in _LET_IN or (
                is_open and not error.is_not_up and (error.kind or error.status in _CONFUSED)
            )
            if error.refuses_caller or not is_welcome:
                raise

    async def _ask(self, key: str, credentials: Headers) -> Caller:
        known, now = self._admitted.get(key), time.monotonic()
        verified = await self._identities.verified(credentials)
        try:
            await self._knock(credentials)
        except UpstreamError as error:
            if known and error.is_transient and known.holds_unasked:
                known.asked_at = time.monotonic()
                return known.caller
            if not error.is_transient:
                self._admitted.pop(key, None)
            if error.refuses_caller or verified is None:
                raise _refusal(error) from error
        caller = verified or (
            known.caller if known else await self._identities.vouched_for(credentials)
        )
        self._admitted[key] = _Admitted(caller, now, now)
        return caller


def _refusal(error: UpstreamError) -> HTTPException:
    passed = ("www-authenticate", "retry-after")
    headers = {name: value for name, value in error.for_client().headers.items() if name in passed}
    if error.refuses_caller:
        refusal = "The agent does not accept these credentials."
        return HTTPException(error.status or 403, refusal, headers)
    status = 429 if error.status == 429 else 503 if error.is_not_up else 502
    return HTTPException(status, _cannot_tell(error), headers)


def _cannot_tell(error: UpstreamError) -> str:
    return (
        f"The upstream agent {error.what}. That was to a GetTask for a task that does not exist, "
        "so the proxy cannot tell who may call it."
    )
