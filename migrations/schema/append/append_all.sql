-- Like `append`, but if any draft is refused, or if it `is_trial`, none is stored. The answers then tell
-- what would have been.
CREATE OR REPLACE FUNCTION eventstore.append_all(drafts jsonb, is_trial boolean) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    answers text;
BEGIN
    answers := eventstore.append(drafts, true);
    PERFORM FROM json_array_elements(answers::json) answer
    WHERE (answer ->> 0)::eventstore.verdict NOT IN ('stored', 'repeated', 'unchanged');
    IF FOUND OR is_trial THEN
        RAISE SQLSTATE 'ES008';
    END IF;
    RETURN answers;
EXCEPTION WHEN SQLSTATE 'ES008' THEN
    RETURN answers;
END $$;
