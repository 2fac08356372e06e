-- A task's model calls, with the user's own price in place of the recorded cost where there is one.
-- `cost` is NULL for a call that has neither.
CREATE OR REPLACE FUNCTION eventstore.priced_usage(of_owner bytea, task text, of_all_owners boolean DEFAULT false)
RETURNS TABLE (
    sequence bigint, model text, provider text, input_tokens bigint, output_tokens bigint,
    cache_read_tokens bigint, cache_write_tokens bigint, cost numeric
)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT u.sequence, named.model, u.provider, u.input_tokens, u.output_tokens, u.cache_read_tokens, u.cache_write_tokens,
           coalesce((
               SELECT 0.000001 * (
                   p.input * greatest(u.input_tokens - u.cache_read_tokens - u.cache_write_tokens, 0)
                   + coalesce(p.cache_read, p.input) * u.cache_read_tokens
                   + coalesce(p.cache_write, p.input) * u.cache_write_tokens
                   + p.output * u.output_tokens
               )
               FROM eventstore.prices p
               WHERE u.input_tokens + u.output_tokens > 0 AND p.model = named.model
                 AND p.provider IN ('', u.provider) AND (p.agent = '' OR p.agent = (
                   SELECT t.agent FROM eventstore.tasks t WHERE t.task_id = task AND t.owner = of_owner
               ))
               ORDER BY p.agent DESC, p.provider DESC LIMIT 1
           ), u.cost)
    FROM eventstore.usage_of(of_owner, task, of_all_owners) u, LATERAL (SELECT coalesce(u.model, '(unnamed)')) named (model);
END;

-- if distributed: for `spending_of`
CREATE OR REPLACE FUNCTION eventstore.has_usage(of_owner bytea, task text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM FROM eventstore.events WHERE task_id = task AND owner = of_owner AND strpos(more::text, '"usage') > 0 LIMIT 1;
    IF NOT FOUND THEN
        PERFORM FROM eventstore.moves WHERE task_id = task AND owner = of_owner AND usage IS NOT NULL LIMIT 1;
    END IF;
    RETURN FOUND;
END $$;
-- end if

-- Those calls added up: in one row, or in one for each model. No row if there are none. `cost` is that
-- of the calls that have a price, and NULL if none has.
CREATE OR REPLACE FUNCTION eventstore.spending_of(of_owner bytea, task text, by_model boolean, of_all_owners boolean)
RETURNS TABLE (
    model text, model_calls bigint, input_tokens numeric, output_tokens numeric, cost numeric, unpriced_calls bigint
)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT CASE WHEN by_model THEN u.model END, count(*), sum(u.input_tokens), sum(u.output_tokens), sum(u.cost),
           count(*) - count(u.cost)
    FROM eventstore.priced_usage(of_owner, task, of_all_owners) u
    -- if distributed: these functions' queries are planned anew for each task, which is spared for one without a call
    WHERE eventstore.has_usage(of_owner, task)
    -- end if
    GROUP BY 1;
END;
