-- How many tasks have ended, for monitoring. Every ending passes through the ledger once, whoever wrote
-- it. The sealer adds up each block of positions as it fills, and a reader adds what has come since.

CREATE OR REPLACE FUNCTION eventstore.block_start(ledger_size bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN ledger_size / 2048 * 2048;

CREATE OR REPLACE FUNCTION eventstore.duration_bounds() RETURNS double precision[]
LANGUAGE sql IMMUTABLE
RETURN '{0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600, 21600, 86400, infinity}'::double precision[];

CREATE OR REPLACE FUNCTION eventstore.bound_of(seconds numeric) RETURNS double precision
LANGUAGE sql IMMUTABLE
RETURN (SELECT min(bound) FROM unnest(eventstore.duration_bounds()) bound WHERE bound >= seconds);

-- The endings in a range of positions. Given no end, also those that wait for a position. An imported
-- ending happened at another time, and is left out.
CREATE OR REPLACE FUNCTION eventstore.count_endings(since bigint, until bigint)
RETURNS TABLE (agent text, state text, at_most double precision, tasks bigint, seconds numeric)
LANGUAGE sql STABLE
SET enable_seqscan = off
BEGIN ATOMIC
    SELECT coalesce(t.agent, e.agent), e.state, eventstore.bound_of(coalesce(t.seconds, 0)), count(*), coalesce(sum(t.seconds), 0)
    FROM (
        SELECT owner, context_id, min(sequence) AS first_sequence, max(sequence) AS last_sequence FROM eventstore.ledger
        WHERE position BETWEEN since AND coalesce(until - 1, 9223372036854775807) GROUP BY owner, context_id
        UNION ALL
        SELECT owner, context_id, first_sequence, last_sequence FROM eventstore.unsealed WHERE until IS NULL
    ) run, LATERAL (
        SELECT owner, task_id, agent, state FROM eventstore.events
        WHERE context_id = run.context_id AND owner = run.owner AND sequence BETWEEN run.first_sequence AND run.last_sequence
          AND eventstore.is_terminal(state) AND eventstore.changes_task(type) AND actor_kind <> 'import'
        OFFSET 0
    ) e LEFT JOIN LATERAL (
        SELECT agent, seconds FROM eventstore.measured_tasks WHERE task_id = e.task_id AND owner = e.owner LIMIT 1
    ) t ON true
    GROUP BY 1, 2, 3;
END;
