"""A rerun as JUnit XML, with a test case for each recorded task or exchange."""

import re
from collections.abc import Iterator
from io import BytesIO

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from eventstore.errors import AgentUnreachableError
from eventstore.model.differences import ArtifactDifference
from eventstore.model.document import to_text
from eventstore.model.formatting import safe
from eventstore.replay.conversation import Conversation, RecordedTurn
from eventstore.replay.report import RerunReport

_SIGNS = {"same": " ", "removed": "-", "added": "+"}
# XML cannot hold these either, which are harmless in a terminal.
_NOT_XML = re.compile(r"[\ufffe\uffff]")


def junit_xml(conversation: Conversation, outcome: RerunReport | AgentUnreachableError) -> str:
    cases = []
    for turn in (turn for turn in conversation.turns if turn.is_opening):
        name = f"task {turn.task_id}" if turn.task_id else f"exchange at event {turn.sequence}"
        cases.append(case := TestCase(_text(name), _text(f"rerun.{turn.context_id}")))
        case.result = list(_results(turn, outcome))
    suite, document, written = TestSuite("eventstore rerun"), JUnitXml(), BytesIO()
    suite.add_testcases(cases)
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    document.write(written)
    return written.getvalue().decode()


def _results(
    turn: RecordedTurn, outcome: RerunReport | AgentUnreachableError
) -> Iterator[Error | Failure | Skipped]:
    if isinstance(outcome, AgentUnreachableError):
        yield Error(_text(str(outcome)), outcome.code)
        return
    if outcome.timed_out and not outcome.differences:
        yield Error("The time was up before the rerun was over.", "time-limit")
        return
    task_id = turn.part.task_id if turn.part else None
    for found in outcome.differences:
        if found.task_id == task_id and (turn.part or found.sequence == turn.sequence):
            what = f"At event {found.sequence}: {found.what}."
            lines = [line for artifact in found.artifacts for line in _lines(artifact)]
            if found.live_task_id:
                lines.append(f"It ran as task {found.live_task_id}.")
            failure = Failure(_text(what), "difference")
            failure.text = _text("\n".join([what, *lines]))
            yield failure
    # CI shows the message of a skipped test, and nothing of one that passed.
    yield from (Skipped(_text(i.message)) for i in outcome.inconclusive if i.task_id == task_id)


def _lines(artifact: ArtifactDifference) -> Iterator[str]:
    yield f"Artifact {artifact.name} ({artifact.change})"
    for line in artifact.lines:
        yield f"{_SIGNS[line.change]} {line.text}".removesuffix("\n")
    for item in artifact.data:
        yield f"data {to_text(item.path)}: {to_text(item.left)} -> {to_text(item.right)}"
    for file in artifact.files:
        if file.change != "same":
            yield f"file {file.filename}: {file.left} -> {file.right}"


def _text(text: str) -> str:
    return _NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", safe(text))
