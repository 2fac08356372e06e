"""Measures this store, beside the SDK's where it can, and prints Markdown tables."""

import argparse
import asyncio
import os
import platform

from benchmarks import (
    adk,
    agents,
    archive,
    cascade,
    ceiling,
    cluster,
    compare,
    cpu,
    erasure,
    growth,
    history,
    leases,
    length,
    load,
    long_tasks,
    orphans,
    pool,
    proxy,
    requests,
    snapshot,
    stats,
    steps,
    tokens,
    upgrade,
)
from benchmarks.figures import Figures
from benchmarks.greed import KINDS
from benchmarks.targets import show_targets
from tests.support.postgres import postgres_server, value

_PARTS = {
    "requests": requests.run,
    "tokens": tokens.run,
    "adk": adk.run,
    "compare": compare.run,
    "agents": agents.run,
    "cpu": cpu.run,
    "snapshot": snapshot.run,
    "steps": steps.run,
    "stats": stats.run,
    "leases": leases.run,
    "orphans": orphans.run,
    "cascade": cascade.run,
    "proxy": proxy.run,
    "length": length.run,
    "long-tasks": long_tasks.run,
    "ceiling": ceiling.run,
    "cluster": cluster.run,
    "growth": growth.run,
    "history": history.run,
    "erasure": erasure.run,
    "archive": archive.run,
    "upgrade": upgrade.run,
    "pool": pool.run,
    "load": load.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    about = f"any of {', '.join(_PARTS)}; the default is the first five"
    parser.add_argument("parts", nargs="*", metavar="PART", help=about)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--events", type=int, default=1_000_000, help="in a large log")
    parser.add_argument("--kind", action="append", choices=KINDS, help="of greed, for load")
    given = parser.parse_args()
    if set(given.parts) - set(_PARTS) or given.rounds < 1 or given.events < 20_000:
        parser.error(f"a part is {about}; it takes 1 round and 20,000 events at least")
    with postgres_server() as server:
        settings = ("server_version", "fsync", "synchronous_commit", "shared_buffers")
        print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
        print(", ".join(f"{name} {value(server.admin, f'SHOW {name}')}" for name in settings))
        print(f"Medians of {given.rounds} rounds, with the lowest and the highest.", flush=True)
        figures = Figures()
        for part in given.parts or list(_PARTS)[:5]:
            options = (
                {"events": given.events}
                if part in ("growth", "history", "upgrade", "stats", "archive")
                else {}
            )
            options |= {"kinds": given.kind} if part == "load" else {}
            figures.update(asyncio.run(_PARTS[part](server, given.rounds, **options)) or {})
        show_targets(figures)


main()
