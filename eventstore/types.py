"""The types that the store takes and gives."""

from eventstore.audit.backlog import Backlog
from eventstore.audit.branch import Branch, ContextBranches
from eventstore.audit.cancellations import CancellationReport
from eventstore.audit.compare import Comparison
from eventstore.audit.delegation_tree import DelegationTree, TreeNode
from eventstore.audit.files import FilePart, Files
from eventstore.audit.follow import TaskSubscription
from eventstore.audit.time_travel import TimeTravel
from eventstore.audit.timeline import VersionedTask
from eventstore.commands.holds import Hold
from eventstore.commands.redact import RedactionReport
from eventstore.commands.retention import RetentionReport, RetentionRule
from eventstore.commands.saved_redactions import ReappliedRedactions
from eventstore.ledger.administration import Act
from eventstore.ledger.feed import Activity, FeedItem, FeedPage
from eventstore.ledger.proofs import ConsistencyProof
from eventstore.ledger.report import HistoryVerification, Verification
from eventstore.ledger.verify_context import ContextVerification
from eventstore.model.events import Appended, Event
from eventstore.model.lifecycle import TaskState
from eventstore.model.notes import Note
from eventstore.model.pages import Page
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
from eventstore.projections.filters import Filters, Reruns
from eventstore.projections.lists import ContextHeader, Order, TaskHeader, TaskPage
from eventstore.projections.rebuild import RebuildReport
from eventstore.search.query import Hit, SearchPage
from eventstore.webhooks.failing import FailingWebhook

__all__ = [
    "Act",
    "Activity",
    "Appended",
    "Artifact",
    "Backlog",
    "Branch",
    "CancellationReport",
    "Comparison",
    "ConsistencyProof",
    "ContextBranches",
    "ContextHeader",
    "ContextVerification",
    "DelegationTree",
    "Event",
    "FailingWebhook",
    "FeedItem",
    "FeedPage",
    "FilePart",
    "Files",
    "Filters",
    "HistoryVerification",
    "Hit",
    "Hold",
    "Message",
    "Note",
    "Order",
    "Page",
    "Part",
    "ReappliedRedactions",
    "RebuildReport",
    "RedactionReport",
    "Reruns",
    "RetentionReport",
    "RetentionRule",
    "Role",
    "SearchPage",
    "Task",
    "TaskArtifactUpdateEvent",
    "TaskHeader",
    "TaskPage",
    "TaskState",
    "TaskStatus",
    "TaskStatusUpdateEvent",
    "TaskSubscription",
    "TimeTravel",
    "TreeNode",
    "Verification",
    "VersionedTask",
]
