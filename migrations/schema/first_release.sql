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
