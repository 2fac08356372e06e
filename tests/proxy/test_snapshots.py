import json

from hypothesis import given
from hypothesis import strategies as st

from eventstore.model.fold import Fold, fold
from eventstore.proxy.snapshots import Source, catching_up, checked
from tests.support.frames import chunk, message, status, task


def folded(*frames):
    return fold([{"frame": frame} for frame in json.loads(json.dumps(frames))])


def after(known, caught_up):
    return caught_up.then or folded({"task": known}, *caught_up.frames)


@given(st.lists(st.sampled_from("abn"), max_size=12), st.lists(st.integers(0, 12), max_size=4))
def test_snapshots_at_any_moments_add_up_to_the_task_by_their_frames_alone(steps, moments):
    frames = [task(name="working")]
    for number, step in enumerate(steps):
        is_later = step in steps[:number]
        note = status("working", says=str(number))
        frames.append(note if step == "n" else chunk(str(number), artifact=step, append=is_later))
    frames.append(status("completed"))
    mirror = Fold(folded(frames[0]))
    for moment in [*sorted(moments), len(frames), len(frames)]:
        caught_up = catching_up(mirror.snapshot(), folded(*frames[: moment + 1]), Source.POLL)
        assert caught_up.then is None
        for frame in caught_up.frames:
            mirror.apply({"frame": frame})
    assert mirror.task == folded(*frames)


def test_a_snapshot_that_is_behind_the_stream_takes_nothing_back():
    early, late = (status("working", at=f"2026-12-01T09:30:0{n}Z") for n in (1, 2))
    frames = task(), chunk("a"), early, chunk("b", append=True), late
    assert catching_up(folded(*frames), folded(*frames[:3]), Source.POLL).frames == []


def test_what_the_agent_has_sent_stays_where_its_task_leaves_it_out():
    known = folded(task(), status("working", says="one"), status("working", says="two"), chunk("a"))
    snapshot = folded(task(name="completed")) | {"history": [message("three", "agent")]}
    result = after(known, checked(known, status("completed"), snapshot))
    assert [one["parts"][0]["text"] for one in result["history"]] == [
        "do it",
        "one",
        "two",
        "three",
    ]
    assert result["artifacts"] == known["artifacts"]


def test_a_whole_history_is_the_truth_also_if_it_has_no_status_messages():
    known = folded(task(), status("working", says="Generating"))
    snapshot = folded(task(name="completed"))
    assert after(known, checked(known, status("completed"), snapshot)) == snapshot


def test_a_streams_client_is_sent_what_it_lacks_and_the_rest_is_only_corrected():
    known = folded(task(), chunk("a"), chunk("b", append=True))
    snapshot = folded(task(), chunk("ab"), chunk("new", artifact="n"), status("completed"))
    caught_up = checked(known, status("completed"), snapshot)
    assert [*map(next, map(iter, caught_up.frames))] == ["artifactUpdate", "statusUpdate"]
    assert caught_up.frames[0]["artifactUpdate"]["artifact"]["artifactId"] == "n"
    assert caught_up.then == snapshot
