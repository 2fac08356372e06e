import copy

from hypothesis import given
from hypothesis import strategies as st

from eventstore.model.document import canonical, to_text
from eventstore.model.fold import fold
from eventstore.model.patch import apply_patch, diff
from eventstore.model.snapshots import snapshot_payload, updates_between
from tests.support import strategies
from tests.support.frames import message, task

documents = st.dictionaries(
    st.sampled_from(["status", "history", "artifacts", "x"]), strategies.values, max_size=3
)


@given(documents, documents)
def test_a_patch_gives_exactly_the_later_document_and_leaves_the_earlier(before, after):
    untouched = copy.deepcopy(before)
    assert canonical(apply_patch(before, diff(before, after))) == canonical(after)
    assert canonical(before) == canonical(untouched)


@given(strategies.tasks, strategies.tasks)
def test_a_snapshot_payload_folds_to_the_snapshot(before, after):
    before, after = {"id": "t", **before}, {"id": "t", **after}
    payloads = [{"frame": {"task": before}}, snapshot_payload(before, after) or {}]
    untouched = copy.deepcopy(payloads)
    assert canonical(fold(payloads)) == canonical(after)
    assert payloads == untouched


def test_one_and_true_and_one_point_zero_differ():
    assert diff({"x": [1, 1]}, {"x": [True, 1.0]}) == [
        {"path": ["x", 0], "set": True},
        {"path": ["x", 1], "set": 1.0},
    ]


def with_parts(*texts):
    return task(artifacts=[{"artifactId": "a", "parts": [{"text": t} for t in texts]}])["task"]


def test_growing_text_costs_the_growth():
    payload = snapshot_payload(with_parts("x" * 10_000), with_parts("x" * 10_000 + "more"))
    assert payload == {"patch": [{"path": ["artifacts", 0, "parts", 0, "text"], "extend": "more"}]}


def test_a_sliding_history_costs_the_new_message():
    history = [message(f"{n} {'x' * 100}") for n in range(101)]
    payload = snapshot_payload(
        task(history=history[:-1])["task"], task(history=history[1:])["task"]
    )
    assert len(to_text(payload)) < 400


def test_a_snapshot_with_one_more_part_is_stored_as_a_chunk():
    chunk = {"artifactId": "a", "parts": [{"text": "two"}]}
    frame = {"artifactUpdate": {"taskId": "t", "contextId": "c", "artifact": chunk, "append": True}}
    assert updates_between(with_parts("one"), with_parts("one", "two")) == [frame]
    assert snapshot_payload(with_parts("one"), with_parts("one", "two")) == {"frame": frame}
