"""Words and queries, for search. The rules are the same for every language and database locale."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from anyascii import anyascii

from eventstore.errors import InvalidInputError
from eventstore.model.reading import seams_of

MAX_QUERY_CHARACTERS = 1000
MAX_QUERY_WORDS = 64

# Scripts that are written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han. Also Hangul,
# which joins particles to words. Each letter is a word, so any run of them is found as a phrase.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff"
_UNSPACED += "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = f"[^\\W_{_UNSPACED}]"
# Such as Devanagari's vowel signs, which `re` does not count as letters.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xE00)) if unicodedata.category(c)[0] == "M")
_MARKS += "\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f"
_WORD = re.compile(f"[{_UNSPACED}]|{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+)*+")
_BOUNDARY = re.compile(f"[^\\w{_MARKS}]|[_{_UNSPACED}]")
_MOST_PIECES, _LONGEST_PIECED = 10, 40
_STRETCH = 16 * 1024
# With Hebrew's and Arabic's vowel points, which writers mostly leave out, and Arabic's tatweel.
_ACCENT = re.compile(
    "[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f]"
)
# Half-width kana and Hangul, radicals that stand for Han, and enclosed or squared words.
_OTHER_FORMS = re.compile("[\u2f00-\u2fd5\u3200-\u33ff\uff66-\uffdc]+")
# A soft hyphen, a word joiner, and the selectors of a Han letter's glyph.
_INVISIBLE = re.compile("[\u00ad\u2060\U000e0100-\U000e01ef]")
_TERM = re.compile(r'["“”]([^"“”]*)["“”]?|([^\s"“”]+)')

Span = tuple[int, int]


@dataclass(frozen=True)
class Term:
    """Words that must follow each other."""

    words: tuple[str, ...]
    is_prefix: bool
    """Whether the last may be just the beginning of a word."""

    def matches(self, word: str) -> bool:
        return word.startswith(self.words[-1]) if self.is_prefix else word == self.words[-1]


def composed(text: str) -> str:
    """The form in which text is searched, and to which spans refer."""
    if text.isascii():
        return text
    text = _OTHER_FORMS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def vocabularies(text: str) -> Iterator[set[str]]:
    """Its words, a stretch of the text at a time."""
    return (set(map(_plain, set(spellings))) for spellings in _spellings(composed(text)))


def between_seams(segments: list[str]) -> Iterator[tuple[str, Span]]:
    """In a word with several seams, any of them may be its true beginning or end."""
    text, seams = "".join(segments), seams_of(segments)
    for word in _WORD.finditer(text) if seams[1:] else ():
        inner = seams[bisect_right(seams, word.start()) : bisect_left(seams, word.end())]
        cuts = [word.start(), *inner, word.end()] if inner[1:] else []
        for number, start in enumerate(cuts):
            for end in cuts[number + 2 : number + _MOST_PIECES + 1]:
                if end - start <= _LONGEST_PIECED:
                    yield _plain(text[start:end]), (start, end)


def has_word_break(text: str) -> bool:
    """Whether its last word begins within it, whatever text came before."""
    return len(list(islice(_WORD.finditer(composed(text)), 2))) == 2


def parse_query(text: str) -> list[Term]:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InvalidInputError(f"A search may have {MAX_QUERY_CHARACTERS:,} characters at most.")
    terms = [
        Term(tuple(map(_plain, words)), (quoted or bare).endswith("*"))
        for quoted, bare in _TERM.findall(composed(text))
        if (words := _WORD.findall(quoted or bare))
    ]
    if not 0 < sum(len(term.words) for term in terms) <= MAX_QUERY_WORDS:
        raise InvalidInputError(
            f"A search needs 1 to {MAX_QUERY_WORDS} words of letters or digits."
        )
    return terms


def first_places(text: str, terms: list[Term]) -> dict[Term, Span]:
    """Where each term is first found, of those that are."""
    if text.isascii():
        lower = text.lower()
        terms = [term for term in terms if all(word in lower for word in term.words)]
    if not terms:
        return {}
    line = " " + " ".join(filter(None, map(_plain_line, _spellings(text)))) + " "
    places = {}
    for term in terms:
        at = line.find(" " + " ".join(term.words) + ("" if term.is_prefix else " "))
        if at >= 0:
            places[term] = line.count(" ", 0, at)
    wanted = {n + step for term, n in places.items() for step in (0, len(term.words) - 1)}
    found = enumerate(islice(_WORD.finditer(text), max(wanted, default=-1) + 1))
    spans = {number: word.span() for number, word in found if number in wanted}
    return {t: (spans[n][0], spans[n + len(t.words) - 1][1]) for t, n in places.items()}


def _spellings(text: str) -> Iterator[list[str]]:
    """Its words, a stretch at a time: other threads cannot run while `re` does."""
    start = 0
    while start < len(text):
        boundary = _BOUNDARY.search(text, start + _STRETCH)
        end = boundary.start() if boundary else len(text)
        yield _WORD.findall(text, start, end)
        start = end


def _plain_line(spellings: list[str]) -> str:
    plain = {spelling: _plain(spelling) for spelling in set(spellings)}
    return " ".join(map(plain.__getitem__, spellings))


def _plain(word: str) -> str:
    """Without case or accents."""
    if word.isascii():
        return word.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", word)).casefold()
    return "".join(map(_in_ascii, "".join(bare.split()))) or word


@cache
def _in_ascii(character: str) -> str:
    """Unicode does not take letters such as ł, ø and œ apart. Other scripts' digits go too."""
    if character.isdecimal() or unicodedata.name(character, "").startswith("LATIN"):
        spelled = anyascii(character).lower()
        return spelled if spelled.isalnum() else character
    return character
