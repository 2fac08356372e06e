"""The figures that the store aims at, as ratios within one run."""

import statistics

from benchmarks import compare, requests, tokens
from benchmarks.figures import Figures, short, table
from benchmarks.handlers import IN_MEMORY, MERGING, ON_POSTGRES, OURS

_MOST_BYTES = 400
_TARGETS = (
    ("A five-event request over HTTP", requests.SHORT, ON_POSTGRES, 4),
    ("The same, from 16 clients", requests.SHORT_FROM_MANY, ON_POSTGRES, 6),
    ("1,000 one-word chunks, unpaced", tokens.UNPACED, ON_POSTGRES, 100),
    ("The same", tokens.UNPACED, IN_MEMORY, 4),
    ("CPU for a token at 50 a second", tokens.CPU, ON_POSTGRES, 15),
    ("The same", tokens.CPU, IN_MEMORY, 1.3),
    ("One writer through `TaskManager`", compare.ONE_WRITER, ON_POSTGRES, 4),
    ("1,000 chunks through `TaskManager`", compare.LONG_ANSWER, ON_POSTGRES, 8),
)


def show_targets(figures: Figures) -> None:
    """Those that the parts which ran have figures for."""
    rows = []
    for name, work, other, target in _TARGETS:
        if work in figures:
            ratio = figures.better_by(work, MERGING if MERGING in figures[work] else OURS, other)
            rows.append([name, other, f"{short(ratio)}x", f"{target}x", _verdict(ratio >= target)])
    if tokens.DISK in figures:
        size = statistics.median(figures[tokens.DISK][MERGING])
        sizes = (f"{short(figure)} bytes" for figure in (size, _MOST_BYTES))
        rows.append(["Disk for a token", "", *sizes, _verdict(size <= _MOST_BYTES)])
    if rows:
        table(["Work", "Against", "Measured", "Target", "Is"], rows)


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "missed"
