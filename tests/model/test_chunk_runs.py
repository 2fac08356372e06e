"""Reading chunks in runs is held to reading them one by one."""

from hypothesis import given
from hypothesis import strategies as st

from eventstore.model.chunk_runs import SEPARATOR, parse_payloads
from eventstore.model.document import to_text
from eventstore.model.fold import fold
from tests.support.frames import chunk, task

SEAM = ']},"append":true}}}'
PARTS = st.lists(
    st.sampled_from([{"text": "a"}, {"text": SEAM + SEPARATOR}, {"data": {"append": True}}]),
    max_size=2,
)
EXTRAS = st.sampled_from([{}] * 4 + [{"extensions": ["x"]}, {"metadata": {"k": [1]}}])


@given(st.lists(st.tuples(st.sampled_from("ab"), PARTS, EXTRAS, st.booleans(), st.integers(1, 12))))
def test_runs_of_chunks_fold_as_their_chunks_do(runs):
    payloads = [{"frame": task()}]
    for name, parts, extras, append, times in runs:
        artifact = {"artifactId": name, "parts": parts, **extras}
        update = {"taskId": 't"', "artifact": artifact, "append": append}
        payloads += [{"frame": {"artifactUpdate": update}}] * times
    merged, count = parse_payloads(SEPARATOR.join(map(to_text, payloads)))
    assert (fold(merged), count) == (fold(payloads), len(payloads))


def test_a_long_run_is_parsed_as_one_payload():
    bodies = [to_text({"frame": chunk(str(n), append=True)}) for n in range(50)]
    assert len(parse_payloads(SEPARATOR.join(bodies))[0]) == 1
