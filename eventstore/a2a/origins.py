"""Who is behind a write that comes through a server."""

import re
from functools import lru_cache

from a2a.auth.user import User
from a2a.server.context import ServerCallContext

from eventstore.a2a.tracing import current_trace_id, headers_of
from eventstore.executions.requests import RecordedRequest
from eventstore.model.document import Document
from eventstore.model.events import Actor, Origin
from eventstore.model.limits import check_name
from eventstore.store import EventStore

_TRACEPARENT = re.compile(r"[0-9a-f]{2}-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}")
_actor = lru_cache(1024)(Actor)


def agent_origin(store: EventStore, owner: str, context: ServerCallContext) -> Origin:
    """The agent writes, on the caller's behalf."""
    return _origin(store, owner, context, _actor("agent", store.agent))


def caller_origin(store: EventStore, owner: str, context: ServerCallContext) -> Origin:
    return _origin(store, owner, context, _actor("client", context.user.user_name))


def saver_origin(
    store: EventStore, owner: str, context: ServerCallContext, *, is_cancel: bool
) -> Origin:
    """A plain `save` does not say who wanted it.

    A cancel is taken to be the caller's, unless the SDK noted that the caller was only sending a
    message, which it does on JSON-RPC.
    """
    if is_cancel:
        method = str(context.state.get("method", "")).lower()
        if not method.startswith(("send", "message/")):
            return caller_origin(store, owner, context)
    return agent_origin(store, owner, context)


def _origin(store: EventStore, owner: str, context: ServerCallContext, actor: Actor) -> Origin:
    more: Document = {"replica": store.replica}
    if context.tenant:
        more["tenant"] = check_name("tenant", context.tenant)
    header = _TRACEPARENT.match(str(headers_of(context).get("traceparent", "")))
    if trace_id := header[1] if header else current_trace_id():
        more["traceId"] = trace_id
    return Origin(owner, store.agent, actor, context.user.user_name or None, more)


def reaper_origin(store: EventStore, owner: str, **more: str) -> Origin:
    """The handler ends a task by a rule of its own."""
    return Origin(owner, store.agent, Actor("reaper"), more={"replica": store.replica, **more})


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


def recorded_context(
    owner: str, recorded: RecordedRequest, *, attempt: int | None = None
) -> ServerCallContext:
    """What stands in for a call's context once the call is gone. Its headers were never kept."""
    state = {"headers": {}, "eventstore": {"owner": owner, "attempt": attempt}}
    user = NamedUser(recorded.subject or "")
    return ServerCallContext(state=state, user=user, tenant=recorded.more.get("tenant", ""))
