"""Markdown as HTML that fetches nothing and leads nowhere."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from eventstore.model.formatting import safe

from .markdown_seams import MARKUP, letters_of, place_seams

_LONGEST = 100_000
_MAY_BE_MARKDOWN = re.compile(r"[*_`|#>~]|^ *(?:[-+]|\d+[.)]) |^(?:  |\t)", re.MULTILINE)
_INDENTED = re.compile(r"^(?:  |\t)", re.MULTILINE)
_PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak", "hardbreak"}
_HIGHEST_HEADING = 5
_QUOTES_AND_DASHES = "\"'«»„“”\u2018\u2019\u2013—"
_SIGNED_LISTS = {"+": "plus", "-": "minus"}

# With no rule for HTML, links, images, entities or backslashes, they all stay as they were typed.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    [
        *("blockquote", "code", "fence", "heading", "hr", "list", "table"),
        *("backticks", "emphasis", "newline", "strikethrough"),
    ]
)
# A wide table scrolls by itself, without the prose around it.
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="scroll"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")


def _list_item(renderer: Any, tokens: list[Token], at: int, *rest: Any) -> str:
    number = tokens[at].meta.get("number")
    own_number = f'<span class="number">{number}</span>' if number else ""
    return f"{renderer.renderToken(tokens, at, *rest)}{own_number}"


_MARKDOWN.add_render_rule("list_item_open", _list_item)


def rendered(segments: Sequence[str]) -> Markup | None:
    """None for plain text, and for text of which rendering would drop more than its markup."""
    if sum(map(len, segments)) > _LONGEST:
        return None
    segments = [safe(segment.replace("\r\n", "\n").removesuffix("\r")) for segment in segments]
    if not _MAY_BE_MARKDOWN.search(text := "".join(segments)):
        return None
    blocks = list(_keeping_indentation(_MARKDOWN.parse(text), text.split("\n")))
    for block in blocks:
        _fit_into_page(block)
        _undo_accidental_emphasis(block.children or [])
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    if all(token.type in _PLAIN for token in tokens):
        return None
    if "".join(map(letters_of, tokens)) != MARKUP.sub("", text):
        return None
    marks = place_seams(tokens, segments)
    first, *rest = _MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {}).split("\0")
    return Markup(
        "".join([first, *(f"{mark}{html}" for mark, html in zip(marks, rest, strict=True))])
    )


def _keeping_indentation(tokens: list[Token], lines: list[str]) -> Iterator[Token]:
    """A paragraph with indented lines is code or the like, and is shown as it was sent."""
    rest = iter(tokens)
    for token in rest:
        sent = "\n".join(lines[slice(*token.map)]) if token.map and not token.level else None
        if token.type == "paragraph_open":
            inline, close = next(rest), next(rest)
            if not _INDENTED.search(sent := sent or inline.content):
                yield from (token, inline, close)
                continue
        elif token.type != "code_block":
            yield token
            continue
        yield Token("code_block", "code", 0, content=sent or token.content, block=True)


def _fit_into_page(token: Token) -> None:
    # The content security policy allows no inline style.
    if alignment := token.attrs.pop("style", None):
        token.attrSet("class", str(alignment).removeprefix("text-align:"))
    if token.type.startswith("heading"):
        token.tag = f"h{_HIGHEST_HEADING + (token.tag not in ('h1', 'h2'))}"
    elif token.type == "list_item_open" and token.info:
        token.attrSet("value", token.info)
    elif token.type == "bullet_list_open" and token.markup in _SIGNED_LISTS:
        # They may be the lines of a diff, or of a sum.
        token.attrSet("class", _SIGNED_LISTS[token.markup])
    elif token.type == "fence":
        # Its language would become a class of the page.
        token.meta["info"], token.info = token.info, ""


def _undo_accidental_emphasis(tokens: list[Token]) -> None:
    """`2*3*4` must not read as 234, `__init__` as init, nor `*.py, src/*` as .py, src/."""
    text, places = "", []
    for token in tokens:
        places.append(len(text))
        text += " " if token.type.endswith("break") else token.content
    opened: list[int] = []
    for end, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            opened.append(end)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            if token.markup == "__" or not _is_a_phrase(text, places[start], places[end]):
                for place in (start, end):
                    tokens[place] = Token("text", "", 0, content=token.markup)


def _is_a_phrase(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 1, 0) : start] or " ", text[end : end + 1] or " "
    is_in_a_path = text.startswith((".", "/", "\\"), start) or text.endswith(("/", "\\"), 0, end)
    return _is_edge(before, "([{:;,") and _is_edge(after, ")]}:;,.!?…-") and not is_in_a_path


def _is_edge(character: str, punctuation: str) -> bool:
    """Chinese, Japanese and Korean need no space around a phrase."""
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    return is_wide or character.isspace() or character in punctuation + _QUOTES_AND_DASHES
