"""From a payload to a draft: what the envelope must hold for the views to do without content."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document
from eventstore.model.events import Draft, EventType, Origin
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_REFERENCES, check_id
from eventstore.model.times import format_timestamp, parse_timestamp

_FRAME_EVENTS = {
    "task": EventType.CREATED,
    "statusUpdate": EventType.STATUS,
    "artifactUpdate": EventType.ARTIFACT,
    "message": EventType.MESSAGE,
}


@dataclass(frozen=True, slots=True)
class Cause:
    """Why a task is canceled."""

    reason: str | None = None
    superseded_by: str | None = None

    @classmethod
    def declared_in(cls, metadata: Document) -> "Cause":
        reason, successor = metadata.get("reason"), metadata.get("supersededBy")
        return cls(
            reason if isinstance(reason, str) and reason else None,
            successor if isinstance(successor, str) and successor else None,
        )


def change(
    origin: Origin,
    task_id: str,
    context_id: str,
    payload: Document | None,
    status: Document,
    expected_version: int | None,
) -> Draft:
    """The draft of a change to a task. `status` is the task's status after it."""
    kind = next(iter((payload or {}).get("frame", ())), None)
    timestamp = status.get("timestamp")
    draft = Draft(
        origin,
        _FRAME_EVENTS[kind] if kind else EventType.SNAPSHOT,
        context_id,
        task_id,
        payload,
        state=status.get("state", TaskState.UNSPECIFIED),
        status_at=parse_timestamp(timestamp) if timestamp else None,
        links=links_of(_messages_in(payload)) if payload else {},
        expected_version=expected_version,
    )
    if payload and draft.state == TaskState.CANCELED:
        update = payload.get("frame", {}).get("statusUpdate", {})
        return with_cause(draft, Cause.declared_in(update.get("metadata", {})))
    return draft


def cancel(origin: Origin, task_id: str, context_id: str, cause: Cause) -> Draft:
    """A cancel goes on top of whatever is stored, so it expects no version."""
    status = canceled_now()
    frame = {"statusUpdate": {"taskId": task_id, "contextId": context_id, "status": status}}
    return with_cause(change(origin, task_id, context_id, {"frame": frame}, status, None), cause)


def canceled_now() -> Document:
    return {"state": TaskState.CANCELED, "timestamp": format_timestamp(datetime.now(UTC))}


def with_cause(draft: Draft, cause: Cause) -> Draft:
    if cause.reason is not None and draft.payload is not None:
        if not isinstance(cause.reason, str):
            raise InvalidInputError(f"The reason must be text, not {type(cause.reason).__name__}.")
        draft = replace(draft, payload={**draft.payload, "reason": cause.reason})
    if cause.superseded_by is not None:
        successor = check_id("superseding task id", cause.superseded_by)
        draft = replace(draft, links={**draft.links, "supersededBy": successor})
    return draft


def links_of(messages: list[Document]) -> Document:
    references = {
        check_id("referenced task id", task_id): None
        for message in messages
        for task_id in message.get("referenceTaskIds", ())
        if task_id
    }
    if len(references) > MAX_REFERENCES:
        raise InvalidInputError(
            f"The event references {len(references)} tasks; the limit is {MAX_REFERENCES}."
        )
    return {"references": list(references)} if references else {}


def _messages_in(payload: Document) -> list[Document]:
    frame = payload.get("frame", {})
    holder = frame.get("task") or frame.get("statusUpdate") or {}
    messages = [*holder.get("history", ()), frame.get("message")]
    statuses = [holder.get("status", {})]
    for step in payload.get("patch", ()):
        if step["path"] == ["history"]:
            messages += step.get("set") or step.get("add") or ()
        elif step["path"] == ["status"]:
            statuses.append(step.get("set", {}))
    messages += [status.get("message") for status in statuses]
    return [message for message in messages if message]
