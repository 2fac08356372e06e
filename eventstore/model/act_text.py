"""What an administrator did, as a sentence."""

from datetime import timedelta

from eventstore.model.document import Document
from eventstore.model.events import EventType
from eventstore.model.formatting import count
from eventstore.model.times import format_duration

_SCOPES = {
    "retention": "what is old",
    "delegated": "work that was delegated to this owner",
    "restore": "what a restore had brought back",
}


def act_text(kind: str, subject: str | None, facts: Document) -> str:
    what, reason = _target(subject, facts), facts.get("reason")
    why = f" Reason: {reason}" if reason else ""
    match kind:
        case EventType.TOKEN_CREATED | EventType.TOKEN_REVOKED:
            verb = "Made" if kind == EventType.TOKEN_CREATED else "Revoked"
            whose = f" for {what}" if subject else ""
            return f"{verb} the {facts.get('role')} token “{facts.get('token')}”{whose}."
        case EventType.HOLD_PLACED | EventType.HOLD_RELEASED:
            verb = "Placed" if kind == EventType.HOLD_PLACED else "Released"
            return f"{verb} legal hold {facts.get('hold')} on {what}.{why}"
        case EventType.RETENTION_SET | EventType.RETENTION_REMOVED:
            verb = "Set" if kind == EventType.RETENTION_SET else "Removed"
            whose = f" for the agent “{facts['agent']}”" if "agent" in facts else ""
            return f"{verb} the retention rule{whose}{_terms(facts)}."
        case EventType.KEY_ADDED | EventType.KEY_ROTATED | EventType.KEY_RESTARTED:
            return _key_text(kind, facts)
        case EventType.EXPORT_CONTEXT:
            return f"Exported a bundle of {what}."
        case EventType.EXPORT_HISTORY:
            return f"Exported the signed history of {what}."
        case EventType.ERASURE_BEGUN:
            return f"Began erasure {facts.get('erasure')}, of {what}.{why}"
        case EventType.ERASURE_ENDED:
            return f"Ended erasure {facts.get('erasure')}, of {what}. {_outcome(facts)}"
        case EventType.ERASURE_REFUSED:
            holds = ", ".join(facts.get("holds", ()))
            return f"Tried to erase {what}, and legal hold {holds}".rstrip() + f" stopped it.{why}"
        case EventType.ARCHIVE_WRITTEN:
            events = count(facts.get("endPosition", 0) - facts.get("firstPosition", 0), "event")
            return f"Wrote {events} to the archive, as segment {facts.get('segment')}."
        case EventType.ARCHIVE_REWRITTEN:
            return f"Rewrote the archive's segment {facts.get('segment')} without what was erased."
    return kind


def _target(subject: str | None, facts: Document) -> str:
    if facts.get("taskId"):
        return f"the task “{facts['taskId']}”"
    if facts.get("contextId") is not None:
        return f"the context “{facts['contextId']}”"
    if subject:
        return f"the subject “{subject}”"
    if facts.get("before"):
        return f"what ended before {facts['before']}"
    return _SCOPES.get(facts.get("scope", ""), "the whole owner")


def _terms(facts: Document) -> str:
    terms = []
    for verb in ("redact", "hide", "archive"):
        if (seconds := facts.get(f"{verb}AfterSeconds")) is not None:
            terms.append(f"{verb} after {format_duration(timedelta(seconds=seconds))}")
        elif age := facts.get(f"{verb}After"):
            terms.append(f"{verb} after {age}")
    return f": {', '.join(terms)}" if terms else ""


def _key_text(kind: str, facts: Document) -> str:
    if kind == EventType.KEY_RESTARTED:
        return f"Began signing afresh, with the key {facts.get('publicKey')}."
    instead = f", in place of {facts['replaces']}" if facts.get("replaces") else ""
    return f"Began signing with the key {facts.get('publicKey')}{instead}."


def _outcome(facts: Document) -> str:
    nouns = "task", "payload", "file", "name"
    gone = [count(number, noun) for noun in nouns if (number := facts.get(f"{noun}s"))]
    sentences = [f"It reached {', '.join(gone)}." if gone else "It removed nothing."]
    if held := facts.get("held"):
        sentences.append(f"Legal holds kept {held:,}.")
    if error := facts.get("stoppedBy"):
        sentences.append(f"It was stopped by the error {error}.")
    elif facts.get("complete") is False:
        sentences.append("It is not complete.")
    return " ".join(sentences)
