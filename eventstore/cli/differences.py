"""Differences in a terminal."""

from datetime import timedelta

from rich.table import Table
from rich.text import Text

from eventstore.audit.compare import Comparison, Side
from eventstore.cli.step_lines import step_lines
from eventstore.cli.terminal import excerpt, one_line, say, show, state_text, with_faint_seams
from eventstore.model.changed_words import ChangedWords, Stretch
from eventstore.model.differences import ArtifactDifference, file_lines
from eventstore.model.document import to_text
from eventstore.model.formatting import parts_text, span
from eventstore.model.reading import marked

_SIGNS = {"same": (" ", "dim"), "removed": ("-", "red"), "added": ("+", "green")}


def show_comparison(comparison: Comparison) -> None:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", no_wrap=True)
    for _ in range(2):
        table.add_column(ratio=1, overflow="fold")
    left, right = _facts(comparison.left, "-"), _facts(comparison.right, "+")
    for label in left:
        if left[label].plain or right[label].plain:
            table.add_row(label, left[label], right[label])
    show(table)
    for difference in filter(None, (comparison.answer, *comparison.artifacts)):
        show_difference(difference)
    if gone := comparison.left.what_is_gone or comparison.right.what_is_gone:
        say(f"\nWhat they said and made cannot be compared: content is {gone}.")
    elif not (comparison.answer or comparison.artifacts):
        say("\nNeither has an answer or an artifact.")


def show_difference(difference: ArtifactDifference) -> None:
    say(Text.assemble((f"\n▤ {one_line(difference.name)}", "bold"), f" ({difference.change})"))
    last = 0
    for line, stretches in ChangedWords().in_lines(difference.lines):
        if line.left and last and line.left > last + 1:
            say(Text("  …", "dim"))
        last = line.left or last
        _show_words(line.change, stretches)
    for item in difference.data:
        path = "data" + "".join(f"[{to_text(key)}]" for key in item.path)
        if item.change != "added":
            _show_line("removed", f"{path} = {to_text(item.left)}")
        if item.change != "removed":
            _show_line("added", f"{path} = {to_text(item.right)}")
    for change, text in file_lines(difference.files):
        _show_line(change, text)


def _show_line(change: str, text: str) -> None:
    sign, style = _SIGNS[change]
    say(Text(f"{sign} {one_line(text)}", style))


def _show_words(change: str, stretches: list[Stretch]) -> None:
    sign, style = _SIGNS[change]
    shown, before = Text(f"{sign} ", style), ""
    for (first, *rest), is_changed in stretches:
        words = marked([before + first, *rest]).removeprefix(before)
        faint = with_faint_seams(one_line(words.removesuffix("\n")), "reverse" * is_changed)
        shown, before = shown + faint, words[-1:] or before
    say(shown)


def _facts(side: Side, sign: str) -> dict[str, Text]:
    cancellation, seconds, fork = side.cancellation, side.duration_seconds, side.rerun_of
    return {
        "task": Text(f"{sign} {one_line(side.task_id)}"),
        "context": Text(one_line(side.context_id)),
        "fork of": Text(
            one_line(f"{fork.task_id}, after event {fork.at}") if fork and fork.at else ""
        ),
        "asked": excerpt(parts_text(side.asked.parts) if side.asked else "", 500),
        "outcome": Text.assemble(
            state_text(side.state), " (redacted)" * side.redacted, " (damaged)" * side.damaged
        ),
        "took": Text("" if seconds is None else span(timedelta(seconds=seconds))),
        "spent": Text(side.spending.spending_text if side.spending else ""),
        "canceled by": Text(one_line(cancellation.who) if cancellation else ""),
        "why": excerpt((cancellation and cancellation.reason) or "", 500),
        "raised": excerpt((side.failure and side.failure.message) or "", 500),
        "partial": Text(one_line(", ".join(side.partial_artifacts))),
        "steps": Text("\n").join(step_lines(side.steps, full=False)),
    }
