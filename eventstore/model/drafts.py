"""From a payload to a draft: the envelope holds all that projections need of the content."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document
from eventstore.model.events import Draft, EventType, Origin
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_REFERENCES, check_id
from eventstore.model.times import format_timestamp, parse_timestamp
from eventstore.model.usage import REPORTS, reports_in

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
    metadata: Document | None = None
    """All that a CancelTask request carried."""
    caused_by: Document | None = None
    """The task whose ending this cancel follows from."""

    @classmethod
    def declared_in(cls, metadata: Document) -> "Cause":
        reason, successor = metadata.get("reason"), metadata.get("supersededBy")
        return cls(
            reason if isinstance(reason, str) and reason else None,
            successor if isinstance(successor, str) and successor else None,
            caused_by=_declared_cause(metadata.get("causedBy")),
        )


def _declared_cause(declared: object) -> Document | None:
    """As with any metadata, what has another shape is kept, and is no link."""
    with suppress(InvalidInputError):
        return _link(declared, "causedBy", ("contextId", "taskId"))
    return None


def change(
    origin: Origin,
    task_id: str,
    context_id: str,
    payload: Document | None,
    status: Document,
    expected_version: int | None,
    reports: Sequence[Document] | None = None,
) -> Draft:
    """The draft of a change to a task. `status` is the task's status after it.

    `reports` of usage are for a payload that was made of more than its frame.
    """
    if payload and reports is None:
        reports = reports_in([payload.get("frame", {})])
    if payload and reports:
        origin = origin.noting(**{REPORTS: reports})
    kind = next(iter((payload or {}).get("frame", ())), None)
    is_chunk = kind == "artifactUpdate" and "patch" not in (payload or ())
    timestamp = status.get("timestamp")
    draft = Draft(
        origin,
        _FRAME_EVENTS[kind] if kind else EventType.SNAPSHOT,
        context_id,
        task_id,
        payload,
        state=status.get("state", TaskState.UNSPECIFIED),
        status_at=parse_timestamp(timestamp) if timestamp else None,
        links=links_of(messages_in(payload)) if payload and not is_chunk else {},
        expected_version=expected_version,
    )
    if payload and draft.state == TaskState.CANCELED:
        update = payload.get("frame", {}).get("statusUpdate", {})
        return with_cause(draft, Cause.declared_in(update.get("metadata", {})))
    return draft


def context_message(origin: Origin, message: Document) -> Draft:
    context_id = check_id("contextId of a message without a task", message.get("contextId", ""))
    payload = {"frame": {"message": message}}
    return Draft(
        origin, EventType.CONTEXT_MESSAGE, context_id, None, payload, links=links_of([message])
    )


def cancel(origin: Origin, task_id: str, context_id: str, cause: Cause) -> Draft:
    """A cancel goes on top of whatever is stored, so it expects no version."""
    status = status_now(TaskState.CANCELED)
    frame = {"statusUpdate": {"taskId": task_id, "contextId": context_id, "status": status}}
    return with_cause(change(origin, task_id, context_id, {"frame": frame}, status, None), cause)


def cancel_request(
    origin: Origin, task_id: str, context_id: str, message: Document | None, cause: Cause
) -> Draft:
    """Cancel a request whose executor never made a task: the task begins and ends in one event."""
    task = requested_task(task_id, context_id, message, status_now(TaskState.CANCELED))
    draft = change(origin, task_id, context_id, {"frame": {"task": task}}, task["status"], 0)
    return replace(with_cause(draft, cause), needs_open_request=True)


def requested_task(
    task_id: str, context_id: str, message: Document | None, status: Document
) -> Document:
    history = {"history": [message]} if message else {}
    return {"id": task_id, "contextId": context_id, "status": status, **history}


def status_now(state: TaskState) -> Document:
    return {"state": state, "timestamp": format_timestamp(datetime.now(UTC))}


def with_cause(draft: Draft, cause: Cause) -> Draft:
    if cause.reason is not None and draft.payload is not None:
        if not isinstance(cause.reason, str):
            raise InvalidInputError(f"The reason must be text, not {type(cause.reason).__name__}.")
        draft = replace(draft, payload={**draft.payload, "reason": cause.reason})
    if cause.metadata and draft.payload is not None:
        draft = replace(draft, payload={**draft.payload, "metadata": cause.metadata})
    if cause.superseded_by is not None:
        successor = check_id("superseding task id", cause.superseded_by)
        draft = replace(draft, links={**draft.links, "supersededBy": successor})
    if cause.caused_by is not None:
        draft = replace(draft, links={**draft.links, "causedBy": cause.caused_by})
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
    links: Document = {"references": list(references)} if references else {}
    if delegator := next(filter(None, map(_delegator, messages)), None):
        links["delegatedFrom"] = delegator
    if original := next(filter(None, map(_original, messages)), None):
        links["rerunOf"] = original
    return links


def _original(message: Document) -> Document | None:
    """The recorded context, and task if any, that `rerun` took this message from."""
    declared = message.get("metadata", {}).get("rerunOf")
    with suppress(InvalidInputError):
        link = _link(declared, "rerunOf", ("contextId", "taskId"), needs="contextId")
        at = declared.get("at") if link else None
        return {**link, "at": at} if link and type(at) is int and 0 < at < 2**53 else link
    return None


def _delegator(message: Document) -> Document | None:
    """Metadata is anyone's to fill, so a `delegatedFrom` of another shape is just not a link."""
    declared = message.get("metadata", {}).get("delegatedFrom")
    if isinstance(declared, str):
        declared = {"taskId": declared}
    link = _link(declared, "delegatedFrom", ("agent", "contextId", "taskId", "messageId", "step"))
    return {**link, "cascade": True} if link and declared.get("cascade") is True else link


def _link(
    declared: object, name: str, keys: tuple[str, ...], needs: str = "taskId"
) -> Document | None:
    if not isinstance(declared, dict):
        return None
    link = {
        key: check_id(f"{key} in {name}", declared[key])
        for key in keys
        if isinstance(declared.get(key), str) and declared[key]
    }
    return link if needs in link else None


def messages_in(payload: Document) -> list[Document]:
    frame = payload.get("frame", {})
    holder = frame.get("task") or frame.get("statusUpdate") or {}
    messages = [*holder.get("history", ()), frame.get("message")]
    messages.append(payload.get("request", {}).get("message"))
    statuses = [holder.get("status", {})]
    for step in payload.get("patch", ()):
        if step["path"] == ["history"]:
            messages += step.get("set") or step.get("add") or ()
        elif step["path"] == ["status"]:
            statuses.append(step.get("set", {}))
    messages += [status.get("message") for status in statuses]
    return [message for message in messages if message]
