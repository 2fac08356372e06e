"""Have the log indexed again, since words are folded and joined by other rules now."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    lock_store()
    op.execute("""
        ALTER TABLE eventstore.search_progress
            ADD IF NOT EXISTS indexed bigint NOT NULL DEFAULT 0, DROP IF EXISTS position
    """)
    op.execute("UPDATE eventstore.search_progress SET indexed = 0")
