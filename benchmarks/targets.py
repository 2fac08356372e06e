"""The figures that the store aims at, with no options. Most are ratios within one run."""

import statistics

from benchmarks import adk, agents, compare, requests, tokens
from benchmarks.figures import Figures, short, table
from benchmarks.handlers import IN_MEMORY, ON_POSTGRES, OURS

_RATIOS = (
    ("1,000 one-word chunks, through the handler", tokens.UNPACED, ON_POSTGRES, 100),
    ("The same", tokens.UNPACED, IN_MEMORY, 4),
    ("The same over HTTP, to a client that only splits the stream", requests.SPLIT, IN_MEMORY, 3),
    ("CPU for a token at 50 a second, 50 agents", tokens.CPU, ON_POSTGRES, 15),
    ("The same", tokens.CPU, IN_MEMORY, 1.3),
    ("A five-event request over HTTP", requests.SHORT, ON_POSTGRES, 4),
    ("The same, from 16 clients", requests.SHORT_FROM_MANY, ON_POSTGRES, 6),
    ("One writer through `TaskManager`", compare.ONE_WRITER, ON_POSTGRES, 4),
    ("1,000 chunks through `TaskManager`", compare.LONG_ANSWER, ON_POSTGRES, 8),
)
_AMOUNTS = (
    ("Agents that one process holds", agents.AGENTS, min, 80),
    ("Disk for a token, as chunks (bytes)", tokens.DISK, max, 400),
    ("Disk for a token, from ADK (bytes)", adk.DISK, max, 800),
)


def show_targets(figures: Figures) -> None:
    """Those that the parts which ran have figures for. One is met if it is met at worst."""
    rows = []
    for name, work, other, target in _RATIOS:
        if work in figures:
            found = (
                figures.at_worst(work, OURS, other),
                figures.better_by(work, OURS, other),
                target,
            )
            rows.append([name, other, *(f"{short(n)}x" for n in found), _is(found[0] >= target)])
    for name, work, worst_of, target in _AMOUNTS:
        if work in figures:
            worst = worst_of(rounds := figures[work][OURS])
            found = worst, statistics.median(rounds), target
            rows.append([name, "", *map(short, found), _is(worst_of(worst, target) == target)])
    if rows:
        table(["Work", "Against", "At worst", "By the medians", "Target", "Is"], rows)


def _is(is_met: bool) -> str:
    return "met" if is_met else "missed"
