CREATE INDEX CONCURRENTLY events_unnamed_requests
ON eventstore.events (owner, ((more -> 'agentCard' ->> 'name') COLLATE "C"))
WHERE agent = '' AND type = 'request.received';
