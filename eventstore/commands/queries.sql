-- name: erasable
-- The digests of a subject's name, or of an owner's, with the owner of each. An owner with nothing but a
-- name counts as either.
SELECT digest, CASE WHEN scope = '' THEN digest ELSE scope END AS owner FROM eventstore.names n
WHERE name = %(name)s AND scope <> '\x00'
  AND CASE WHEN NOT %(is_subject)s THEN scope = '' WHEN scope <> '' THEN true
      ELSE EXISTS (SELECT FROM eventstore.tokens WHERE subject = n.digest)
           OR eventstore.may_be_person(n.digest, EXISTS (SELECT FROM eventstore.tokens WHERE owner = n.digest)) END
  AND (%(owner)s::text IS NULL OR (SELECT digest FROM eventstore.owners WHERE name = %(owner)s) IN (digest, scope))

-- name: owners_with
-- The names of those owners.
SELECT (SELECT name FROM eventstore.names WHERE digest = found.owner) FROM ({erasable}) found

-- name: has_context, of owner $1
-- Whether an owner has this context.
SELECT 1 WHERE eventstore.has_context(%s::bytea, %s)

-- name: contexts, of owner
-- The next contexts that a redaction has to look into.
SELECT DISTINCT context_id, owner FROM eventstore.events
WHERE (context_id, owner) > (%(after_context)s, %(after_owner)s)
  AND (%(owner)s::bytea IS NULL OR owner = %(owner)s)
  AND (%(before)s::timestamptz IS NULL OR recorded_at < %(before)s)
  AND NOT eventstore.is_administrative(type)
  AND CASE WHEN %(subject)s::bytea IS NULL THEN sequence = 1 ELSE %(subject)s IN (subject, actor) END
ORDER BY context_id, owner LIMIT 200

-- name: with_agents
-- Part of the next one: the events of context `c`, each with its task's agent, as `next_task` finds
-- that. Some of a task's events may have the empty name. If all have, it is as in `Cutoffs.of_task`.
SELECT *, coalesce(max(CASE
    WHEN type = 'request.received' AND agent = '' AND c.cutoffs ? ('=' || eventstore.agent_of(owner, task_id))
        THEN eventstore.agent_of(owner, task_id)
    WHEN version IS NOT NULL OR type = 'request.received' THEN agent
END) FILTER (WHERE task_id IS NOT NULL) OVER (PARTITION BY task_id), agent) AS its_agent
FROM eventstore.events
WHERE context_id = c.context_id AND owner = c.owner
  AND (%(task_ids)s::text[] IS NULL OR task_id = ANY (%(task_ids)s) OR %(takes_loose)s AND task_id IS NULL)

-- name: tasks, of owners
-- For each task of these contexts, and for their events without a task: what content is left.
-- `cutoffs` has, by agent, the time before which an event is old and what imports are dated by. By
-- its source, an imported task is as old as its ending. `sequences` lists the old events without a task.
-- A note on the context goes by the longest of its agents' rules. `sites` are those of webhooks.
-- What has moved to the archive counts whole. If a cutoff or an earlier redaction falls within it, it `is_split`: ask
-- again with its events lent.
SELECT c.context_id, c.owner, (SELECT name FROM eventstore.names WHERE digest = c.owner) AS owner_name,
       t.task_id, t.agent, t.through, t.is_theirs, t.payloads + moved.payloads AS payloads,
       t.bytes + moved.bytes AS bytes, moved.payloads > 0 AS has_moved, moved.is_split, t.files, t.sequences,
       t.sites || ARRAY(SELECT site FROM eventstore.webhooks WHERE task_id = t.task_id AND owner = c.owner) AS sites,
       t.task_id IS NULL OR t.has_old_versions AND coalesce(t.first_young > t.through, true) AS has_aged,
       coalesce(t.first_young < t.through, false) AS has_younger_between,
       t.task_id IS NULL OR eventstore.is_over(c.owner, t.task_id) AS is_over
FROM unnest(%(context_ids)s::text[], %(owners)s::bytea[], %(cutoffs)s::text[]::jsonb[]) c (context_id, owner, cutoffs), LATERAL (
    SELECT e.task_id, min(e.agent) AS agent,
           max(e.sequence) FILTER (WHERE is_old) AS through,
           min(e.sequence) FILTER (WHERE NOT is_old AND e.type <> 'redaction') AS first_young,
           bool_and(is_old OR e.version IS NULL) AS has_old_versions,
           coalesce(bool_or(%(subject)s::bytea IN (e.subject, e.actor)), false) AS is_theirs,
           count(p.sequence) FILTER (WHERE is_wanted) AS payloads,
           coalesce(sum(e.payload_size) FILTER (WHERE is_wanted AND p.sequence IS NOT NULL), 0)::bigint AS bytes,
           json_agg(e.files) FILTER (WHERE is_wanted AND p.sequence IS NOT NULL AND e.files IS NOT NULL) AS files,
           array_agg(DISTINCT p.site) FILTER (WHERE p.site IS NOT NULL) AS sites,
           array_agg(p.sequence ORDER BY p.sequence) FILTER (WHERE is_wanted AND p.sequence IS NOT NULL AND e.task_id IS NULL) AS sequences
    FROM (
        SELECT e.*, coalesce(CASE WHEN e.type = 'note' AND e.task_id IS NULL THEN (
            SELECT cutoff FROM ({with_agents}) others, coalesce(c.cutoffs -> ('=' || its_agent), c.cutoffs -> '*') cutoff
            WHERE type NOT IN ('note', 'redaction') ORDER BY (cutoff ->> 0)::timestamptz LIMIT 1
        ) END, c.cutoffs -> ('=' || e.its_agent), c.cutoffs -> '*') AS cutoff
        FROM ({with_agents}) e
        OFFSET 0
    ) e
    LEFT JOIN LATERAL (
        SELECT sequence, CASE WHEN %(names_sites)s AND e.type = 'request.received' AND strpos(body, '"taskPushNotificationConfig"') > 0
            THEN eventstore.payload_json(body, salt, e.payload_digest) #>> '{request,configuration,taskPushNotificationConfig,url}'
        END AS site
        FROM eventstore.payloads
        WHERE (task_id, context_id, owner, sequence) = (coalesce(e.task_id, ''), e.context_id, e.owner, e.sequence)
        LIMIT 1
    ) p ON true,
    LATERAL (
        SELECT least(e.recorded_at, CASE WHEN e.actor_kind = 'import' AND e.cutoff ->> 1 = 'source' THEN (
            SELECT CASE WHEN eventstore.is_terminal(state) THEN source_at END FROM eventstore.events
            WHERE task_id = e.task_id AND owner = e.owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1
        ) END) < (e.cutoff ->> 0)::timestamptz AS is_old
        OFFSET 0
    ) age,
    LATERAL (
        SELECT is_old AND eventstore.may_have_content(e.type, e.payload_size, e.more)
           AND (e.task_id IS NOT NULL OR %(subject)s::bytea IS NULL OR %(subject)s IN (e.subject, e.actor))
           AS is_wanted
    ) wanted
    GROUP BY e.task_id
) t, LATERAL (
    SELECT coalesce(sum(payloads), 0) AS payloads, coalesce(sum(bytes), 0)::bigint AS bytes, bool_or(
        t.has_old_versions AND last_sequence > t.through OR EXISTS (
            SELECT FROM eventstore.events WHERE task_id = m.task_id AND owner = m.owner AND version IS NULL
              AND type BETWEEN 'redaction' AND 'redaction' AND (links -> 'redacts' ->> 'through')::bigint >= m.first_sequence
        )
    ) AS is_split
    FROM eventstore.unredacted_moves m
    WHERE task_id = t.task_id AND owner = c.owner AND first_sequence <= t.through
      AND (owner, task_id) NOT IN (SELECT * FROM unnest(%(lent_owners)s::bytea[], %(lent_tasks)s::text[]))
) moved
ORDER BY c.context_id, c.owner, t.task_id IS NULL, t.through

-- name: now
-- By the database's clock, which is the one that dated the events.
SELECT now()

-- name: has_names
-- Whether this name is yet to be erased or, for an owner, any under it.
SELECT 1 FROM eventstore.names WHERE (digest = %(name)s OR scope = %(name)s) AND salt IS NOT NULL AND name <> '' LIMIT 1

-- name: file_uses
-- How many payloads use each of these files.
SELECT id, (SELECT count(*) FROM eventstore.uses_of(id, owner)) FROM eventstore.files WHERE id = ANY (%s::bytea[])

-- name: exports
-- Those that may have some of these tasks of an owner. The empty id stands for a context's other events.
WITH touched AS MATERIALIZED (
    SELECT context_id, task_id, subject, actor, min(recorded_at) AS since FROM eventstore.events
    WHERE context_id = ANY (%(context_ids)s::text[]) AND owner = %(owner)s
      AND (context_id, coalesce(task_id, '')) IN (SELECT * FROM unnest(%(context_ids)s::text[], %(task_ids)s::text[]))
      AND (task_id IS NOT NULL OR %(subject)s::bytea IS NULL OR %(subject)s IN (subject, actor))
    GROUP BY 1, 2, 3, 4
)
SELECT recorded_at, facts ->> 'contextId', actor_kind, actor FROM eventstore.acts a
WHERE context_id = '[administration]/export' AND facts ->> 'owner' = encode(%(owner)s, 'hex') AND EXISTS (
    SELECT FROM touched t WHERE t.since <= a.recorded_at AND t.context_id = coalesce(facts ->> 'contextId', t.context_id)
      AND (facts -> 'tasks' IS NULL OR facts -> 'tasks' ? t.task_id)
      AND (facts ->> 'subject' IS NULL OR decode(facts ->> 'subject', 'hex') IN (t.subject, t.actor))
)
ORDER BY recorded_at

-- name: consumers
-- The named readers of the feed that have got as far as one of these contexts of an owner.
SELECT name FROM eventstore.consumers
WHERE position > least((
    SELECT min(position) FROM eventstore.ledger
    WHERE context_id = ANY (%(context_ids)s::text[]) AND owner = %(owner)s AND sequence = 1
), (
    SELECT min(first_position) FROM eventstore.segment_contexts WHERE context_id = ANY (%(context_ids)s::text[]) AND owner = %(owner)s
))
ORDER BY name

-- name: redact
-- Remove content from one context, and put that on record.
SELECT eventstore.redact(%s, %s, %s::jsonb)

-- name: erase_name
-- Once its erasure is on record.
SELECT eventstore.erase_name(%s, %s, %s::bigint)

-- name: receipt
-- The counts that a redaction with this key answered.
SELECT fingerprint, report FROM eventstore.receipts WHERE key = %s

-- name: keep_receipt
-- Once the redaction is complete.
SELECT eventstore.keep_receipt(%s, %s, %s)

-- name: misfiled
-- Whether this name, or a name under an owner who has it, is used where its `scope` says it is not.
-- That column is not hashed, and a look-up by name goes by it.
WITH named AS (SELECT array_agg(digest) AS digests FROM eventstore.names WHERE name = %s)
SELECT 1 FROM (
    SELECT DISTINCT owner, subject, CASE actor_kind WHEN 'client' THEN actor END AS client
    FROM eventstore.events, named WHERE ARRAY[owner, subject, actor] && digests
) used, unnest(ARRAY[owner, subject, client]) person, eventstore.names n
WHERE n.digest = person AND n.scope <> CASE WHEN person = owner THEN '' ELSE owner END
LIMIT 1

-- name: context_messages, of owner
-- A context's next messages without a task, with the content of those that name nobody. Between
-- them are the events of others than this subject.
SELECT sequence, payload_size, files, type, actor_kind, actor, subject, CASE WHEN subject IS NULL AND actor_kind <> 'client' THEN (
    SELECT body FROM eventstore.payloads p
    WHERE (p.task_id, p.context_id, p.owner, p.sequence) = ('', e.context_id, e.owner, e.sequence)
) END
FROM (
    SELECT *, sum(payload_size) OVER (ORDER BY sequence) - payload_size AS bytes_before FROM (
        SELECT * FROM eventstore.events
        WHERE context_id = %(context_id)s AND owner = %(owner)s AND sequence > %(after)s
          AND (type = 'context.message' OR eventstore.is_anothers(ROW(events.*), %(subject)s))
        ORDER BY sequence LIMIT 1000
    ) page
) e
WHERE bytes_before < 4194304 ORDER BY sequence

-- name: holds_on
-- For each of these redactions of one context, a hold that it would touch.
SELECT eventstore.holds_on(%s::bytea, %s::text, %s::text[], %s::text[]::json[])

-- name: holds
-- Those in force, oldest first.
SELECT id, owner AS owner_digest, subject AS subject_digest, context_id, reason, recorded_at AS placed_at,
       actor_kind, actor, database_role,
       (SELECT name FROM eventstore.names WHERE digest = h.owner) AS owner,
       (SELECT name FROM eventstore.names WHERE digest = h.subject) AS subject
FROM eventstore.holds h
WHERE (%(owner)s::text IS NULL OR h.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
  AND (%(ids)s::text[] IS NULL OR id = ANY (%(ids)s))
ORDER BY recorded_at, id

-- name: rules
-- The latest word on each owner and agent, unless that removed the rule.
SELECT decode(facts ->> 'owner', 'hex') AS owner_digest, facts ->> 'agent' AS agent,
       (SELECT name FROM eventstore.names WHERE digest = decode(facts ->> 'owner', 'hex')) AS owner,
       facts, facts ->> 'dates' AS dates, recorded_at AS set_at, actor_kind, actor, database_role, now()
FROM (
    SELECT DISTINCT ON (facts ->> 'owner', facts ->> 'agent') * FROM eventstore.acts
    WHERE context_id = '[administration]/retention'
    ORDER BY facts ->> 'owner', facts ->> 'agent', recorded_at DESC, sequence DESC
) latest
WHERE type = 'retention.set' ORDER BY 3 NULLS FIRST, 2 NULLS FIRST

-- name: agents_used, of owner $2
-- Those of these agents that an owner has a task of.
SELECT wanted FROM unnest(%s::text[]) wanted, eventstore.owners o
WHERE o.name = %s AND EXISTS (
    SELECT FROM eventstore.tasks WHERE owner = o.digest AND agent = wanted AND created_at > '-infinity'
)

-- name: ended_tasks
-- The next that servers still see, with when they ended by either date. Nobody can ask for those of
-- an erased owner.
SELECT t.task_id, t.owner, o.name AS owner_name, t.agent, t.ended_at AS recorded_at,
       coalesce(nullif(t.agent, ''), eventstore.agent_of(t.owner, t.task_id)) AS claimed_by,
       t.source_at, (eventstore.holds_on(t.owner, t.context_id, ARRAY[t.task_id], NULL))[1] AS hold
FROM (
    SELECT *, least(t.ended_at, (
        SELECT source_at FROM eventstore.events e
        WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version = t.version AND NOT EXISTS (
            SELECT FROM eventstore.events live
            WHERE live.task_id = t.task_id AND live.owner = t.owner AND live.version IS NOT NULL AND live.actor_kind <> 'import'
        ) LIMIT 1
    )) AS source_at
    FROM eventstore.tasks t
    WHERE (task_id, owner) > (%(after_task)s, %(after_owner)s) AND NOT hidden
      AND ended_at < coalesce(%(before)s::timestamptz, 'infinity') AND (%(owner)s::bytea IS NULL OR owner = %(owner)s)
      AND (SELECT salt IS NOT NULL FROM eventstore.names WHERE digest = t.owner)
    ORDER BY task_id, owner LIMIT 200
) t JOIN eventstore.names o ON o.digest = t.owner
ORDER BY t.task_id, t.owner

-- name: redactions
-- The next of all that are on record.
SELECT owner, context_id, sequence, task_id, hash, recorded_at, links::text, (
    SELECT body FROM eventstore.payloads p
    WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (coalesce(e.task_id, ''), e.context_id, e.owner, e.sequence)
)
FROM eventstore.events e
WHERE type = 'redaction' AND (owner, context_id, sequence) > (%s::bytea, %s::text, %s::bigint)
ORDER BY owner, context_id, sequence LIMIT 1000

-- name: still_covered, of owner
-- What a redaction that was made at a time covers, and is still here, and whether its task
-- has changed since. No row if there is nothing.
WITH found AS (
    SELECT e.sequence, e.version, e.agent, 1 AS payloads, e.payload_size::bigint,
           e.recorded_at <= %(at)s AND eventstore.covers(%(scope)s::json, ROW(e.*)) AS is_covered
    FROM eventstore.payloads p JOIN eventstore.events e USING (context_id, owner, sequence)
    WHERE p.task_id = coalesce(%(task_id)s::text, '') AND context_id = %(context_id)s AND owner = %(owner)s
      AND e.type <> 'redaction'
    UNION ALL
    SELECT m.last_sequence, (SELECT version FROM eventstore.events WHERE (context_id, owner, sequence) = (m.context_id, m.owner, m.last_sequence)),
           e.agent, m.payloads, m.bytes, e.recorded_at <= %(at)s AND e.sequence <= (%(scope)s::json ->> 'through')::bigint
    FROM eventstore.unredacted_moves m JOIN eventstore.events e ON (e.context_id, e.owner, e.sequence) = (m.context_id, m.owner, m.first_sequence)
    WHERE m.task_id = %(task_id)s AND m.owner = %(owner)s
), extent AS (
    SELECT max(sequence) AS through FROM found WHERE is_covered OR version IS NOT NULL HAVING bool_or(is_covered)
)
SELECT %(owner)s::bytea AS owner, %(context_id)s::text AS context_id, through, min(agent) AS agent,
       (SELECT name FROM eventstore.names WHERE digest = %(owner)s) AS owner_name,
       bool_or(NOT is_covered) AS has_changed, sum(payloads) AS payloads, sum(payload_size)::bigint AS bytes, array_agg(sequence ORDER BY sequence) AS sequences,
       %(task_id)s IS NULL OR eventstore.is_over(%(owner)s, %(task_id)s) AS is_over
FROM found, extent WHERE sequence <= through AND (is_covered OR %(task_id)s IS NOT NULL)
GROUP BY through

-- name: unerased_name, of owner
-- No row if the name, and for an owner those under it, are erased or unknown. Otherwise, whether content has been written under it since.
SELECT EXISTS (
    SELECT FROM eventstore.events e JOIN eventstore.payloads p USING (context_id, owner, sequence)
    WHERE owner = %(owner)s AND %(name)s::bytea IN (owner, e.subject, e.actor) AND eventstore.may_have_content(e.type, e.payload_size, e.more)
      AND e.recorded_at > %(at)s AND p.task_id = coalesce(e.task_id, '')
) OR EXISTS (
    SELECT FROM eventstore.events e JOIN eventstore.unredacted_moves m USING (task_id, owner)
    WHERE owner = %(owner)s AND %(name)s::bytea IN (owner, e.subject, e.actor) AND e.recorded_at > %(at)s
      AND e.sequence BETWEEN m.first_sequence AND m.last_sequence
)
WHERE EXISTS (
    SELECT FROM eventstore.names n
    WHERE (digest = %(name)s OR scope = %(name)s) AND salt IS NOT NULL AND name <> '' AND EXISTS (
        SELECT FROM eventstore.events e
        WHERE owner = %(owner)s AND n.digest IN (owner, e.subject, e.actor) AND e.recorded_at <= %(at)s
    )
)

-- name: retry_webhooks
-- Answers with their number.
SELECT eventstore.retry_webhooks(%(owner)s, %(agent)s, %(task_id)s)

-- name: messages, of owner
-- Those of these messages without a task that have content.
SELECT e.* FROM unnest(%(messages)s::bigint[]) wanted, LATERAL (
    SELECT sequence, payload_size, e.files, agent FROM eventstore.events e JOIN eventstore.payloads p USING (context_id, owner, sequence)
    WHERE p.task_id = '' AND context_id = %(context_id)s AND owner = %(owner)s AND sequence = wanted LIMIT 1
) e
ORDER BY e.sequence

-- name: namesakes
-- Those of these owners who have one of these names too, as their own or a subject's.
SELECT DISTINCT o.name FROM eventstore.names erased, eventstore.names n, eventstore.names o
WHERE erased.digest = ANY (%(names)s::bytea[]) AND n.name = erased.name AND n.digest <> ALL (%(names)s) AND erased.name <> ''
  AND o.digest = ANY (%(owners)s::bytea[]) AND o.digest IN (n.digest, n.scope)
ORDER BY 1

-- name: reruns, of owner
-- The contexts on this store that a scope's tasks were copied to, by `fork` or `rerun`.
SELECT DISTINCT copy.owner, copy.context_id
FROM eventstore.events e, LATERAL (
    SELECT decode(e.links -> 'rerunIn' ->> 'owner', 'hex') AS owner, e.links -> 'rerunIn' ->> 'contextId' AS context_id
) copy
WHERE e.type = 'rerun.started' AND e.version IS NULL AND e.task_id IS NOT NULL AND e.owner = %(owner)s
  AND (%(context_id)s::text IS NULL OR e.context_id = %(context_id)s)
  AND (%(task_ids)s::text[] IS NULL OR e.task_id = ANY (%(task_ids)s))
  AND (%(subject)s::bytea IS NULL OR EXISTS (
      SELECT FROM eventstore.events own
      WHERE (own.context_id, own.owner, own.task_id) = (e.context_id, e.owner, e.task_id)
        AND %(subject)s IN (own.subject, own.actor)
  ))
  AND eventstore.has_context(copy.owner, copy.context_id)

-- name: has_given_steps, of owner
-- A row if a context has any.
SELECT FROM eventstore.events WHERE context_id = %(context_id)s AND owner = %(owner)s AND type = 'step.given' LIMIT 1

-- name: given_steps, of owner
-- Those that are for the requests of these tasks.
SELECT sequence FROM eventstore.events
WHERE context_id = %(context_id)s AND owner = %(owner)s AND type = 'step.given' AND more ->> 'request' IN (
    SELECT more ->> 'request' FROM eventstore.events
    WHERE task_id = ANY (%(task_ids)s) AND owner = %(owner)s AND version IS NULL AND type = 'request.received'
)
ORDER BY sequence
