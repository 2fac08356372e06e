-- A row for each of a task's model calls. A call may be on record from several sources, and is known in
-- all of them by its input tokens. So the nth call of a size in one source is the nth in each other.
-- Only a report `of_all_owners` may depend on another owner's tasks.
CREATE OR REPLACE FUNCTION eventstore.usage_of(of_owner bytea, task text, of_all_owners boolean DEFAULT false)
RETURNS TABLE (
    sequence bigint, model text, provider text, input_tokens bigint, output_tokens bigint,
    cache_read_tokens bigint, cache_write_tokens bigint, cost numeric
)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT DISTINCT ON (size, nth) sequence, model, provider, input, output, cache_read, cache_write, cost
    FROM (
        SELECT *, row_number() OVER (PARTITION BY size, source ORDER BY sequence) AS nth
        FROM (
            -- Metadata repeats itself: an agent's reports of one size in one invocation are of one call.
            SELECT DISTINCT ON (size, source, call) *
            FROM (
                SELECT e.sequence, u.model, u.provider, u."inputTokens" AS input, u."outputTokens" AS output,
                       coalesce(u."cacheReadTokens", 0) AS cache_read, coalesce(u."cacheWriteTokens", 0) AS cache_write,
                       u.cost, s.source, CASE WHEN s.source <= 2 THEN e.sequence::text ELSE u.by END COLLATE "C" AS call,
                       CASE WHEN u."inputTokens" > 0 THEN u."inputTokens" ELSE -u."outputTokens" END AS size,
                       -- A stream's chunks have running totals.
                       u.event IS NOT NULL AND e.sequence < max(e.sequence) OVER answer AS is_outdated,
                       ARRAY[sum(u."inputTokens") FILTER (WHERE s.source = 2) OVER attempt,
                             sum(u."outputTokens") FILTER (WHERE s.source = 2) OVER attempt] AS of_spans,
                       count(*) FILTER (WHERE s.source = 2) OVER attempt AS spans
                FROM eventstore.events e,
                     json_to_record(e.more) AS m (usage text, "usageReports" json, request text, attempt integer),
                     json_to_recordset(coalesce(m."usageReports", ('[' || m.usage || ']')::json)) AS u (
                         model text, provider text, "inputTokens" bigint, "outputTokens" bigint,
                         "cacheReadTokens" bigint, "cacheWriteTokens" bigint, cost numeric, by text, event text
                     ),
                     -- In the order of trust. The last is metadata that does not say whose call it was.
                     LATERAL (SELECT CASE WHEN e.type = 'usage.recorded' THEN 1 WHEN e.type = 'step.observed' THEN 2
                                          WHEN u.by IS NOT NULL THEN 3 ELSE 4 END) s (source)
                WHERE e.task_id = task AND e.owner = of_owner AND strpos(e.more::text, '"usage') > 0
                WINDOW attempt AS (PARTITION BY m.request COLLATE "C", m.attempt),
                       answer AS (PARTITION BY m.request COLLATE "C", m.attempt, u.event COLLATE "C")
            ) told
            WHERE CASE
                -- `record_usage` was given the total of a run whose calls have spans.
                WHEN source = 1 THEN spans < 2 OR of_spans <> ARRAY[input, output]::numeric[]
                WHEN source = 2 THEN true
                -- A proxy, or any parent that passes its child's frames on, has made no call itself.
                ELSE NOT is_outdated AND input <> ALL (ARRAY(
                    SELECT (report ->> 'inputTokens')::bigint
                    FROM eventstore.events link, eventstore.events child, json_array_elements(child.more -> 'usageReports') report
                    WHERE link.task_id = task AND link.owner = of_owner AND link.version IS NULL AND link.type = 'delegation.started'
                      AND child.task_id = link.links -> 'delegatedTo' ->> 'taskId' AND child.task_id <> task
                      AND (of_all_owners OR child.owner = of_owner) AND strpos(child.more::text, '"usage') > 0
                ))
            END
            ORDER BY size, source, call, output DESC, sequence
        ) calls
    ) numbered
    ORDER BY size, nth, cost IS NULL, source;
END;
