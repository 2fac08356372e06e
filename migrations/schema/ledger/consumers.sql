-- Never backwards, or a reader that is being replaced could make its successor repeat events.
-- A NULL cursor forgets the consumer.
CREATE OR REPLACE FUNCTION eventstore.save_cursor(consumer text, at_position bigint, its_cursor text)
RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.consumers WHERE name = consumer AND its_cursor IS NULL;
    INSERT INTO eventstore.consumers AS c
    SELECT consumer, at_position, its_cursor WHERE its_cursor IS NOT NULL
    ON CONFLICT (name) DO UPDATE SET position = excluded.position, cursor = excluded.cursor
    WHERE excluded.position > c.position;
END;
