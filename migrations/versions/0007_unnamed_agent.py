"""Index the events of task stores that have no name."""

from eventstore.postgres.revisions import build_index
from eventstore.postgres.revisions import downgrade as downgrade

revision = "0007"
down_revision = "0006"
is_online = True


def upgrade() -> None:
    build_index(
        "events_of_unnamed_agent",
        "eventstore.events (task_id, owner) "
        "WHERE agent = '(unnamed)' AND (version IS NOT NULL OR type = 'request.received')",
    )
