"""Moving old history out of Postgres."""

import os
from datetime import datetime

from eventstore.archiving.run import ArchiveReport, archive_history
from eventstore.log.places import place_at
from eventstore.model.ages import Age
from eventstore.model.events import OPERATOR, Actor
from eventstore.projections.rebuild import Progress
from eventstore.store.connection import Connected


class Archiving(Connected):
    async def archive(
        self,
        *,
        older_than: Age | datetime,
        to: str | os.PathLike[str],
        dry_run: bool = False,
        progress: Progress | None = None,
        actor: Actor | None = None,
    ) -> ArchiveReport:
        """Move every owner's old events to Parquet files in a folder, or at `s3://bucket/folder`.

        `older_than` is an age or a time. Reads find the events there, with no setting.
        """
        location, log = place_at(os.fspath(to)).url, await self._open()
        return await archive_history(
            log, actor or OPERATOR, older_than, location, dry_run=dry_run, progress=progress
        )
