-- For auditors who write SQL: the record with names in place of digests.

CREATE OR REPLACE VIEW eventstore.audit_events AS
SELECT l.position, o.name AS owner, e.context_id, e.sequence, e.task_id, e.version, e.agent, e.type,
       e.state, e.recorded_at, e.source_at, e.actor_kind, a.name AS actor, s.name AS subject,
       e.database_role, e.links::jsonb, e.more::jsonb, encode(e.hash, 'hex') AS hash, p.body,
       -- jsonb cannot hold NUL. Escaped backslashes are set aside first, or `\\u0000` would match.
       replace(replace(p.body, E'\\\\', E'\\u005c'), E'\\u0000', E'\\ufffd')::jsonb AS payload,
       EXISTS (
           SELECT FROM eventstore.moves m
           WHERE m.task_id = e.task_id AND m.owner = e.owner AND e.sequence BETWEEN m.first_sequence AND m.last_sequence
       ) AS archived
FROM eventstore.events e
JOIN eventstore.names o ON o.digest = e.owner
LEFT JOIN eventstore.names a ON a.digest = e.actor
LEFT JOIN eventstore.names s ON s.digest = e.subject
LEFT JOIN eventstore.ledger l
    ON (l.context_id, l.owner, l.sequence) = (e.context_id, e.owner, e.sequence)
LEFT JOIN eventstore.payloads p
    ON (p.task_id, p.context_id, p.owner, p.sequence)
     = (coalesce(e.task_id, ''), e.context_id, e.owner, e.sequence);

CREATE OR REPLACE VIEW eventstore.audit_tasks AS
SELECT o.name AS owner, t.context_id, t.task_id, t.agent, s.name AS subject,
       coalesce(t.state, 'TASK_STATE_SUBMITTED') AS state, t.version, t.created_at, t.active_at,
       t.ended_at, t.ended_by_kind, a.name AS ended_by, t.refused_writes, t.hidden, t.redacted,
       (SELECT database_role FROM eventstore.events e
        WHERE t.ended_at IS NOT NULL AND e.task_id = t.task_id AND e.owner = t.owner AND e.version = t.version
       ) AS ended_by_role
FROM eventstore.tasks t
JOIN eventstore.names o ON o.digest = t.owner
LEFT JOIN eventstore.names a ON a.digest = t.ended_by
LEFT JOIN eventstore.names s ON s.digest = t.subject
WHERE t.state IS NOT NULL OR t.requested_at IS NOT NULL;

CREATE OR REPLACE VIEW eventstore.audit_contexts AS
SELECT o.name AS owner, c.context_id, c.created_at, c.updated_at, c.events, c.tasks, c.completed,
       c.canceled, c.failed, c.rejected
FROM eventstore.contexts c
JOIN eventstore.names o ON o.digest = c.owner
WHERE o.name <> '[administration]';

-- What `stats` adds up: a row for each task, and for each request that made none.
CREATE OR REPLACE VIEW eventstore.audit_stats AS
SELECT o.name AS owner, t.context_id, t.task_id, t.agent, t.card_version AS version, t.outcome AS state,
       (t.created_at AT TIME ZONE 'UTC')::date AS day, t.created_at, t.ended_at, t.seconds,
       coalesce(s.model_calls, 0) AS model_calls, coalesce(s.input_tokens, 0) AS input_tokens,
       coalesce(s.output_tokens, 0) AS output_tokens, s.cost, coalesce(s.unpriced_calls, 0) AS unpriced_calls
FROM eventstore.measured_tasks t
JOIN eventstore.names o ON o.digest = t.owner
LEFT JOIN LATERAL eventstore.spending_of(t.owner, t.task_id, false, true) s ON true
WHERE t.first_sequence > 0;

CREATE OR REPLACE VIEW eventstore.audit_model_calls AS
SELECT o.name AS owner, t.context_id, t.task_id, t.agent, t.created_at AS task_created_at, u.*
FROM eventstore.tasks t
JOIN eventstore.names o ON o.digest = t.owner, eventstore.priced_usage(t.owner, t.task_id, true) u
WHERE t.first_sequence > 0;
