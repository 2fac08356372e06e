"""The migrations in `migrations/sql/`: a folder for each version, a file for each step."""

from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable

FOLDER: Traversable = files("eventstore_migrations") / "sql"

SCHEMA_VERSION = max(int(folder.name) for folder in FOLDER.iterdir() if folder.name.isdigit())
"""The newest folder's number. Nothing else states it."""


@dataclass(frozen=True)
class Step:
    name: str
    """Such as `0002/01_files_key.index.sql`."""
    sql: str

    @property
    def is_index(self) -> bool:
        """One CREATE INDEX CONCURRENTLY, which cannot be in a transaction."""
        return self.name.endswith(".index.sql")

    @property
    def is_backfill(self) -> bool:
        """One statement that does a batch after `%(after)s`, and gives where to go on, or NULL."""
        return self.name.endswith(".backfill.sql")


def steps_of(version: int) -> list[Step]:
    folder = FOLDER / f"{version:04}"
    names = sorted(file.name for file in folder.iterdir() if file.name.endswith(".sql"))
    return [Step(f"{folder.name}/{name}", (folder / name).read_text("utf-8")) for name in names]
