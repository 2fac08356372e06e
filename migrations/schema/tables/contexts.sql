-- The context projection: one small header per context, folded from envelopes. Disposable.
CREATE TABLE eventstore.contexts (
    events     bigint      NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    tasks      integer     NOT NULL,
    completed  integer     NOT NULL,
    canceled   integer     NOT NULL,
    failed     integer     NOT NULL,
    rejected   integer     NOT NULL,
    owner      bytea       NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    -- As in `tasks`.
    backdated  boolean,
    PRIMARY KEY (context_id, owner)
) WITH (fillfactor = 80);

CREATE INDEX contexts_by_creation ON eventstore.contexts (created_at, coalesce(backdated, false))
WHERE created_at > '-infinity';

CREATE INDEX contexts_of_owner ON eventstore.contexts (owner, created_at, coalesce(backdated, false))
WHERE octet_length(owner) > 0;
