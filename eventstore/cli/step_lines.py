"""Steps in a terminal."""

from collections.abc import Iterator

from rich.text import Text

from eventstore.cli.terminal import one_line
from eventstore.model.formatting import count
from eventstore.model.step_text import shown_steps, step_detail, step_label, step_outcome, step_sign
from eventstore.model.steps import RecordedStep, StepOutcome

_MOST = 12
_DETAIL = 200
_COLOURS = {
    StepOutcome.FINISHED: "green",
    StepOutcome.FAILED: "magenta",
    StepOutcome.INTERRUPTED: "red",
}


def step_lines(steps: list[RecordedStep], *, full: bool) -> Iterator[Text]:
    shown = shown_steps(steps, None if full else _MOST)
    for step in shown:
        colour, detail = _COLOURS.get(step.outcome, ""), step_detail(step)
        yield Text.assemble(
            (f"{step_sign(step)} ", colour),
            (f"{one_line(step_label(step))}: ", "bold"),
            (step_outcome(step), colour),
            (f" {one_line(detail) if full else one_line(detail, _DETAIL)}".rstrip(), "dim"),
            overflow="fold",
        )
    if left_out := len(steps) - len(shown):
        yield Text(f"({count(left_out, 'more step')}: use `branches --full`)", "dim")
