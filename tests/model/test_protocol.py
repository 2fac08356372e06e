from datetime import datetime, timedelta, timezone

import pytest
from a2a.types import a2a_pb2 as pb

from eventstore.errors import InvalidInputError
from eventstore.model.protocol import frame_document
from eventstore.types import (
    Artifact,
    Message,
    Part,
    Task,
    TaskArtifactUpdateEvent,
    TaskState,
    TaskStatus,
    TaskStatusUpdateEvent,
)
from tests.support.frames import chunk, message, status, task


@pytest.mark.parametrize(
    "model",
    [Task, TaskStatus, Message, Part, Artifact, TaskStatusUpdateEvent, TaskArtifactUpdateEvent],
)
def test_the_types_have_the_fields_of_the_sdk(model):
    theirs = getattr(pb, model.__name__).DESCRIPTOR.fields
    assert {f.alias for f in model.model_fields.values()} == {f.json_name for f in theirs}


def test_the_states_are_those_of_the_sdk():
    assert set(TaskState) == set(pb.TaskState.keys())


def test_snake_case_and_nulls_give_the_reference_form():
    parts = [{"text": "x", "data": None, "media_type": None}, {"data": None}]
    given = {"task_id": "t", "artifact": {"artifact_id": "a", "parts": parts}, "metadata": None}
    artifact = {"artifactId": "a", "parts": [{"text": "x"}, {"data": None}]}
    assert frame_document({"artifact_update": given}) == {
        "artifactUpdate": {"taskId": "t", "artifact": artifact}
    }


def test_bytes_and_datetimes_are_written_as_the_protocol_does():
    noon = datetime(2026, 1, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    assert Part(raw=b"\xff\x00").to_json() == {"raw": "/wA="}
    assert TaskStatus(timestamp=noon).to_json() == {"timestamp": "2026-01-01T10:00:00Z"}


def nested(levels):
    value = 1
    for _ in range(levels):
        value = [value]
    return value


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ({}, "exactly one of"),
        ("text", "exactly one of"),
        ({**task(), **status("working")}, "exactly one of"),
        (status("sleeping"), "status.state"),
        ({"task": {"id": "t"}}, "status.state is missing"),
        ({"task": {"id": 7}}, "id: Input should be a valid string"),
        (status("working", at="yesterday"), "RFC 3339"),
        (status("working", at="2026-02-30T00:00:00Z"), "RFC 3339"),
        (chunk("x", artifact=""), "artifactId is missing"),
        ({"message": {"parts": []}}, "messageId and a role"),
        ({"message": message("x", parts=[{"text": "a", "url": "b"}])}, "parts.0: a part has one"),
        ({"message": message("x", parts=[{"raw": "!!"}])}, "not base64"),
        (task(metadata={"x": float("nan")}), "NaN"),
        (task(unknown=[float("-inf")]), "infinity"),
        (task(metadata={"x": 10**400}), "beyond"),
        (task(metadata={"x": {1: 2}}), "key 1 is not text"),
        (task(metadata={"x": b"bytes"}), "bytes is not JSON"),
        (task(metadata={"x": nested(100)}), "more than 100 levels"),
        (task(metadata={"x": nested(5000)}), "levels|JSON"),
    ],
)
def test_an_invalid_frame_is_refused_with_its_cause(frame, cause):
    with pytest.raises(InvalidInputError, match=cause):
        frame_document(frame)
