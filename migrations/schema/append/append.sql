-- A writer's entry. Plans are cached per connection, perhaps while the tables were tiny; the settings
-- keep them on the indexes.
CREATE OR REPLACE FUNCTION eventstore.append(drafts jsonb, wait boolean) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET lock_timeout = '200ms'
AS $$
BEGIN
    PERFORM eventstore.require_schema(drafts);
    RETURN eventstore.append_drafts(drafts, wait, false);
END $$;
