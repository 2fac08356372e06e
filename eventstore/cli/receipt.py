"""An erasure's receipt, as text that can be given to the person."""

from eventstore.cli.terminal import one_line, say, say_dates, show_rows
from eventstore.commands.receipt import RedactionReport, held_text
from eventstore.model.formatting import count, when


def show_receipt(report: RedactionReport) -> None:
    if report.erasure and report.at:
        say(f"Erasure {report.erasure}, at {when(report.at)}")
    show_tasks(report)
    if report.payloads or report.names or report.files:
        say(f"{'Would remove' if report.dry_run else 'Removed'} {extent(report)}.")
    else:
        say(f"There is nothing to remove{_cutoff(report)}.")
    if report.dates:
        say_dates(report.dates)
    if not report.complete:
        tasks = count(len(report.delegated_left), "delegated task")
        say(f"NOT COMPLETE. That leaves the content of {tasks} in this store.")
    say("Kept:")
    for kept in report.kept:
        say(one_line(f"  {kept.what}. {kept.why}"))
    _say_how_many_more(len(report.delegated_left), [kept.kind for kept in report.kept])
    say("Out of reach:")
    for copy in report.out_of_reach:
        say(one_line(f"  {copy.what}."))
    _say_how_many_more(report.delegated_elsewhere, [copy.kind for copy in report.out_of_reach])


def _say_how_many_more(tasks: int, shown: list[str]) -> None:
    if more := tasks - shown.count("task"):
        say(f"  And {count(more, 'more task')}.")


def say_what_is_held(report: RedactionReport) -> None:
    if report.held:
        say(f"Passed over {held_text(report.held)}, under legal hold ({', '.join(report.holds)}).")


def show_tasks(report: RedactionReport) -> None:
    if report.examples:
        rows = [(task.task_id, task.context_id, task.owner) for task in report.examples]
        show_rows(("TASK", "CONTEXT", "OWNER"), rows)
    if report.tasks > len(report.examples):
        say(f"and {report.tasks - len(report.examples):,} more")


def extent(report: RedactionReport) -> str:
    return report.extent + _cutoff(report)


def _cutoff(report: RedactionReport) -> str:
    return f" from before {when(report.cutoff)}" if report.cutoff else ""
