-- What a writer sends, and what it is told. Tests hold these types to those in `eventstore.model`.
-- No table uses them, and the functions that go with them are made again after this file.
DROP TYPE IF EXISTS eventstore.draft, eventstore.terms, eventstore.lease_step, eventstore.verdict CASCADE;

CREATE TYPE eventstore.verdict AS ENUM (
    'stored', 'repeated', 'unchanged',
    'stale', 'finished', 'lost', 'missing', 'hidden', 'active', 'duplicate', 'invalid', 'key_reused',
    'other_context', 'other_agent', 'erased', 'full', 'needs_file', 'busy'
);

CREATE TYPE eventstore.lease_step AS ENUM ('take', 'release', 'lose', 'resume', 'end');

-- What a handler's draft means for the working state. It is not recorded.
CREATE TYPE eventstore.terms AS (
    request text, attempt integer,
    lease eventstore.lease_step, holder uuid, replica text, duration interval, replaces_lost boolean,
    retry_digest bytea, retry_window interval, is_unreached boolean,
    webhook jsonb, absence interval, child text, if_owed boolean, was_requested boolean,
    if_unleased boolean, if_own_task boolean
);

-- An event as a writer sends it, before it has a place in the log.
CREATE TYPE eventstore.draft AS (
    -- The version of the schema that the writer was made for.
    schema integer,
    owner text, context_id text, task_id text, agent text,
    type text, format smallint, state text, status_at timestamptz, source_at timestamptz,
    actor_kind text, actor text, subject text,
    files bytea[], links text, more text,
    body text, idempotency_key bytea, fingerprint bytea,
    -- What must hold for the draft to be stored.
    expected_version integer, idle_for interval, needs_open_request boolean,
    -- If it changes nothing, record that, or its retry could undo what has been stored since.
    keeps_key boolean,
    -- It builds on the draft before it. Another writer's event may have the version of that one.
    follows boolean,
    -- Its writer took the task for new, without looking. If it is not, nothing is recorded.
    is_guess boolean,
    -- Its writer found it invalid, and sent it only for the checks that come first.
    is_invalid boolean,
    terms eventstore.terms
);

CREATE OR REPLACE FUNCTION eventstore.state_asked(d eventstore.draft) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN eventstore.sets_status((d).type) THEN (d).state END;

-- A server that was left running through an upgrade is stopped here, before it writes.
CREATE OR REPLACE FUNCTION eventstore.require_schema(drafts jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM eventstore.log WHERE only_row AND schema_version = (drafts -> 0 ->> 'schema')::integer;
    IF NOT FOUND AND drafts <> '[]' THEN
        RAISE EXCEPTION 'the schema was made by a newer release than this server: upgrade a2a-eventstore'
        USING ERRCODE = 'ES007';
    END IF;
END $$;
