"""Printing what a verification found, and what that does and does not show."""

from eventstore.cli.terminal import complain, one_line, say, show_rows
from eventstore.ledger.history import whose
from eventstore.ledger.report import Conclusion, HistoryVerification, Verification
from eventstore.model.formatting import count, when, with_role

_UNSIGNED = "Nothing shows who made it: anyone can make a consistent {}. Pass --public-key."


def extent(found: Conclusion) -> str:
    return f"{count(found.events, 'event')} and {count(found.files, 'file')}"


def show_problems(found: Conclusion, where: str = "") -> None:
    for problem in found.problems:
        owner = f" Its owner is {problem.owner!r}." if problem.owner else ""
        complain(f"VERIFICATION FAILED{where}. {problem.message}{owner}")
    if found.problem_count > 1:
        more = found.problem_count > len(found.problems)
        shown = f", of which those are the first {len(found.problems):,}" if more else ""
        complain(f"Found {count(found.problem_count, 'problem')}{where}{shown}.")


def show_bundle(found: Verification) -> None:
    _show_consistent(found)
    if found.subject is not None:
        say(one_line(f"It is an excerpt: only the content of subject {found.subject!r} is shown."))
    if found.delegated:
        also = "also" if found.subject is not None else "only"
        tasks = count(len(found.delegated), "delegated task")
        say(f"As an excerpt, it {also} shows the content of {tasks}.")
    if found.authentic:
        say(f"Signed by that key as the whole context, when the log had {_covered(found)}.")
    else:
        say(_UNSIGNED.format("bundle"))


def show_database(found: Verification) -> None:
    _show_consistent(found)
    if found.checkpoint_size is None:
        say("A log that was rewritten with fresh hashes would pass too. Pass --checkpoint.")
        return
    signed = "signed by that key" if found.authentic else "whose signature was not checked"
    say(f"The log extends the checkpoint of {_covered(found)}, {signed}.")
    if found.checkpoint_at is None:
        say("It has no signed time, so later events could have been given earlier dates.")
    else:
        say(f"No later event is dated before {when(found.checkpoint_at)}, within the tolerance.")


def show_history(found: HistoryVerification) -> None:
    what = f"{count(found.contexts, 'context')}, {extent(found)}"
    say(f"Consistent: {what}, {count(found.redactions, 'redaction')}.")
    claim = "Signed by that key as" if found.authentic else "It claims to be"
    time = f"at {when(found.checkpoint_at)}, " if found.checkpoint_at else ""
    history = f"the whole history of {whose(found.owner, found.subject)}"
    say(one_line(f"{claim} {history}, {time}when the log had {_covered(found)}."))
    if not found.authentic:
        say(_UNSIGNED.format("history"))
    if found.extends is None:
        say("Nothing shows that it is of the log that you know. Pass --checkpoint.")
    else:
        say(f"That log extends your checkpoint of {count(found.extends, 'event')}.")


def _covered(found: Conclusion) -> str:
    return count(found.checkpoint_size or 0, "event")


def _show_consistent(found: Verification) -> None:
    if found.redactions:
        rows = [
            (
                when(r.at),
                "AFTER CHECKPOINT" if r.after_checkpoint else "",
                *(r.scope, r.owner, r.context_id, r.task_id or ""),
                *(with_role(r.actor, r.database_role), r.reason or ""),
            )
            for r in found.redactions
        ]
        show_rows(("REDACTED", "", "SCOPE", "OWNER", "CONTEXT", "TASK", "BY", "REASON"), rows)
    say(f"Consistent: {extent(found)}, {count(len(found.redactions), 'redaction')}.")
