"""A merged event is one of format 1, and gives its frames back exactly."""

from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore.a2a.to_json import frame_json
from eventstore.model.document import canonical, from_text, to_text
from eventstore.model.fold import Fold, fold
from eventstore.model.merging import as_sent, event_as_sent, merged_payload, runs_on
from eventstore.model.patch import apply_patch
from tests.support import strategies
from tests.support.frames import chunk
from tests.support.sdk import proto

IDS = {"taskId": "t", "contextId": "c"}
_chunks = strategies.artifact_updates.map(
    lambda body: {
        "artifactUpdate": {
            **body,
            "append": True,
            "lastChunk": False,
            **IDS,
            "artifact": {**body["artifact"], "artifactId": "a"},
        }
    }
)
_statuses = st.builds(
    lambda status, message, value: {
        "statusUpdate": {"status": {**status, "message": message}, "metadata": {"k": value}, **IDS}
    },
    strategies.statuses(["WORKING"]),
    strategies.messages,
    strategies.values,
)


@settings(max_examples=60)
@given(
    strategies.tasks,
    st.one_of(st.lists(kind, min_size=2, max_size=4) for kind in (_chunks, _statuses)),
)
def test_a_merged_payload_folds_as_its_frames_do_and_gives_them_back(task, sent):
    frames = [frame_json(proto(frame)) for frame in sent]
    assert all(map(runs_on, frames, frames[1:]))
    before = fold([{"frame": {"task": {**task, "id": "t"}}}, {"frame": chunk("first")}])
    payload = from_text(to_text(merged_payload(before, frames)))
    assert canonical([one["frame"] for one in as_sent(payload)]) == canonical(frames)

    apart, together, by_the_format = Fold(before), Fold(before), Fold(before)
    for frame in frames:
        apart.apply({"frame": frame})
    together.apply(payload)
    by_the_format.apply({"frame": payload["frame"]})
    patched = apply_patch(by_the_format.task, payload.get("patch", []))
    assert canonical(apart.task) == canonical(together.task) == canonical(patched)


def test_each_part_of_a_chunk_that_schema_2_merged_is_a_frame():
    merged = chunk("a", lastChunk=True)
    merged["artifactUpdate"]["artifact"]["parts"] += [{"text": "b"}, {"text": "c"}]
    assert [one["frame"] for one in event_as_sent({"frame": merged}, {"mergedOverMs": 9})] == [
        chunk("a"),
        chunk("b", append=True),
        chunk("c", append=True, lastChunk=True),
    ]
