-- The header after one more event.
CREATE OR REPLACE FUNCTION eventstore.next_context(c eventstore.contexts, e eventstore.events)
RETURNS eventstore.contexts
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF c.context_id IS NULL THEN
        c := ROW(0, e.recorded_at, e.recorded_at, 0, 0, 0, 0, 0, e.owner, e.context_id,
                 CASE WHEN e.actor_kind = 'import' THEN false END);
    END IF;
    IF NOT c.backdated AND e.source_at < c.created_at AND eventstore.is_progress(e.type) THEN
        c.backdated := true;
    END IF;
    c.events := e.sequence;
    c.updated_at := e.recorded_at;
    IF e.version = 1 THEN
        c.tasks := c.tasks + 1;
    END IF;
    CASE e.state
        WHEN 'TASK_STATE_COMPLETED' THEN c.completed := c.completed + 1;
        WHEN 'TASK_STATE_CANCELED' THEN c.canceled := c.canceled + 1;
        WHEN 'TASK_STATE_FAILED' THEN c.failed := c.failed + 1;
        WHEN 'TASK_STATE_REJECTED' THEN c.rejected := c.rejected + 1;
        ELSE NULL;
    END CASE;
    RETURN c;
END $$;

CREATE OR REPLACE AGGREGATE eventstore.fold_context(eventstore.events) (
    SFUNC = eventstore.next_context, STYPE = eventstore.contexts
);
