"""Keep track of the archive."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    lock_store()
    op.execute("""
        ALTER TABLE eventstore.files ADD COLUMN IF NOT EXISTS segment bigint;
        CREATE TABLE IF NOT EXISTS eventstore.segments (
            first_position  bigint NOT NULL,
            end_position    bigint NOT NULL,
            payload_bytes   bigint NOT NULL,
            begun_at        timestamptz NOT NULL DEFAULT now(),
            stage           text COLLATE "C" NOT NULL,
            name            text COLLATE "C" PRIMARY KEY,
            location        text NOT NULL,
            payloads_sha256 bytea
        );
        CREATE UNIQUE INDEX IF NOT EXISTS segments_in_order ON eventstore.segments (first_position)
        WHERE stage <> 'abandoned';
        CREATE TABLE IF NOT EXISTS eventstore.segment_contexts (
            segment          bigint NOT NULL,
            first_sequence   bigint NOT NULL,
            last_sequence    bigint NOT NULL,
            first_position   bigint NOT NULL,
            last_position    bigint NOT NULL,
            last_recorded_at timestamptz NOT NULL,
            first_row        integer NOT NULL,
            owner            bytea  NOT NULL,
            context_id       text COLLATE "C" NOT NULL,
            last_hash        bytea  NOT NULL,
            PRIMARY KEY (context_id, owner, last_sequence)
        );
        CREATE INDEX IF NOT EXISTS segment_contexts_in_order
        ON eventstore.segment_contexts (last_position);
        CREATE TABLE IF NOT EXISTS eventstore.moves (
            first_sequence bigint  NOT NULL,
            last_sequence  bigint  NOT NULL,
            last_content   bigint  NOT NULL,
            bytes          bigint  NOT NULL,
            payloads       integer NOT NULL,
            refused_writes integer NOT NULL,
            extra_frames   integer NOT NULL,
            owner          bytea   NOT NULL,
            context_id     text COLLATE "C" NOT NULL,
            task_id        text COLLATE "C" NOT NULL,
            kept           bigint[] NOT NULL,
            whole          bigint[] NOT NULL,
            usage          json,
            PRIMARY KEY (task_id, owner, last_sequence)
        );
        CREATE INDEX IF NOT EXISTS moves_in_context
        ON eventstore.moves (context_id, owner, last_sequence) WHERE first_sequence > 0;
        CREATE TABLE IF NOT EXISTS eventstore.rewrites_due (
            id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            segment bigint NOT NULL,
            owner   bytea
        )
    """)
