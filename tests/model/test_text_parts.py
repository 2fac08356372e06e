from hypothesis import given
from hypothesis import strategies as st

from eventstore.model.protocol import Part, joined_text
from eventstore.model.text_parts import breaks_among, run_on

PIECES = st.sampled_from([None, "a", " b", "c ", "1", "23", "\n", "語"])


@given(st.lists(PIECES, max_size=20))
def test_parts_that_came_together_lose_nothing_and_make_no_new_figure(texts):
    parts = [Part(url="u") if text is None else Part(text=text) for text in texts]
    read = run_on(parts, breaks_among(texts))
    assert joined_text(read) == joined_text(parts)
    assert sum(part.text is None for part in read) == texts.count(None)
    figures = ("".join(c if c.isdigit() else " " for c in part.text or "") for part in read)
    assert set(" ".join(figures).split()) <= {"1", "23"}
