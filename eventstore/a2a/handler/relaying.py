"""An executor that stands for an agent elsewhere."""

from abc import abstractmethod

from a2a.server.agent_execution import AgentExecutor

from eventstore.a2a.remote_task import Ask
from eventstore.model.append_request import TaskKey

UNKNOWN_OUTCOME = "The outcome of this task is unknown: the agent may have done the work."


class Relaying(AgentExecutor):
    """The agent has the task, and the record follows it. So the handler treats this one apart:

    - Its requests, frames and answers stay JSON.
    - A task has one turn at a time on all replicas, and each caller hears only of its own.
    - No error of a turn fails the task.
    """

    @abstractmethod
    def reconnect(self, parent: TaskKey) -> Ask:
        """Reach the agent's task without the call that started it."""
