-- Kept so that the first release's code can run beside newer code. Nothing newer uses these.

-- Its `migrate` reads this, and would refuse any revision but the one row that is here: 0001.
CREATE TABLE eventstore.alembic_version (
    version_num varchar(32) NOT NULL,
    CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

-- Now `is_writable_unversioned`. An append that began before the upgrade still calls this name.
CREATE FUNCTION eventstore.stands_beside(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.hidden', 'context.message', 'note')
    OR eventstore.opens_request(type) OR eventstore.closes_request(type);

-- Now `read_versions`, which has one more column.
CREATE FUNCTION eventstore.read_changes(
    owner_name text, of_task text, of_agent text, after integer, count integer, bytes integer
) RETURNS TABLE (latest integer, is_over boolean, version integer, state text, body text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT latest, is_over, version, state, body
    FROM eventstore.read_versions(owner_name, of_task, of_agent, after, count, bytes);
END;
