"""Add the tables of the handlers' working state, and of the checkpoints."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade
from eventstore.postgres.revisions import lock_store

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    lock_store()
    op.execute("""
        CREATE TABLE IF NOT EXISTS eventstore.replicas (
            beat_at timestamptz NOT NULL,
            lease   interval    NOT NULL,
            pace    interval    NOT NULL,
            id      uuid PRIMARY KEY,
            agent   text COLLATE "C" NOT NULL
        ) WITH (fillfactor = 50);
        CREATE TABLE IF NOT EXISTS eventstore.leases (
            queued_at  timestamptz NOT NULL,
            taken_at   timestamptz NOT NULL,
            lost_at    timestamptz,
            duration   interval    NOT NULL,
            holder     uuid        NOT NULL,
            attempt    integer     NOT NULL,
            owner      bytea       NOT NULL,
            task_id    text COLLATE "C" NOT NULL,
            request    text COLLATE "C" NOT NULL,
            context_id text COLLATE "C" NOT NULL,
            agent      text COLLATE "C" NOT NULL,
            replica    text COLLATE "C" NOT NULL,
            PRIMARY KEY (task_id, owner, request)
        );
        ALTER TABLE eventstore.leases
            ADD IF NOT EXISTS crashes       integer NOT NULL DEFAULT 0,
            ADD IF NOT EXISTS failed_trials integer NOT NULL DEFAULT 0,
            ADD IF NOT EXISTS is_suspect    boolean NOT NULL DEFAULT false;
        CREATE TABLE IF NOT EXISTS eventstore.request_digests (
            expires_at timestamptz NOT NULL,
            digest     bytea       NOT NULL,
            owner      bytea       NOT NULL,
            task_id    text COLLATE "C" NOT NULL,
            request    text COLLATE "C" NOT NULL,
            PRIMARY KEY (digest, owner)
        );
        CREATE INDEX IF NOT EXISTS request_digests_by_task
        ON eventstore.request_digests (task_id, owner);
        CREATE INDEX IF NOT EXISTS request_digests_by_expiry
        ON eventstore.request_digests (expires_at);
        CREATE TABLE IF NOT EXISTS eventstore.absences (
            left_at timestamptz NOT NULL,
            allowed interval    NOT NULL,
            owner   bytea       NOT NULL,
            task_id text COLLATE "C" NOT NULL,
            agent   text COLLATE "C" NOT NULL,
            PRIMARY KEY (task_id, owner)
        );
        CREATE TABLE IF NOT EXISTS eventstore.parked (
            holder      uuid    NOT NULL,
            is_canceled boolean NOT NULL,
            owner       bytea   NOT NULL,
            task_id     text COLLATE "C" NOT NULL,
            request     text COLLATE "C" NOT NULL,
            agent       text COLLATE "C" NOT NULL,
            PRIMARY KEY (task_id, owner)
        );
        CREATE INDEX IF NOT EXISTS parked_canceled
        ON eventstore.parked (agent) WHERE is_canceled;
        CREATE TABLE IF NOT EXISTS eventstore.remote_children (
            holder     uuid    NOT NULL,
            is_due     boolean NOT NULL,
            owner      bytea   NOT NULL,
            task_id    text COLLATE "C" NOT NULL,
            child      text COLLATE "C" NOT NULL,
            context_id text COLLATE "C" NOT NULL,
            agent      text COLLATE "C" NOT NULL,
            link       json    NOT NULL,
            PRIMARY KEY (task_id, owner, child)
        );
        CREATE INDEX IF NOT EXISTS remote_children_due
        ON eventstore.remote_children (agent) WHERE is_due;
        CREATE TABLE IF NOT EXISTS eventstore.webhooks (
            created_at    timestamptz NOT NULL,
            due_at        timestamptz NOT NULL,
            failing_since timestamptz,
            given_up_at   timestamptz,
            claim         uuid,
            endpoint      bigint      NOT NULL,
            position      integer     NOT NULL,
            failures      integer     NOT NULL,
            owner         bytea       NOT NULL,
            task_id       text COLLATE "C" NOT NULL,
            id            text COLLATE "C" NOT NULL,
            agent         text COLLATE "C" NOT NULL,
            site          text        NOT NULL,
            last_error    text,
            PRIMARY KEY (task_id, owner, id)
        ) WITH (fillfactor = 70);
        ALTER TABLE eventstore.webhooks
            ADD IF NOT EXISTS frames       integer NOT NULL DEFAULT 0,
            ADD IF NOT EXISTS extra_frames integer;
        CREATE TABLE IF NOT EXISTS eventstore.webhook_secrets (
            owner    bytea NOT NULL,
            task_id  text COLLATE "C" NOT NULL,
            id       text COLLATE "C" NOT NULL,
            settings text  NOT NULL,
            PRIMARY KEY (task_id, owner, id),
            FOREIGN KEY (task_id, owner, id) REFERENCES eventstore.webhooks ON DELETE CASCADE
        );
        CREATE TABLE IF NOT EXISTS eventstore.sealer_mark (
            server_start timestamptz NOT NULL,
            id           bigint      NOT NULL,
            next_id      bigint      NOT NULL,
            next_after   xid8        NOT NULL,
            only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row)
        );
        CREATE TABLE IF NOT EXISTS eventstore.checkpoints (
            size       bigint NOT NULL,
            public_key text COLLATE "C" NOT NULL,
            note       text NOT NULL,
            PRIMARY KEY (public_key, size)
        );
    """)
