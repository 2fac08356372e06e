"""Index the open tasks that have a parent."""

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0004"
down_revision = "0003"
is_online = True


def upgrade() -> None:
    build_index(
        "tasks_open_children",
        "eventstore.tasks (delegated_from, owner) WHERE delegated_from IS NOT NULL "
        "AND ended_at IS NULL AND NOT hidden AND (state IS NOT NULL OR requested_at IS NOT NULL)",
    )
