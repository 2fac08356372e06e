"""How parts are read. With `threads`, this is the one rule for pages, search, compare and commands.

Text parts in a row are one text, with no character added or dropped. Where the record does not say
that a part continues the one before, the text has a seam, which every reader marks.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from eventstore.model.document import Document
from eventstore.model.protocol import Part

SEAM = "¦"
"""The mark in plain text."""


class Piece(NamedTuple):
    text: str
    has_seam: bool = False
    """Before it."""
    part: Part | None = None


@dataclass
class Text:
    pieces: list[Piece] = field(default_factory=list)
    media_type: str = ""
    """In small letters, without parameters."""
    is_thought: bool = False

    @property
    def segments(self) -> list[str]:
        """What lies between its seams."""
        segments: list[list[str]] = [[]]
        for piece in self.pieces:
            if piece.has_seam:
                segments.append([])
            segments[-1].append(piece.text)
        return ["".join(texts) for texts in segments]

    @property
    def exact(self) -> str:
        return "".join(piece.text for piece in self.pieces)


Block = Text | Part
"""A part here is a file, data, or empty."""


def read(
    parts: Sequence[Part], breaks: Container[int] | None = None, unsure: Container[int] = ()
) -> list[Block]:
    """`breaks` are the text parts that came together with an earlier one. By default, all did.

    The others were sent to continue the text, unless they are `unsure`. A text ends at data, and
    where its media type changes or a thought begins or ends. A file that came while it was running
    is listed after it.
    """
    blocks: list[Block] = []
    text: Text | None = None
    for number, part in enumerate(parts):
        if part.text is None:
            text = None if part.raw is None and part.url is None else text
            blocks.append(part)
            continue
        came_together = breaks is None or number in breaks
        follows_a_file = number > 0 and parts[number - 1].text is None
        media_type = part.media_type.partition(";")[0].strip().lower()
        is_thought = part.metadata is not None and mark(part.metadata, "thought") is True
        if (
            text is None
            or (came_together and follows_a_file)
            or is_thought != text.is_thought
            or (media_type and not _is_alike(media_type, text.media_type))
        ):
            blocks.append(text := Text([], media_type, is_thought))
        if part.text:
            has_seam = bool(text.pieces) and (came_together or follows_a_file or number in unsure)
            text.pieces.append(Piece(part.text, has_seam, part))
    return blocks


def by_attempt(parts: list[Part], breaks: list[int], resumed_at: list[int]) -> list[list[Block]]:
    """`read`, for the parts of each attempt that went on from a lost one."""
    return [
        read(parts[start:end], {at - start for at in breaks})
        for start, end in pairwise([0, *resumed_at, len(parts)])
    ]


def breaks_among(are_texts: Sequence[bool], first: int = 0) -> list[int]:
    """`read`'s `breaks`, for parts that came together and are numbered from `first`."""
    return [number for number, is_text in enumerate(are_texts, first) if is_text][1:]


def mark(metadata: Document, name: str) -> object:
    """Frameworks put their own name first, as in `adk_thought` and `kagent_adk_partial`."""
    keys = (f"{maker}_{name}" for maker in ("adk", "kagent", "kagent_adk"))
    return next((metadata[key] for key in keys if key in metadata), None)


def seams_of(segments: Sequence[str]) -> list[int]:
    """Where they are in the joined text."""
    return list(accumulate(map(len, segments[:-1])))


def is_tight(before: str, after: str) -> bool:
    """Whether the two sides of a seam would read as one word."""
    return bool(before[-1:].strip() and after[:1].strip())


def marked(segments: Sequence[str]) -> str:
    """In plain text a mark is a character, so there is none where white space is at the seam."""
    said = ["", *filter(None, segments)]
    return "".join(SEAM * is_tight(before, after) + after for before, after in pairwise(said))


def _is_alike(media_type: str, earlier: str) -> bool:
    """A text that has named no type so far is prose."""
    return media_type == earlier or (not earlier and media_type in ("text/plain", "text/markdown"))
