"""Printing. What users and agents wrote is shown as text, never obeyed as markup or escapes."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from eventstore.model.events import Record
from eventstore.model.formatting import dates_text, safe, state_sign
from eventstore.model.lifecycle import TaskState, state_label
from eventstore.model.reading import SEAM
from eventstore.model.times import Dates
from eventstore.projections import rebuild

_COLOURS = {"✔": "green", "✘": "red", "!": "magenta", "?": "yellow", "…": "cyan"}


def one_line(text: str, limit: int | None = None) -> str:
    if limit is not None and len(text) > limit:
        text = text[: limit - 1] + "…"
    return safe(text).replace("\n", "\\n").replace("\t", "\\t")


def excerpt(text: str, limit: int | None) -> Text:
    """Its first line keeps its indentation."""
    text = text.rstrip().lstrip("\r\n")
    shown = with_faint_seams(safe(text[:limit]))
    if limit is not None and len(text) > limit:
        shown.append(f"… ({len(text) - limit:,} more characters)", "dim")
    return shown


def with_faint_seams(text: str, style: str = "") -> Text:
    shown = Text(text, style)
    shown.highlight_words([SEAM], "dim")
    return shown


def state_colour(state: TaskState) -> str:
    return _COLOURS[state_sign(state)]


def state_text(state: TaskState) -> Text:
    return Text(f"{state_sign(state)} {state_label(state)}", f"bold {state_colour(state)}")


def console() -> Console:
    terminal = Console(markup=False, highlight=False, emoji=False)
    if not terminal.is_terminal and terminal.width == 80:
        terminal.width = 120
    return terminal


def show(renderable: RenderableType) -> None:
    console().print(renderable)


def say(line: str | Text = "") -> None:
    """One line, unwrapped, so that an id or a URL in it can be copied."""
    console().print(line, soft_wrap=True)


def say_dates(dates: Dates) -> None:
    other = "source" if dates == "recorded" else "recorded"
    say(Text(f"{dates_text(dates)} --dates {other} changes that.", "dim"))


def complain(message: str) -> None:
    print(f"eventstore: {safe(message)}", file=sys.stderr)


def confirm(question: str, done: str) -> None:
    try:
        typer.confirm(question, abort=True, err=True)
    except typer.Abort:
        complain(f"Nothing was {done}. To go ahead without being asked, pass --yes.")
        raise typer.Exit(1) from None


class Complaints(logging.Handler):
    """The library's warnings, for a command that sets up no log of its own."""

    def emit(self, record: logging.LogRecord) -> None:
        complain(self.format(record))


def show_json(value: object, *, indent: int | None = 2) -> None:
    is_utf8 = (sys.stdout.encoding or "").lower().startswith("utf")
    # Inside a JSON string, `safe` writes valid escapes.
    print(safe(json.dumps(value, indent=indent, ensure_ascii=not is_utf8)), flush=True)


def answer(found: Record | Sequence[Record], lines: Iterable[str], *, as_json: bool) -> None:
    """What was found for a program, or else these lines for a person."""
    if as_json:
        show_json(
            found.to_json() if isinstance(found, Record) else [one.to_json() for one in found]
        )
    for line in () if as_json else lines:
        say(one_line(line))


def show_utf8(text: str) -> None:
    """For text that is signed, and must come out the same whatever the locale."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def show_rows(headings: Sequence[str], rows: Sequence[Sequence[str | Text]]) -> None:
    """Aligned columns, never cut short: ids are there to be copied. Empty ones are left out."""
    table = [[Text(heading, "bold") for heading in headings]]
    table += [[c if isinstance(c, Text) else Text(one_line(c)) for c in row] for row in rows]
    columns = [column for column in zip(*table, strict=True) if any(c.plain for c in column[1:])]
    for column in columns[:-1]:
        width = max(cell_len(cell.plain) for cell in column)
        for cell in column:
            cell.pad_right(width - cell_len(cell.plain))
    say(Text("\n").join(Text("  ").join(row) for row in zip(*columns, strict=True)))


@contextmanager
def progress_bar(description: str) -> Iterator[rebuild.Progress]:
    errors = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=errors, redirect_stdout=False)
    job = bar.add_task(description, total=None)

    def update(done: int, total: int) -> None:
        # Not before there is work, so that a mistake gets its error alone.
        if total:
            bar.update(job, completed=done, total=total)
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
