"""What the revisions in `migrations/versions/` are written with."""

import time

from alembic import op
from alembic.util import CommandError

from eventstore.postgres.migration_session import POLL_SECONDS, execute, logger
from eventstore.postgres.sql import SQL


def build_index(name: str, definition: str, *, unique: bool = False) -> None:
    """Concurrently, unless it is there. One that an earlier run left invalid is built again."""
    with op.get_context().autocommit_block():
        # Postgres goes on with a build whose client was killed.
        while (state := execute(op.get_bind(), SQL["index_state"], name)) == ["building"]:
            time.sleep(POLL_SECONDS)
        if state == ["invalid"]:
            op.execute(f"DROP INDEX CONCURRENTLY eventstore.{name}")
        if state != ["valid"]:
            logger.info("Building the index %s", name)
            op.execute(f"CREATE {'UNIQUE ' * unique}INDEX CONCURRENTLY {name} ON {definition}")


def lock_store() -> None:
    """Until the transaction ends. Writers that are under way finish, and the others wait."""
    execute(op.get_bind(), SQL["lock_store"])


def downgrade() -> None:
    raise CommandError("A store cannot be downgraded. Restore a backup from before its upgrade.")
