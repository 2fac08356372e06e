"""Random A2A content."""

import base64

from hypothesis import strategies as st

from eventstore.types import TaskState

text = st.text(st.sampled_from('ab \0\n"\\é漢😀') | st.characters(codec="utf-8"), max_size=6)
keys = st.sampled_from(["a", "b", "text", "", "\0"]) | text


def json_values(numbers):
    return st.recursive(
        st.none() | st.booleans() | numbers | text,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=5,
    )


floats = st.floats(allow_nan=False, allow_infinity=False)
values = json_values(st.integers(-3, 3) | floats)
metadata = st.dictionaries(keys, values, max_size=2)
some_text = text.filter(bool)


def _object(required, **optional):
    return st.fixed_dictionaries(required, optional=optional)


_content = st.one_of(
    _object({"text": text}),
    _object({"raw": st.binary(max_size=5).map(lambda raw: base64.b64encode(raw).decode())}),
    _object({"url": text}),
    _object({"data": values}),
    st.just({}),
)
parts = st.lists(
    st.builds(
        lambda content, rest: content | rest,
        _content,
        _object({}, metadata=metadata, filename=some_text, mediaType=some_text),
    ),
    max_size=2,
)
messages = _object(
    {
        "messageId": st.sampled_from(["m1", "m2"]),
        "role": st.sampled_from(["ROLE_USER", "ROLE_AGENT"]),
        "parts": parts,
    },
    metadata=metadata,
    extensions=st.lists(text, max_size=1),
    referenceTaskIds=st.lists(st.sampled_from(["x", "y"]), max_size=2),
)
artifacts = _object(
    {"artifactId": st.sampled_from(["a", "b"]), "parts": parts},
    name=some_text,
    description=some_text,
    metadata=metadata,
    extensions=st.lists(text, max_size=1),
)
timestamps = st.sampled_from(
    ["2026-01-01T00:00:00Z", "2026-03-04T05:06:07.123456789Z", "1969-12-31T23:59:59.500+02:00"]
)
OPEN = ["SUBMITTED", "WORKING", "INPUT_REQUIRED", "AUTH_REQUIRED"]
ENDED = ["COMPLETED", "CANCELED", "FAILED", "REJECTED"]


def statuses(names=OPEN):
    states = st.sampled_from([TaskState[name].value for name in names])
    return _object({"state": states}, message=messages, timestamp=timestamps)


tasks = _object(
    {"status": statuses()},
    history=st.lists(messages, max_size=3),
    artifacts=st.lists(artifacts, max_size=3),
    metadata=metadata,
)


def status_updates(names=OPEN):
    return _object({"status": statuses(names)}, metadata=metadata)


artifact_updates = _object(
    {"artifact": artifacts, "append": st.booleans()}, lastChunk=st.booleans(), metadata=metadata
)
