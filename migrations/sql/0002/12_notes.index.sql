CREATE INDEX CONCURRENTLY events_notes ON eventstore.events (recorded_at) WHERE type = 'note';
