-- Like `append`, but if any draft is refused, none is stored. The answers then tell what would have
-- been. An answer that has a sequence number is no refusal: its event is there, or was already.
CREATE FUNCTION eventstore.append_all(drafts jsonb) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    answers text;
BEGIN
    answers := eventstore.append(drafts, true);
    PERFORM FROM json_array_elements(answers::json) answer
    WHERE answer ->> 3 IS NULL AND answer ->> 0 <> 'unchanged';
    IF FOUND THEN
        RAISE SQLSTATE 'ES000';
    END IF;
    RETURN answers;
EXCEPTION WHEN SQLSTATE 'ES000' THEN
    RETURN answers;
END $$;
