"""Finding a query's terms in a task's passages, and quoting them."""

import re
from bisect import bisect_right
from itertools import accumulate

from eventstore.model.events import Record
from eventstore.model.reading import SEAM, is_tight, seams_of
from eventstore.search.passages import Kind, Passage
from eventstore.search.words import Span, Term, between_seams, composed, first_places

_AROUND = 60
_MATCHES = 3


class Match(Record):
    kind: Kind
    name: str
    """A message's role, or the name of an artifact or a step."""
    before: str
    text: str
    after: str
    sequence: int
    """The event in which `text` begins."""


def matches_in(found: list[Passage], terms: list[Term]) -> list[Match]:
    """None at all unless every term is somewhere in the task."""
    matches: list[Match] = []
    missing = set(terms)
    for passage in found:
        segments = list(map(composed, passage.text.segments))
        if places := _places(segments, list(missing) if passage.is_restated else terms):
            missing -= places.keys()
            if len(matches) < _MATCHES:
                matches.append(_quoted(passage, segments, min(places.values())))
    return [] if missing else matches


def _places(segments: list[str], terms: list[Term]) -> dict[Term, Span]:
    """A word may run across a seam, or end at it. Spans are of the joined text."""
    places = first_places("".join(segments), terms)
    if segments[1:] and (rest := [term for term in terms if term not in places]):
        starts = list(accumulate((len(one) + len(SEAM) for one in segments), initial=0))
        for term, (start, end) in first_places(SEAM.join(segments), rest).items():
            places[term] = (
                start + 1 - bisect_right(starts, start),
                end + 1 - bisect_right(starts, end - 1),
            )
        if words := [term for term in rest if term not in places and not term.words[1:]]:
            for word, span in between_seams(segments):
                places |= {t: span for t in words if t not in places and t.matches(word)}
    return places


def _quoted(passage: Passage, segments: list[str], span: Span) -> Match:
    text, (start, end) = "".join(segments), span
    seams = set(seams_of(segments))

    def quote(first: int, last: int) -> str:
        """With the mark at its beginning, if there is one."""
        first, last = max(first, 0), min(last, len(text))
        letters = (
            SEAM * (at in seams and is_tight(text[at - 1 : at], text[at])) + text[at]
            for at in range(first, last)
        )
        return re.sub(r"\s+", " ", "".join(letters))

    found = quote(start, end)
    before = quote(start - _AROUND, start) + SEAM * found.startswith(SEAM)
    ends = list(accumulate(len(composed(piece.text)) for piece in passage.text.pieces))
    return Match(
        kind=passage.kind,
        name=passage.name,
        before=("…" * (start > _AROUND) + before).lstrip(),
        text=found.removeprefix(SEAM),
        after=(quote(end, end + _AROUND) + "…" * (len(text) > end + _AROUND)).rstrip(),
        sequence=passage.sequences[min(bisect_right(ends, start), len(ends) - 1)],
    )
