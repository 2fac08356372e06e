CREATE INDEX CONCURRENTLY tasks_open_children ON eventstore.tasks (delegated_from, owner)
WHERE delegated_from IS NOT NULL AND ended_at IS NULL AND NOT hidden
  AND (state IS NOT NULL OR requested_at IS NOT NULL);
