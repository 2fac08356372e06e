"""Who is behind a write that comes through a server."""

from a2a.server.context import ServerCallContext

from eventstore.model.events import Actor, Origin
from eventstore.model.limits import check_name


def agent_origin(agent: str, owner: str, context: ServerCallContext) -> Origin:
    """The agent writes, on the caller's behalf."""
    return _origin(agent, owner, context, Actor("agent", agent))


def caller_origin(agent: str, owner: str, context: ServerCallContext) -> Origin:
    return _origin(agent, owner, context, Actor("client", context.user.user_name))


def saver_origin(agent: str, owner: str, context: ServerCallContext, *, is_cancel: bool) -> Origin:
    """A plain `save` does not say who wanted it.

    A cancel is taken to be the caller's, unless the SDK noted that the caller was only sending a
    message, which it does on JSON-RPC.
    """
    was_sending = str(context.state.get("method", "")).lower().startswith(("send", "message/"))
    return (caller_origin if is_cancel and not was_sending else agent_origin)(agent, owner, context)


def _origin(agent: str, owner: str, context: ServerCallContext, actor: Actor) -> Origin:
    more = {"tenant": check_name("tenant", context.tenant)} if context.tenant else {}
    return Origin(owner, agent, actor, context.user.user_name or None, more)
