"""What was said and made in a task, as passages of text."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, pairwise
from typing import Any, Literal, NamedTuple

from eventstore.model.document import Document
from eventstore.model.drafts import messages_in
from eventstore.model.fold import Fold, added_messages, held_messages
from eventstore.model.formatting import role_of
from eventstore.model.lifecycle import TaskState
from eventstore.model.merging import as_sent
from eventstore.model.protocol import Part
from eventstore.model.reading import Block, Piece, Text, breaks_among, read
from eventstore.model.threads import Sent, joints, sent_with, thread

Kind = Literal["message", "artifact", "reason", "note", "step", "metadata"]

_HOLDERS = {"frame", "request", "task", "statusUpdate", "artifactUpdate"}
_HOLDERS |= {"status", "history", "message", "artifacts", "artifact", "parts"}


class Passage(NamedTuple):
    kind: Kind
    name: str
    """A message's role, or the name of an artifact or a step."""
    text: Text
    sequences: list[int]
    """For each piece of the text, the event that brought it."""
    is_restated: bool = False
    """Whether a later message has all of its text, and is shown in its place."""


Stored = Iterable[tuple[int, int | None, Document]]


def passages(stored: Stored, *, metadata: bool) -> list[Passage]:
    """From a task's payloads, each with its sequence number and version, as they are read."""
    payloads = [(at, version, one) for at, version, whole in stored for one in as_sent(whole)]
    found = list(_messages(payloads, folded := Fold()))
    in_metadata = []
    for sequence, version, payload in payloads:
        if version is not None:
            found += _whole("reason", "", payload.get("reason"), sequence)
        found += _whole("note", "", payload.get("text"), sequence)
        if name := payload.get("step"):
            found += _whole("step", name, _step_text(payload), sequence)
        values = chain(_metadata_in(payload), _patched_metadata(payload.get("patch", ())))
        for value in values if metadata else ():
            in_metadata += _whole("metadata", "", " ".join(_leaves(value)), sequence)
    found += _artifacts(payloads, folded.task)
    distinct: dict[tuple[str, ...], Passage] = {}
    for passage in sorted(found + in_metadata, key=lambda passage: passage.is_restated):
        distinct.setdefault((passage.kind, passage.name, *passage.text.segments), passage)
    return [passage for passage in distinct.values() if passage.text.pieces]


def _sent(payloads: Stored, folded: Fold) -> Iterator[tuple[int, Sent]]:
    """It also applies them."""
    for sequence, version, payload in payloads:
        if version is None:
            whole = (sent_with(payload, message) for message in messages_in(payload))
            yield from ((sequence, one._replace(state=TaskState.COMPLETED)) for one in whole)
        elif "patch" in payload:
            before = held_messages(folded.task)
            folded.apply(payload)
            status = folded.task.get("status", {})
            for message in added_messages(before, held_messages(folded.task)):
                state = status.get("state") if status.get("message") is message else None
                yield sequence, sent_with(payload, message)._replace(state=state)
        else:
            folded.apply(payload)
            yield from ((sequence, sent_with(payload, one)) for one in messages_in(payload))


def _messages(payloads: Stored, folded: Fold) -> Iterator[Passage]:
    timed = list(_sent(payloads, folded))
    sent = [one for _, one in timed]
    came_in = {id(part): sequence for sequence, one in timed for part in one.message.parts}
    for said in thread([one.message for one in sent], joints(sent)):
        role = role_of(sent[said.numbers[0]].message)
        yield from _of_blocks("message", role, said.blocks, came_in)
        for number in said.numbers[:-1] if said.is_restated else ():
            drafts = _of_blocks("message", role, read(sent[number].message.parts), came_in)
            yield from (draft._replace(is_restated=True) for draft in drafts)


def _artifacts(payloads: Stored, task: Document) -> Iterator[Passage]:
    # The fold keeps the very parts that the payloads have, unless a patch changes one.
    came_in: dict[int, int] = {}
    breaks: set[int] = set()
    resumes: list[int] = []
    changed_at = 0
    for sequence, version, payload in payloads:
        if version is None:
            # A resume's payload is empty. So are a few others, where a seam does no harm.
            resumes += [sequence] * (not payload)
            continue
        changed_at = sequence
        for added in _lists_of_parts(payload):
            came_in |= {id(part): sequence for part in added}
            breaks.update(id(added[n]) for n in breaks_among(["text" in part for part in added]))
    for artifact in task.get("artifacts", ()):
        name = artifact.get("name") or artifact.get("artifactId", "")
        stored = artifact.get("parts", [])
        parts = list(map(Part.model_validate, stored))
        sequences = [came_in.get(id(part), changed_at) for part in stored]
        attempts = [bisect(resumes, sequence) for sequence in sequences]
        blocks = read(
            parts,
            {number for number, part in enumerate(stored) if id(part) in breaks},
            {number for number, (a, b) in enumerate(pairwise(attempts), 1) if a != b},
        )
        by_part = dict(zip(map(id, parts), sequences, strict=True))
        yield from _of_blocks("artifact", name, blocks, by_part)
        for text in (artifact.get("name"), artifact.get("description")):
            yield from _whole("artifact", name, text, next(iter(sequences), changed_at))


def _lists_of_parts(payload: Document) -> Iterator[list[Document]]:
    frame = payload.get("frame", {})
    artifacts = [*frame.get("task", {}).get("artifacts", ())]
    artifacts.append(frame.get("artifactUpdate", {}).get("artifact", {}))
    for step in payload.get("patch", ()):
        match step["path"], step.get("add") or step.get("set"):
            case ["artifacts"], list(added):
                artifacts += added
            case ["artifacts", _, "parts"], list(parts):
                yield parts
    yield from (artifact.get("parts", []) for artifact in artifacts)


def _of_blocks(
    kind: Kind, name: str, blocks: list[Block], came_in: dict[int, int]
) -> Iterator[Passage]:
    for block in blocks:
        if isinstance(block, Text):
            yield Passage(kind, name, block, [came_in[id(piece.part)] for piece in block.pieces])
        else:
            words = " ".join(_leaves([block.data, block.filename or None, block.url]))
            yield from _whole(kind, name, words, came_in[id(block)])


def _whole(kind: Kind, name: str, text: str | None, sequence: int) -> list[Passage]:
    return [Passage(kind, name, Text([Piece(text)]), [sequence])] if text else []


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
