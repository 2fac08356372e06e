"""Take the status timestamp out of the headers of long tasks that are working."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    lock_store()
    # It reads only the index of open tasks.
    op.execute("""
        UPDATE eventstore.tasks SET status_at = 'infinity'
        WHERE ended_at IS NULL AND state = 'TASK_STATE_WORKING' AND version > 1000
    """)
