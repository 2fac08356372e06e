"""The line by which a message is known in a list."""

import re

from eventstore.model.document import Document, to_text

MAX_TITLE_LENGTH = 200

_LINE = re.compile("\\S[^\n\r\v\f\x85\u2028\u2029]*")


def title_of(message: Document) -> str | None:
    """Its first line of text or, if it has no text, what its first other part is."""
    parts = message.get("parts", ())
    for text in (*(part.get("text") for part in parts), *map(_name_of, parts)):
        if found := _LINE.search(text or ""):
            line = found[0].rstrip()
            return line if len(line) <= MAX_TITLE_LENGTH else line[: MAX_TITLE_LENGTH - 1] + "…"
    return None


def _name_of(part: Document) -> str | None:
    if "data" in part:
        return to_text(part["data"])
    return part.get("filename") or part.get("url")
