"""Watching how the process works: on which thread, with how much memory, and waiting for what."""

import os
import subprocess
import threading
import tracemalloc
from contextlib import contextmanager
from types import SimpleNamespace

import psycopg
import pytest

from eventstore.postgres.queries import Query
from tests.support.postgres import summed_over_nodes

_WAITING = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


def calls_of(monkeypatch, holder, name):
    """For each call from now on, whether it was made on the event loop's thread."""
    real, on_loop = getattr(holder, name), []

    def noting(*arguments, **options):
        on_loop.append(threading.current_thread() is threading.main_thread())
        return real(*arguments, **options)

    monkeypatch.setattr(holder, name, noting)
    return on_loop


@contextmanager
def allocations():
    """Afterwards, `peak` and `kept` are the bytes that Python allocated meanwhile."""
    found = SimpleNamespace()
    tracemalloc.start()
    try:
        yield found
        found.kept, found.peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def resident_kilobytes():
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())]))


@contextmanager
def slow_reads_of(url, table):
    """Reads of the table hang until the block ends."""
    with psycopg.connect(url) as blocker:
        blocker.execute(f"LOCK eventstore.{table}")
        yield


@contextmanager
def slowed(url, queries, name):
    """That one query hangs in Postgres until the block ends."""
    around, query = (
        b"WITH s AS (SELECT FROM eventstore.consumers) SELECT * FROM (%b\n) q",
        queries[name],
    )
    waiting = Query(around % query, around % query.distributed, query.owner)
    with pytest.MonkeyPatch.context() as patch, slow_reads_of(url, "consumers"):
        patch.setitem(queries, name, waiting)
        yield


def blocked_queries(sql):
    return summed_over_nodes(sql, _WAITING)
