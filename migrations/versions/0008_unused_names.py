"""Remove the owners' names, and the files, that refused writes of schemas 1 and 2 left behind."""

from alembic import op

from eventstore.postgres.revisions import downgrade as downgrade

revision = "0008"
down_revision = "0007"
is_online = True

_WITHOUT_EVENTS = """
    SELECT digest FROM eventstore.names n WHERE scope = '' AND name <> ''
    EXCEPT SELECT owner FROM eventstore.events
    EXCEPT SELECT decode(more ->> 'owner', 'hex') FROM eventstore.events
           WHERE context_id > '[administration]/' AND context_id < '[administration]0'
             AND type ~ '^(token|hold|retention|export)[.]'
"""
# An owner who has written since that pass over the log has a context by now. The lock is the one
# that appends share. A file in a bucket is marked, and the next redaction removes its object.
_REMOVE = """
    DO $$ DECLARE unused bytea[] := '{{{digests}}}'; BEGIN
        SET LOCAL lock_timeout = '100ms';
        PERFORM pg_advisory_xact_lock(eventstore.owner_lock(name))
        FROM eventstore.names WHERE digest = ANY (unused);
        ALTER TABLE eventstore.names DISABLE TRIGGER append_only;
        unused := ARRAY(
            SELECT digest FROM unnest(unused) digest
            WHERE NOT EXISTS (SELECT FROM eventstore.tokens WHERE owner = digest) AND NOT EXISTS (
                SELECT FROM eventstore.contexts WHERE owner = digest AND octet_length(owner) > 0
            )
        );
        DELETE FROM eventstore.files WHERE owner = ANY (unused) AND bucket IS NULL;
        UPDATE eventstore.files SET sha256 = NULL, created_at = '-infinity'
        WHERE owner = ANY (unused);
        DELETE FROM eventstore.names WHERE digest = ANY (unused);
        ALTER TABLE eventstore.names ENABLE TRIGGER append_only;
    END $$
"""
_AT_ONCE = 50


def upgrade() -> None:
    with op.get_context().autocommit_block():
        found = op.get_bind().exec_driver_sql(_WITHOUT_EVENTS).scalars().all()
        for start in range(0, len(found), _AT_ONCE):
            digests = (rf'"\\x{bytes(one).hex()}"' for one in found[start : start + _AT_ONCE])
            op.get_bind().exec_driver_sql(_REMOVE.format(digests=",".join(digests)))
