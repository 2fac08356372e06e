"""Messages, artifacts and events, in a few readable words."""

from rich.text import Text

from eventstore.cli.terminal import count, safe
from eventstore.model.document import Document, to_text
from eventstore.model.events import Actor, Event, EventType
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import state_label
from eventstore.model.protocol import Message, Part, decode_raw


def parts_text(parts: list[Part], separator: str = "\n") -> str:
    """Chunks of an artifact run on with no separator. Files are named, never shown."""
    pieces: list[str] = []
    for before, part in zip([None, *parts], parts, strict=False):
        if before is not None:
            pieces.append(separator if None not in (before.text, part.text) else "\n")
        pieces.append(_part_text(part))
    return "".join(pieces)


def excerpt(text: str, limit: int | None) -> Text:
    text = text.strip()
    if limit is None or len(text) <= limit:
        return Text(safe(text))
    return Text.assemble(safe(text[:limit]), (f"… ({len(text) - limit:,} more characters)", "dim"))


def role_of(message: Message) -> str:
    return message.role.removeprefix("ROLE_").lower()


def actor_text(actor: Actor) -> str:
    return f"{actor.id} ({actor.kind})" if actor.id else actor.kind


def event_summary(event: Event) -> str:
    if event.payload is None:
        return "(redacted)"
    words = _payload_words(event.payload)
    if successor := event.links.get("supersededBy"):
        words.append(f"superseded by {successor}")
    if event.type == EventType.REFUSED:
        words.insert(0, "too late")
    return " · ".join(word for word in words if word)


def _payload_words(payload: Document) -> list[str]:
    words = []
    for kind, body in payload.get("frame", {}).items():
        if kind == "artifactUpdate":
            artifact = body["artifact"]
            name = artifact.get("name") or artifact.get("artifactId", "")
            text = parts_text([Part.model_validate(part) for part in artifact.get("parts", ())], "")
            words += [f"{name} {'+=' if body.get('append') else '='} {text}"]
        elif kind == "message":
            words += [_said(body)]
        else:
            last = body.get("status", {}).get("message") or [None, *body.get("history", ())][-1]
            words += [state_label(state_of(body)), _said(last) if last else ""]
    if request := payload.get("request"):
        words.append(_said(request["message"]))
    if error := payload.get("error"):
        words.append(f"{error['type']}: {error['message']}")
    if patch := payload.get("patch"):
        words.append("changes " + ", ".join(dict.fromkeys(step["path"][0] for step in patch)))
    return [*words, payload.get("reason", ""), payload.get("text", "")]


def _said(body: Document) -> str:
    message = Message.model_validate(body)
    return f"{role_of(message)}: {parts_text(message.parts)}"


def _part_text(part: Part) -> str:
    if part.text is not None:
        return part.text
    if "data" in part.model_fields_set:
        return to_text(part.data)
    if part.raw is None and part.url is None:
        return "[empty part]"
    where = part.url if part.raw is None else count(len(decode_raw(part.raw)), "byte")
    return f"[file {', '.join(filter(None, (part.filename, part.media_type, where)))}]"
