"""Index the links of delegation by their other end."""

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
