-- A row can leave for the archive, but only once its segment is on the ledger, and its task is over.

CREATE OR REPLACE FUNCTION eventstore.require_archived() RETURNS trigger
LANGUAGE plpgsql
SET enable_seqscan = off
AS $$
DECLARE
    its_table constant text := eventstore.table_of(TG_TABLE_NAME);
    is_refused boolean;
    g record;
BEGIN
    IF its_table = 'ledger' THEN
        -- `count_endings` reads the last block, and the last row gives the size.
        is_refused := (SELECT max(position) FROM gone)
            >= least(eventstore.archived_size(), eventstore.block_start(eventstore.ledger_size() - 1));
    ELSIF its_table = 'tree' THEN
        is_refused := EXISTS (SELECT FROM gone WHERE NOT eventstore.is_within_segment(level, index));
    ELSE
        FOR g IN SELECT owner, context_id, task_id, array_agg(sequence) AS sequences FROM gone GROUP BY 1, 2, 3 LOOP
            is_refused := EXISTS (
                SELECT FROM unnest(g.sequences) one WHERE (
                    SELECT context_id = g.context_id AND first_sequence <= one AND one <> ALL (kept) FROM eventstore.moves
                    WHERE task_id = g.task_id AND owner = g.owner AND last_sequence >= one ORDER BY last_sequence LIMIT 1
                ) IS NOT TRUE
            );
            EXIT WHEN is_refused;
        END LOOP;
    END IF;
    IF is_refused THEN
        RAISE EXCEPTION 'eventstore.% is append-only: % is refused', its_table, TG_OP
        USING ERRCODE = 'ES001', HINT = 'Record a correction as a later event.';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER only_by_archiving AFTER DELETE ON eventstore.events REFERENCING OLD TABLE AS gone
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.require_archived();

CREATE OR REPLACE TRIGGER only_by_archiving AFTER DELETE ON eventstore.ledger REFERENCING OLD TABLE AS gone
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.require_archived();

CREATE OR REPLACE TRIGGER only_by_archiving AFTER DELETE ON eventstore.tree REFERENCING OLD TABLE AS gone
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.require_archived();

-- Whatever else a move keeps, it keeps what the guards and the next append read.
CREATE OR REPLACE FUNCTION eventstore.require_sound_move() RETURNS trigger
LANGUAGE plpgsql
SET enable_seqscan = off
AS $$
BEGIN
    IF NEW.last_sequence > eventstore.archived_through(NEW.owner, NEW.context_id)
        OR NOT eventstore.is_over(NEW.owner, NEW.task_id) OR NEW.last_sequence <> ALL (NEW.kept)
        OR NOT EXISTS (
            SELECT FROM eventstore.events
            WHERE (context_id, owner, sequence) = (NEW.context_id, NEW.owner, NEW.last_sequence) AND task_id || '' = NEW.task_id
        ) OR EXISTS (
            SELECT FROM (
                (SELECT sequence, NEW.kept FROM eventstore.events
                 WHERE task_id = NEW.task_id AND owner = NEW.owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1)
                UNION ALL
                SELECT sequence, NEW.whole FROM eventstore.events
                WHERE task_id = NEW.task_id AND owner = NEW.owner AND version IS NULL AND type = ANY ('{redaction, task.hidden}')
            ) needed (sequence, among)
            WHERE sequence BETWEEN NEW.first_sequence AND NEW.last_sequence AND (sequence = ANY (among) AND sequence = ANY (NEW.kept)) IS NOT TRUE
        )
    THEN
        RAISE EXCEPTION 'those events of task % cannot leave for the archive', NEW.task_id USING ERRCODE = 'ES001';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER only_by_archiving BEFORE INSERT ON eventstore.moves
FOR EACH ROW EXECUTE FUNCTION eventstore.require_sound_move();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE ON eventstore.moves
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE ON eventstore.segment_contexts
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER filed_is_final BEFORE DELETE ON eventstore.segment_contexts
FOR EACH ROW WHEN (OLD.segment < eventstore.archived_size()) EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF first_position, end_position, name ON eventstore.segments
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER filed_is_final BEFORE DELETE ON eventstore.segments
FOR EACH ROW WHEN (OLD.stage IN ('filed', 'moved')) EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER filed_stays_filed BEFORE UPDATE OF stage ON eventstore.segments
FOR EACH ROW WHEN (OLD.stage IN ('filed', 'moved') AND NEW.stage <> 'moved') EXECUTE FUNCTION eventstore.refuse_change();
