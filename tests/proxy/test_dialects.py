from hypothesis import given
from hypothesis import strategies as st

from eventstore.a2a.versions import Dialect
from eventstore.errors import InvalidInputError
from eventstore.model.version_03 import to_03
from eventstore.proxy import dialects

scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=3)
values = st.recursive(
    scalars, lambda inner: st.dictionaries(st.sampled_from(["data", "value", "kind"]), inner)
)
parts = st.one_of(
    st.fixed_dictionaries({"text": st.text(max_size=5)}, optional={"tomorrow": st.integers()}),
    st.fixed_dictionaries({"data": values}, optional={"metadata": st.just({"n": 2**70})}),
    st.fixed_dictionaries(
        {"raw": st.sampled_from(["", "AAEC/w==", "QUJDRA=="])},
        optional={"filename": st.just("a"), "mediaType": st.just("text/plain")},
    ),
    st.just({"url": "https://example.com/a"}),
)


def update(artifact, **more):
    return {"artifactUpdate": {"taskId": "t", "contextId": "c", "artifact": artifact, **more}}


@given(st.lists(parts, max_size=3), st.booleans())
def test_what_goes_to_0_3_comes_back_the_same(some, is_rpc):
    frame = update({"artifactId": "a", "parts": some})
    assert dialects.frame_of(to_03(frame, is_rest=not is_rpc), Dialect(is_rpc, True)) == frame


@given(scalars, st.lists(parts | st.fixed_dictionaries({"text": scalars}), max_size=2), scalars)
def test_the_short_way_for_a_plain_chunk_gives_what_the_long_one_would(name, some, append):
    def outcome(read, *arguments):
        try:
            return read(*arguments, Dialect(True, False))
        except InvalidInputError:
            return "refused"

    for frame in (update({"artifactId": one, "parts": some}, append=append) for one in (name, "a")):
        long_way = outcome(dialects._normalized, "artifactUpdate", frame["artifactUpdate"])
        assert outcome(dialects.frame_of, frame) == long_way
