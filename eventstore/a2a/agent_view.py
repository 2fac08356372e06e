"""The store as one agent's server sees it: whose tasks it has, and who its callers are."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from a2a.server.context import ServerCallContext

from eventstore.a2a.callers import Caller, Resolver, user_id
from eventstore.log.lazy_log import LazyLog
from eventstore.log.log import Log
from eventstore.logs import logger
from eventstore.projections.server_lists import TaskInfo, latest_agents
from eventstore.store import EventStore, log_of

UNNAMED = "(unnamed)"
"""The agent of a server that knows no name. A task store never sees the card."""

Action = Literal["read", "send", "cancel", "webhooks"]
Authorize = Callable[[Caller, Action, TaskInfo], bool | Awaitable[bool]]


@dataclass(frozen=True)
class AgentView:
    store: EventStore
    owner_of: Resolver = user_id
    subject_of: Resolver = user_id
    card_name: str = ""
    authorize: Authorize | None = None
    _mentioned: set[str] = field(default_factory=set)

    @property
    def log(self) -> LazyLog:
        return log_of(self.store)

    @property
    def name(self) -> str:
        return self.store.agent or self.card_name

    @property
    def agent(self) -> str:
        """What its tasks are stored under."""
        return self.name or UNNAMED

    @property
    def has_unclaimed(self) -> bool:
        """Whether it sees the tasks that no agent has claimed, such as imported ones."""
        return self.store.agent in ("", UNNAMED)

    @property
    def seen(self) -> list[str]:
        return [self.agent, ""] if self.has_unclaimed else [self.agent]

    def has(self, agent: str) -> bool:
        return agent in self.seen

    def caller(self, context: ServerCallContext) -> Caller:
        return Caller(self.owner_of(context), self.subject_of(context), context)

    async def allows(self, caller: Caller, action: Action, task: TaskInfo) -> bool:
        if self.authorize is None:
            return True
        verdict = self.authorize(caller, action, task)
        return bool(await verdict if inspect.isawaitable(verdict) else verdict)

    def mention(self, task_id: str, its_agent: str) -> None:
        """A caller asked for another agent's task. Only the operator can tell if that is amiss."""
        if its_agent not in self._mentioned:
            self._mentioned.add(its_agent)
            logger.warning(
                "Task %r is not found here, since it is of agent %r and this is %r. %s",
                task_id,
                its_agent,
                self.agent,
                _if_renamed(its_agent),
            )

    async def warn_if_renamed(self, log: Log) -> None:
        if self.store.agent:
            return
        if (others := await latest_agents(log.db)) and self.agent not in others:
            logger.warning(
                "The latest tasks in this database are of %s, and agent %r does not see them. %s",
                ", ".join(map(repr, others)),
                self.agent,
                _if_renamed(others[0] if len(others) == 1 else "OLD NAME"),
            )


def _if_renamed(old_name: str) -> str:
    if not old_name:
        return "A server finds the tasks that have no agent's name if it is given no `agent`."
    return f"If that was this agent, keep its tasks with EventStore(url, agent={old_name!r})."
