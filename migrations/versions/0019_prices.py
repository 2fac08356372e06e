"""Keep users' own prices for models."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE IF NOT EXISTS eventstore.prices (
            model       text COLLATE "C" NOT NULL,
            provider    text COLLATE "C" NOT NULL,
            input       numeric NOT NULL CHECK (input >= 0),
            output      numeric NOT NULL CHECK (output >= 0),
            cache_read  numeric CHECK (cache_read >= 0),
            cache_write numeric CHECK (cache_write >= 0),
            PRIMARY KEY (model, provider)
        )
    """)
