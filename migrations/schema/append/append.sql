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

-- if distributed: Citus runs a call of this one on the node that has `near`, the digest of one of the batch's owners
-- As text, the drafts pass through the coordinator without being parsed.
CREATE OR REPLACE FUNCTION eventstore.append_near(near bytea, drafts text) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN eventstore.append(drafts::jsonb, false);
END $$;

SELECT create_distributed_function('eventstore.append_near(bytea, text)', 'near', colocate_with => 'eventstore.events');
-- end if
