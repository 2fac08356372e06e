"""Text as HTML that has each of its characters, and no other. Marks are empty, and drawn by CSS."""

import re
from collections.abc import Sequence
from itertools import accumulate

from markupsafe import Markup, escape

from eventstore.model.formatting import UNSAFE
from eventstore.model.reading import is_tight

_SEAM = Markup('<span class="seam"></span>')
_TIGHT_SEAM = Markup('<span class="seam tight"></span>')


def seam(before: str, after: str) -> Markup:
    return _TIGHT_SEAM if is_tight(before, after) else _SEAM


def exact(segments: Sequence[str]) -> Markup:
    html: list[str] = []
    for number, segment in enumerate(segments):
        html += [seam(segments[number - 1] or "?", segment)] if number else []
        html.append(UNSAFE.sub(_control, str(escape(segment))))
    return Markup("".join(html))


def within(segments: Sequence[str], start: int, end: int) -> list[str]:
    """What they have between two places of their text."""
    starts = accumulate(map(len, segments), initial=0)
    cut = (
        one[max(start - at, 0) : max(end - at, 0)]
        for one, at in zip(segments, starts, strict=False)
    )
    return list(filter(None, cut))


def _control(found: re.Match[str]) -> str:
    """Its code is shown, and it has no effect on the text around it."""
    character = found[0]
    # A browser reads a bare carriage return as a line feed, and HTML has no way to hold NUL.
    if found.string.startswith("\r\n", found.start()):
        return "&#13;"
    kept = {"\r": "&#13;", "\0": ""}.get(character, character.encode(errors="ignore").decode())
    return f'<span class="control" data-code="\\u{ord(character):04x}"><span>{kept}</span></span>'
