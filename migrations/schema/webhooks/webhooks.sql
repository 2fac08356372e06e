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

-- What each is owed, from the events alone. A request that made no task is over once it is answered.
CREATE VIEW eventstore.webhook_states AS
SELECT w.*, coalesce(head.version, 0) AS latest,
       coalesce(eventstore.is_terminal(head.state), eventstore.requested_at(w.owner, w.task_id) IS NULL) AS is_over
FROM eventstore.webhooks w LEFT JOIN LATERAL (
    SELECT e.version, e.state FROM eventstore.events e
    WHERE e.task_id = w.task_id AND e.owner = w.owner AND e.version IS NOT NULL
    ORDER BY e.version DESC LIMIT 1
) head ON true;
