"""Steps in a few words, for terminals and pages alike."""

from collections import Counter

from eventstore.model.document import Document, to_text
from eventstore.model.steps import RecordedStep, StepOutcome

_SIGNS = {
    StepOutcome.RUNNING: "…",
    StepOutcome.FINISHED: "✔",
    StepOutcome.FAILED: "!",
    StepOutcome.INTERRUPTED: "✘",
    StepOutcome.PREVENTED: "·",
}
_OUTCOMES = {
    StepOutcome.INTERRUPTED: "cut off, and may have had its effect",
    StepOutcome.PREVENTED: "prevented, and never began",
}


def step_sign(step: RecordedStep) -> str:
    return _SIGNS[step.outcome]


def step_outcome(step: RecordedStep) -> str:
    words = _OUTCOMES.get(step.outcome, str(step.outcome))
    if step.kind == "model" and step.outcome is StepOutcome.INTERRUPTED:
        words = "cut off"
    if step.reused:
        return f"not run: in the original, {words}"
    words += " after the task had ended" * step.outlasted_task
    return words + (f", in attempt {step.attempt}" if step.attempt > 1 else "")


def step_label(step: RecordedStep) -> str:
    return step.name if step.kind == "step" else f"{step.kind} {step.name}"


def step_detail(step: RecordedStep) -> str:
    """What it was given, and what came of it."""
    content = {"arguments": step.arguments, "result": step.result}
    error = {"error": step.error.to_json()} if step.error else {}
    return content_text(content | error, step.usage)


def content_text(payload: Document, usage: Document | None) -> str:
    words = []
    if arguments := payload.get("arguments"):
        words.append(f"({_arguments_text(arguments)})")
    if error := payload.get("error"):
        words.append(f"→ {error['type']}: {error.get('message', '')}")
    elif payload.get("result") is not None:
        words.append(f"→ {to_text(payload['result'])}")
    if usage and (usage["inputTokens"] or usage["outputTokens"]):
        words.append(f"{usage['inputTokens']:,} tokens in, {usage['outputTokens']:,} out")
    return " ".join(words)


def steps_at_cancel(steps: list[RecordedStep]) -> dict[str, str]:
    """What a canceled task had done in the world, by a label for each kind of outcome."""
    labels = {
        StepOutcome.FINISHED: "had finished",
        StepOutcome.FAILED: "had failed",
        StepOutcome.INTERRUPTED: "cut off, may have had effect",
        StepOutcome.PREVENTED: "prevented",
    }
    settled = {step.key for step in steps if step.key and step.outcome is StepOutcome.FINISHED}
    found: dict[str, Counter[str]] = {}
    for step in steps:
        was_mended = step.key in settled and step.outcome is not StepOutcome.FINISHED
        if step.kind != "model" and not (step.reused or was_mended):
            label = "ended after the cancel" if step.outlasted_task else labels.get(step.outcome)
            found.setdefault(label or step.outcome, Counter())[step.name] += 1
    return {
        label: ", ".join(name + f" ({n:,} times)" * (n > 1) for name, n in names.items())
        for label, names in found.items()
    }


def shown_steps(steps: list[RecordedStep], most: int | None) -> list[RecordedStep]:
    """The last few, and first of all those that did not finish."""
    if most is None or len(steps) <= most:
        return steps
    ranked = sorted(enumerate(steps), key=lambda pair: pair[1].outcome is not StepOutcome.FINISHED)
    return [step for _, step in sorted(ranked[-most:], key=lambda pair: pair[0])]


def _arguments_text(arguments: object) -> str:
    """An observed tool's may have any shape."""
    if not isinstance(arguments, dict):
        return to_text(arguments)
    positional: list[object] = []
    named = arguments
    if arguments.keys() <= {"args", "kwargs"}:
        given = arguments.get("args", []), arguments.get("kwargs", {})
        if isinstance(given[0], list) and isinstance(given[1], dict):
            positional, named = given
    return ", ".join([*map(to_text, positional), *(f"{k}={to_text(v)}" for k, v in named.items())])
