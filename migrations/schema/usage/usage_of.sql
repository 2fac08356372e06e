-- A row for each of a task's model calls.
CREATE OR REPLACE FUNCTION eventstore.usage_of(of_owner bytea, task text)
RETURNS TABLE (
    sequence bigint, model text, provider text, input_tokens bigint, output_tokens bigint,
    cache_read_tokens bigint, cache_write_tokens bigint, cost numeric
)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT e.sequence, u.model, u.provider, u."inputTokens", u."outputTokens",
           coalesce(u."cacheReadTokens", 0), coalesce(u."cacheWriteTokens", 0), u.cost
    FROM eventstore.events e, json_to_record(e.more -> 'usage') AS u (
        model text, provider text, "inputTokens" bigint, "outputTokens" bigint,
        "cacheReadTokens" bigint, "cacheWriteTokens" bigint, cost numeric
    )
    WHERE e.task_id = task AND e.owner = of_owner AND e.version IS NULL
      AND e.type IN ('step.observed', 'usage.recorded') AND e.more -> 'usage' IS NOT NULL;
END;
