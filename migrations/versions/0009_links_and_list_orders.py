"""Index the links of delegation by their other end, the lists' other orders, usage and subjects."""

from alembic import op

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0009"
down_revision = "0008"
is_online = True

_DATED = "WHERE source_at IS NOT NULL AND"
_OF_EVENTS = {
    "events_by_source": f"(source_at) {_DATED} sequence > 0",
    "events_of_owner_by_source": f"(owner, source_at) {_DATED} recorded_at > '-infinity'",
    "events_with_usage": """(task_id, owner) WHERE strpos(more::text, '"usage') > 0""",
    "events_messages_of_subject": (
        "(subject, context_id) WHERE type = 'context.message' AND subject IS NOT NULL"
    ),
}
_ENDED = "coalesce(backdated AND ended_by_kind = 'import', false)) WHERE ended_at IS NOT NULL AND"
_OF_ENDED_TASKS = {
    "tasks_by_ending": f"(ended_at, {_ENDED} first_sequence > 0",
    "tasks_of_owner_by_ending": f"(owner, ended_at, {_ENDED} created_at > '-infinity'",
}
_CREATED = "created_at, coalesce(backdated, false)"
_REPLACED = {
    "tasks_by_creation": f"tasks ({_CREATED}) WHERE first_sequence > 0",
    "tasks_of_owner": f"tasks (owner, {_CREATED}) WHERE created_at > '-infinity'",
    "contexts_by_creation": f"contexts ({_CREATED}) WHERE created_at > '-infinity'",
    "contexts_of_owner": f"contexts (owner, {_CREATED}) WHERE octet_length(owner) > 0",
}
_IS_REPLACED = """
    SELECT 1 FROM pg_indexes
    WHERE schemaname = 'eventstore' AND indexname = %s AND strpos(indexdef, 'backdated') > 0
"""

_ADD_COLUMN = """
    DO $$ BEGIN
        SET LOCAL lock_timeout = '100ms';
        ALTER TABLE eventstore.{table} ADD IF NOT EXISTS backdated boolean;
    END $$
"""
# Each table's key, where its first event is, and which events date it.
_COUNTED = {
    "tasks": ("task_id", "h.first_sequence", "e.version IS NOT NULL"),
    "contexts": ("context_id", "1", "(e.version IS NOT NULL OR e.type = 'context.message')"),
}
# A header that this misses, since the running release writes it, is still listed in its place.
_NEXT_BATCH = """
    WITH batch AS (
        SELECT {key}, owner FROM eventstore.{table} WHERE ({key}, owner) > (%s, %s)
        ORDER BY {key}, owner LIMIT 1000
    ), imported AS (
        SELECT h.* FROM batch b, LATERAL (
            SELECT {key}, owner FROM eventstore.{table} h
            WHERE h.{key} = b.{key} AND h.owner = b.owner AND backdated IS NULL AND (
                SELECT actor_kind = 'import' FROM eventstore.events e
                WHERE (e.context_id, e.owner, e.sequence) = (h.context_id, h.owner, {first})
            ) FOR NO KEY UPDATE SKIP LOCKED
        ) h
    ), marked AS (
        UPDATE eventstore.{table} h SET backdated = coalesce(h.created_at > (
            SELECT min(source_at) FROM eventstore.events e
            WHERE e.{key} = h.{key} AND e.owner = h.owner AND {counted}
        ), false)
        FROM imported i WHERE h.{key} = i.{key} AND h.owner = i.owner
    )
    SELECT * FROM batch ORDER BY {key} DESC, owner DESC LIMIT 1
"""


def upgrade() -> None:
    build_index(
        "events_by_linked_id",
        "eventstore.events (coalesce(links -> 'delegatedFrom' ->> 'taskId', "
        "links -> 'delegatedTo' ->> 'taskId', links -> 'delegatedTo' ->> 'messageId') "
        'COLLATE "C", task_id) WHERE links IS NOT NULL',
    )
    for name, definition in _OF_EVENTS.items():
        build_index(name, f"eventstore.events {definition}")
    build_index("tasks_of_subject", "eventstore.tasks (subject) WHERE subject IS NOT NULL")
    for table in _COUNTED:
        _mark_backdated(table)
    for name, definition in _OF_ENDED_TASKS.items():
        build_index(name, f"eventstore.tasks {definition}")
    for name, definition in _REPLACED.items():
        _replace_index(name, f"eventstore.{definition}")


def _mark_backdated(table: str) -> None:
    key, first, counted = _COUNTED[table]
    with op.get_context().autocommit_block():
        op.execute(_ADD_COLUMN.format(table=table))
        batch = _NEXT_BATCH.format(table=table, key=key, first=first, counted=counted)
        after: tuple[object, ...] | None = "", b""
        while after:
            after = tuple(op.get_bind().exec_driver_sql(batch, after).first() or ())


def _replace_index(name: str, definition: str) -> None:
    """The new one begins as the old one does, so it serves the running release as well."""
    if not op.get_bind().exec_driver_sql(_IS_REPLACED, (name,)).first():
        build_index(f"{name}_new", definition)
        with op.get_context().autocommit_block():
            op.execute(f"DROP INDEX CONCURRENTLY IF EXISTS eventstore.{name}")
            op.execute(f"ALTER INDEX eventstore.{name}_new RENAME TO {name}")
