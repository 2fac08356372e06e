"""The rows of a diff, with the words that changed marked."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from eventstore.model.changed_words import ChangedWords, Stretch, stretches
from eventstore.model.differences import ArtifactDifference, file_lines

from .content import indented
from .exact import exact, within

_LINES, _OTHERS = 3000, 1000
_LONGEST_STRETCH, _KEPT = 2000, 300
_MOST_STRETCHES = 400


class Row(NamedTuple):
    change: str
    html: Markup
    left: int | None = None
    right: int | None = None


def rows(found: ArtifactDifference, words: ChangedWords) -> Iterator[Row]:
    last = 0
    for line, some in words.in_lines(found.lines[:_LINES]):
        if line.left and last and line.left > last + 1:
            yield Row("gap", Markup("…"))
        last = line.left or last
        yield Row(line.change, _html(some), line.left, line.right)
    for item in found.data[:_OTHERS]:
        path = " › ".join(map(str, item.path))  # noqa: RUF001
        old, new = (f"data {path}: {indented(value)}" for value in (item.left, item.right))
        spans = words.spans(old, new) if item.change == "changed" else ([], [])
        if item.change != "added":
            yield Row("removed", _html(stretches(old, spans[0])))
        if item.change != "removed":
            yield Row("added", _html(stretches(new, spans[1])))
    for change, text in file_lines(found.files[:_OTHERS]):
        yield Row(change, _html(stretches(text, ())))
    if found.lines[_LINES:] or found.data[_OTHERS:] or found.files[_OTHERS:]:
        yield Row("gap", Markup("Shortened here. <code>eventstore compare</code> shows all."))


def _html(line: list[Stretch]) -> Markup:
    html = []
    for segments, is_changed in line[:_MOST_STRETCHES]:
        text = "".join(segments)
        if len(text) > _LONGEST_STRETCH:
            start, end = within(segments, 0, _KEPT), within(segments, len(text) - _KEPT, len(text))
            shown = exact(start) + _left_out(len(text) - 2 * _KEPT) + exact(end)
        else:
            shown = exact(segments)
        # A line's end is not seen, so it is drawn if it is what changed.
        style = Markup(' class="line-end"') if text.endswith(("\n", "\r")) else ""
        html.append(Markup("<mark{}>{}</mark>").format(style, shown) if is_changed else shown)
    if rest := line[_MOST_STRETCHES:]:
        html.append(_left_out(sum(len(segment) for one in rest for segment in one.segments)))
    return Markup().join(html)


def _left_out(characters: int) -> Markup:
    return Markup('<span class="cut"> [{:,} characters left out] </span>').format(characters)
