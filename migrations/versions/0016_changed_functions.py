"""Drop the functions that are gone, or that cannot be replaced in place."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    lock_store()
    op.execute("""
        DROP FUNCTION IF EXISTS
            eventstore.append_all(jsonb), eventstore.drop_unused_files(bytea),
            eventstore.put_file(bytea, text, bytea, text, bytea), eventstore.set_webhook,
            eventstore.hold_on, eventstore.may_answer,
            eventstore.claim_webhook, eventstore.release_webhook
    """)
