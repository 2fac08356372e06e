"""Where a text's seams are once it has been parsed as Markdown.

Parsing drops markup and nothing else, so a seam is found by counting the other characters.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it.token import Token
from markupsafe import Markup

from .exact import seam

MARKUP = re.compile(r"[\s*_`|#>~+:.)\\-]+")

_SHOWN = {"text", "code_inline", "code_block", "fence"}


class _Seam(NamedTuple):
    letters: int
    """How many characters other than markup's come before it."""
    signs: int
    """How many of markup's lie between the last of those and it, such as the point of 3.14."""
    mark: Markup


def letters_of(token: Token) -> str:
    """A list item's number and a fence's language count too."""
    unseen = token.meta.get("info", "") + str(token.attrs.get("value", ""))
    return MARKUP.sub("", unseen + ("" if token.type == "inline" else token.content))


def place_seams(tokens: list[Token], segments: Sequence[str]) -> list[Markup]:
    """Put NUL into the tokens for each, and give the marks that are to take their places."""
    waiting, marks, through, signs_passed = deque(_seams(segments)), [], 0, 0
    for token in tokens if waiting else ():
        before, through = through, through + len(letters_of(token))
        is_cut_number = (
            token.type == "list_item_open"
            and bool(waiting)
            and before < waiting[0].letters < through
        )
        if token.type not in _SHOWN and not is_cut_number:
            signs_passed *= before == through
            continue
        text, cuts = token.info + token.markup if is_cut_number else token.content, list[int]()
        ends = [0, *(at + 1 for at, character in enumerate(text) if not MARKUP.match(character))]
        while waiting and waiting[0].letters <= through:
            letters = waiting[0].letters - (through - len(ends) + 1)
            signs = max(waiting[0].signs - signs_passed * (letters == 0), 0)
            place = 0 if letters < 0 else ends[letters] + signs
            if waiting[0].letters < through:
                place = min(place, ends[max(letters, 0) + 1] - 1) if ends[1:] else 0
            elif place > len(text.removesuffix("\n")):
                break
            mark = waiting.popleft().mark
            if place not in cuts[-1:]:
                cuts.append(place)
                marks.append(mark)
        signs_passed = signs_passed * (not ends[1:]) + len(text) - ends[-1]
        marked = "\0".join(text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
        if is_cut_number:
            # The browser would draw the number whole.
            token.meta["number"] = marked
        else:
            token.content = marked
    return marks


def _seams(segments: Sequence[str]) -> Iterator[_Seam]:
    letters = signs = 0
    for before, after in pairwise(segments):
        added, trailing = len(MARKUP.sub("", before)), MARKUP.match(before[::-1])
        letters += added
        signs = signs * (not added) + (trailing.end() if trailing else 0)
        yield _Seam(letters, signs, seam(before, after))
