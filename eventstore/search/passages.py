"""What was said and made in a task, as passages of text."""

from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile
from typing import Any, Literal, NamedTuple

from eventstore.model.document import Document
from eventstore.model.drafts import messages_in
from eventstore.model.fold import fold
from eventstore.model.merging import as_sent, is_patched
from eventstore.search.words import has_word_break

Kind = Literal["message", "artifact", "reason", "note", "step", "metadata"]

_HOLDERS = {"frame", "request", "task", "statusUpdate", "artifactUpdate"}
_HOLDERS |= {"status", "history", "message", "artifacts", "artifact", "parts"}


class Passage(NamedTuple):
    kind: Kind
    name: str
    """A message's role, or the name of an artifact or a step."""
    text: str


def passages(
    stored: Iterable[tuple[int, int | None, Document]], *, metadata: bool
) -> list[Passage]:
    """From a task's payloads, each with its sequence number and version. Chunks are joined."""
    found: dict[Passage, None] = {}
    in_metadata: dict[Passage, None] = {}
    changes = []
    for version, payload in ((v, one) for _, v, whole in stored for one in as_sent(whole)):
        for message in messages_in(payload):
            role = message.get("role", "").removeprefix("ROLE_").lower()
            found[Passage("message", role, _text_of(message, "\n"))] = None
        if version is not None:
            changes.append(payload)
            found[Passage("reason", "", payload.get("reason", ""))] = None
        found[Passage("note", "", payload.get("text", ""))] = None
        if name := payload.get("step"):
            found[Passage("step", name, _step_text(payload))] = None
        values = chain(_metadata_in(payload), _patched_metadata(payload.get("patch", ())))
        for value in values if metadata else ():
            in_metadata[Passage("metadata", "", " ".join(_leaves(value)))] = None
    for artifact in fold(changes).get("artifacts", ()):
        name = artifact.get("name") or artifact.get("artifactId", "")
        for text in (_text_of(artifact, ""), artifact.get("name"), artifact.get("description")):
            found[Passage("artifact", name, text or "")] = None
    return [passage for passage in found | in_metadata if passage.text]


def has_all_new_words(earlier: list[Document], new: list[Document]) -> bool:
    """Whether these, the last payloads of a task, are enough to find each word that is new.

    They are not if one is a patch, or if a chunk goes on with a word that began before them.
    """
    if any(map(is_patched, (*earlier, *new))):
        return False
    known = {
        artifact.get("artifactId", "")
        for artifact in fold(one for whole in earlier for one in as_sent(whole)).get(
            "artifacts", ()
        )
        if has_word_break(_text_of(artifact, ""))
    }
    for payload in new:
        if update := payload.get("frame", {}).get("artifactUpdate"):
            artifact_id = update.get("artifact", {}).get("artifactId", "")
            if update.get("append") and artifact_id not in known:
                return False
            known.add(artifact_id)
    return True


def _text_of(holder: Document, separator: str) -> str:
    pieces = []
    for part in holder.get("parts", ()):
        if "text" in part:
            pieces.append(part["text"])
        else:
            others = _leaves([part.get("data"), part.get("filename"), part.get("url")])
            pieces.append(f"\n{' '.join(others)}\n")
    return separator.join(pieces)


def _step_text(payload: Document) -> str:
    error, arguments = payload.get("error", {}), payload.get("arguments")
    if isinstance(arguments, dict) and arguments.keys() <= {"args", "kwargs"}:
        arguments = list(arguments.values())
    said = [
        payload["step"],
        arguments,
        payload.get("result"),
        error.get("type"),
        error.get("message"),
    ]
    return " ".join(_leaves(said))


def _metadata_in(value: Any) -> Iterator[Any]:
    """That of a task, a request, an update, a message, an artifact or a part, at any version."""
    if isinstance(value, list):
        for item in value:
            yield from _metadata_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key == "metadata":
                yield item
            elif key in _HOLDERS:
                yield from _metadata_in(item)


def _patched_metadata(patch: Iterable[Document]) -> Iterator[Any]:
    for step in patch:
        path, put = step["path"], [step[key] for key in ("set", "add", "extend") if key in step]
        inner = list(dropwhile(lambda key: isinstance(key, int) or key in _HOLDERS, path))
        if not inner:
            yield from _metadata_in(put)
        elif inner[0] == "metadata" and put:
            yield [[key for key in inner[1:] if isinstance(key, str)], put]


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from _leaves(item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    elif value is not None:
        yield str(value)
