"""What every read of the log is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from eventstore.capacity.budget import Work
from eventstore.log.archive.archive import Archive
from eventstore.log.files import FileStore
from eventstore.log.read_archived import Only
from eventstore.log.read_cache import ReadCache
from eventstore.model.document import Document
from eventstore.model.limits import MAX_PAYLOAD_BYTES
from eventstore.postgres.database import Database

PAGE_EVENTS = 1000
PAGE_BYTES = 4 * 1024 * 1024
STREAM_PAGE_BYTES = 256 * 1024
"""A stream holds its page for as long as its reader takes, and there may be thousands."""


class Reader(NamedTuple):
    """What reading an event takes: its rows, its large files, and the archive."""

    db: Database
    files: FileStore
    archive: Archive
    cache: ReadCache
    with_files: bool = True
    """Off, events come as they are stored: large files are named in them, and not read."""
    with_archive: bool = True
    """Off, the events of a task that has moved are only its landmarks, most without payloads."""
    placeholders: bool = False
    """On, each large file has a placeholder in its place, and is not read."""
    page_bytes: int = PAGE_BYTES
    largest_payload: int = MAX_PAYLOAD_BYTES
    """An event with a larger one comes without it."""
    only: Only | None = None
    """An outline leaves out what a task did between its first version and its ending."""
    subject: str | None = None
    """With one, tasks and events that are not that subject's are not there."""

    @property
    def work(self) -> Work:
        return self.db.work

    def doing(self, work: Work) -> "Reader":
        db = replace(self.db, work=work)
        return self._replace(db=db, files=self.files.on(db), archive=self.archive.on(db))

    @contextmanager
    def step(self, owner: str | None = None) -> Iterator["Reader"]:
        """One whose memory is freed at the end. It takes this owner's turns, if it has none yet."""
        with Work(owner, self.work) as work:
            yield self.doing(work)

    async def attach(self, owner: str, payload: Document) -> Document | None:
        return await self.files.attach(owner, payload, placeholders=self.placeholders)
