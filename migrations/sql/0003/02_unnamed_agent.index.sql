CREATE INDEX CONCURRENTLY events_of_unnamed_agent ON eventstore.events (task_id, owner)
WHERE agent = '(unnamed)' AND (version IS NOT NULL OR type = 'request.received');
