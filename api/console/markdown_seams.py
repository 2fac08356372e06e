"""Where a text's seams are once it has been parsed as Markdown.

Parsing drops markup and nothing else, so a seam is found by counting the other characters.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markdown_it.token import Token
from markupsafe import Markup

from .exact import seam

MARKUP = re.compile(r"[\s*_`|#>~+:.)\\-]+")

_SHOWN = {"text", "code_inline", "code_block", "fence"}


@dataclass
class _Seam:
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
    waiting, marks, through = deque(_seams(segments)), [], 0
    for token in tokens if waiting else ():
        through += len(letters_of(token))
        if token.type not in _SHOWN:
            continue
        text, cuts = token.content, list[int]()
        ends = [0, *(at + 1 for at, character in enumerate(text) if not MARKUP.match(character))]
        before = through - len(ends) + 1
        while waiting and waiting[0].letters <= through:
            letters = waiting[0].letters - before
            place = 0 if letters < 0 else ends[letters] + max(waiting[0].signs, 0)
            if waiting[0].letters < through:
                place = min(place, ends[max(letters, 0) + 1] - 1) if ends[1:] else 0
            elif place > len(text.removesuffix("\n")):
                break
            mark = waiting.popleft().mark
            if place not in cuts[-1:]:
                cuts.append(place)
                marks.append(mark)
        # Those that are still due lie in the signs with which a later token begins.
        for due in waiting:
            if due.letters > through:
                break
            due.signs -= len(text) - ends[-1]
        token.content = "\0".join(text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    return marks


def _seams(segments: Sequence[str]) -> Iterator[_Seam]:
    letters = signs = 0
    for before, after in pairwise(segments):
        added, trailing = len(MARKUP.sub("", before)), MARKUP.match(before[::-1])
        letters += added
        signs = signs * (not added) + (trailing.end() if trailing else 0)
        yield _Seam(letters, signs, seam(before, after))
