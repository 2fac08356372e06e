"""Checking or rebuilding all that is derived from the events: the headers, and the search index."""

from eventstore.postgres.database import Database
from eventstore.projections.rebuild import EXAMPLES, Progress, RebuildReport, rebuild
from eventstore.search.check import index_drift


async def rebuild_views(db: Database, *, check: bool, progress: Progress | None) -> RebuildReport:
    """A rebuild has the whole index made again, so only a check looks into it."""
    report = await rebuild(db, check=check, progress=progress)
    drifted, examples = report.drifted, list(report.examples)
    if check:
        async for drift in index_drift(db):
            drifted += 1
            examples += [drift][: EXAMPLES - len(examples)]
    return report.model_copy(update={"drifted": drifted, "examples": examples})
