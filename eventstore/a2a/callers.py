"""Who is calling. Owners and subjects are stable ids: a display name repeats, and it changes."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from a2a.auth.user import User
from a2a.server.context import ServerCallContext
from a2a.server.routes.common import StarletteUser
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from eventstore.a2a.sdk_internals import wrapped_user
from eventstore.executions.requests import RecordedRequest

Resolver = Callable[[ServerCallContext], str]


@dataclass(frozen=True)
class Caller:
    """What `authorize` is told of whoever makes a call."""

    owner: str
    subject: str
    """Empty for a caller who has not signed in."""
    context: ServerCallContext

    @property
    def user(self) -> Any:
        return user_of(self.context)


_Headers = Mapping[str, str] | None
ResumeCredentials = Callable[[Caller], _Headers | Awaitable[_Headers]]


def user_of(context: ServerCallContext) -> Any:
    """The user that your authentication gave: Starlette's `request.user`, or else the SDK's."""
    return wrapped_user(context.user) if isinstance(context.user, StarletteUser) else context.user


def user_id(context: ServerCallContext) -> str:
    """The user's `identity`, or their `user_name` if they have none."""
    user, identity = context.user, None
    # A subclass of the wrapper may have a `user_name` that tells more users apart.
    has_own_name = getattr(type(user), "user_name", None) is not StarletteUser.user_name
    with suppress(AttributeError, NotImplementedError):
        identity = cast(Any, user if has_own_name else user_of(context)).identity
    return user.user_name if identity in (None, "") else str(identity)


def signed_in_as(scope: Scope) -> str:
    """The id of the user whom authentication middleware has named. Empty if it has named none."""
    if not _has_signed_in(scope):
        return ""
    # One without a name of Starlette's kind is told apart only later, by an `owner_resolver`.
    with suppress(AttributeError, NotImplementedError):
        return user_id(ServerCallContext(user=StarletteUser(scope["user"])))
    return ""


def _has_signed_in(scope: Scope) -> bool:
    user = scope.get("user")
    return user is not None and bool(getattr(user, "is_authenticated", True))


class NamedUser(User):
    """An empty name is the unauthenticated caller's."""

    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def is_authenticated(self) -> bool:
        return bool(self._name)

    @property
    def user_name(self) -> str:
        return self._name


def recorded_caller(owner: str, recorded: RecordedRequest, *, attempt: int | None = None) -> Caller:
    """What stands in for a caller once the call is gone. Its headers were never kept."""
    state = {"headers": {}, "eventstore": {"owner": owner, "attempt": attempt}}
    sender, tenant = recorded.sender or "", recorded.more.get("tenant", "")
    return Caller(
        owner, sender, ServerCallContext(state=state, user=NamedUser(sender), tenant=tenant)
    )


class RequireSignIn:
    """Starlette's authentication lets a request through even if it names nobody.

    With `needs_user`, the card asks for credentials, so it is no excuse that nothing checks them.
    """

    def __init__(self, app: ASGIApp, *, needs_user: bool) -> None:
        self._app = app
        self._needs_user = needs_user

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        why = self._objection(scope) if scope["type"] == "http" else None
        if why is None:
            await self._app(scope, receive, send)
            return
        body = {"error": {"code": 401, "status": "UNAUTHENTICATED", "message": why}}
        await JSONResponse(body, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _objection(self, scope: Scope) -> str | None:
        if "user" in scope:
            return None if _has_signed_in(scope) else "This agent needs valid credentials."
        if self._needs_user:
            return (
                "This agent's card asks for credentials, and its server has neither "
                "authentication middleware nor an owner_resolver to tell callers apart."
            )
        return None
