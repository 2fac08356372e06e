-- Kinds of states and of events. Where Python knows one too, a test holds the two together.

CREATE OR REPLACE FUNCTION eventstore.is_terminal(state text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN state IN (
    'TASK_STATE_COMPLETED', 'TASK_STATE_CANCELED', 'TASK_STATE_FAILED', 'TASK_STATE_REJECTED'
);

CREATE OR REPLACE FUNCTION eventstore.changes_task(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.created', 'task.status', 'task.artifact', 'task.message', 'task.snapshot');

-- A chunk or a message only carries the status along.
CREATE OR REPLACE FUNCTION eventstore.sets_status(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.created', 'task.status', 'task.snapshot');

CREATE OR REPLACE FUNCTION eventstore.opens_request(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('request.received', 'request.dequeued', 'execution.resumed');

CREATE OR REPLACE FUNCTION eventstore.closes_request(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('request.answered', 'request.dropped', 'execution.failed', 'execution.stopped');

-- What an executor did. Of the verdicts on later drafts, only that on idleness depends on one.
CREATE OR REPLACE FUNCTION eventstore.tells_of_work(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('step.started', 'step.ended', 'step.observed', 'step.reused', 'usage.recorded');

-- The events without a version that a writer may append. `append` itself writes that a write was
-- refused or changed nothing, and a redaction is written by `redact`.
CREATE OR REPLACE FUNCTION eventstore.is_writable_unversioned(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.hidden', 'context.message', 'note', 'request.retried', 'execution.lost', 'client.disconnected')
    OR type IN ('delegation.requested', 'delegation.started', 'delegation.ended', 'frame.skipped')
    OR type IN ('step.given', 'rerun.started', 'fork.started') OR eventstore.tells_of_work(type)
    OR eventstore.opens_request(type) OR eventstore.closes_request(type);

-- The events that make a context active. What is said or done about it afterwards does not.
CREATE OR REPLACE FUNCTION eventstore.is_progress(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN eventstore.changes_task(type) OR eventstore.opens_request(type)
    OR type IN ('request.answered', 'context.message');

-- The events that a finished task refuses.
CREATE OR REPLACE FUNCTION eventstore.needs_open_task(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN eventstore.changes_task(type)
    OR type IN ('request.received', 'request.answered', 'delegation.requested', 'step.started');

-- How many events of a type one task keeps, for those that a caller could bring about without end.
CREATE OR REPLACE FUNCTION eventstore.most_per_task(type text) RETURNS integer
LANGUAGE sql IMMUTABLE
RETURN CASE
    WHEN type IN ('write.refused', 'request.retried', 'client.disconnected', 'frame.skipped') THEN 100
    WHEN type = 'delegation.requested' THEN 1000
END;
