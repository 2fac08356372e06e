"""Give tokens an expiry and a rate."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    lock_store()
    op.execute("""
        ALTER TABLE eventstore.tokens
            ADD IF NOT EXISTS expires_at timestamptz,
            ADD IF NOT EXISTS rate_requests integer CHECK (rate_requests > 0),
            ADD IF NOT EXISTS rate_seconds double precision CHECK (rate_seconds > 0),
            DROP CONSTRAINT IF EXISTS tokens_rate_is_whole,
            ADD CONSTRAINT tokens_rate_is_whole
                CHECK ((rate_requests IS NULL) = (rate_seconds IS NULL))
    """)
