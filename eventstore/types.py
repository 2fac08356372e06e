"""The types that the store takes and gives."""

from eventstore.archiving.run import ArchiveReport
from eventstore.audit.branch import Branch, ContextBranches
from eventstore.audit.cancellations import CanceledWork, CancellationReport
from eventstore.audit.compare import Comparison
from eventstore.audit.delegation_tree import DelegationTree, TreeNode
from eventstore.audit.files import FilePart, Files
from eventstore.audit.stats import Stats, StatsRow
from eventstore.audit.time_travel import TimeTravel
from eventstore.commands.receipt import RedactionReport
from eventstore.ledger.report import ConsistencyProof, HistoryVerification, Verification
from eventstore.ledger.verify_context import ContextVerification
from eventstore.model.distribution import Distribution
from eventstore.model.events import Appended, Event, Note, Page
from eventstore.model.lifecycle import TaskState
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
from eventstore.model.steps import RecordedStep
from eventstore.projections.filters import Filters, Reruns
from eventstore.projections.lists import ContextHeader, Order, TaskHeader, TaskPage
from eventstore.projections.rebuild import RebuildReport
from eventstore.store.acts import Act, ActTopic
from eventstore.store.feed import Activity, FeedItem, FeedPage, TaskSubscription
from eventstore.store.holds import Hold
from eventstore.store.monitoring import Backlog, FailingWebhook
from eventstore.store.prices import Price
from eventstore.store.reads import VersionedTask
from eventstore.store.retention import RetentionReport, RetentionRule
from eventstore.store.saved_redactions import ReappliedRedactions
from eventstore.store.search import Hit, SearchPage

__all__ = [
    "Act",
    "ActTopic",
    "Activity",
    "Appended",
    "ArchiveReport",
    "Artifact",
    "Backlog",
    "Branch",
    "CanceledWork",
    "CancellationReport",
    "Comparison",
    "ConsistencyProof",
    "ContextBranches",
    "ContextHeader",
    "ContextVerification",
    "DelegationTree",
    "Distribution",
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
    "Price",
    "ReappliedRedactions",
    "RebuildReport",
    "RecordedStep",
    "RedactionReport",
    "Reruns",
    "RetentionReport",
    "RetentionRule",
    "Role",
    "SearchPage",
    "Stats",
    "StatsRow",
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
