"""Bind tokens to subjects, and keep the console's sessions."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    lock_store()
    op.execute("""
        ALTER TABLE eventstore.tokens
            ADD IF NOT EXISTS subject bytea,
            DROP CONSTRAINT IF EXISTS tokens_subject_has_owner,
            ADD CONSTRAINT tokens_subject_has_owner CHECK (subject IS NULL OR owner IS NOT NULL);
        CREATE TABLE IF NOT EXISTS eventstore.sessions (
            expires_at     timestamptz NOT NULL,
            renewing_until timestamptz,
            sha256         bytea PRIMARY KEY,
            sealed         bytea NOT NULL
        );
        CREATE INDEX IF NOT EXISTS sessions_by_expiry ON eventstore.sessions (expires_at)
    """)
