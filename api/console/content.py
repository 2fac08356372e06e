"""Messages and their parts, as a page shows them."""

import io
import json
from dataclasses import dataclass, replace
from typing import Literal

from eventstore.model.drafts import messages_in
from eventstore.model.formatting import chunk_blocks, status_blocks
from eventstore.model.placeholders import digest_and_size, split_at_placeholders
from eventstore.model.reading import Block, Text, read
from eventstore.types import Event, Message

from .exact import within

_MOST_BLOCKS = 200
_END_CHARACTERS = 300
_INDENTED = json.JSONEncoder(indent=2, ensure_ascii=False)
_MARKDOWN = "", "text/markdown", "text/x-markdown"


@dataclass(frozen=True)
class Shown:
    kind: Literal["markdown", "text", "code", "data", "file", "url"]
    segments: list[str]
    """What lies between its seams. For a file, its name."""
    media_type: str = ""
    is_thought: bool = False
    is_cut: bool = False
    sha256: str = ""
    size: int = 0

    @property
    def text(self) -> str:
        return "".join(self.segments)


@dataclass(frozen=True)
class Excerpt:
    shown: list[Shown]
    is_cut: bool
    end: list[str]
    """If it is cut, the last words of its last text."""


def excerpt(blocks: list[Block], characters: int) -> Excerpt:
    """It stops after so many characters of text and data. Files are listed all the same."""
    shown: list[Shown] = []
    is_cut = len(blocks) > _MOST_BLOCKS
    for one in (_shown(block, max(characters, 0)) for block in blocks[:_MOST_BLOCKS]):
        if one.kind in ("file", "url"):
            shown.append(one)
            continue
        if len(one.text) > characters:
            one = replace(one, segments=within(one.segments, 0, characters), is_cut=True)
            is_cut = True
        shown += [one] * (characters > 0)
        characters -= len(one.text)
    last = blocks[-1].segments if is_cut and isinstance(blocks[-1], Text) else []
    length = sum(map(len, last))
    return Excerpt(shown, is_cut, within(last, length - _END_CHARACTERS, length))


def event_blocks(event: Event) -> list[Block]:
    """What it says, or adds to an artifact."""
    frames = event.frames
    if frames and all("artifactUpdate" in frame for frame in frames):
        return chunk_blocks(frames)
    if frames[1:]:
        return status_blocks(frames)
    messages = map(Message.model_validate, messages_in(event.payload or {})[-1:])
    return [block for message in messages for block in read(message.parts)]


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


def _shown(block: Block, characters: int) -> Shown:
    if isinstance(block, Text):
        is_prose = block.media_type in (*_MARKDOWN, "text/plain")
        prose: Literal["markdown", "text"] = "markdown" if block.media_type in _MARKDOWN else "text"
        return Shown(
            prose if is_prose else "code", block.segments, block.media_type, block.is_thought
        )
    if block.raw is not None:
        sha256, size = digest_and_size(block.raw)
        return Shown("file", [block.filename], block.media_type, sha256=sha256, size=size)
    if block.url is not None:
        return Shown(
            "url", [shortened(f"{block.filename} {block.url}".strip(), 2000)], block.media_type
        )
    if "data" in block.model_fields_set:
        return Shown("data", [indented(block.data, characters + 1)])
    return Shown("text", [])
