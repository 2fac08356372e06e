ALTER INDEX eventstore.events_beside_task RENAME TO events_unversioned;

-- The first release's `migrate` made this table, and finds nothing to do if it says 0001.
CREATE TABLE IF NOT EXISTS eventstore.alembic_version (
    version_num varchar(32) NOT NULL,
    CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO eventstore.alembic_version VALUES ('0001') ON CONFLICT DO NOTHING;
