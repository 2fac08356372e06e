-- A task's model calls, with the user's own price in place of the recorded cost where there is one.
-- `cost` is NULL for a call that has neither.
CREATE OR REPLACE FUNCTION eventstore.priced_usage(of_owner bytea, task text)
RETURNS TABLE (
    sequence bigint, model text, provider text, input_tokens bigint, output_tokens bigint,
    cache_read_tokens bigint, cache_write_tokens bigint, cost numeric
)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT u.sequence, u.model, u.provider, u.input_tokens, u.output_tokens, u.cache_read_tokens, u.cache_write_tokens,
           coalesce((
               SELECT 0.000001 * (
                   p.input * greatest(u.input_tokens - u.cache_read_tokens - u.cache_write_tokens, 0)
                   + coalesce(p.cache_read, p.input) * u.cache_read_tokens
                   + coalesce(p.cache_write, p.input) * u.cache_write_tokens
                   + p.output * u.output_tokens
               )
               FROM eventstore.prices p WHERE p.model = u.model AND p.provider IN ('', u.provider)
               ORDER BY p.provider DESC LIMIT 1
           ), u.cost)
    FROM eventstore.usage_of(of_owner, task) u;
END;
