"""Messages and their parts, as a page shows them."""

import io
import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import groupby
from typing import Literal

from eventstore.capacity.offload import offload
from eventstore.errors import NotFoundError
from eventstore.model.drafts import messages_in
from eventstore.model.formatting import event_summary, parts_text
from eventstore.model.placeholders import digest_and_size, split_at_placeholders
from eventstore.model.text_parts import SHORTEST_RUN, are_streamed_tokens
from eventstore.types import Branch, ContextHeader, Message, Part, Role

from ..service import Service

_MOST_BLOCKS = 200
_END_CHARACTERS = 300
_PREVIEWED_BYTES = 256 * 1024
_INDENTED = json.JSONEncoder(indent=2, ensure_ascii=False)


@dataclass(frozen=True)
class Block:
    kind: Literal["text", "data", "file", "url"]
    text: str
    """For a file, its name."""
    media_type: str = ""
    sha256: str = ""
    size: int = 0


@dataclass(frozen=True)
class Blocks:
    shown: list[Block]
    is_cut: bool
    end: str = ""
    """If it is cut, the last words of its last part."""


@dataclass(frozen=True)
class Said:
    """A message, or a long run of the agent's, as when it streams tokens as status messages."""

    message: Message
    at: datetime | None
    sequence: int
    count: int
    parts: list[Part]
    separator: str | None
    lost_attempt: int | None


def thread(branch: Branch) -> list[Said]:
    said = []
    timed = zip(branch.messages, branch.message_moments, strict=True)
    for (is_agents, lost), alike in groupby(
        timed, lambda pair: (pair[0].role == Role.AGENT, pair[1].lost_attempt)
    ):
        run = list(alike)
        if is_agents and len(run) >= SHORTEST_RUN:
            messages, began = [message for message, _ in run], run[0][1]
            parts = [part for message in messages for part in message.parts]
            separator = "" if are_streamed_tokens(messages) else "\n"
            said.append(
                Said(messages[0], began.at, began.sequence, len(run), parts, separator, lost)
            )
        else:
            said += [
                Said(one, came.at, came.sequence, 1, one.parts, None, lost) for one, came in run
            ]
    return said


def blocks(parts: list[Part], separator: str | None, characters: int) -> Blocks:
    """With a separator, text parts in a row are one block. It stops after so many characters."""
    shown: list[Block] = []
    for is_text, alike in groupby(parts, lambda part: part.text is not None):
        run = list(alike)
        if is_text and separator is not None:
            run = [Part(text=separator.join(part.text or "" for part in run))]
        for part in run:
            block = _block(part, characters)
            if len(block.text) > characters or len(shown) == _MOST_BLOCKS:
                rest = [Block(block.kind, block.text[:characters] + "…")]
                shown += rest if block.kind in ("text", "data") else []
                return Blocks(shown, True, (parts[-1].text or "")[-_END_CHARACTERS:])
            characters -= len(block.text)
            shown.append(block)
    return Blocks(shown, False)


async def first_message_text(service: Service, context: ContextHeader) -> str:
    """The first message in the context's first few events."""
    # Its owner's name may have been erased since it was listed.
    with suppress(NotFoundError):
        events = await service.lookups.first_events(
            context.context_id, context.owner, 3, _PREVIEWED_BYTES
        )
        for event in events:
            if event.payload_size > _PREVIEWED_BYTES:
                return f"(an event of {event.payload_size:,} bytes)"
            if event.payload is None:
                return event_summary(event)
            for message in messages_in(event.payload):
                parts = Message.model_validate(message).parts
                return await offload(
                    service.work, partial(parts_text, parts, " · "), event.payload_size
                )
    return ""


def indented(value: object, characters: int = 1_000_000) -> str:
    """No more of the JSON is made than is shown."""
    text = io.StringIO()
    for piece in _INDENTED.iterencode(value):
        text.write(naming_files(piece))
        if text.tell() > characters:
            break
    return shortened(text.getvalue(), characters)


def naming_files(text: str) -> str:
    return "".join(
        part if isinstance(part, str) else f"(a file of {part.entry['size']:,} bytes)"
        for part in split_at_placeholders(text)
    )


def shortened(text: str, characters: int) -> str:
    text = naming_files(text)
    return text if len(text) <= characters else text[: characters - 1] + "…"


def _block(part: Part, characters: int) -> Block:
    if part.raw is not None:
        return Block("file", part.filename, part.media_type, *digest_and_size(part.raw))
    if part.url is not None:
        return Block("url", f"{part.filename} {part.url}".strip(), part.media_type)
    if "data" in part.model_fields_set:
        return Block("data", indented(part.data, characters + 1))
    return Block("text", part.text or "")
