-- A version must follow the one before it, and that one must not be terminal. With the unique
-- index on versions, the first terminal event is the task's last, whoever writes.
CREATE OR REPLACE FUNCTION eventstore.require_open_task() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    latest record;
BEGIN
    -- Not in a WHEN clause, which Postgres would parse again for each statement.
    IF NEW.version IS NULL THEN
        RETURN NEW;
    END IF;
    SELECT version, state INTO latest FROM eventstore.events
    WHERE task_id = NEW.task_id AND owner = NEW.owner AND version IS NOT NULL
    ORDER BY version DESC LIMIT 1;
    IF eventstore.is_terminal(latest.state) THEN
        RAISE EXCEPTION 'task % has ended as % and cannot change', NEW.task_id, latest.state
        USING ERRCODE = 'ES002', HINT = 'Start a new task in the same context.';
    ELSIF NEW.version <> coalesce(latest.version, 0) + 1 THEN
        RAISE EXCEPTION 'task % is at version %, so % cannot be next',
            NEW.task_id, coalesce(latest.version, 0), NEW.version
        USING ERRCODE = 'ES003';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER terminal_is_final BEFORE INSERT ON eventstore.events
FOR EACH ROW EXECUTE FUNCTION eventstore.require_open_task();
