"""Spellings that a search takes for the same."""

import pytest

from eventstore.search.words import composed, first_places, parse_query, vocabularies
from tests.support.frames import task

SAME = [
    ("lodz", "Łódź"),
    ("coeur", "cœur"),
    ("kobenhavn", "København"),
    ("aesir", "Æsir"),
    ("thorsmork", "Þórsmörk"),
    ("da nang", "Đà Nẵng"),
    ("diyarbakir", "DİYARBAKIR"),
    ("isik", "ışık"),  # noqa: RUF001
    ("office", "oﬃce"),
    ("donaudampfer", "Donau\xaddampfer"),
    ("abc123", "ＡＢＣ１２３"),  # noqa: RUF001
    ("2026", "٢٠٢٦"),
    ("οδος", "ΟΔΌΣ"),
    ("елка", "Ёлка"),
    ("שלום", "שָׁלוֹם"),
    ("محمد", "مُحَمَّـد"),
    ("カタカナ", "ｶﾀｶﾅ"),
    ("データ", "ﾃﾞｰﾀ"),
    ("서울", "\u1109\u1165\u110b\u116e\u11af"),
]


def quoted(query, text):
    text = composed(text)
    terms = parse_query(f'"{query}"')
    return [text[start:end] for start, end in first_places(text, terms).values()]


@pytest.mark.parametrize(("plain", "written"), SAME)
def test_either_spelling_finds_the_other(plain, written):
    for query, text in ((plain, written), (written, plain)):
        assert quoted(query, f"In {text}, then") == [composed(text)]
    assert list(vocabularies(plain)) == list(vocabularies(written))


@pytest.mark.parametrize(
    ("query", "text"), [("カス", "ガス"), ("서우", "서울"), ("moskva", "Москва"), ("कम", "काम")]
)
def test_other_letters_are_other_words(query, text):
    assert quoted(query, text) == []


async def test_the_index_folds_as_the_query_does(store):
    await store.append(task(ask=" ".join(written for _, written in SAME) + " 부산에서"))
    for query in [*dict(SAME), "부산"]:
        assert len((await store.search(query)).items) == 1, query
