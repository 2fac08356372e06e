-- An event as a writer sends it, before it has a place in the log.
CREATE TYPE eventstore.draft AS (
    owner text, context_id text, task_id text, agent text,
    type text, format smallint, state text, status_at timestamptz, source_at timestamptz,
    actor_kind text, actor text, subject text,
    files bytea[], links text, more text,
    body text, idempotency_key bytea, fingerprint bytea,
    -- What must hold for the draft to be stored.
    expected_version integer, idle_for interval, needs_open_request boolean,
    -- If it changes nothing, record that, or its retry could undo what has been stored since.
    keeps_key boolean
);

CREATE FUNCTION eventstore.state_asked(d eventstore.draft) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN eventstore.sets_status((d).type) THEN (d).state END;
