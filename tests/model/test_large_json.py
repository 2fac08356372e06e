"""What is done in slices and steps gives what doing it at one go would."""

import base64
import hashlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore.model import json_steps
from eventstore.model.attachments import SMALLEST_TEXT, as_upload, spell
from eventstore.model.body_scan import BodyScan
from eventstore.model.document import canonical, from_text, to_text
from eventstore.model.placeholders import placeholder, split_at_placeholders
from eventstore.model.protocol import Task, decode_raw, decode_slices
from tests.support import strategies
from tests.support.frames import file_chunk

documents = st.lists(strategies.json_values(st.integers() | strategies.floats), max_size=6)
cuts = st.lists(st.integers(1, 9), min_size=1, max_size=5)


def cut(whole, lengths):
    at, number = 0, 0
    while at < len(whole):
        yield whole[at : (at := at + lengths[(number := number + 1) % len(lengths)])]


def stepped(compute):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_steps, "_STEP_VALUES", 2)
        patch.setattr(json_steps, "_SLICE_ITEMS", 2)
        return compute()


def scan_of(pieces):
    scan = BodyScan()
    for piece in pieces:
        scan.add(piece)
    return scan


@given(documents)
def test_json_in_steps_is_the_same_json(value):
    text = to_text(value)
    assert stepped(lambda: (to_text(value), canonical(value))) == (text, canonical(value))
    assert repr(json_steps.parse_in_steps(text.encode())) == repr(from_text(text))


@settings(max_examples=400)
@given(documents, st.sampled_from([None, 1]), st.integers(1, 40), st.data())
def test_json_is_parsed_or_refused_in_steps_as_it_is_whole(value, indent, step, data):
    def outcome(parse):
        try:
            return repr(parse(text))
        except ValueError:
            return None

    text = json.dumps([*value, {"a": value, "b": ",[", "c": [value, value]}], indent=indent)
    at = data.draw(st.integers(0, len(text)))
    wrong = text[:at] + data.draw(st.sampled_from(["", *',]}[:"'])) + text[at + 1 :]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_steps, "_STEP_CHARACTERS", step)
        assert outcome(json_steps.parse_in_steps) == outcome(json.loads) is not None
        text = wrong
        assert outcome(json_steps.parse_in_steps) == outcome(json.loads)


def test_what_follows_the_json_is_named_by_its_place():
    with pytest.raises(ValueError, match="Extra data: line 2 column 1"):
        json_steps.parse_in_steps("[1]\n[2]")


@pytest.mark.parametrize("row", [["ab", "cd"], [], {"a": [{"a": 1}, {"a": 2}]}, "a,b", None])
def test_rows_of_any_shape_are_parsed_in_short_steps_and_not_one_by_one(row, monkeypatch):
    rows, lengths, decode = {"rows": [row] * 200_000}, [], json_steps._DECODER.raw_decode

    def measuring(text, at=0):
        value, end = decode(text, at)
        lengths.append(end - at)
        return value, end

    monkeypatch.setattr(json_steps._DECODER, "raw_decode", measuring)
    assert json_steps.parse_in_steps(to_text(rows)) == rows
    assert max(lengths) <= json_steps._STEP_CHARACTERS + 2
    assert len(lengths) < 100_000


@given(strategies.tasks)
def test_a_task_is_dumped_the_same_in_steps(body):
    task = Task.model_validate({"id": "t", "unknown": [1], **body})
    assert to_text(json_steps.dump_in_steps(task)) == to_text(task.to_json())


@given(documents, cuts, st.booleans(), st.sampled_from([None, 4]))
def test_a_scan_never_takes_a_body_for_more_than_would_be_stored(value, lengths, escaped, indent):
    sent = json.dumps({"data": value}, ensure_ascii=escaped, indent=indent).encode()
    stored = len(to_text({"data": value}).encode())
    assert scan_of([sent]).size <= stored
    # An escape that a cut goes through is counted in full.
    pieces = list(cut(sent, [20 * length for length in lengths]))
    assert scan_of(pieces).size <= stored + 5 * (len(pieces) - 1)


@given(st.lists(strategies.metadata, min_size=1, max_size=6), cuts)
def test_a_scan_counts_the_frames_of_an_array(frames, lengths):
    assert scan_of(cut(json.dumps(frames).encode(), lengths)).frames == len(frames)


@given(strategies.text, st.integers(1000, 200_000), st.sampled_from([None, 2]))
def test_a_scan_finds_a_large_file_and_does_not_count_it(before, length, indent):
    frame = file_chunk(bytes(range(256)) * 1000, artifact=before)
    sent = json.dumps(frame, indent=indent).encode()
    scan = scan_of(cut(sent, [length]))
    [span] = scan.files
    assert base64.b64decode(sent[span.start : span.stop]) == bytes(range(256)) * 1000
    assert scan.size < 300


@given(st.text("AQ+-_/= ", max_size=14), cuts)
def test_base64_in_slices_is_read_or_refused_as_the_whole_is(text, lengths):
    def outcome(decode):
        try:
            return decode()
        except ValueError:
            return None

    whole = outcome(lambda: decode_raw(text))
    assert outcome(lambda: b"".join(decode_slices(cut(text, lengths)))) == whole


@given(st.text("AQ+-_/=", max_size=9), st.integers(1000, 50_000))
def test_a_file_is_taken_out_only_if_it_can_be_spelled_again_exactly(ending, length):
    text = "A" * (SMALLEST_TEXT + 3) + ending
    upload = as_upload(lambda: cut(text, [length]))
    try:
        content = decode_raw(text)
    except ValueError:
        assert upload is None
        return
    spellings = [{"urlSafe": safe, "unpadded": bare} for safe in (0, 1) for bare in (0, 1)]
    assert (upload is not None) == (text in [spell(entry, content) for entry in spellings])
    if upload:
        assert spell(upload.entry, b"".join(upload.pieces())) == text
        assert upload.entry["sha256"] == hashlib.sha256(content).hexdigest()


def test_content_cannot_pass_for_another_owners_placeholder():
    ours, theirs = (placeholder(owner, {"size": 1, "sha256": "00"}) for owner in ("ann", "bob"))
    forged = ours.text.replace(b"ann".hex(), b"bob".hex())
    assert list(split_at_placeholders(f"{forged},{theirs.text}")) == [f"{forged},", theirs, ""]
