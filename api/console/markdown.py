"""Markdown as HTML that fetches nothing and leads nowhere."""

import re
import unicodedata
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_LONGEST = 100_000
_MAY_BE_MARKDOWN = re.compile(r"[*_`|#>~]|^ *(?:[-+]|\d+[.)]) ", re.MULTILINE)
_MARKUP = re.compile(r"[\s*_`|#>~+:.)\\-]+")
_PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak", "hardbreak"}
_HIGHEST_HEADING = 5
_QUOTES_AND_DASHES = "\"'«»„“”\u2018\u2019\u2013—"
_SIGNED_LISTS = {"+": "plus", "-": "minus"}

# With no rule for HTML, links, images, entities or backslashes, they all stay as they were typed.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    [
        *("blockquote", "fence", "heading", "hr", "list", "table"),
        *("backticks", "emphasis", "newline", "strikethrough"),
    ]
)


def rendered(text: str) -> Markup | None:
    """None for plain text, and for text of which rendering would drop more than its markup."""
    if len(text) > _LONGEST or not _MAY_BE_MARKDOWN.search(text):
        return None
    blocks = _MARKDOWN.parse(text)
    for block in blocks:
        _fit_into_page(block)
        _undo_accidental_emphasis(block.children or [])
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    if all(token.type in _PLAIN for token in tokens):
        return None
    if _MARKUP.sub("", "".join(_words(tokens))) != _MARKUP.sub("", text):
        return None
    return Markup(_MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {}))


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


def _words(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        yield token.meta.get("info", "") + str(token.attrs.get("value", ""))
        yield "" if token.type == "inline" else token.content
