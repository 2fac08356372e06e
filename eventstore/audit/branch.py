"""A task as a branch of its context: what it was asked, how it ended, and what took over."""

from typing import Literal

from pydantic import Field

from eventstore.audit.delegation_tree import TreeNode
from eventstore.audit.succession import Successor
from eventstore.model.costs import Spending
from eventstore.model.events import Actor, ActorKind, Instant, Note, Record
from eventstore.model.formatting import canceler_text
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import Message, Task
from eventstore.model.steps import RecordedStep
from eventstore.model.threads import Joint, Said, thread


class Cancellation(Record):
    actor: str
    """The canceler's name, or their kind if they had none."""
    actor_kind: ActorKind
    reason: str | None
    at: Instant
    replica: str | None
    """The process that the cancel came through."""
    worker_stopped_at: Instant | None
    """When `execute()` had ended. A thread or a process that it started may run on."""
    caused_by: str | None = None
    """The task whose ending this cancel followed from."""
    database_role: str | None = None
    """Who was logged in to Postgres, if the actor is an operator."""

    @property
    def who(self) -> str:
        """The canceler, for display."""
        name = "" if self.actor == self.actor_kind else self.actor
        return canceler_text(Actor(self.actor_kind, name), self.database_role)


class Failure(Record):
    """The exception that an executor raised."""

    type: str | None
    message: str | None
    at: Instant


class LostExecution(Record):
    sequence: int
    at: Instant
    replica: str
    cause: str
    resumed_on: str | None


class Delegator(Record):
    """The task that a branch works for, as its request declared."""

    task_id: str
    context_id: str | None
    agent: str | None
    found: bool


class Delegate(Record):
    """A task on this store that works for another."""

    task_id: str
    context_id: str
    agent: str
    state: TaskState


class Reference(Record):
    task_id: str
    found: Literal["here", "other-context", "unknown", "self"]
    context_id: str | None


class Original(Record):
    """What `rerun` or `fork` took a task's request from."""

    context_id: str
    task_id: str | None = None
    at: int | None = None
    """For a fork, the event there after which it goes on."""


class Fork(Record):
    """A task in another context that went on from a moment of this one."""

    context_id: str
    task_id: str
    at: int


class Moment(Record):
    sequence: int
    at: Instant | None
    """None for an imported event whose source gave no time."""
    lost_attempt: int | None = None
    """For what an agent sent in an attempt that was lost and then resumed: which that was."""


class MessageMoment(Moment):
    joint: Joint = Joint.APART
    """How its text stands to that of the message before."""
    sender: str | None = None
    """The client who sent it, if the server knew them."""


class Retry(Record):
    """A message that came again, and joined the run that it had begun."""

    sequence: int
    at: Instant
    actor: str


class EarlierVersion(Record):
    """An artifact as it was before it was replaced."""

    artifact_id: str
    name: str
    replaced: Moment
    text: str
    """Its parts as text. Files are only named."""
    lost_attempt: int | None = None


class ArtifactSummary(Record):
    """The artifact itself is in the branch's `task`."""

    artifact_id: str
    name: str
    partial: bool
    parts: int
    text: str
    """Its text parts, joined."""
    breaks: list[int] = Field(default_factory=list)
    """The numbers, from 0, of the text parts that came together with an earlier one."""
    lost_attempt: int | None = None
    """Set if an attempt that was lost left it so, and the resumed one has not touched it."""
    resumed_at: list[int] = Field(default_factory=list)
    """The numbers of the parts with which a resumed attempt went on from a lost one's."""


class RefusedWrite(Record):
    sequence: int
    at: Instant
    actor: str
    attempted: str
    attempted_state: TaskState | None
    database_role: str | None = None
    """Who was logged in to Postgres, if the actor is an operator."""


class Redaction(Record):
    sequence: int
    at: Instant
    actor: str
    reason: str | None
    database_role: str | None = None
    """Who was logged in to Postgres, if the actor is an operator."""


class Branch(Record):
    task_id: str
    agent: str
    state: TaskState
    version: int
    created_at: Instant
    ended_at: Instant | None
    imported_at: Instant | None
    asked: Message | None
    references: list[str]
    resolved_references: list[Reference]
    referenced_by: list[str]
    cancellation: Cancellation | None
    failure: Failure | None
    delegated_from: Delegator | None
    delegated_to: list[Delegate]
    superseded_by: Successor | None
    continued_by: Successor | None
    messages: list[Message]
    artifacts: list[ArtifactSummary]
    refused_writes: list[RefusedWrite]
    notes: list[Note]
    redactions: list[Redaction]
    redacted: bool
    hidden: bool
    task: Task
    lost_executions: list[LostExecution] = Field(default_factory=list)
    damaged: bool = False
    """Whether a payload of it is missing or altered, with no redaction on record."""
    duration_seconds: float | None = None
    """None until it has ended, or if it was imported without the times to tell."""
    message_moments: list[MessageMoment] = Field(default_factory=list)
    """When each of its messages came."""
    replacements: int = 0
    """How often one of its artifacts was replaced or removed."""
    earlier_versions: list[EarlierVersion] = Field(default_factory=list)
    """The last ten of each artifact, oldest first."""
    rerun_of: Original | None = None
    forks: list[Fork] = Field(default_factory=list)
    steps: list[RecordedStep] = Field(default_factory=list)
    """Those that it ran, and the calls of tools and models that were observed."""
    spending: Spending | None = None
    """Its own, without its children's. None if no model call is on record."""
    subject: str | None = None
    retries: list[Retry] = Field(default_factory=list)

    @property
    def thread(self) -> list[Said]:
        """Its messages, as they are read."""
        return list(thread(self.messages, [came.joint for came in self.message_moments]))


class LooseMessage(Record):
    """A message of the context that belongs to no task."""

    sequence: int
    at: Instant
    message: Message
    sender: str | None = None
    """The client who sent it, if the server knew them."""


class ContextBranches(Record):
    context_id: str
    owner: str
    branches: list[Branch]
    messages: list[LooseMessage]
    notes: list[Note]
    redactions: list[Redaction]
    delegations: list[TreeNode] = Field(default_factory=list)
    """The trees of those of its tasks that have delegated."""
    steps: list[RecordedStep] = Field(default_factory=list)
    """Those of its requests that made no task."""
