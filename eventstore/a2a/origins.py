"""Who is behind a write that comes through a server."""

import re
from functools import lru_cache

from a2a.server.context import ServerCallContext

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
    if trace := _TRACEPARENT.match(_traceparent(context)):
        more["traceId"] = trace[1]
    return Origin(owner, store.agent, actor, context.user.user_name or None, more)


def _traceparent(context: ServerCallContext) -> str:
    if call := context.state.get("grpc_context"):
        headers = dict(tuple(pair) for pair in call.invocation_metadata() or ())
    else:
        headers = context.state.get("headers") or {}
    return str(headers.get("traceparent", ""))
