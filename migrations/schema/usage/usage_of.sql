-- The envelopes that tell of model calls, of the tasks with this id. Also those that have left for the archive.
CREATE OR REPLACE FUNCTION eventstore.usage_events(of_owner bytea, task text, of_all_owners boolean)
RETURNS TABLE (sequence bigint, type text, more json)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sequence, type, more FROM eventstore.events
    WHERE task_id = task AND (of_all_owners OR owner = of_owner) AND strpos(more::text, '"usage') > 0
    UNION ALL
    SELECT (told ->> 0)::bigint, told ->> 1, told -> 2 FROM eventstore.moves, json_array_elements(usage) told
    WHERE task_id = task AND (of_all_owners OR owner = of_owner);
END;

-- All that a task's envelopes say of model calls. One call may be there many times.
CREATE OR REPLACE FUNCTION eventstore.usage_told(of_owner bytea, task text)
RETURNS TABLE (
    sequence bigint, model text, provider text, input bigint, output bigint, cache_read bigint, cache_write bigint,
    cost numeric, source integer, attempt text, outcome text, by text, event text
)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT e.sequence, u.model, u.provider, u."inputTokens", u."outputTokens", coalesce(u."cacheReadTokens", 0),
           coalesce(u."cacheWriteTokens", 0), u.cost,
           -- In the order of trust. 4 is metadata that does not say whose call it was, and 5 a client's word.
           CASE WHEN e.type = 'usage.recorded' THEN 1 WHEN e.type = 'step.observed' THEN 2
                WHEN m."usageClaims" IS NOT NULL THEN 5 WHEN u.by IS NOT NULL THEN 3 ELSE 4 END,
           concat(m.request, '/', m.attempt), m.outcome, u.by, u.event
    FROM eventstore.usage_events(of_owner, task, false) e,
         json_to_record(e.more) AS m (usage text, "usageReports" json, "usageClaims" json, request text, attempt text, outcome text),
         json_to_recordset(coalesce(m."usageClaims", m."usageReports", ('[' || m.usage || ']')::json)) AS u (
             model text, provider text, "inputTokens" bigint, "outputTokens" bigint,
             "cacheReadTokens" bigint, "cacheWriteTokens" bigint, cost numeric, by text, event text
         );
END;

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
    SELECT sequence, model, provider, input, output, cache_read, cache_write, cost
    FROM (
        SELECT DISTINCT ON (size, nth) *, row_number() OVER (PARTITION BY size, source ORDER BY sequence) AS nth
        FROM (
            -- Metadata repeats itself: an agent's reports of one size in one invocation are of one call.
            SELECT DISTINCT ON (size, source, call) *
            FROM (
                SELECT *, bool_or(is_total AND cost IS NOT NULL AND has_unpriced_span) OVER (PARTITION BY attempt COLLATE "C") AS total_wins
                FROM (
                    SELECT *, CASE WHEN source <= 2 THEN sequence::text ELSE by END COLLATE "C" AS call,
                           CASE WHEN input > 0 THEN input ELSE -output END AS size,
                           -- A stream's chunks have running totals.
                           event IS NOT NULL AND sequence < max(sequence) OVER answer AS is_outdated,
                           -- `record_usage` was given the total of a run whose calls have spans.
                           source = 1 AND count(*) FILTER (WHERE source = 2) OVER run > 1
                               AND input = sum(input) FILTER (WHERE source = 2) OVER run
                               AND output = sum(output) FILTER (WHERE source = 2) OVER run AS is_total,
                           bool_or(source = 2 AND cost IS NULL) OVER run AS has_unpriced_span,
                           bool_or(source IN (1, 3, 4)) OVER () AS has_other_source,
                           bool_or(input + output > 0) OVER (PARTITION BY model COLLATE "C") AS is_model_counted,
                           array_agg(concat(input, '/', output, '/', by)) FILTER (WHERE source = 5) OVER () AS claims
                    FROM eventstore.usage_told(of_owner, task)
                    WINDOW run AS (PARTITION BY attempt COLLATE "C"), answer AS (PARTITION BY attempt COLLATE "C", event COLLATE "C")
                ) compared
            ) told
            WHERE CASE
                WHEN source = 1 THEN total_wins OR NOT is_total
                -- A span without counts is an unpriced call, unless something else may have its counts.
                WHEN source = 2 THEN input + output > 0 OR outcome = 'interrupted' OR NOT (has_other_source OR is_model_counted)
                -- A client's message comes back in the task's history, whatever role it claims.
                WHEN concat(input, '/', output, '/', by) = ANY (claims) THEN false
                -- A proxy, or any parent that passes its child's frames on, has made no call itself.
                ELSE NOT is_outdated AND input <> ALL (ARRAY(
                    SELECT (report ->> 'inputTokens')::bigint
                    FROM eventstore.events link,
                         eventstore.usage_events(of_owner, link.links -> 'delegatedTo' ->> 'taskId', of_all_owners) child,
                         json_array_elements(child.more -> 'usageReports') report
                    WHERE link.task_id = task AND link.owner = of_owner AND link.version IS NULL AND link.type = 'delegation.started'
                      AND link.links -> 'delegatedTo' ->> 'taskId' <> task
                ))
            END
            ORDER BY size, source, call, output DESC, sequence
        ) calls
        ORDER BY size, nth, cost IS NULL, source
    ) counted
    -- Only now, so that a span takes the metadata of its call with it.
    WHERE NOT (source = 2 AND total_wins);
END;
