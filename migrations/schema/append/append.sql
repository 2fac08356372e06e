-- A writer's entry to the general path. The others are `append_changes`, which is the fast path, and
-- `append_all`. Plans are cached per connection, perhaps while the tables were tiny; the settings
-- keep them on the indexes.
CREATE FUNCTION eventstore.append(drafts jsonb, wait boolean) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
SET lock_timeout = '200ms'
AS $$
BEGIN
    RETURN eventstore.append_drafts(drafts, wait, false);
END $$;
