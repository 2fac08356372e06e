"""Messages, events, times and numbers formatted briefly, for terminals and pages alike."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from eventstore.model.document import Document, to_text
from eventstore.model.events import Actor, Event, EventType
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import TaskState, state_label
from eventstore.model.merging import is_patched
from eventstore.model.placeholders import digest_and_size
from eventstore.model.protocol import Message, Part
from eventstore.model.reading import Block, Text, breaks_among, marked, read
from eventstore.model.step_text import content_text
from eventstore.model.threads import joints, sent_with, thread
from eventstore.model.times import Dates

# Control characters, and those that reorder the text around them.
UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# A sign as well as a colour, for those who see none.
_SIGNS: dict[str, str] = {
    TaskState.COMPLETED: "✔",
    TaskState.CANCELED: "✘",
    TaskState.FAILED: "!",
    TaskState.REJECTED: "!",
    TaskState.INPUT_REQUIRED: "?",
    TaskState.AUTH_REQUIRED: "?",
    # What made no task, or was not seen to end, is not known to be running.
    "": "·",
}


def safe(text: str) -> str:
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def state_sign(state: str) -> str:
    return _SIGNS.get(state, "…")


def when(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


def span(duration: timedelta) -> str:
    seconds = duration.total_seconds()
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    if seconds >= 10:
        return f"{seconds:.0f} s"
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def blocks_text(blocks: Iterable[Block], separator: str = "\n") -> str:
    """Files are named, never shown."""
    return separator.join(map(_block_text, blocks))


def parts_text(parts: list[Part], separator: str = "\n") -> str:
    """Of parts that came together, such as a message's."""
    return blocks_text(read(parts), separator)


def chunk_blocks(frames: Iterable[Document]) -> list[Block]:
    """Of updates in a row."""
    runs: list[tuple[str, list[Part], set[int]]] = []
    for update in (frame["artifactUpdate"] for frame in frames):
        artifact = update["artifact"]
        if not (runs and update.get("append") and runs[-1][0] == artifact.get("artifactId")):
            runs.append((artifact.get("artifactId"), [], set()))
        _, parts, breaks = runs[-1]
        added = [Part.model_validate(part) for part in artifact.get("parts", ())]
        breaks.update(breaks_among([part.text is not None for part in added], len(parts)))
        parts += added
    return [block for _, parts, breaks in runs for block in read(parts, breaks)]


def status_blocks(frames: Iterable[Document]) -> list[Block]:
    """Of updates in a row."""
    sent = [
        sent_with({"frame": frame}, message)
        for frame in frames
        if (message := frame.get("statusUpdate", {}).get("status", {}).get("message"))
    ]
    said = thread([one.message for one in sent], joints(sent))
    return [block for one in said for block in one.blocks]


def role_of(message: Message) -> str:
    return message.role.removeprefix("ROLE_").lower()


def actor_text(actor: Actor, database_role: str | None) -> str:
    """An operator's name is whatever they said it was. Postgres checked their role."""
    notes: list[str] = [actor.kind] if actor.id else []
    if actor.kind == "operator" and database_role:
        notes.append(f"database role {database_role}")
    return (actor.id or actor.kind) + (f" ({', '.join(notes)})" if notes else "")


def canceler_text(actor: Actor, database_role: str | None) -> str:
    """The importer only brought the cancel in."""
    return "unknown (imported)" if actor.kind == "import" else actor_text(actor, database_role)


def with_role(name: str, database_role: str | None) -> str:
    return f"{name} (database role {database_role})" if database_role else name


def dates_text(dates: Dates) -> str:
    by = "the time of its import" if dates == "recorded" else "the times that its source gave"
    return f"Imported history is dated by {by}."


def loss_cause(cause: str) -> str:
    """What happened to the replica."""
    return {
        "expired": "whose heartbeat stopped",
        "shutdown": "which was shut down",
        "abandoned": "which did not learn that the request was stored",
    }.get(cause, cause)


def event_summary(event: Event) -> str:
    if event.payload is None:
        gone = "(damaged)" if event.damaged else "(redacted)"
        return " · ".join(filter(None, (event.more.get("step"), gone)))
    is_step = "step" in event.more and "delegatedTo" not in event.links
    is_step &= event.more.get("attempted") != EventType.DELEGATION_REQUESTED
    words = (_step_words if is_step else _payload_words)(event, event.payload)
    if successor := event.links.get("supersededBy"):
        words.append(f"superseded by {successor}")
    if cause := event.links.get("causedBy"):
        words.append(f"caused by {cause['taskId']}")
    if event.type == EventType.DELEGATION_REQUESTED:
        words.append(f"a message for {event.links['delegatedTo'].get('agent', 'an agent')}")
    elif event.more.get("attempted") == EventType.DELEGATION_REQUESTED:
        words.append("a message for another agent, which was not sent")
    elif child := event.links.get("delegatedTo"):
        name = f"task {child.get('taskId', '(no id)')} of {child.get('agent', 'an agent')}"
        words[:0] = [name, event.more.get("outcome", ""), state_label(event.more.get("state", ""))]
    if event.type == EventType.USAGE_RECORDED:
        words += [event.more["usage"].get("model", ""), content_text({}, event.more["usage"])]
    if copy := event.links.get("rerunIn"):
        moment = f"from event {copy['at']}, " if "at" in copy else ""
        words.append(f"{moment}in context {copy['contextId']}")
    if event.more.get("withheld"):
        words.append("not kept, since the task was redacted")
    if event.type == EventType.REFUSED:
        words.insert(0, "too late")
    elif event.type == EventType.EXECUTION_LOST:
        words.append(f"on {event.more.get('replica')}, {loss_cause(event.more.get('cause', ''))}")
    elif event.type == EventType.EXECUTION_RESUMED:
        words.append(f"on {event.more.get('replica')}, attempt {event.more.get('attempt')}")
    return " · ".join(word for word in words if word)


def _step_words(event: Event, payload: Document) -> list[str]:
    more = event.more
    if more.get("kind") == "delegation":
        payload = {"error": payload.get("error")}
    words = [more["step"], more.get("outcome", ""), content_text(payload, more.get("usage"))]
    return words + ["not run"] * (more.get("attempted") == EventType.STEP_STARTED)


def _payload_words(event: Event, payload: Document) -> list[str]:
    words = []
    for kind, body in payload.get("frame", {}).items():
        if kind == "artifactUpdate":
            artifact = body["artifact"]
            name = artifact.get("name") or artifact.get("artifactId", "")
            text = blocks_text(chunk_blocks(event.frames))
            words += [f"{name} {'+=' if body.get('append') else '='} {text}"]
        elif kind == "message":
            words += [_said(body)]
        elif len(frames := event.frames) > 1:
            role = role_of(Message.model_validate(body["status"]["message"]))
            text = blocks_text(status_blocks(frames), " · ")
            words += [state_label(state_of(body)), f"{role}: {text}"]
        else:
            last = body.get("status", {}).get("message") or [None, *body.get("history", ())][-1]
            words += [state_label(state_of(body)), _said(last) if last else ""]
    if request := payload.get("request"):
        words.append(_said(request["message"]))
    if error := payload.get("error"):
        words.append(f"{error['type']}: {error['message']}")
    if is_patched(payload):
        changed = dict.fromkeys(step["path"][0] for step in payload["patch"])
        words.append("changes " + ", ".join(changed))
    return [*words, payload.get("reason", ""), payload.get("text", "")]


def _said(body: Document) -> str:
    message = Message.model_validate(body)
    return f"{role_of(message)}: {parts_text(message.parts)}"


def _block_text(part: Block) -> str:
    if isinstance(part, Text):
        return "[thought] " * part.is_thought + marked(part.segments)
    if "data" in part.model_fields_set:
        return to_text(part.data)
    if part.raw is None and part.url is None:
        return "[empty part]"
    where = part.url if part.raw is None else count(digest_and_size(part.raw)[1], "byte")
    return f"[file {', '.join(filter(None, (part.filename, part.media_type, where)))}]"
