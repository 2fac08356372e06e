"""Keep what takes a proxy's calls to the right replica of its agent."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE IF NOT EXISTS eventstore.affinities (
            set_at     timestamptz NOT NULL,
            owner      bytea       NOT NULL,
            task_id    text COLLATE "C" NOT NULL,
            context_id text COLLATE "C" NOT NULL,
            agent      text COLLATE "C" NOT NULL,
            settings   text        NOT NULL,
            PRIMARY KEY (task_id, owner)
        );
        CREATE INDEX IF NOT EXISTS affinities_in_context
        ON eventstore.affinities (context_id, owner, set_at) WHERE set_at > '-infinity';
        CREATE INDEX IF NOT EXISTS affinities_by_age ON eventstore.affinities (set_at)
    """)
