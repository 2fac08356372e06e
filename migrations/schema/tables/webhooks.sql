-- A task's webhooks, and how far each has been told. Working state: a row goes when its webhook has
-- had the task's ending, or when the task is hidden or redacted.
CREATE TABLE eventstore.webhooks (
    created_at    timestamptz NOT NULL,
    -- Not before this time. A claim moves it ahead, so it lapses by itself.
    due_at        timestamptz NOT NULL,
    failing_since timestamptz,
    given_up_at   timestamptz,
    claim         uuid,
    -- A short checksum of the URL, by which one receiver is kept from taking every connection.
    endpoint      bigint      NOT NULL,
    -- The last version of the task that was delivered.
    position      integer     NOT NULL,
    failures      integer     NOT NULL,
    owner         bytea       NOT NULL,
    task_id       text COLLATE "C" NOT NULL,
    id            text COLLATE "C" NOT NULL,
    agent         text COLLATE "C" NOT NULL,
    -- The URL's scheme, host and port.
    site          text        NOT NULL,
    last_error    text,
    -- How many frames of the next version were delivered too.
    frames        integer     NOT NULL DEFAULT 0,
    -- How many more frames than versions the task has up to `position`. NULL until its first claim.
    extra_frames  integer,
    PRIMARY KEY (task_id, owner, id)
) WITH (fillfactor = 70);

-- The whole URL and the credentials, perhaps encrypted. Only writers may read this table.
CREATE TABLE eventstore.webhook_secrets (
    owner    bytea NOT NULL,
    task_id  text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    settings text  NOT NULL,
    PRIMARY KEY (task_id, owner, id),
    FOREIGN KEY (task_id, owner, id) REFERENCES eventstore.webhooks ON DELETE CASCADE
);
