-- What each is owed, from the events alone. A request that made no task is over once it is answered.
CREATE OR REPLACE VIEW eventstore.webhook_states AS
SELECT w.created_at, w.due_at, w.failing_since, w.given_up_at, w.claim, w.endpoint, w.position, w.failures, w.owner,
       w.task_id, w.id, w.agent, w.site, w.last_error, coalesce(head.version, 0) AS latest,
       coalesce(eventstore.is_terminal(head.state), eventstore.requested_at(w.owner, w.task_id) IS NULL) AS is_over
FROM eventstore.webhooks w LEFT JOIN eventstore.head_of(w.owner, w.task_id) head ON true;
