"""Markdown as HTML that fetches nothing and leads nowhere."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_LONGEST = 100_000
_MAY_BE_MARKDOWN = re.compile(r"[*_`|#>~]|^ *(?:[-+]|\d+[.)]) ", re.MULTILINE)
_PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak", "hardbreak"}
_HIGHEST_HEADING = 5

# With no rule for HTML, links, images or entities, they all stay as they were typed.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    [
        *("blockquote", "fence", "heading", "hr", "list", "table"),
        *("backticks", "emphasis", "escape", "newline", "strikethrough"),
    ]
)


def rendered(text: str) -> Markup | None:
    """None for plain text, and for text of which rendering would drop a letter or a digit."""
    if len(text) > _LONGEST or not _MAY_BE_MARKDOWN.search(text):
        return None
    blocks = _MARKDOWN.parse(text)
    for block in blocks:
        _fit_into_page(block)
        _undo_accidental_emphasis(block.children or [])
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    if all(token.type in _PLAIN for token in tokens):
        return None
    if _letters("".join(_words(tokens))) != _letters(text):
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
    elif token.type == "fence":
        # Its language would become a class of the page.
        token.meta["info"], token.info = token.info, ""


def _undo_accidental_emphasis(tokens: list[Token]) -> None:
    """`2*3*4` must not read as 234, nor `__init__` as init."""
    opened: list[int] = []
    for end, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            opened.append(end)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            before = "".join(t.content for t in tokens[max(start - 2, 0) : start])[-1:]
            after = "".join(t.content for t in tokens[end + 1 : end + 3])[:1]
            if token.markup == "__" or re.search("[A-Za-z0-9]", before + after):
                for place in (start, end):
                    tokens[place] = Token("text", "", 0, content=token.markup)


def _words(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        yield token.meta.get("info", "") + str(token.attrs.get("value", ""))
        yield "" if token.type == "inline" else token.content


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
