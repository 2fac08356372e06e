"""Keep users' own prices for models, and the counts of endings."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE IF NOT EXISTS eventstore.prices (
            model       text COLLATE "C" NOT NULL,
            provider    text COLLATE "C" NOT NULL,
            agent       text COLLATE "C" NOT NULL,
            input       numeric NOT NULL CHECK (input >= 0),
            output      numeric NOT NULL CHECK (output >= 0),
            cache_read  numeric CHECK (cache_read >= 0),
            cache_write numeric CHECK (cache_write >= 0),
            PRIMARY KEY (model, provider, agent)
        );
        CREATE TABLE IF NOT EXISTS eventstore.ending_counts (
            agent   text COLLATE "C" NOT NULL,
            state   text COLLATE "C" NOT NULL,
            at_most double precision NOT NULL,
            tasks   bigint  NOT NULL,
            seconds numeric NOT NULL,
            PRIMARY KEY (agent, state, at_most)
        )
    """)
