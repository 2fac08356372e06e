"""Who is behind a write that comes through a server.

Its subject is that of the task, if given, and else the caller's own.
"""

import re
from functools import lru_cache

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.callers import Caller
from eventstore.a2a.tracing import current_trace_id, headers_of
from eventstore.model.document import Document
from eventstore.model.events import Actor, Origin
from eventstore.model.limits import check_name

_TRACEPARENT = re.compile(r"[0-9a-f]{2}-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}")
_actor = lru_cache(1024)(Actor)


def agent_origin(view: AgentView, caller: Caller, subject: str | None = None) -> Origin:
    """The agent writes, in answer to the caller."""
    return _origin(view, caller, subject, _actor("agent", view.name))


def caller_origin(view: AgentView, caller: Caller, subject: str | None = None) -> Origin:
    return _origin(view, caller, subject, _actor("client", caller.subject))


def saver_origin(view: AgentView, caller: Caller, *, is_cancel: bool) -> Origin:
    """A plain `save` does not say who wanted it.

    A cancel is taken to be the caller's, unless the SDK noted that the caller was only sending a
    message, which it does on JSON-RPC.
    """
    if is_cancel:
        method = str(caller.context.state.get("method", "")).lower()
        if not method.startswith(("send", "message/")):
            return caller_origin(view, caller)
    return agent_origin(view, caller)


def _origin(view: AgentView, caller: Caller, subject: str | None, actor: Actor) -> Origin:
    context = caller.context
    more: Document = {"replica": view.store.replica}
    if context.tenant:
        more["tenant"] = check_name("tenant", context.tenant)
    header = _TRACEPARENT.match(str(headers_of(context).get("traceparent", "")))
    if trace_id := header[1] if header else current_trace_id():
        more["traceId"] = trace_id
    return Origin(caller.owner, view.agent, actor, subject or caller.subject or None, more)


def reaper_origin(view: AgentView, owner: str, **more: str) -> Origin:
    """The handler ends a task by a rule of its own."""
    return Origin(owner, view.agent, Actor("reaper"), more={"replica": view.store.replica, **more})
