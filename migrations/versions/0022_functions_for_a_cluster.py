"""Drop the functions that now take an owner, or that a view has replaced."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    lock_store()
    op.execute("""
        DROP FUNCTION IF EXISTS
            eventstore.is_file_abandoned(bytea, bytea, timestamptz), eventstore.is_file_used(bytea),
            eventstore.is_file_archivable(bytea), eventstore.placed, eventstore.grow_tree(bigint)
    """)
