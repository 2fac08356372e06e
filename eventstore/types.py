"""The types that the store takes and gives."""

from eventstore.audit.branches import Branch, ContextBranches
from eventstore.audit.cancellations import CancellationReport
from eventstore.audit.compare import Comparison
from eventstore.audit.timeline import VersionedTask
from eventstore.commands.redact import RedactionReport
from eventstore.ledger.feed import Activity, FeedItem
from eventstore.ledger.report import Verification
from eventstore.model.events import Appended, Event
from eventstore.model.lifecycle import TaskState
from eventstore.model.notes import Note
from eventstore.model.protocol import (
    Artifact,
    Message,
    Part,
    Role,
    Task,
    TaskArtifactUpdateEvent,
    TaskStatus,
    TaskStatusUpdateEvent,
)
from eventstore.projections.lists import ContextHeader, Page, TaskHeader
from eventstore.projections.rebuild import RebuildReport
from eventstore.search.query import SearchPage

__all__ = [
    "Activity",
    "Appended",
    "Artifact",
    "Branch",
    "CancellationReport",
    "Comparison",
    "ContextBranches",
    "ContextHeader",
    "Event",
    "FeedItem",
    "Message",
    "Note",
    "Page",
    "Part",
    "RebuildReport",
    "RedactionReport",
    "Role",
    "SearchPage",
    "Task",
    "TaskArtifactUpdateEvent",
    "TaskHeader",
    "TaskState",
    "TaskStatus",
    "TaskStatusUpdateEvent",
    "Verification",
    "VersionedTask",
]
