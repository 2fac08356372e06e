"""Make the indexes of 0002 and 0003 the keys of their tables."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    lock_store()
    op.execute("""
        DO $$ BEGIN
            IF to_regclass('eventstore.files_by_id_and_owner') IS NOT NULL THEN
                ALTER TABLE eventstore.files DROP CONSTRAINT files_pkey,
                    ADD CONSTRAINT files_pkey PRIMARY KEY USING INDEX files_by_id_and_owner;
            END IF;
            IF to_regclass('eventstore.payloads_idempotency_key_key') IS NOT NULL THEN
                ALTER TABLE eventstore.payloads DROP CONSTRAINT payloads_idempotency_key_key,
                    ADD UNIQUE USING INDEX payloads_idempotency_key;
            END IF;
        END $$;
        ALTER INDEX IF EXISTS eventstore.events_beside_task RENAME TO events_unversioned
    """)
