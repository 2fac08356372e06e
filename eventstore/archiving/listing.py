"""Whether a bucket or a folder has the files that the database knows of, and no others."""

from eventstore.archiving.sql import SQL
from eventstore.log.archive.archive import Archive
from eventstore.log.archive.segment import KINDS

_AT_ONCE = 10_000


async def unknown_segments(archive: Archive, location: str) -> list[str]:
    """No erasure would reach these, and a query engine would count their rows."""
    listed = await _segment_files(archive, location)
    return sorted(listed - _files(await archive.db.rows(SQL["names_at"], [location])))


async def missing_segments(archive: Archive, location: str) -> list[str]:
    filed = [row for row in await archive.db.rows(SQL["names_at"], [location]) if row[1]]
    return sorted(_files(filed) - await _segment_files(archive, location)) if filed else []


async def unknown_large_files(archive: Archive, location: str) -> list[str]:
    place, unknown = archive.places[location], set[str]()
    names = await place.names("files")
    for start in range(0, len(names), _AT_ONCE):
        rows = await archive.db.rows(SQL["unknown_files"], [names[start : start + _AT_ONCE]])
        unknown.update(name for (name,) in rows)
    # An erasure deletes the file, and then its row.
    still_there = unknown.intersection(await place.names("files")) if unknown else ()
    return [f"files/{name}" for name in sorted(still_there)]


async def _segment_files(archive: Archive, location: str) -> set[str]:
    place = archive.places[location]
    return {f"{kind}/{name}" for kind in KINDS for name in await place.names(kind)}


def _files(rows: list[tuple[str, bool]]) -> set[str]:
    return {f"{kind}/{name}.parquet" for name, _ in rows for kind in KINDS}
