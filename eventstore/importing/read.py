"""One pass over a file: find, normalize, plan."""

import os
from typing import BinaryIO

from eventstore.errors import InvalidInputError
from eventstore.importing.normalize import Normalizer
from eventstore.importing.plan import Planner
from eventstore.importing.report import Report
from eventstore.importing.scratch import Scratch
from eventstore.importing.traffic import items_in
from eventstore.projections.rebuild import Progress

_FRAMES_PER_UPDATE = 2000


def read_plan(
    file: BinaryIO,
    report: Report,
    scratch: Scratch,
    progress: Progress,
    *,
    is_rest_03: bool = False,
) -> tuple[Report, Planner]:
    """Progress is in bytes. A file that is read in a moment shows none."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    normalizer = Normalizer(report.assumed, is_rest_03=is_rest_03)
    planner = Planner(report, scratch)
    number = 0
    for number, item in enumerate(items_in(file, report), start=1):
        try:
            planner.add(normalizer.normalized(item))
        except InvalidInputError as error:
            report.reject(item.place, error)
        except RecursionError:
            report.reject(item.place, "the JSON is nested too deeply")
        if number % _FRAMES_PER_UPDATE == 0:
            progress(file.tell(), size)
    if number >= _FRAMES_PER_UPDATE:
        progress(size, size)
    planner.finish()
    if normalizer.is_rest_03 and normalizer.left_data_wrapped:
        # The file gave its version away only after some data had gone by.
        afresh = Report(report.file, report.skip_invalid)
        return read_plan(file, afresh, scratch, progress, is_rest_03=True)
    if not planner.count:
        raise InvalidInputError(_why_empty(report))
    return report, planner


def _why_empty(report: Report) -> str:
    nothing = "nothing in it is an A2A task, update or message that can be imported."
    if causes := [*(f"Left out: {omission}" for omission in report.warnings), *report.invalid]:
        return " ".join([f"{report.file}: {nothing}", *causes])
    others = ", ".join(f"{what} ({n:,})" for what, n in report.skipped.items())
    return (
        f"{report.file}, line 1: {nothing} It takes SSE captures, JSON, JSON Lines, logs, VCR "
        "cassettes, HAR files and notebooks' outputs."
        + (f" It has only: {others}." if others else "")
    )
