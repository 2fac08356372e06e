"""Turning away callers who have not signed in. They would all be one owner, and share tasks."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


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
            is_known = scope["user"] is not None and getattr(
                scope["user"], "is_authenticated", True
            )
            return None if is_known else "This agent needs valid credentials."
        if self._needs_user:
            return (
                "This agent's card asks for credentials, and its server has neither "
                "authentication middleware nor an owner_resolver to tell callers apart."
            )
        return None
