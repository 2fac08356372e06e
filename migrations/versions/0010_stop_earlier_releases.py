"""Stop the servers of schemas 1 and 2, and drop what only they use."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    lock_store()
    op.execute("""
        ALTER TABLE eventstore.log ALTER oldest_code SET DEFAULT 3;
        UPDATE eventstore.log SET oldest_code = 3;
        DROP TABLE IF EXISTS eventstore.migration_progress;
        DROP TYPE eventstore.draft CASCADE;
        DROP FUNCTION IF EXISTS
            eventstore.read_changes, eventstore.stands_beside, eventstore.track_execution,
            eventstore.append_changes, eventstore.append_remainder, eventstore.is_unused_task_id,
            eventstore.is_to_be_stored, eventstore.project_beginnings, eventstore.finish_run,
            eventstore.project(eventstore.events[], boolean),
            eventstore.was_lost(bytea, text, jsonb),
            eventstore.track_remote_child(eventstore.events, jsonb)
    """)
