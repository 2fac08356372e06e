"""Building a context's branches from its events."""

from collections.abc import AsyncIterable
from datetime import datetime
from functools import partial
from itertools import zip_longest

from eventstore.audit.branch import (
    ArtifactSummary,
    Branch,
    Cancellation,
    ContextBranches,
    Delegate,
    Delegator,
    EarlierVersion,
    Failure,
    Fork,
    LooseMessage,
    LostExecution,
    MessageMoment,
    Moment,
    Original,
    Redaction,
    Reference,
    RefusedWrite,
    Retry,
)
from eventstore.audit.delegation_tree import read_tree
from eventstore.audit.sql import SQL
from eventstore.audit.succession import Succession
from eventstore.audit.task_history import Replaced, TaskHistory, happened_at, message_of
from eventstore.capacity.offload import collect, offload
from eventstore.log.read_events import read_events
from eventstore.log.read_tasks import TaskLocation, locate_tasks
from eventstore.log.reader import Reader
from eventstore.model.costs import Spending
from eventstore.model.document import Document
from eventstore.model.events import Event, EventType, Note
from eventstore.model.formatting import blocks_text
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import Artifact, Message, Role, Task, joined_text
from eventstore.model.reading import read
from eventstore.model.steps import RecordedStep


async def build_branches(
    reader: Reader,
    owner: str,
    events: AsyncIterable[Event],
    at: datetime | None = None,
    *,
    is_one_task: bool = False,
) -> ContextBranches:
    """From some of one context's events, in order. There must be one at least.

    Tasks in other contexts are shown as they were `at` that time, or else as they are.
    """
    by_task: dict[str, TaskHistory] = {}
    taskless: list[Event] = []
    size = 0
    async for event in events:
        size += event.payload_size
        if event.task_id is not None:
            if event.task_id not in by_task:
                by_task[event.task_id] = TaskHistory(event)
            await offload(
                reader.work, partial(by_task[event.task_id].add, event), event.payload_size
            )
        elif event.type in (EventType.CONTEXT_MESSAGE, EventType.NOTE, EventType.REDACTION):
            taskless.append(event)
    context_id = event.context_id
    # A request that is over and made no task is not a branch. Its messages stand in the context.
    no_task = await _closed_requests(reader, owner, list(by_task.values()))
    histories = [history for history in by_task.values() if history.task_id not in no_task]
    taskless += [
        event
        for history in by_task.values()
        if history.task_id in no_task
        for event in history.exchange + history.remarks
    ]
    taskless.sort(key=lambda event: event.sequence)

    named = {task_id for history in histories for task_id in history.references}
    named |= {history.delegated_from["taskId"] for history in histories if history.delegated_from}
    places = {
        history.task_id: TaskLocation(context_id, history.first.sequence, history.first.subject)
        for history in histories
    }
    tree = (await read_tree(reader.archive, owner, list(by_task), at)).nodes
    delegates: dict[str | None, list[Delegate]] = {}
    for node in tree:
        if node.state and not node.remote:
            delegates.setdefault(node.parent_id, []).append(Delegate.model_validate(vars(node)))
    if outside := list(named - by_task.keys()):
        places |= await locate_tasks(reader, owner, outside)
    needs_others = is_one_task and any(history.ending for history in histories)
    succession = Succession(
        await _outlines(reader, owner, context_id, at) if needs_others else histories
    )
    spent = await _spending(reader, owner, list(by_task), event.sequence)
    branches = (
        _branch(s, succession, places, delegates.get(s.task_id, []), spent.get(s.task_id))
        for s in histories
    )
    return ContextBranches(
        context_id=context_id,
        owner=owner,
        branches=await collect(reader.work, branches, size),
        messages=[
            LooseMessage(
                sequence=event.sequence,
                at=event.recorded_at,
                message=message,
                sender=_sender(event, message),
            )
            for event in taskless
            if (said := message_of(event)) and (message := Message.model_validate(said))
        ],
        notes=_notes(taskless),
        redactions=_redactions(taskless),
        delegations=[
            node
            for node, after in zip_longest(tree, tree[1:])
            if node.depth or (after and after.depth)
        ],
        steps=[step for one in by_task.values() if one.task_id in no_task for step in _steps(one)],
    )


async def _outlines(
    reader: Reader, owner: str, context_id: str, at: datetime | None
) -> list[TaskHistory]:
    """A context's tasks without their content, which is enough to tell what took over from what."""
    by_task: dict[str, TaskHistory] = {}
    outline = reader._replace(only="outline", largest_payload=0)
    async for event in read_events(outline, owner, context_id):
        if event.task_id is not None and (at is None or event.recorded_at <= at):
            if event.task_id not in by_task:
                by_task[event.task_id] = TaskHistory(event)
            by_task[event.task_id].add(event)
    no_task = await _closed_requests(reader, owner, list(by_task.values()))
    return [history for history in by_task.values() if history.task_id not in no_task]


async def _spending(
    reader: Reader, owner: str, task_ids: list[str], through: int
) -> dict[str, Spending]:
    rows = await reader.db.records(SQL["spent_by_tasks"], (task_ids, owner, through))
    return {row["task_id"]: Spending.model_validate(row) for row in rows}


async def _closed_requests(reader: Reader, owner: str, histories: list[TaskHistory]) -> set[str]:
    """Postgres has the one rule for whether a request is open, since it needs it to append."""
    through = {h.task_id: h.last_unversioned for h in histories if h.latest is None}
    if not through:
        return set()
    wanted = list(through), list(through.values()), owner
    rows = await reader.db.rows(SQL["open_requests"], wanted)
    return through.keys() - {task_id for (task_id,) in rows}


def _branch(
    history: TaskHistory,
    succession: Succession,
    places: dict[str, TaskLocation],
    delegates: list[Delegate],
    spending: Spending | None,
) -> Branch:
    task = Task.model_validate(history.task())
    messages = [Message.model_validate(message) for message in history.messages]
    lost_at = history.attempts.lost_at
    return Branch(
        task_id=history.task_id,
        agent=history.agent,
        state=history.state,
        version=(history.latest and history.latest.version) or 0,
        created_at=history.created_at,
        imported_at=history.first.recorded_at if history.first.actor.kind == "import" else None,
        ended_at=happened_at(history.ending) if history.ending else None,
        asked=next((message for message in messages if message.role == Role.USER), None),
        references=list(history.references),
        resolved_references=[
            _reference(history, task_id, places) for task_id in history.references
        ],
        referenced_by=[
            other.task_id for other in succession.referenced_by.get(history.task_id, ())
        ],
        cancellation=_cancellation(history, task),
        failure=_failure(history.failure) if history.failure else None,
        delegated_from=_delegator(history.delegated_from, places)
        if history.delegated_from
        else None,
        delegated_to=delegates,
        superseded_by=succession.superseded_by.get(history.task_id),
        continued_by=succession.continued_by.get(history.task_id),
        messages=messages,
        artifacts=[
            ArtifactSummary(
                artifact_id=artifact.artifact_id,
                name=artifact.name,
                partial=history.is_partial(artifact.artifact_id),
                parts=len(artifact.parts),
                text=joined_text(artifact.parts),
                breaks=breaks,
                lost_attempt=lost_at(history.changed_at.get(artifact.artifact_id, 0)),
                resumed_at=history.resumed_at.get(artifact.artifact_id, []),
            )
            for artifact, breaks in zip(
                task.artifacts, history.breaks_in(task.artifacts), strict=True
            )
        ],
        refused_writes=[
            RefusedWrite(
                **_who_and_when(event),
                attempted=event.more["attempted"],
                attempted_state=event.more.get("attemptedState"),
            )
            for event in history.refused
        ],
        notes=_notes(history.remarks),
        redactions=_redactions(history.remarks),
        redacted=history.is_redacted,
        damaged=history.is_damaged,
        hidden=history.hidden,
        task=task,
        lost_executions=[_lost_execution(history, event) for event in history.attempts.losses],
        duration_seconds=None if history.duration is None else history.duration.total_seconds(),
        message_moments=_message_moments(history, messages),
        replacements=history.replacements.total(),
        earlier_versions=[
            _earlier_version(replaced, lost_at(replaced.changed_at))
            for kept in history.replaced.values()
            for replaced in kept
        ],
        rerun_of=Original.model_validate(history.rerun_of) if history.rerun_of else None,
        forks=[Fork.model_validate(event.links["rerunIn"]) for event in history.forks],
        steps=_steps(history),
        spending=spending,
        subject=history.first.subject,
        retries=[Retry(**_who_and_when(event)) for event in history.retries],
    )


def _steps(history: TaskHistory) -> list[RecordedStep]:
    """Delegations are shown as a tree."""
    steps = (run.recorded() for run in history.steps.runs)
    return sorted((step for step in steps if step.kind != "delegation"), key=lambda s: s.started_at)


def _shown_time(event: Event) -> datetime | None:
    return event.source_at if event.actor.kind == "import" else event.recorded_at


def _message_moments(history: TaskHistory, messages: list[Message]) -> list[MessageMoment]:
    moments = []
    for message, (event, *_), joint in zip(
        messages, history.arrivals, history.joints_of(messages), strict=True
    ):
        is_agents = message.role == Role.AGENT
        moments.append(
            MessageMoment(
                sequence=event.sequence,
                at=_shown_time(event),
                lost_attempt=history.attempts.lost_at(event.sequence) if is_agents else None,
                joint=joint,
                sender=_sender(event, message),
            )
        )
    return moments


def _sender(event: Event, message: Message) -> str | None:
    is_clients = event.actor.kind == "client" and message.role != Role.AGENT
    return event.actor.id if is_clients and event.actor.id else None


def _earlier_version(replaced: Replaced, lost_attempt: int | None) -> EarlierVersion:
    artifact = Artifact.model_validate(replaced.artifact)
    return EarlierVersion(
        artifact_id=artifact.artifact_id,
        name=artifact.name,
        replaced=Moment(
            sequence=replaced.by.sequence, at=_shown_time(replaced.by), lost_attempt=None
        ),
        text=blocks_text(read(artifact.parts, set(replaced.breaks))),
        lost_attempt=lost_attempt,
    )


def _lost_execution(history: TaskHistory, event: Event) -> LostExecution:
    resume = history.attempts.resumes.get((event.more["request"], event.more["attempt"] + 1))
    return LostExecution(
        sequence=event.sequence,
        at=event.recorded_at,
        replica=event.more["replica"],
        cause=event.more["cause"],
        resumed_on=resume.more["replica"] if resume else None,
    )


def _reference(history: TaskHistory, task_id: str, places: dict[str, TaskLocation]) -> Reference:
    if task_id not in places:
        return Reference(task_id=task_id, found="unknown", context_id=None)
    context_id = places[task_id].context_id
    if task_id == history.task_id:
        return Reference(task_id=task_id, found="self", context_id=context_id)
    if context_id == history.first.context_id:
        return Reference(task_id=task_id, found="here", context_id=context_id)
    return Reference(task_id=task_id, found="other-context", context_id=context_id)


def _cancellation(history: TaskHistory, task: Task) -> Cancellation | None:
    event = history.ending
    if event is None or history.state != TaskState.CANCELED:
        return None
    reason = _unless_blank((event.payload or {}).get("reason"))
    # With no reason declared, the status's own message is the next best thing. A message that the
    # cancel merely inherited from the status before is not.
    if reason is None and task.status.message and history.status_said_at == event.sequence:
        reason = _unless_blank(joined_text(task.status.message.parts, "\n"))
    return Cancellation(
        **_who_and_when(event) | {"at": happened_at(event)},
        actor_kind=event.actor.kind,
        reason=reason,
        replica=event.more.get("replica"),
        worker_stopped_at=history.stop.recorded_at if history.stop else None,
        caused_by=event.links.get("causedBy", {}).get("taskId"),
    )


def _unless_blank(text: str | None) -> str | None:
    return text if text and text.strip() else None


def _notes(events: list[Event]) -> list[Note]:
    return [Note.of(event) for event in events if event.type == EventType.NOTE]


def _redactions(events: list[Event]) -> list[Redaction]:
    return [
        Redaction(**_who_and_when(event), reason=(event.payload or {}).get("reason"))
        for event in events
        if event.type == EventType.REDACTION
    ]


def _failure(event: Event) -> Failure:
    error = (event.payload or {}).get("error", {})
    return Failure(type=error.get("type"), message=error.get("message"), at=event.recorded_at)


def _delegator(link: Document, places: dict[str, TaskLocation]) -> Delegator:
    place = places.get(link["taskId"])
    return Delegator(
        task_id=link["taskId"],
        context_id=place.context_id if place else link.get("contextId"),
        agent=link.get("agent"),
        found=place is not None,
    )


def _who_and_when(event: Event) -> Document:
    who = {"actor": event.actor.id or event.actor.kind, "database_role": event.operators_role}
    return {"sequence": event.sequence, "at": event.recorded_at, **who}
