"""Index the links of delegation by their other end, and the lists' other orders."""

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0009"
down_revision = "0008"
is_online = True


def upgrade() -> None:
    build_index(
        "events_by_linked_id",
        "eventstore.events (coalesce(links -> 'delegatedFrom' ->> 'taskId', "
        "links -> 'delegatedTo' ->> 'taskId', links -> 'delegatedTo' ->> 'messageId') "
        'COLLATE "C", task_id) WHERE links IS NOT NULL',
    )
    ended, dated = "WHERE ended_at IS NOT NULL AND", "WHERE source_at IS NOT NULL AND"
    for name, definition in {
        "tasks_by_ending": f"tasks (ended_at) {ended} first_sequence > 0",
        "tasks_of_owner_by_ending": f"tasks (owner, ended_at) {ended} created_at > '-infinity'",
        "events_by_source": f"events (source_at) {dated} sequence > 0",
        "events_of_owner_by_source": f"events (owner, source_at) {dated} recorded_at > '-infinity'",
    }.items():
        build_index(name, f"eventstore.{definition}")
