"""A model call's tokens, as an envelope has them, and as ADK and kagent report them in metadata.

One call may be on record many times. The SQL function `eventstore.usage_of` says what counts.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from eventstore.model.document import Document, present
from eventstore.model.limits import MAX_ID_LENGTH
from eventstore.model.protocol import Role

REPORTS = "usageReports"
"""In `more`: what the metadata of the event's frames says of model calls."""
CLAIMS = "usageClaims"
"""The same of a request's message. A client must not be able to add to the bill."""
MAX_TOKENS = 10**12
MAX_REPORTS = 1000

_PREFIXES = {"adk_usage_metadata": "adk_", "kagent_usage_metadata": "kagent_"}
_COUNTS = {
    "promptTokenCount": "prompt_token_count",
    "toolUsePromptTokenCount": "tool_use_prompt_token_count",
    "candidatesTokenCount": "candidates_token_count",
    "thoughtsTokenCount": "thoughts_token_count",
    "cachedContentTokenCount": "cached_content_token_count",
}


def token_counts(read: int, written: int, cache_read: int, cache_write: int) -> Document:
    # Some providers count cached tokens beside the input, and not within it.
    if cache_read + cache_write > read:
        read += cache_read + cache_write
    cached = present(cacheReadTokens=cache_read, cacheWriteTokens=cache_write)
    return {"inputTokens": read, "outputTokens": written, **cached}


def count_of(value: object) -> int:
    """0 for what is no count. Protobuf makes a float of a number, or text of a long one."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 20:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return 0
    return int(value) if 0 <= value <= MAX_TOKENS and value == int(value) else 0


def reports_in(frames: Iterable[Document], before: Document | None = None) -> list[Document]:
    """The last report of each call, without those that the task had `before`."""
    reports = _latest(frames)
    if reports and before:
        had = _latest([{"task": before}])
        reports = {call: report for call, report in reports.items() if had.get(call) != report}
    return [
        {**counts, **present(by=by and _digest(by), event=event and _digest(event))}
        for (by, event, _), counts in list(reports.items())[:MAX_REPORTS]
    ]


def _latest(frames: Iterable[Document]) -> dict[tuple[str, str, int], Document]:
    reports = {}
    for frame in frames:
        for holder, is_merged in _holders(frame):
            metadata = holder.get("metadata") or {}
            for key, prefix in _PREFIXES.items():
                if key in metadata and (counts := _counts(metadata, prefix)):
                    by, event = ("", "") if is_merged else _source(metadata, prefix)
                    # The chunks of one answer have running totals.
                    reports[by, event, 0 if event else counts["inputTokens"]] = counts
    return reports


def _holders(frame: Document) -> Iterator[tuple[Document, bool]]:
    """What may have metadata. A task's is merged from many updates, so its ids may be another's."""
    for kind, body in frame.items():
        if kind == "artifactUpdate":
            yield body, False
            yield body.get("artifact", {}), False
            continue
        if kind != "message":
            yield body, kind == "task"
        # On any other frame, these two would be unknown fields, of any shape.
        task = body if kind == "task" else {}
        for artifact in task.get("artifacts", ()):
            yield artifact, False
        said = body if kind == "message" else body.get("status", {}).get("message", {})
        for message in (*task.get("history", ()), said):
            if message.get("role") == Role.AGENT:
                yield message, False


def _counts(metadata: Document, prefix: str) -> Document | None:
    said = metadata[f"{prefix}usage_metadata"]
    if not isinstance(said, dict) or _is_passed_on(metadata.get(f"{prefix}custom_metadata")):
        return None
    prompt, tools, answer, thoughts, cached = (
        count_of(said.get(camel) or said.get(snake)) for camel, snake in _COUNTS.items()
    )
    read, written = prompt + tools, answer + thoughts
    return token_counts(read, written, cached, 0) if read or written else None


def _is_passed_on(custom: Any) -> bool:
    """ADK marks the events that it makes of a remote agent's answer, whose usage they keep."""
    marks = "a2a:task_id", "a2a:request", "a2a:response"
    return isinstance(custom, dict | str) and any(mark in custom for mark in marks)


def _source(metadata: Document, prefix: str) -> tuple[str, str]:
    """Which agent made the call in which invocation, and the id of its answer."""
    invocation, author, event = (
        value[:MAX_ID_LENGTH] if isinstance(value := metadata.get(prefix + name), str) else ""
        for name in ("invocation_id", "author", "event_id")
    )
    return (f"{invocation}/{author}", event) if author else ("", "")


def _digest(text: str) -> str:
    """Metadata is content, and an envelope outlives that."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
